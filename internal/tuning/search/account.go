package search

import (
	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Account is a result with what the user is given.
type Account struct {
	*Result
	Command   string          // that runs the best
	Verify    string          // the command that finds where the program first goes wrong
	Delivery  *store.Delivery // nil if that failed
	Safety    store.Safety
	Ignored   []string       // the patterns of lines and files that the user left out
	Remaining *advice.Report // on the runs of the best
}

// Bugs returns the reads of edges that were never renewed.
func (a Account) Bugs() (all []program.StaleRead) {
	for _, it := range a.Remaining.Items {
		if it.Finding == advice.StaleEdges {
			all = append(all, it.Bug)
		}
	}
	return all
}

// LargestLoss returns what still costs the most, or nil.
func (a Account) LargestLoss() *advice.Item {
	for i, it := range a.Remaining.Items {
		if it.Finding != advice.StaleEdges {
			return &a.Remaining.Items[i]
		}
	}
	return nil
}
