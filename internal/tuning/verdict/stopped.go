package verdict

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// findStopped returns why some runs seem to have stopped early. It compares each with the run of
// the same build that is the surest to be whole.
func findStopped(runs []*store.Trial) map[*store.Trial]string {
	wholeOf, reasons := map[string]*store.Trial{}, map[*store.Trial]string{}
	builds := make([]string, len(runs))
	for i, t := range runs {
		builds[i] = t.Variant.Built().Key()
		known := wholeOf[builds[i]]
		if known == nil || known.Purpose != store.Reference &&
			(t.Purpose == store.Reference || t.Account.LoopEntries > known.Account.LoopEntries) {
			wholeOf[builds[i]] = t
		}
	}
	for i, t := range runs {
		run, whole := t.Account, wholeOf[builds[i]].Account
		reasons[t] = repeats.CutShort(run, whole)
		end, usualEnd := run.Outline.Root().EndLine, whole.Outline.Root().EndLine
		if reasons[t] == "" && end < usualEnd && run.LoopEntries < whole.LoopEntries {
			reasons[t] = fmt.Sprintf("it stopped early, at line %d, where other runs reach line %d", end, usualEnd)
		}
	}
	return reasons
}
