package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/convert"
	"github.com/dvmstat/dvmstat/internal/input"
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
	if info, err := os.Stat(path); path == "-" || err == nil && isFile(e.rawStdout, info) {
		return buffered(e.rawStdout)
	}
	if info, err := os.Stat(path); err == nil && isFile(e.stderr, info) {
		return buffered(e.stderr)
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
func (e *Env) WriteStatistics(path string, plan *convert.Plan, encode func(io.Writer, statfile.WriteOptions) error) error {
	options := statfile.WriteOptions{Progress: func(done, total int) { e.Progress(fmt.Sprint("writing ", 100*done/total, "%")) }}
	if err := e.Write(path, Binary, func(w *bufio.Writer) error { return encode(w, options) }); err != nil {
		return err
	}
	if path == "-" {
		path = "standard output"
	}
	e.Warn(path, plan.ReaderWarnings()...)
	return nil
}

// ConfirmReplacing asks before path loses a run other than the one being written. It
// asks only a person at a terminal, so that scripts go on working.
func (e *Env) ConfirmReplacing(path string, isSameRun func(first *statfile.Process) bool) error {
	if !e.namesTerminal("-") || !isTerminal(e.stderr) || path == "-" || !input.HoldsRun(path) {
		return nil
	}
	if first := input.FirstProcess(path); first != nil && isSameRun(first) {
		return nil
	}
	e.endProgress()
	fmt.Fprintf(e.stderr, "%s: %s holds a different run. Replace it? [y/N] ", e.program, text.Escape(path))
	answer, _ := bufio.NewReader(e.stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	if answer != "y" && answer != "yes" {
		return fmt.Errorf("%s is kept as it was", path)
	}
	return nil
}
