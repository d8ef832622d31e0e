// Package journal keeps the events of shell scripts in a folder, until they become
// a statistics file. docs/recording.md describes the files.
//
// Nothing is locked, since locks are unreliable on cluster file systems. Instead
// only one node writes to a task's files, and each event is one appending write.
package journal

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/statfile"
)

// version is that of the files. Later releases must go on reading it.
const version = 1

const (
	taskPrefix   = "task-"
	manifestName = "task.json"
)

// Task is the recording of one task.
type Task struct {
	ID int
	manifest
	dir string
}

type manifest struct {
	Version int    `json:"version"`
	Slots   int    `json:"slots"`
	Host    string `json:"host"`
	Start   int64  `json:"start"` // nanoseconds since 1970
}

func taskDir(dir string, id int) string { return filepath.Join(dir, taskPrefix+strconv.Itoa(id)) }

// Init starts a task. It fills a new folder and renames it, so that others see
// the task whole or not at all.
func Init(dir string, id, slots int, now time.Time) error {
	host, _ := os.Hostname() // a file may lack it
	content, _ := json.Marshal(manifest{Version: version, Slots: slots, Host: host, Start: now.UnixNano()})
	draft := filepath.Join(dir, ".new-"+rand.Text())
	if err := os.MkdirAll(draft, 0o777); err != nil {
		return fmt.Errorf("cannot record in %s: %w", dir, errors.Unwrap(err))
	}
	defer os.RemoveAll(draft)
	if err := os.WriteFile(filepath.Join(draft, manifestName), append(content, '\n'), 0o666); err != nil {
		return err
	}
	err := os.Rename(draft, taskDir(dir, id))
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already records task %d; statrec fini ends that recording, or remove %s to drop it", dir,
			id, taskDir(dir, id))
	}
	return err
}

// IDs returns the tasks in a folder, in order. It is an error if there are none.
func IDs(dir string) (ids []int, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, e := range entries {
		id, err := strconv.Atoi(strings.TrimPrefix(e.Name(), taskPrefix))
		if err == nil && id >= 0 && e.Name() == taskDir("", id) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("%s holds no recording; statrec init starts one", dir)
	}
	slices.Sort(ids)
	return ids, nil
}

// Open returns a task that Init has started.
func Open(dir string, id int) (*Task, error) {
	t := &Task{ID: id, dir: taskDir(dir, id)}
	path := filepath.Join(t.dir, manifestName)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no recording of task %d; statrec init starts one", dir, id)
	} else if err != nil {
		return nil, err
	}
	err = json.Unmarshal(content, &t.manifest)
	switch {
	case t.Version > version:
		return nil, newerFormat(path, t.Version)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case t.Version < 1 || t.Slots < 1 || t.Slots > statfile.MaxThreads || t.Start <= 0:
		return nil, fmt.Errorf("%s is damaged: its version, slots or start is out of range", path)
	}
	return t, nil
}

func newerFormat(path string, found int) error {
	return fmt.Errorf("%s has format version %d, and this statrec reads up to %d; use a newer one", path,
		found, version)
}

// OpenAll returns every task in a folder, in order.
func OpenAll(dir string) (tasks []*Task, err error) {
	ids, err := IDs(dir)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		t, err := Open(dir, id)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, t)
	}
	return tasks, nil
}

// Owns reports whether path lies among the task's files.
func (t *Task) Owns(path string) bool {
	parent, err := os.Stat(filepath.Dir(path))
	own, ownErr := os.Stat(t.dir)
	return err == nil && ownErr == nil && os.SameFile(parent, own)
}
