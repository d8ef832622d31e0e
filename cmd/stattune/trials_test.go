//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// Each script sets up one situation around a stand-in for dvm run, and exits with 0 if the search behaves.
func TestSituations(t *testing.T) {
	for _, program := range []string{"awk", "cc", "flock", "git", "make", "patch", "python3", "setsid", "timeout"} {
		clitest.Need(t, program)
	}
	bin := clitest.Build(t)
	for _, folder := range []string{bin, filepath.Dir(bin)} {
		corpus.Check(t, os.Chmod(folder, 0o755)) // one script runs as another user
	}
	for _, script := range files(t, corpus.Testdata("trials/*.sh")) {
		t.Run(filepath.Base(script), func(t *testing.T) {
			switch filepath.Base(script) {
			case "disk-full.sh":
				if exec.Command("unshare", "-m", "true").Run() != nil {
					t.Skip("needs the right to mount a small disk")
				}
			case "unreadable.sh":
				if os.Getuid() == 0 && exec.Command("setpriv", "--reuid", "nobody", "cat", script).Run() != nil {
					t.Skip("needs a checkout that other users can read")
				}
			case "hang.sh", "open-stdin.sh", "late-output.sh", "big-file-shared-by-jobs.sh":
				clitest.Slow(t, "it waits for many seconds")
			}
			t.Parallel()
			result := clitest.Exec(t, ".", []string{"PATH=" + bin + ":" + os.Getenv("PATH")}, "sh", script)
			if result.Code != 0 {
				t.Errorf("exit code %d:\n%s%s", result.Code, result.Stdout, result.Stderr)
			}
		})
	}
}
