//go:build linux

package main

import (
	"cmp"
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

// usage is what a command took. Its memory is the largest resident size in bytes.
type usage struct {
	Time, CPU time.Duration
	Memory    int64
}

// measure lets the builds take turns, since a machine's speed drifts. It returns the
// median times and the largest memory of each.
func (w work) measure(shop *workshop, builds []string) ([]usage, error) {
	const fewest, most, enough = 8, 101, 4 * time.Second
	samples := make([][]usage, len(builds))
	for round, began := 0, time.Now(); round == 0 ||
		!w.huge && (round < fewest || round < most && time.Since(began) < enough); round++ {
		for turn := range builds {
			i := (turn + round) % len(builds) // so that neither always comes first
			in, err := shop.input(w.input)    // each time, since fini uses its input up
			if err != nil {
				return nil, err
			}
			u, err := w.once(shop, builds[i], in)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", w.command, err)
			}
			samples[i] = append(samples[i], u)
		}
	}
	used := make([]usage, len(builds))
	for i, all := range samples {
		var times, cpu []time.Duration
		for _, u := range all {
			times, cpu, used[i].Memory = append(times, u.Time), append(cpu, u.CPU), max(used[i].Memory, u.Memory)
		}
		used[i].Time, used[i].CPU = median(times), median(cpu)
	}
	return used, nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// once runs the command from a fresh copy of this program, because Linux counts the
// memory of a parent in its child's peak.
func (w work) once(shop *workshop, bin, in string) (u usage, err error) {
	outputs, err := os.MkdirTemp(shop.dir, "out")
	if err != nil {
		return u, err
	}
	defer os.RemoveAll(outputs)
	args, names := strings.Fields(w.command), map[string]string{"IN": in, "OUT": filepath.Join(outputs, "out.gz+")}
	for i, word := range args {
		args[i] = cmp.Or(names[word], word)
	}
	args[0] = filepath.Join(bin, args[0])
	launcher := exec.Command("/proc/self/exe", append([]string{"-launch"}, args...)...)
	launcher.Stderr = os.Stderr
	output, err := launcher.Output()
	if err != nil {
		return u, err
	}
	return u, json.Unmarshal(output, &u)
}

func launch(args []string) {
	var stderr strings.Builder
	cmd, start := exec.Command(args[0], args[1:]...), time.Now()
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(stderr.String(), err)
	}
	state := cmd.ProcessState
	json.NewEncoder(os.Stdout).Encode(usage{
		Time: time.Since(start), CPU: state.UserTime() + state.SystemTime(),
		Memory: 1024 * int64(state.SysUsage().(*syscall.Rusage).Maxrss),
	})
}
