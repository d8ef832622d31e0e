// Package clitest runs the commands in tests.
package clitest

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// Program is a command's run function.
type Program func(args []string, stdin io.Reader, stdout, stderr io.Writer) int

// Result is what a command line did.
type Result struct {
	Code           int
	Stdout, Stderr string
}

// Run runs a command line without input.
func (p Program) Run(args ...string) Result { return p.Pipe(nil, args...) }

// Pipe runs a command line with that standard input.
func (p Program) Pipe(stdin []byte, args ...string) Result {
	var stdout, stderr strings.Builder
	code := p(args, bytes.NewReader(stdin), &stdout, &stderr)
	return Result{code, stdout.String(), stderr.String()}
}

// OK returns the output of a command line that must succeed.
func (p Program) OK(t testing.TB, args ...string) string {
	t.Helper()
	return p.Run(args...).Want(t, 0).Stdout
}

// Want fails the test unless the exit code is code and standard error holds all the words.
func (r Result) Want(t testing.TB, code int, words ...string) Result {
	t.Helper()
	if r.Code != code {
		t.Fatalf("exit code %d, want %d; standard error:\n%s", r.Code, code, r.Stderr)
	}
	Contains(t, r.Stderr, words...)
	return r
}

// Contains fails the test unless output holds all the words, however its lines are wrapped.
func Contains(t testing.TB, output string, words ...string) {
	t.Helper()
	for _, w := range words {
		if !strings.Contains(unwrapped(output), w) {
			t.Errorf("%q is missing from:\n%.4000s", w, output)
		}
	}
}

var update = flag.Bool("update", false, "rewrite the golden files")

// Golden compares output with a file in the package's testdata, or rewrites it under -update.
func Golden(t *testing.T, name, output string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		corpus.Check(t, os.WriteFile(path, []byte(output), 0o666))
	}
	if diff := cmp.Diff(string(corpus.Must(os.ReadFile(path))(t)), output); diff != "" {
		t.Errorf("%s differs (-golden +got):\n%s", path, diff)
	}
}

// Need returns the path of a program. Without it the test skips, or in CI fails.
// Under -short it always skips.
func Need(t testing.TB, program string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("starts %s", program)
	}
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("DVMSTAT_NO_SKIP") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("needs %s on PATH", program)
	}
	return path
}

// Slow skips a test that takes many seconds, unless CI or a maintainer asks for it.
func Slow(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("DVMSTAT_SLOW") == "" || testing.Short() {
		t.Skipf("%s; DVMSTAT_SLOW=1 runs it", why)
	}
}

// Exec runs a program in dir, with more environment variables.
func Exec(t testing.TB, dir string, env []string, program string, args ...string) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), Need(t, program), args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(os.Environ(), env...), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// Build builds the commands for tests that need real processes, and returns their folder.
func Build(t testing.TB, env ...string) string {
	t.Helper()
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("builds the commands and runs them as a Unix shell does")
	}
	bin := t.TempDir()
	Exec(t, corpus.Root(), env, "go", "build", "-buildvcs=false", "-o", bin, "./cmd/...").Want(t, 0)
	return bin
}

// Lacks fails the test if output holds any of the words, however its lines are wrapped.
func Lacks(t testing.TB, output string, words ...string) {
	t.Helper()
	for _, w := range words {
		if strings.Contains(unwrapped(output), w) {
			t.Errorf("%q should not be in:\n%.4000s", w, output)
		}
	}
}

func unwrapped(output string) string { return strings.Join(strings.Fields(output), " ") }

// JSON parses a document.
func JSON[T any](t testing.TB, document string) (v T) {
	t.Helper()
	corpus.Check(t, json.Unmarshal([]byte(document), &v))
	return v
}

// Equal fails the test unless got is want.
func Equal[T any](t testing.TB, want, got T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("(-want +got):\n%.3000s", diff)
	}
}
