package tune

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A search keeps its state in a folder:
//
//	stattune.json          the format's version, and the command
//	4x2-t1/003.sts.gz+     the third run, under its grid and threads
//	4x2-t1/003.log         what it printed
//	8x1-t1/004.failed      the choice and the reason, in place of statistics
//
// Each appears whole or not at all, and a run counts once it has statistics or a reason.

const (
	formatVersion = 1
	manifestName  = "stattune.json"

	statisticsEnding, logEnding, failureEnding = ".sts.gz+", ".log", ".failed"
)

type manifest struct {
	Version int      `json:"version"`
	Command []string `json:"command"`
}

// failure is a run that gave no time.
type failure struct {
	Grid        []int  `json:"grid"`
	Threads     int    `json:"threads"`
	DevicesEach int    `json:"gpus"`
	Reason      string `json:"reason"`

	path string
}

func (f failure) choice() predict.Choice {
	return predict.Choice{Grid: f.Grid, Threads: f.Threads, DevicesEach: f.DevicesEach}
}

// folder is the state as it was read.
type folder struct {
	path string
	manifest
	failures   []failure
	results    int // files of statistics
	lastNumber int
}

// readFolder returns one with version 0 if no search has used the path.
func readFolder(path string) (*folder, error) {
	f := &folder{path: path}
	err := readJSON(filepath.Join(path, manifestName), &f.manifest)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return f, nil
	case err != nil:
		return nil, err
	case f.Version != formatVersion:
		return nil, fmt.Errorf("%s has format version %d, and this release reads %d", path, f.Version, formatVersion)
	}
	names, _ := fs.Glob(os.DirFS(path), "*/[0-9]*") // the pattern is valid
	for _, name := range names {
		f.lastNumber = max(f.lastNumber, numberOf(name))
		if strings.HasSuffix(name, statisticsEnding) {
			f.results++
		}
		if !strings.HasSuffix(name, failureEnding) {
			continue
		}
		failed := failure{path: filepath.Join(path, name)}
		if err := readJSON(failed.path, &failed); err != nil {
			return nil, err
		}
		if !failed.choice().IsValid() {
			return nil, fmt.Errorf("%s: it names no grid and threads; remove it to try that configuration again",
				failed.path)
		}
		f.failures = append(f.failures, failed)
	}
	return f, nil
}

// numberOf returns that of a run by one of its files, or 0.
func numberOf(path string) int {
	digits, _, _ := strings.Cut(filepath.Base(path), ".")
	number, _ := strconv.Atoi(digits)
	return number
}

func readJSON[T manifest | failure](path string, value *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func writeJSON[T manifest | failure](path string, value T) error {
	return safefile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

// nextStem returns the path of a new run's files, without their endings.
func (f *folder) nextStem(c predict.Choice) (string, error) {
	name := fmt.Sprintf("%s-t%d", text.Join(c.Grid, "x"), c.Threads)
	if c.DevicesEach > 0 {
		name += fmt.Sprint("-g", c.DevicesEach)
	}
	f.lastNumber++
	return filepath.Join(f.path, name, fmt.Sprintf("%03d", f.lastNumber)),
		os.MkdirAll(filepath.Join(f.path, name), 0o777)
}

func (f *folder) remember(stem string, c predict.Choice, reason string) error {
	failed := failure{
		Grid: c.Grid, Threads: c.Threads, DevicesEach: c.DevicesEach, Reason: reason, path: stem + failureEnding,
	}
	f.failures = append(f.failures, failed)
	return writeJSON(failed.path, failed)
}

// forget removes the failures, and leaves their logs.
func (f *folder) forget() (err error) {
	for _, failed := range f.failures {
		err = cmp.Or(err, os.Remove(failed.path))
	}
	f.failures = nil
	return err
}

func (f *folder) inform(e *predict.Evidence) {
	for _, failed := range f.failures {
		e.Failed = append(e.Failed, failed.choice())
	}
}

// Recall adds to some evidence what failed in the searches at any of the paths. It returns
// their command, or else the usual one.
func Recall(paths []string, e *predict.Evidence) (predict.Command, error) {
	command := e.Command()
	for _, path := range paths {
		f, err := readFolder(path)
		if err != nil {
			return nil, err
		}
		f.inform(e)
		if f.Command != nil {
			command = f.Command
		}
	}
	return command, nil
}
