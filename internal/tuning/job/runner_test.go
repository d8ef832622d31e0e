//go:build linux

package job

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestACommandEndsWithAllItsProcessGroups(t *testing.T) {
	clitest.Need(t, "timeout")
	log := filepath.Join(t.TempDir(), "log")
	command := Command{Arguments: Shell("timeout 30 sleep 30; echo finished")}
	err := Run(t.Context(), System{}, command, Streams{Output: log, Errors: log}, time.Second/2)
	if !errors.Is(err, ErrLimit) || IsWriting(log) {
		t.Errorf("a process is left, after %v", err)
	}
}
