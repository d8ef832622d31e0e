package trial

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

// Options say how trials are made. Those of the second group may be zero.
type Options struct {
	Working, Results string // folders
	Launcher         launch.Launcher
	Runner           Runner
	MaxMemory        int64
	Say              func(message string)

	Build string // a shell command, with {flags}; it needs Isolate
	// Defaults are the values of the user's own variables where a variant does not set them.
	Defaults  []dvm.Variable
	Isolate   bool // each trial runs in a fresh copy of the working folder
	Wait      bool // the command returns before its statistics exist
	Timeout   time.Duration
	Input     io.Reader // for every run
	Check     string    // a shell command that judges a result, in place of comparing outputs
	Ignore    []*regexp.Regexp
	Tolerance float64 // by which numbers may differ, as a share; 0 to go by their digits
}

// Lab makes the trials of one search. It holds the working folder and the results for itself.
type Lab struct {
	Options
	*Folder

	locks      []*os.File
	parameters *dvm.ParFile // that runs get; nil if it was not found
	input      string       // the path of the copy of Input, or ""
	names      statisticsNames
	known      map[string]stamp // statistics files that need no second look
	setAside   []string         // the user's
	hashes     map[string]hashed
	copies     copies
	judge      judge
}

// The folders in the results that hold no trials. They are hidden, so no command takes their files for runs.
const workName, earlierName = ".work", ".earlier"

// Open begins a search, or resumes it. The lab must be closed.
func Open(o Options) (*Lab, error) {
	l := &Lab{Options: o, known: map[string]stamp{}, hashes: map[string]hashed{}}
	steps := []func() error{l.takeFolders, l.readParameters, l.storeInput, l.resume, l.recoverOpen,
		l.clearWorkingFolder}
	for _, step := range steps {
		if err := step(); err != nil {
			l.Close()
			return nil, err
		}
	}
	return l, nil
}

func (l *Lab) takeFolders() error {
	here, _ := os.Stat(l.Working)
	if there, err := os.Stat(l.Results); err == nil && os.SameFile(here, there) {
		return errors.New("the folder for the results must not be the working folder")
	}
	err := l.take(l.Working,
		"another stattune is running in this working folder, and they would take each other's statistics")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(l.Results, workName), 0o777); err != nil {
		return err
	}
	return l.take(l.Results, "another stattune is using "+l.Results+"; give this one another --dir")
}

func (l *Lab) take(folder, refusal string) error {
	file, err := os.Open(folder)
	if err != nil {
		return err
	}
	l.locks = append(l.locks, file)
	if !lock(file) {
		return errors.New(refusal)
	}
	return nil
}

func (l *Lab) readParameters() error {
	path := filepath.Join(l.Working, parametersName)
	if !exists(path) {
		path = l.Launcher.InstalledParameters()
	}
	if data, err := os.ReadFile(path); err == nil {
		l.parameters, err = dvm.ParseParFile(path, data)
		if err != nil { // DVM has the last word on it
			l.Say("warning: " + err.Error())
		}
	}
	l.names = statisticsNames(l.parameters.StatisticsName())
	if l.Isolate && !filepath.IsLocal(string(l.names)) {
		return fmt.Errorf("StatFileName in %s leads out of the working folder, so trials cannot be isolated", path)
	}
	return nil
}

// Parameters returns the usr.par that runs get, or nil if it was not found.
func (l *Lab) Parameters() *dvm.ParFile { return l.parameters }

func (l *Lab) storeInput() error {
	const largest = 4 << 30
	if l.Input == nil {
		return nil
	}
	path := l.work("input")
	os.Remove(path) // a job that is still running keeps the old one
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(l.Input, largest+1))
	if size > largest {
		err = errors.New("standard input has over " + text.Bytes(size-1) + "; let the program read a file")
	}
	if size > 0 {
		l.input = path
	}
	return cmp.Or(err, file.Close())
}

func (l *Lab) work(name string) string { return filepath.Join(l.Results, workName, name) }

// resume reads the folder, and brings one of version 1 up to date.
func (l *Lab) resume() (err error) {
	l.Folder, err = ReadFolder(l.Results)
	if err != nil {
		return err
	}
	former := l.manifest
	l.manifest = manifest{Version: formatVersion, Command: l.Launcher.Command, Origin: l.origin()}
	if former.Command != nil && !slices.Equal(former.Command, l.Command) {
		l.Say("warning: the runs in " + l.Path + " were made with another command: " +
			strings.Join(former.Command, " "))
	}
	if err := writeJSON(filepath.Join(l.Path, manifestName), l.manifest); err != nil {
		return err
	}
	for _, t := range slices.Clone(l.all) {
		if err := l.reload(t); err != nil {
			return err
		}
	}
	if others := len(l.all) - len(l.Trials()); others > 0 {
		l.Say(fmt.Sprintf("%s has %s of another build, command or input, which this search does not use", l.Path,
			text.Count(others, "trial")))
	}
	return l.review()
}

// reload reads a trial's statistics. One of version 1 has no record, and is taken for a run of today's program.
func (l *Lab) reload(t *Trial) error {
	isOld := t.Origin == ""
	t.Origin = cmp.Or(t.Origin, l.Origin)
	if t.Origin == l.Origin && slices.Contains([]Outcome{Good, Stopped, Differs}, t.Outcome) {
		run, err := l.readStatistics(t.file(statisticsEnding))
		if err != nil {
			l.Say("warning: skipped " + err.Error())
			l.all = slices.DeleteFunc(l.all, func(other *Trial) bool { return other == t })
			return nil
		}
		t.Account, t.Choice = run, run.Choice().Padded(len(t.Grid))
		t.Label(run)
	}
	if isOld {
		return t.save()
	}
	return nil
}

// Close gives the user's statistics back, unless a job may still overwrite them.
func (l *Lab) Close() error {
	err := l.restoreEarlier()
	if l.copies.files != nil && !slices.ContainsFunc(l.all, (*Trial).isOpen) {
		err = cmp.Or(err, os.RemoveAll(l.work(baseName)))
	}
	for _, file := range l.locks {
		file.Close()
	}
	return err
}

// Excuse holds some failures against no configuration.
func (l *Lab) Excuse(failures []*Trial) (err error) {
	for _, t := range failures {
		t.Outcome = Excused
		err = cmp.Or(err, t.save())
	}
	return err
}

// Variables returns the user's own that a variant runs and is built with.
func (l *Lab) Variables(v Variant) []dvm.Variable {
	own := v.Variables()
	defaults := slices.DeleteFunc(slices.Clone(l.Defaults), func(d dvm.Variable) bool {
		return slices.ContainsFunc(own, func(set dvm.Variable) bool { return set.Name == d.Name })
	})
	return append(defaults, own...)
}

// CurrentLauncher returns the launcher with what the runs so far have shown.
func (l *Lab) CurrentLauncher() launch.Launcher {
	var runs []*account.Account
	for _, t := range l.Trials() {
		if t.Account != nil {
			runs = append(runs, t.Account)
		}
	}
	return l.Launcher.WithRuns(runs)
}
