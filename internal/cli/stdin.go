package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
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
		e.stdinUsed = e.stdinUsed || path == "-" || path == "/dev/stdin"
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

// Objects puts a question to a person at a terminal, and reports whether there is one who does not say yes.
// If standard input has the command's data, as in a pipeline, the answer comes from the terminal itself.
func (e *Env) Objects(question string) bool {
	answers := e.stdin
	switch {
	case !isTerminal(e.stderr):
		return false
	case e.stdinUsed:
		keyboard, err := os.Open(keyboardPath())
		if err != nil {
			return false
		}
		defer keyboard.Close()
		answers = keyboard
	case !e.namesTerminal("-"):
		return false
	}
	e.EndProgress()
	fmt.Fprintf(e.stderr, "%s: %s [y/N] ", e.program, text.Escape(question))
	answer, _ := bufio.NewReader(answers).ReadString('\n')
	return !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

func keyboardPath() string {
	if runtime.GOOS == "windows" {
		return "CONIN$"
	}
	return "/dev/tty"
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
