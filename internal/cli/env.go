package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Env is a command's standard streams.
type Env struct {
	// Stdout keeps its first error, which Run reports: commands need not check it.
	Stdout *bufio.Writer

	program   string
	stdin     io.Reader
	rawStdout io.Writer
	stderr    io.Writer
	stdinUsed bool
	explain   func(error) error

	progress progress
	read     inputs
}

func newEnv(program string, stdin io.Reader, stdout, stderr io.Writer) *Env {
	const quietStart = 400 * time.Millisecond
	env := &Env{
		Stdout: bufio.NewWriterSize(stdout, 64<<10), program: program, stdin: stdin, rawStdout: stdout, stderr: stderr,
	}
	if isTerminal(stderr) {
		env.progress.next = time.Now().Add(quietStart)
	}
	return env
}

type descriptor interface{ Fd() uintptr }

func isTerminal(w io.Writer) bool {
	d, ok := w.(descriptor)
	return ok && term.IsTerminal(int(d.Fd()))
}

// Display is how text can be laid out on standard output.
type Display struct {
	Width        int
	Color, ASCII bool
}

// Display returns that of standard output.
func (e *Env) Display() Display {
	const narrowest, usual, widest = 40, 80, 120
	d := Display{Width: usual, ASCII: os.Getenv("TERM") == "dumb"}
	if isTerminal(e.rawStdout) {
		if width, _, _ := term.GetSize(int(e.rawStdout.(descriptor).Fd())); width > 0 {
			d.Width = min(max(width, narrowest), widest)
		}
		d.Color = os.Getenv("NO_COLOR") == "" && !d.ASCII
	}
	return d
}

// Say writes one line to standard error.
func (e *Env) Say(message string) {
	e.Stdout.Flush() // keeps the order where both streams go to one place
	e.EndProgress()
	fmt.Fprintf(e.stderr, "%s: %s\n", e.program, text.Escape(message))
}

// Report says an error.
func (e *Env) Report(err error) {
	if e.explain != nil {
		err = e.explain(err)
	}
	e.Say(err.Error())
}

// Warn says warnings about a file.
func (e *Env) Warn(name string, warnings ...string) {
	for _, w := range warnings {
		e.Say("warning: " + name + ": " + w)
	}
}

// WarnAgain is Warn for warnings that the output holds too. It says nothing if
// both streams go to the same place.
func (e *Env) WarnAgain(name string, warnings ...string) {
	if stderr, ok := e.stderr.(*os.File); ok {
		if info, err := stderr.Stat(); err == nil && isFile(e.rawStdout, info) {
			return
		}
	}
	e.Warn(name, warnings...)
}

func isFile(stream io.Writer, info os.FileInfo) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	own, err := file.Stat()
	return err == nil && os.SameFile(own, info)
}
