package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// progress is a line on a terminal. Several goroutines may write it.
type progress struct {
	sync.Mutex
	next  time.Time // zero if it is never shown
	shown bool
}

const progressWidth = 24

// Progress shows how far long work has come, on a terminal only.
func (e *Env) Progress(words string) {
	p := &e.progress
	p.Lock()
	defer p.Unlock()
	if !p.next.IsZero() && time.Now().After(p.next) {
		p.next, p.shown = time.Now().Add(100*time.Millisecond), true
		fmt.Fprintf(e.stderr, "\r%-*s", progressWidth, words)
	}
}

// EndProgress takes the progress off the terminal.
func (e *Env) EndProgress() {
	p := &e.progress
	p.Lock()
	defer p.Unlock()
	if p.shown {
		fmt.Fprintf(e.stderr, "\r%*s\r", progressWidth, "")
		p.shown = false
	}
}

// HideProgress is for a command that prints as it reads: on one terminal, the two would mix.
func (e *Env) HideProgress() {
	if isTerminal(e.rawStdout) {
		e.progress.next = time.Time{}
	}
}

// Watch shows how much of a file has been read. A size of 0 is unknown.
func (e *Env) Watch(r io.Reader, size int64) io.Reader {
	if !isTerminal(e.stderr) {
		return r
	}
	return &watchedReader{Reader: r, env: e, size: size}
}

type watchedReader struct {
	io.Reader
	env        *Env
	done, size int64
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.done += int64(n)
	if r.size > 0 {
		r.env.Progress(fmt.Sprint("reading ", 100*r.done/r.size, "%"))
	} else {
		r.env.Progress("reading " + text.Bytes(r.done))
	}
	return n, err
}
