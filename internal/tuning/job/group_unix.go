//go:build unix

package job

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

func giveOwnGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// endGroup lets the command's processes clean up for a moment, as an MPI launcher must, and then kills them.
func endGroup(cmd *exec.Cmd) {
	const grace, pause = 2 * time.Second, 10 * time.Millisecond
	group := -cmd.Process.Pid
	err := syscall.Kill(group, syscall.SIGTERM)
	for deadline := time.Now().Add(grace); err == nil && time.Now().Before(deadline); time.Sleep(pause) {
		err = syscall.Kill(group, 0)
	}
	syscall.Kill(group, syscall.SIGKILL)
}

// Lock reports false if another process holds the file. A file system without locks cannot say.
func Lock(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
