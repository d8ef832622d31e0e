//go:build !unix

package trial

import (
	"os"
	"os/exec"
)

// These systems have no process groups, and no locks on folders.

func giveOwnGroup(*exec.Cmd) {}
func endGroup(cmd *exec.Cmd) { cmd.Process.Kill() }
func lock(*os.File) bool     { return true }
