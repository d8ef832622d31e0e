package repeats

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
)

// A program that stops by itself, as with Fortran's STOP, leaves a whole file and exits with 0.
// Only its other runs show that it did a small part of the work.

// CutShort returns why a run seems to have stopped before the end of a whole one, or "".
func CutShort(run, whole *account.Account) string {
	const farFewer = 4
	own, usual := run.LoopEntries, whole.LoopEntries
	if run.HasLoops && whole.HasLoops && run.TimedLoopEntries()*farFewer <= whole.TimedLoopEntries() {
		own, usual = run.TimedLoopEntries(), whole.TimedLoopEntries()
	}
	isSequential := own == 0 && run.Processes == 1 // a build with -s enters no parallel loop
	if usual == 0 || own*farFewer > usual || isSequential || run.Form != whole.Form {
		return ""
	}
	return fmt.Sprintf("it seems to have stopped early: it entered parallel loops %.0f times, and other runs %.0f "+
		"times",
		own, usual)
}

// MarkShort gives a Flaw to the few runs of a program that were cut short. Many such runs are
// more likely those of a smaller problem. Runs with a record have been judged already.
func MarkShort(runs []*account.Account) {
	byRoot := map[outline.Place][]*account.Account{}
	for _, run := range runs {
		if root := run.Outline.Root().Place; run.Flaw == "" && !run.ByRecorder && run.Record.Version() == "" {
			byRoot[root] = append(byRoot[root], run)
		}
	}
	for _, group := range byRoot {
		slices.SortStableFunc(group, func(a, b *account.Account) int {
			return cmp.Or(cmp.Compare(a.LoopEntries, b.LoopEntries),
				cmp.Compare(a.TimedLoopEntries(), b.TimedLoopEntries()))
		})
		usual, reasons := group[len(group)/2], map[*account.Account]string{}
		for _, run := range group {
			if reason := CutShort(run, usual); reason != "" && run.Edition == usual.Edition {
				reasons[run] = reason
			}
		}
		if len(reasons) > max(len(group)/3, 1) {
			continue
		}
		for run, reason := range reasons {
			run.Flaw = reason
		}
	}
}
