package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// A trial may look for a file of the user's whose name no text shows. It has then not run the user's problem, and the
// search begins again with that file in the copies.

const neededName = "needed"

// needed returns the names of those that trials have lacked, also in earlier calls.
func (l *Lab) needed() []string {
	return strings.FieldsFunc(workspace.Text(l.Content(neededName)), func(r rune) bool { return r == '\n' })
}

// supplyLacks reports whether a trial that has just been built or has ended was dropped for that, and is to be made
// again.
func (l *Lab) supplyLacks(ctx context.Context, t *store.Trial) (isDropped bool, err error) {
	var lacking text.Distinct
	known := l.needed()
	for _, lookup := range l.guard.TakeLookups() {
		if name := l.snapshot.Lacks(lookup); name != "" && !slices.Contains(known, name) {
			lacking.Add(name)
		}
	}
	if isOutgrown, err := l.clearAboveCopies(); err != nil {
		return false, err
	} else if name := l.snapshot.Above(); isOutgrown && !slices.Contains(known, name) {
		lacking.Add(name)
	}
	if lacking.Names == nil {
		return false, nil
	}
	list := strings.Join(append(known, lacking.Names...), "\n")
	if err := workspace.WriteText(l.Content(neededName), list, 0o600); err != nil {
		return false, err
	}
	if !t.IsQueued || t.Started.IsZero() { // a job's script may still need its folder
		err = l.clearAway(t)
	}
	if err := cmp.Or(err, l.Drop(t)); err != nil {
		return false, err
	}
	if slices.ContainsFunc(l.Trials(), func(other *store.Trial) bool {
		return other.Account != nil || other.IsOpen()
	}) {
		return false, fmt.Errorf("trial %d looked for %s, which the copies did not have; the same command line begins "+
			"a new search in which they do", t.Number, lacking.List(3))
	}
	l.Say("the trial looked for " + lacking.List(3) + ", so it begins again with a copy of that")
	if err := l.takeSnapshot(ctx); err != nil {
		return false, err
	}
	return true, l.resume(ctx)
}

// workName matches all that a search keeps beside its copies.
var workName = text.Pattern(`^(\.|(run|first)(-\d+)?(\.job)?$|build[-.]|linked-|snapshot|` +
	`(guard|input|room|sources|squeue|unpacked|probes|commands|version)$)`)

// clearAboveCopies removes what trials have written just above their copies, and reports whether there was any. No
// copy holds that, so it would not be compared.
func (l *Lab) clearAboveCopies() (hadAny bool, err error) {
	entries, _ := os.ReadDir(l.Work("")) // what cannot be read has none
	for _, e := range entries {
		info, statErr := e.Info()
		if statErr == nil && info.ModTime().After(l.opened) && !workName().MatchString(e.Name()) {
			hadAny, err = true, errors.Join(err, workspace.Remove(l.Work(e.Name())))
		}
	}
	return hadAny, err
}
