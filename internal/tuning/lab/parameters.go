package lab

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// DVM reads usr.par in the folder where "dvm run" is called, and a script may change to another one first.

const parametersName = "usr.par"

func (l *Lab) startFolderPath() string { return l.Content("start-" + l.Origin) }

// startFolder returns the name of that folder, if a run has shown it to be another one of the user's. Or else it is "".
func (l *Lab) startFolder() string {
	if l.Origin == "" {
		return ""
	}
	return workspace.Text(l.startFolderPath())
}

// noteStartFolder learns it from the first run.
func (l *Lab) noteStartFolder(ctx context.Context, t *store.Trial) error {
	c := l.copyOf(t)
	var names []string
	for _, folder := range l.guard.Starts(c.Folder) {
		names = append(names, c.NameOf(folder))
	}
	names = slices.Compact(names)
	if len(names) != 1 || names[0] == "." || l.startFolder() != "" || t.Variant.Settings() != nil ||
		!l.snapshot.Has(filepath.Join(l.snapshot.Working, names[0])) {
		return nil
	}
	if err := workspace.WriteText(l.startFolderPath(), names[0], 0o600); err != nil {
		return err
	}
	return l.readParameters(ctx)
}

func (l *Lab) readParameters(context.Context) error {
	path, isOwn := l.Launcher.InstalledParameters(), false
	for _, folder := range []string{"", l.startFolder()} {
		own := filepath.Join(l.Working, folder, parametersName)
		if _, err := os.Stat(own); err == nil {
			path, isOwn = own, true
		}
	}
	if data, err := os.ReadFile(path); err == nil {
		l.parameters, err = dvm.ParseParFile(path, data)
		if err != nil { // DVM has the last word on it
			l.Say("warning: " + err.Error())
		}
	}
	l.names = job.Names(l.parameters.StatisticsName())
	if !isOwn && !filepath.IsLocal(string(l.names)) {
		return fmt.Errorf("StatFileName in %s leads out of the working folder, so every trial would write the same "+
			"file; copy that usr.par to this folder", path)
	}
	return nil
}

// Parameters returns the usr.par that runs get, or nil if it was not found.
func (l *Lab) Parameters() *dvm.ParFile { return l.parameters }

func (l *Lab) parametersOf(c *workspace.Copy, v store.Variant) string {
	return c.Relocate(string(l.parameters.With(v.Settings())))
}

// writeParameters also writes one at the top, which a script may copy to where it starts the program.
func (l *Lab) writeParameters(c *workspace.Copy, v store.Variant) error {
	if v.Settings() == nil {
		return nil
	}
	for _, folder := range []string{"", l.startFolder()} {
		path := filepath.Join(c.Folder, folder, parametersName)
		if err := workspace.WriteText(path, l.parametersOf(c, v), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// lostParameters says why DVM has not read those on trial, or is empty.
func (l *Lab) lostParameters(t *store.Trial) string {
	c := l.copyOf(t)
	if t.Variant.Settings() == nil || l.guard.Starts(c.Folder) == nil ||
		slices.Contains(l.guard.Parameters(c.Folder), l.parametersOf(c, t.Variant)) {
		return ""
	}
	return "DVM did not read the usr.par that has it; let your script copy usr.par to the folder in which it " +
		"calls dvm run"
}
