package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/dvmstat/dvmstat/internal/report/terminal"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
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

	nextProgress  time.Time
	progressShown bool
}

func newEnv(program string, stdin io.Reader, stdout, stderr io.Writer) *Env {
	const quietStart = 400 * time.Millisecond
	env := &Env{Stdout: bufio.NewWriterSize(stdout, 64<<10), program: program, stdin: stdin, rawStdout: stdout, stderr: stderr}
	if isTerminal(stderr) {
		env.nextProgress = time.Now().Add(quietStart)
	}
	return env
}

type descriptor interface{ Fd() uintptr }

func isTerminal(w io.Writer) bool {
	d, ok := w.(descriptor)
	return ok && term.IsTerminal(int(d.Fd()))
}

// Screen returns standard output, for laying out text.
func (e *Env) Screen() terminal.Screen {
	const least, most = 80, 120
	if !isTerminal(e.rawStdout) {
		return terminal.Screen{Out: e.Stdout, Width: least}
	}
	width, _, _ := term.GetSize(int(e.rawStdout.(descriptor).Fd()))
	return terminal.Screen{Out: e.Stdout, Width: min(max(width, least), most), Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// Say writes one line to standard error.
func (e *Env) Say(message string) {
	e.Stdout.Flush() // keeps the order where both streams go to one place
	e.endProgress()
	fmt.Fprintf(e.stderr, "%s: %s\n", e.program, text.Escape(message))
}

// Report says an error, with the flag that would get past it.
func (e *Env) Report(err error) {
	message := err.Error()
	if errors.Is(err, statfile.ErrMemory) {
		message += "; --max-memory changes the limit"
	}
	e.Say(message)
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
		if info, err := stderr.Stat(); err == nil && e.isStdout(info) {
			return
		}
	}
	e.Warn(name, warnings...)
}

func (e *Env) isStdout(info os.FileInfo) bool {
	stdout, ok := e.rawStdout.(*os.File)
	if !ok {
		return false
	}
	own, err := stdout.Stat()
	return err == nil && os.SameFile(own, info)
}

// Progress shows how far long work has come, on a terminal only. A total of 0
// means that done is a number of bytes of an unknown whole.
func (e *Env) Progress(verb string, done, total int64) {
	if e.nextProgress.IsZero() || time.Now().Before(e.nextProgress) {
		return
	}
	e.nextProgress, e.progressShown = time.Now().Add(100*time.Millisecond), true
	amount := text.Bytes(done)
	if total > 0 {
		amount = fmt.Sprint(100*done/total, "%")
	}
	fmt.Fprintf(e.stderr, "\r%-*s", progressWidth, verb+" "+amount)
}

const progressWidth = 24

func (e *Env) endProgress() {
	if e.progressShown {
		fmt.Fprintf(e.stderr, "\r%*s\r", progressWidth, "")
		e.progressShown = false
	}
}

// HideProgress is for a command that prints as it reads: on one terminal, the two would mix.
func (e *Env) HideProgress() {
	if isTerminal(e.rawStdout) {
		e.nextProgress = time.Time{}
	}
}
