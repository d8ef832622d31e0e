//go:build unix

package job

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// giveOwnGroup begins a session, since a command such as timeout makes a process group of its own.
func giveOwnGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// endGroup lets the command's processes clean up for a moment, as an MPI launcher must, and then kills them.
func endGroup(cmd *exec.Cmd) {
	end(func(signal syscall.Signal) bool { return signalSession(cmd.Process.Pid, signal) })
}

func end(send func(syscall.Signal) (isAlive bool)) {
	const grace, pause = 2 * time.Second, 10 * time.Millisecond
	isAlive := send(syscall.SIGTERM)
	for deadline := time.Now().Add(grace); isAlive && time.Now().Before(deadline); isAlive = send(0) {
		time.Sleep(pause)
	}
	send(syscall.SIGKILL)
}

// EndMarked ends the processes of this host that began with a variable, which is given as NAME=VALUE.
func EndMarked(mark string) {
	if mark == "" {
		return
	}
	end(func(signal syscall.Signal) (isAlive bool) {
		for _, process := range processes() {
			variables, _ := os.ReadFile(fmt.Sprint("/proc/", process, "/environ")) // another user's cannot be read
			if slices.Contains(strings.Split(string(variables), "\x00"), mark) {
				isAlive = syscall.Kill(process, signal) == nil || isAlive
			}
		}
		return isAlive
	})
}

// processes returns none on a system without /proc.
func processes() (all []int) {
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if process, err := strconv.Atoi(e.Name()); err == nil {
			all = append(all, process)
		}
	}
	return all
}

// signalSession reports whether it has reached a process.
func signalSession(leader int, signal syscall.Signal) (isAlive bool) {
	groups := map[int]bool{leader: true}
	for _, process := range processes() {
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
