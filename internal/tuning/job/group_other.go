//go:build !unix

package job

import (
	"os"
	"os/exec"
)

// These systems have no process groups, and no locks on folders.

func giveOwnGroup(*exec.Cmd) {}
func endGroup(cmd *exec.Cmd) { cmd.Process.Kill() }

// EndMarked ends the processes that began with a variable, which are never known here.
func EndMarked(string) {}

// Lock reports false if another process holds the file, which is never known here.
func Lock(*os.File) bool { return true }
