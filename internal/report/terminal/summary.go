package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/label"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Summary says what ran, how efficiently, and where it lost its time. It shows the
// tree down to depth or, if that is Fold, as much of it as fits a screen.
func (s Screen) Summary(run *analysis.Run, depth int) {
	s.introduce(run)
	s.headline(run.Root())
	s.line("")
	s.tree(run, depth)

	s.heading("Largest losses, each in the interval itself")
	findings := wording.TopFindings(run)
	if len(findings) == 0 {
		s.wrap(plain, "", wording.NoFindings)
	}
	for i, f := range findings {
		name := fmt.Sprintf("%s (id %d)", keepEnd(f.Interval.String(), 40), f.Interval.ID)
		s.wrap(plain, fmt.Sprintf("%d. ", i+1), name+": "+wording.Loss(run, f))
		if len(run.Processes) > 1 {
			s.wrap(dim, "   ", wording.Worst(f))
		} else {
			s.wrap(dim, "   ", "on "+label.Rank(run.Processes[0]))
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
	s.wrap(bold, "", fmt.Sprintf("Took %s at %s efficiency (load balance %s, communication %s)",
		text.Seconds(iv.Times.Execution), text.Percent(iv.Efficiency()), text.Percent(iv.LoadBalance()), text.Percent(iv.CommunicationEfficiency())))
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
		s.wrap(plain, "", fmt.Sprintf("Lost %s of %s: %s", text.Seconds(split.Unproductive()), whole, strings.Join(causes, ", ")))
	}
	if t := iv.Times; t.GPUProductive+t.GPULost > 0 {
		s.wrap(plain, "", fmt.Sprintf("On GPUs: %s productive, %s lost", text.Seconds(t.GPUProductive), text.Seconds(t.GPULost)))
	}
}
