package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dvmstat/dvmstat/internal/convert"
	"github.com/dvmstat/dvmstat/internal/input"
	"github.com/dvmstat/dvmstat/internal/safefile"
	"github.com/dvmstat/dvmstat/statfile"
)

// Content says whether an output may go to a terminal.
type Content bool

// The kinds of content.
const (
	Text   Content = false
	Binary Content = true
)

// Write safely replaces the file at path, or writes to standard output for "-".
// The writer keeps its first error, so fill need not check each write.
func (e *Env) Write(path string, content Content, fill func(*bufio.Writer) error) error {
	defer e.endProgress()
	buffered := func(w io.Writer) error {
		if content == Binary && isTerminal(w) {
			return errors.New("binary data is not written to a terminal; name a file, or redirect the output")
		}
		return buffer([]io.Writer{w}, func(b []*bufio.Writer) error { return fill(b[0]) })
	}
	// Replacing what /dev/stdout leads to would cut it off from the shell's redirection.
	if info, err := os.Stat(path); path == "-" || err == nil && e.isStdout(info) {
		return buffered(e.rawStdout)
	}
	guardOutputs()
	return safefile.Write(path, buffered)
}

// WriteAll is Write for several text files: all are replaced, or none.
func (e *Env) WriteAll(paths []string, fill func([]*bufio.Writer) error) error {
	guardOutputs()
	return safefile.WriteAll(paths, func(w []io.Writer) error { return buffer(w, fill) })
}

func buffer(writers []io.Writer, fill func([]*bufio.Writer) error) error {
	buffers := make([]*bufio.Writer, len(writers))
	for i, w := range writers {
		buffers[i] = bufio.NewWriterSize(w, 64<<10)
	}
	err := fill(buffers)
	for _, b := range buffers {
		if err == nil {
			err = b.Flush()
		}
	}
	return err
}

// ProtectRuns refuses paths that hold a statistics file, whole or damaged. Reports
// and exports call it first: a run can take days to repeat.
func ProtectRuns(paths ...string) error {
	for _, path := range paths {
		if path != "-" && input.HoldsRun(path) {
			return fmt.Errorf("%s is a statistics file, and is not overwritten with a report; name another output", path)
		}
	}
	return nil
}

// WriteStatistics writes a statistics file, and warns if dvm pa will not read it.
func (e *Env) WriteStatistics(path string, f *statfile.File, options statfile.WriteOptions) error {
	options.Progress = func(done, total int) { e.Progress("writing", int64(done), int64(total)) }
	if err := e.Write(path, Binary, func(w *bufio.Writer) error { return options.Encode(w, f) }); err != nil {
		return err
	}
	name := path
	if path == "-" {
		name = "standard output"
	}
	e.Warn(name, convert.ReaderWarnings(f.Header, path)...)
	return nil
}
