//go:build linux

// Perf times the commands on large runs, and prints the table of docs/performance.md.
// Run it from the top of the checkout, with the large corpus beside it.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 {
		launch(os.Args[1:])
		return
	}
	dir, err := os.MkdirTemp("", "dvmstat-perf")
	if err == nil {
		err = report(dir)
		os.RemoveAll(dir)
	}
	if err != nil {
		log.Fatal("perf: ", err)
	}
}

// work is a row of the table. A target of 0 is none.
type work struct {
	command, file string
	speedup       float64 // over compress/zlib inflating the file
	mebibytes     float64
	times         float64 // the time of the row before
}

var table = []work{
	{command: "statdump records IN", file: "heat16-amd64", mebibytes: 24},
	{command: "statdump pa IN -", file: "heat16-amd64", speedup: 150},
	{command: "statdump pa IN OUT", file: "heat16-amd64", speedup: 150},
	{command: "statdump pa IN -", file: "wide-amd64", speedup: 6},
	{command: "statdump pa IN OUT", file: "wide-amd64", speedup: 6},
	{command: "statdump pa IN -", file: "himeno", speedup: 4},
	{command: "statdump pa IN OUT", file: "himeno", speedup: 4},
	{command: "statdump IN", file: "1,024 processes", speedup: 200, mebibytes: 100},
	{command: "statdump IN", file: "10,240 processes", times: 12},
	{command: "statconv --arch s390x IN OUT", file: "heat16-amd64", mebibytes: 32},
	{command: "statconv --arch s390x IN OUT", file: "1,024 processes", mebibytes: 64},
	{command: "statconv --arch s390x IN OUT", file: "10,240 processes", times: 12},
}

func report(dir string) error {
	paths, err := prepare(dir)
	if err != nil {
		return err
	}
	fmt.Println("| command | file | time | peak memory | result | target | met |\n|---|---|--:|--:|---|---|---|")
	var previous time.Duration
	for _, w := range table {
		u, err := measure(dir, w.command, paths[w.file])
		if err != nil {
			return err
		}
		var result, target string
		met := true
		if w.speedup > 0 {
			baseline, err := inflate(paths[w.file])
			if err != nil {
				return err
			}
			ratio := float64(baseline) / float64(u.Time)
			result, target, met = fmt.Sprintf("%s× faster than zlib's %s", text.Number(ratio), text.Seconds(baseline.Seconds())), fmt.Sprint(w.speedup, "× "), ratio >= w.speedup
		}
		if w.times > 0 {
			ratio := float64(u.Time) / float64(previous)
			result, target, met = fmt.Sprintf("%.1f× the time of the row above", ratio), fmt.Sprint(w.times, "× "), ratio <= w.times
		}
		if w.mebibytes > 0 {
			target, met = target+fmt.Sprint(w.mebibytes, " MiB "), met && float64(u.Memory) <= w.mebibytes*(1<<20)
		}
		fmt.Printf("| `%s` | %s | %s | %s | %s | %s| %s |\n", w.command, w.file, text.Seconds(u.Time.Seconds()), text.Bytes(u.Memory),
			result, target, map[bool]string{true: "yes", false: "**no**"}[met])
		previous = u.Time
	}
	return nil
}

// prepare builds the commands and the wide runs in dir, and returns the path of each file.
func prepare(dir string) (map[string]string, error) {
	paths := map[string]string{}
	for _, f := range corpus.Outside() {
		paths[f.Name] = f.Path
	}
	if paths["heat16-amd64"] == "" {
		return nil, fmt.Errorf("it %s", corpus.Absent)
	}
	build := exec.Command("go", "build", "-o", dir, "./cmd/...")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	defer syscall.Sync() // or writing them out would slow the first rows
	heat, err := statfile.ReadFile(paths["heat16-amd64"])
	for name, processes := range map[string]int{"1,024 processes": 1024, "10,240 processes": 10240} {
		if paths[name] = filepath.Join(dir, fmt.Sprint(processes, ".sts.gz+")); err == nil {
			err = statfile.WriteFile(paths[name], corpus.Widen(heat, processes))
		}
	}
	return paths, err
}

// inflate returns the median time of compress/zlib on a file's members.
func inflate(path string) (time.Duration, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	var times []time.Duration
	for began := time.Now(); len(times) < 9 && time.Since(began) < 5*time.Second; {
		start := time.Now()
		if err := corpus.Inflate(io.Discard, corpus.Members(file)...); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	return median(times), nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
