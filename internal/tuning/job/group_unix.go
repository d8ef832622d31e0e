//go:build unix

package job

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// giveOwnGroup begins a session, since a command such as timeout makes a process group of its own.
func giveOwnGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// endGroup lets the command's processes clean up for a moment, as an MPI launcher must, and then kills them.
func endGroup(cmd *exec.Cmd) {
	const grace, pause = 2 * time.Second, 10 * time.Millisecond
	isAlive := signalSession(cmd.Process.Pid, syscall.SIGTERM)
	for deadline := time.Now().Add(grace); isAlive && time.Now().Before(deadline); time.Sleep(pause) {
		isAlive = signalSession(cmd.Process.Pid, 0)
	}
	signalSession(cmd.Process.Pid, syscall.SIGKILL)
}

// signalSession reports whether it has reached a process.
func signalSession(leader int, signal syscall.Signal) (isAlive bool) {
	groups := map[int]bool{leader: true}
	entries, _ := os.ReadDir("/proc") // without it, only the leader's group is known
	for _, e := range entries {
		process, err := strconv.Atoi(e.Name())
		if err != nil {
			continue
		}
		if session, _ := unix.Getsid(process); session != leader { // one that has ended is in none
			continue
		}
		if group, err := unix.Getpgid(process); err == nil {
			groups[group] = true
		}
	}
	for group := range groups {
		isAlive = syscall.Kill(-group, signal) == nil || isAlive
	}
	return isAlive
}

// Lock reports false if another process holds the file. A file system without locks cannot say.
func Lock(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
