package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestFailedWriteLosesNothing(t *testing.T) {
	program, precious := filepath.Join(clitest.Build(t), "statconv"), []byte("precious")
	existing := func(t *testing.T, name string) string {
		out := filepath.Join(t.TempDir(), name)
		corpus.Check(t, os.WriteFile(out, precious, 0o666))
		return out
	}

	t.Run("no more room", func(t *testing.T) {
		out := existing(t, "out.gz+")
		clitest.Exec(t, "", nil, "sh", "-c", `ulimit -f 8; exec "$@"`, "sh", program, corpus.Path(t, "heat-amd64"),
			out).Want(t, 1, "cannot write "+out)
		wantOnly(t, out, precious)
	})

	t.Run("Ctrl-C", func(t *testing.T) {
		out := existing(t, "out.csv")
		// With its output begun, this waits for an input that never comes.
		cmd := exec.CommandContext(t.Context(), program, "--to", "csv", "-o", out, "-")
		defer corpus.Must(cmd.StdinPipe())(t).Close()
		corpus.Check(t, cmd.Start())
		for len(corpus.Must(os.ReadDir(filepath.Dir(out)))(t)) < 2 {
			time.Sleep(time.Millisecond)
		}
		corpus.Check(t, cmd.Process.Signal(os.Interrupt))
		cmd.Wait()
		if cmd.ProcessState.ExitCode() != 130 {
			t.Errorf("it ended with %v", cmd.ProcessState)
		}
		wantOnly(t, out, precious)
	})
}
