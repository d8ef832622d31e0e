package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/files/diff"
	"github.com/dvmstat/dvmstat/statfile"
)

// Diff shows each of the first differences between two files on one line, and counts the rest.
func (s Screen) Diff(r *diff.Result) {
	for _, d := range r.Storage {
		s.line(s.paint(dim, fmt.Sprintf("The %s differs, which does not count: %s → %s", d.Field, d.A, d.B)))
	}
	if r.AddressesDiffer {
		s.line(s.paint(dim, "The addresses differ, which does not count."))
	}
	for _, d := range r.First {
		place := []string{fmt.Sprint("rank ", d.Rank), text.Escape(d.Record), d.Field}
		if d.Rank == statfile.None {
			place = place[1:]
		}
		place = slices.DeleteFunc(place, func(part string) bool { return part == "" })
		s.line(fmt.Sprintf("%s: %s → %s", strings.Join(place, ", "), d.A, d.B))
	}
	if rest := r.Count - int64(len(r.First)); rest > 0 && len(r.First) > 0 {
		s.line(fmt.Sprintf("... and %d more; --limit N shows the first N.", rest))
	}
	verdict := "The records differ in " + text.Count(r.Count, "place") + "."
	if r.Count == 0 {
		verdict = "The records of " + text.Count(r.Processes, "process") + " are the same."
	}
	s.line(s.paint(bold, verdict))
}
