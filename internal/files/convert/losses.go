package convert

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// Losses gathers what a conversion lost, by field: one field can be lost a million times.
type Losses struct {
	first  []*statfile.LossError
	counts map[string]int64
}

// Add is for [statfile.WriteOptions.OnLoss].
func (l *Losses) Add(loss *statfile.LossError) {
	if l.counts == nil {
		l.counts = map[string]int64{}
	}
	l.counts[loss.Field]++
	if l.counts[loss.Field] == 1 {
		l.first = append(l.first, loss)
	}
}

// Any reports whether anything was lost.
func (l *Losses) Any() bool { return len(l.first) > 0 }

// Lines returns a line for each field, with its count and its first place.
func (l *Losses) Lines() []string {
	lines := make([]string, len(l.first))
	for i, loss := range l.first {
		lines[i] = fmt.Sprintf("lost %s in %s, first at rank %d, %s: %s",
			loss.Field, text.Count(l.counts[loss.Field], "place"), loss.Rank, loss.Record, loss.Reason)
	}
	return lines
}
