//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const outputName = "output.gz+"

// usage is a command's median time and its largest resident memory in bytes.
type usage struct {
	Time   time.Duration
	Memory int64
}

// measure runs a command from a fresh copy of this program, because Linux counts
// the memory of a parent in its child's peak.
func measure(dir, command, path string) (u usage, err error) {
	args := strings.Fields(command)
	args[0], args[slices.Index(args, "IN")] = filepath.Join(dir, args[0]), path
	if last := len(args) - 1; args[last] == "OUT" {
		args[last] = filepath.Join(dir, outputName)
	}
	launcher := exec.Command("/proc/self/exe", args...)
	launcher.Stderr = os.Stderr
	output, err := launcher.Output()
	if err != nil {
		return u, fmt.Errorf("%s: %w", command, err)
	}
	return u, json.Unmarshal(output, &u)
}

func launch(args []string) {
	var u usage
	var times []time.Duration
	for began := time.Now(); len(times) < 3 || len(times) < 51 && time.Since(began) < 3*time.Second; {
		cmd, start := exec.Command(args[0], args[1:]...), time.Now()
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			log.Fatal(err)
		}
		times = append(times, time.Since(start))
		os.Remove(filepath.Join(filepath.Dir(args[0]), outputName))
		u.Memory = max(u.Memory, 1024*int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
	}
	u.Time = median(times)
	json.NewEncoder(os.Stdout).Encode(u)
}
