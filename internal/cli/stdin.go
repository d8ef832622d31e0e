package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Stdin returns standard input. Claim must allow its use.
func (e *Env) Stdin() io.Reader { return e.stdin }

// Claim refuses paths that nobody could answer.
func (e *Env) Claim(paths ...string) error {
	for _, path := range paths {
		if path == "-" && e.stdinUsed {
			return Usage("standard input can be read only once")
		}
		e.stdinUsed = e.stdinUsed || path == "-"
		if e.namesTerminal(path) {
			return Usage("%s is a terminal, not a statistics file", text.InputName(path))
		}
	}
	return nil
}

func (e *Env) namesTerminal(path string) bool {
	if path == "-" {
		stdin, ok := e.stdin.(*os.File)
		return ok && isTerminal(stdin)
	}
	if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	device, err := os.Open(path)
	if err != nil {
		return false
	}
	defer device.Close()
	return isTerminal(device)
}

// CanAsk reports whether a person at a terminal could answer a question.
func (e *Env) CanAsk() bool { return e.namesTerminal("-") && isTerminal(e.stderr) }

// Ask puts a question, and reports whether the answer is yes.
func (e *Env) Ask(question string) bool {
	e.EndProgress()
	fmt.Fprintf(e.stderr, "%s: %s [y/N] ", e.program, text.Escape(question))
	answer, _ := bufio.NewReader(e.stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// Redirected returns standard input if it has data that is meant for the command, or else nil. A pipe
// that stays open and silent, as under ssh, is given up after a while.
func (e *Env) Redirected() io.Reader {
	const patience = 5 * time.Second
	if e.stdinUsed || e.namesTerminal("-") {
		return nil
	}
	reader, peeked := bufio.NewReader(e.stdin), make(chan error, 1)
	go func() {
		_, err := reader.Peek(1)
		peeked <- err
	}()
	select {
	case err := <-peeked:
		if err == nil {
			return reader
		}
	case <-time.After(patience):
		e.Say("warning: standard input is open but silent, so it is not used; give input with < FILE, or none with < " +
			os.DevNull)
	}
	return nil
}
