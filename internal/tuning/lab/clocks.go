package lab

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// hasClocks reports whether the guard has seen a compiled program run in a copy, perhaps under another name.
func (l *Lab) hasClocks(c *workspace.Copy) bool {
	return l.guard.Course(c.Folder).IsCompiled || slices.ContainsFunc(l.guard.Programs(c.Folder), c.Holds)
}

// acceptClocked ends a trial with other clocks. Its result is kept only if it has done the work of the usual one.
func (l *Lab) acceptClocked(t *store.Trial, f finished) error {
	if err := l.completeLog(t); err != nil {
		return err
	}
	if f.run != nil {
		f = l.withLongestRun(t, f)
	}
	t.Outcome, t.Others = store.Probed, 0
	usual := l.holderOf(t)
	switch {
	case usual == nil || usual.Account == nil && t.Step != store.OfVerify ||
		!l.guard.Course(l.copyOf(t).Folder).HasOtherClocks:
		t.Reason = "shows nothing: the program did not get the other clocks"
	case t.Step != store.OfVerify && (f.run == nil || f.run.LoopEntries != usual.Account.LoopEntries):
		t.Reason = "shows nothing: the program made another number of steps, as with a limit on its time"
	default:
		if err := l.keepResult(t, f); err != nil {
			return err
		}
	}
	if err := l.end(t); err != nil {
		return err
	}
	return l.Review()
}
