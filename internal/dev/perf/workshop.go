//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/recording/journal"
	"github.com/dvmstat/dvmstat/statfile"
)

// workshop makes commands and inputs in a folder.
type workshop struct{ dir string }

var model = corpus.Testdata("heat-amd64.sts.gz+")

// build returns the folder of today's static commands, and then that of a commit's, if one is named.
func (s *workshop) build(commit string) (bins []string, err error) {
	scripts := []string{`go build -o "$1/" ./cmd/...`}
	if commit != "" {
		scripts = append(scripts,
			`mkdir -p "$1/source" && git archive "$2" | tar -x -C "$1/source" && cd "$1/source" && `+scripts[0]+
				` && rm -r "$1/source"`) // or commands would look for a run's sources there
	}
	for i, script := range scripts {
		bins = append(bins, filepath.Join(s.dir, fmt.Sprint("bin", i)))
		cmd := exec.Command("sh", "-c", script, "sh", bins[i], commit)
		cmd.Dir, cmd.Env = corpus.Root(), append(os.Environ(), "CGO_ENABLED=0")
		if output, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%w: %s", err, output)
		}
	}
	return bins, nil
}

// input returns the path of one such as "dense × 256", and makes it unless it is there.
func (s *workshop) input(name string) (path string, err error) {
	shape, size := "", 0
	fmt.Sscanf(name, "%s × %d", &shape, &size)
	path = filepath.Join(s.dir, fmt.Sprint(shape, size))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	defer syscall.Sync() // or writing it out would slow the command
	heat, err := statfile.ReadFile(model)
	switch {
	case err != nil:
	case shape == "sparse":
		err = statfile.WriteFile(path, corpus.Widen(heat, size))
	case shape == "dense":
		err = corpus.Dense(size).Write(path, heat)
	case shape == "long":
		err = corpus.Long(size).Write(path, heat)
	case shape == "half":
		err = corpus.Shape{Ranks: size, Events: 500_000}.Write(path, heat)
	case shape == "slots":
		err = journal.Init(path, 0, size, time.Now())
	default:
		err = copies(path, size)
	}
	return path, err
}

func copies(folder string, count int) error {
	content, err := os.ReadFile(model)
	if err != nil {
		return err
	}
	err = os.Mkdir(folder, 0o777)
	for i := 0; i < count && err == nil; i++ {
		err = os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".gz+")), content, 0o666)
	}
	return err
}

// inflating returns how long compress/zlib would take merely to inflate an input, judged by its first buffers.
func (s *workshop) inflating(name string) (time.Duration, error) {
	const sample = 4
	path, err := s.input(name)
	if err != nil {
		return 0, err
	}
	files := 1
	if entries, notFolder := os.ReadDir(path); notFolder == nil {
		path, files = model, len(entries)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	members, start := corpus.Members(content), time.Now()
	err = corpus.Inflate(io.Discard, members[:sample]...)
	return time.Since(start) / sample * time.Duration(files*len(members)), err
}
