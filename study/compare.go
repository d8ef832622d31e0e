package study

import (
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Comparison is how the time changed. Its figures are shares: 0.2 is a fifth slower.
type Comparison struct {
	Verdict           string // "slower", "faster", "same" or "unsure"
	Change, Low, High float64
	MoreRuns          int    // on each side, that should settle an unsure verdict
	Source            string // of the loop most responsible; empty, and Line 0, if none is
	Line              int64  // in the later runs
	// Warning says why the result may mislead, in whole sentences. For different programs the verdict is unsure.
	Warning string
}

// Compare sets later runs against earlier ones, like configuration with like.
func Compare(before, after *Runs) (Comparison, error) {
	var sides []compare.Input
	for _, r := range []*Runs{before, after} {
		sound := r.loader.Sound(r.set)
		if len(sound) == 0 {
			return Comparison{}, errNoRuns
		}
		sides = append(sides, compare.Input{Path: strings.Join(r.set.Names(), ", "), Runs: sound})
	}
	comparison := compare.Of(sides, stats.UsualTolerance)
	side := comparison.Sides[1]
	change := side.Change
	c := Comparison{Verdict: change.Verdict.String(), Change: change.Share, Low: change.Low, High: change.High}
	if change.Verdict == stats.Unsure {
		c.MoreRuns = change.MoreRuns()
	}
	for i, name := range []string{"A, the earlier runs: ", "B, the later runs: "} {
		for _, warning := range wording.SideWarnings(comparison, i) {
			c.Warning = strings.TrimSpace(c.Warning + " " + name + warning + ".")
		}
	}
	if comparison.Unrelated(1) {
		c.Verdict, c.MoreRuns = stats.Unsure.String(), 0
		return c, nil
	}
	if len(side.Culprits) > 0 && side.Culprits[0].Match.Match[1] != nil {
		loop := side.Culprits[0].Match.Match[1]
		c.Source, c.Line = loop.Source, loop.Line
	}
	return c, nil
}
