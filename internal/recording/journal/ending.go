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
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/statfile"
)

// An ending has three stages: seal and read the tasks, write the file, remove the tasks.
// It may be killed at any step, and another may run beside it. Two rules make that safe.
//
//   - Before the first task goes, a receipt says which tasks were written, and it goes
//     last. An ending that finds one only completes the removal.
//   - A task goes whole, by one rename. So if there is no receipt once all is read, and
//     every task is still there, then all that was read is all that there was.

const (
	receiptName  = "written.json"
	debrisPrefix = ".old-"
)

// beforeStep is called before each change to the files. Tests stop an ending there.
var beforeStep = func() {}

// receipt is what an ending has written.
type receipt struct {
	Version int           `json:"version"`
	Output  string        `json:"output"`
	Starts  map[int]int64 `json:"starts"` // by task, since a later one may have the same ID
}

// Ending says how to end the recording in a folder.
type Ending struct {
	Dir, Output string
	// Existing returns what the output holds if that is a recording, and when it was written.
	Existing func() (*statfile.File, time.Time)
	// Confirm is asked before the tasks are sealed.
	Confirm func() error
	// Write must make the file durable.
	Write func(*statfile.File) error
	Warn  func(warnings ...string)
}

// Run writes the tasks as one file, and removes them.
func (e Ending) Run() error {
	earlier, err := e.resume()
	if err != nil {
		return err
	}
	tasks, debris, err := e.open()
	switch {
	case earlier != nil && len(tasks) == 0 && earlier.Output == absolute(e.Output):
		e.Warn("an earlier statrec fini had written " + e.Output + ", so only the removal was left to do")
		return nil
	case earlier != nil && len(tasks) == 0:
		return fmt.Errorf("an earlier statrec fini wrote this recording to %s, and it is now removed", earlier.Output)
	case err != nil:
		return err
	case len(tasks) == 0:
		e.Warn("an earlier statrec fini had removed all but some debris, so " + e.Output + " is left as it is")
		return e.remove(debris)
	}
	if err := e.write(tasks); err != nil {
		return err
	}
	if err := e.leaveReceipt(tasks); err != nil {
		return err
	}
	for _, t := range tasks {
		debris = append(debris, t.dir)
	}
	return e.remove(debris)
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "-" {
		return full
	}
	return path
}

// resume completes the removal that a receipt tells of, and returns that, or nil.
func (e Ending) resume() (*receipt, error) {
	path := filepath.Join(e.Dir, receiptName)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, nil // what else is wrong with the folder shows next
	}
	var r receipt
	if err := json.Unmarshal(content, &r); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if r.Version > version {
		return nil, newerFormat(path, r.Version)
	}
	var written []string
	for id, start := range r.Starts {
		if t, err := Open(e.Dir, id); err == nil && t.Start == start {
			written = append(written, t.dir)
		}
	}
	return &r, e.remove(written)
}

// open returns the tasks, and what an interrupted removal has left of others.
func (e Ending) open() (tasks []*Task, debris []string, err error) {
	ids, err := IDs(e.Dir)
	if err != nil && len(e.oldFolders()) == 0 {
		return nil, nil, err
	}
	for _, id := range ids {
		t, err := Open(e.Dir, id)
		_, absence := os.Lstat(filepath.Join(taskDir(e.Dir, id), manifestName))
		switch {
		case errors.Is(absence, fs.ErrNotExist): // Init makes it first, so a removal has been here
			debris = append(debris, taskDir(e.Dir, id))
		case err != nil:
			return nil, nil, err
		case t.Owns(e.Output):
			return nil, nil, fmt.Errorf("%s would be removed with the recording; name another output", e.Output)
		default:
			tasks = append(tasks, t)
		}
	}
	return tasks, debris, nil
}

func (e Ending) write(tasks []*Task) (err error) {
	if err := e.Confirm(); err != nil {
		return err
	}
	unseal, err := seal(tasks)
	if err != nil {
		if overtaken := e.checkAlone(tasks); overtaken != nil { // which explains the failure
			return overtaken
		}
		return err
	}
	beforeStep()
	f, warnings, err := Merge(tasks, time.Now())
	if overtaken := e.checkAlone(tasks); overtaken != nil {
		return overtaken
	}
	if err == nil && e.isRestOfOutput(f, tasks) {
		e.Warn("it is what an interrupted statrec fini left; " + e.Output + " has all of it and more, and is kept")
		return nil
	}
	if err == nil {
		e.Warn(warnings...)
		beforeStep()
		err = e.Write(f)
	}
	if err != nil {
		unseal()
		return fmt.Errorf("%w; the recording stays in %s", err, e.Dir)
	}
	return nil
}

// checkAlone fails if another ending has begun to remove the tasks.
func (e Ending) checkAlone(tasks []*Task) error {
	_, err := os.Lstat(filepath.Join(e.Dir, receiptName))
	isGone := func(t *Task) bool {
		now, err := Open(e.Dir, t.ID)
		return err != nil || now.manifest != t.manifest
	}
	if err == nil || slices.ContainsFunc(tasks, isGone) {
		return fmt.Errorf("another statrec fini has ended the recording in %s, so this one writes nothing", e.Dir)
	}
	return nil
}

func (e Ending) leaveReceipt(tasks []*Task) error {
	r := receipt{Version: version, Output: absolute(e.Output), Starts: map[int]int64{}}
	for _, t := range tasks {
		r.Starts[t.ID] = t.Start
	}
	content, _ := json.Marshal(r)
	draft := filepath.Join(e.Dir, debrisPrefix+rand.Text())
	beforeStep()
	err := os.WriteFile(draft, content, 0o666)
	if err == nil {
		beforeStep()
		err = os.Rename(draft, filepath.Join(e.Dir, receiptName))
	}
	return unlessGone(err)
}

// unlessGone forgives what another ending has done first.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (e Ending) oldFolders() (paths []string) {
	entries, _ := os.ReadDir(e.Dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), debrisPrefix) {
			paths = append(paths, filepath.Join(e.Dir, entry.Name()))
		}
	}
	return paths
}

// remove removes some tasks' folders, all debris and the receipt, and the folder too if it holds nothing else.
func (e Ending) remove(folders []string) error {
	for _, folder := range folders {
		beforeStep()
		if err := unlessGone(os.Rename(folder, filepath.Join(e.Dir, debrisPrefix+rand.Text()))); err != nil {
			return err
		}
	}
	for _, old := range e.oldFolders() {
		beforeStep()
		if os.RemoveAll(old) != nil { // an emit that was under way has made a file
			if err := unlessGone(os.RemoveAll(old)); err != nil {
				return err
			}
		}
	}
	beforeStep()
	if err := unlessGone(os.Remove(filepath.Join(e.Dir, receiptName))); err != nil {
		return err
	}
	if info, err := os.Lstat(e.Dir); err == nil && info.IsDir() {
		os.Remove(e.Dir)
	}
	return nil
}
