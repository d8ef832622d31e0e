package cli

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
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
	return e.Rewrite(path, content, func() bool { return false }, fill)
}

// Rewrite is Write for an output that may replace its input, as long as holdsAll
// reports that nothing of that is lost. It is asked before and after fill.
func (e *Env) Rewrite(path string, content Content, holdsAll func() bool, fill func(*bufio.Writer) error) error {
	defer e.EndProgress()
	if err := e.spareInputs(holdsAll(), path); err != nil {
		return err
	}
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
	return safefile.Write(path, func(w io.Writer) error {
		if err := buffered(w); err != nil {
			return err
		}
		return e.spareInputs(holdsAll(), path)
	})
}

// WriteAll is Write for several text files: all are replaced, or none.
func (e *Env) WriteAll(paths []string, fill func([]*bufio.Writer) error) error {
	if err := e.spareInputs(false, paths...); err != nil {
		return err
	}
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
