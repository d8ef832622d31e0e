package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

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
		if info, err := os.Stat(path); path == "-" || err != nil || !info.Mode().IsRegular() {
			continue
		}
		// The limit stops the reading at the first header.
		_, err := statfile.ReadOptions{MaxMemory: 1}.ReadFile(path)
		if !errors.Is(err, statfile.ErrNotStatistics) && !errors.Is(err, os.ErrPermission) {
			return fmt.Errorf("%s is a statistics file, and is not overwritten with a report; name another output", path)
		}
	}
	return nil
}

// ContainerFor returns the container that the ending of an output's name asks
// for, or else fallback.
func ContainerFor(path string, fallback statfile.Container) statfile.Container {
	switch {
	case strings.HasSuffix(path, ".gz+"):
		return statfile.GzPlus
	case strings.HasSuffix(path, ".gz"):
		return statfile.Gzip
	}
	return fallback
}

// WriteStatistics writes a statistics file, and warns if dvm pa will not read it.
func (e *Env) WriteStatistics(path string, f *statfile.File, options statfile.WriteOptions) error {
	options.Progress = func(done, total int) { e.Progress("writing", int64(done), int64(total)) }
	if err := e.Write(path, Binary, func(w *bufio.Writer) error { return options.Encode(w, f) }); err != nil {
		return err
	}
	name, namedGzPlus := path, strings.Contains(path, ".gz+")
	if path == "-" {
		name = "standard output"
	}
	switch {
	case f.Container != statfile.GzPlus && namedGzPlus:
		e.Warn(name, fmt.Sprintf("dvm pa will take this %v file for gz+ because of its name, and fail", f.Container))
	case f.Container != statfile.GzPlus:
		e.Warn(name, fmt.Sprintf("dvm pa 5.0 reads only the gz+ container, not %v", f.Container))
	case !namedGzPlus && path != "-":
		e.Warn(name, `dvm pa reads a gz+ file only if ".gz+" is in its name`)
	}
	if f.Arch.Short != 2 || f.Arch.Double != 8 {
		e.Warn(name, "dvm pa reads only files with short=2 and double=8")
	}
	return nil
}
