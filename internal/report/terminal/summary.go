package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Summary says what to change, what ran, and where the time went. It shows the tree
// down to depth or, if that is Fold, as much of it and of the advice as fits a screen.
func (s Screen) Summary(d *wording.Diagnosis, depth int) {
	run, all := d.Run, depth != Fold
	s.wrap(bold, "", text.Escape(run.Name))
	s.warnings(run.Warnings)
	s.advice(d, all)
	s.line("")
	s.wrap(plain, "", wording.Where(run))
	s.headline(run.Root())
	for _, verdict := range d.Verdicts {
		s.wrap(plain, "", verdict.Words)
	}
	s.line("")
	s.tree(run, depth)
	if len(run.Processes) > 1 && all {
		s.wrap(dim, "   ", wording.Factors(run.Root()))
	}
	s.notes(d, all)
}

// Findings lists the largest losses where they were spent, whatever caused them.
func (s Screen) Findings(run *analysis.Run) {
	s.heading("Largest losses, each where it was spent")
	findings := wording.TopFindings(run)
	if run.Lacks.Has(analysis.LacksRanks) {
		s.wrap(plain, "", "They need the figures of every rank, which are not recorded.")
	} else if len(findings) == 0 {
		s.wrap(plain, "", wording.NoFindings)
	}
	for i, f := range findings {
		name := fmt.Sprintf("%s (id %d)", keepEnd(f.Interval.String(), 40), f.Interval.ID)
		s.wrap(plain, fmt.Sprintf("%d. ", i+1), name+": "+wording.Loss(run, f))
		if len(run.Processes) > 1 {
			s.wrap(dim, "   ", wording.Worst(f))
		} else {
			s.wrap(dim, "   ", "on "+wording.Rank(run.Processes[0]))
		}
		// A sliver more is not worth a line.
		if f.RepeatSeconds >= f.Seconds/20 {
			s.wrap(dim, "   ", wording.Repeats(f))
		}
	}
}

func (s Screen) introduce(run *analysis.Run) {
	s.wrap(bold, "", text.Escape(run.Name))
	s.wrap(plain, "", wording.Where(run))
	s.warnings(run.Warnings)
}

func (s Screen) headline(iv *analysis.Interval) {
	s.wrap(bold, "", wording.Headline(iv))
	split := iv.Times
	parts := lostParts(split)
	slices.SortStableFunc(parts, func(a, b lostPart) int { return cmp.Compare(b.seconds, a.seconds) })
	var causes []string
	for _, p := range parts {
		if !(p.seconds < 1e-9 && p.seconds > -1e-9) {
			causes = append(causes, text.Seconds(p.seconds)+" "+p.name)
		}
	}
	if len(causes) > 0 {
		whole := text.Seconds(iv.Times.Execution)
		if len(iv.Members) > 1 {
			whole = fmt.Sprintf("%d × %s", len(iv.Members), whole)
		}
		s.wrap(plain, "",
			fmt.Sprintf("Lost %s of %s: %s", text.Seconds(split.Unproductive()), whole, strings.Join(causes, ", ")))
	}
}
