package json

import (
	"bufio"
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/load"
	"github.com/dvmstat/dvmstat/internal/outline"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

type comparedSide struct {
	File     runFile  `json:"file"`
	Warnings []string `json:"warnings"`
	Label    string   `json:"label"`
	Paths    []string `json:"paths"`
	spread
	BeyondNoise *bool     `json:"beyond_noise"`
	Culprits    []culprit `json:"responsible"`
}

type spread struct {
	Runs   int    `json:"runs"`
	Median number `json:"median"`
	Low    number `json:"low"`
	High   number `json:"high"`
}

func newSpread(times stats.Sample) spread {
	return spread{Runs: len(times), Median: number(times.Median()), Low: number(times.Low()), High: number(times.High())}
}

func beyondNoise(v stats.Verdict) *bool {
	if v == stats.NoiseUnknown {
		return nil
	}
	return new(v == stats.BeyondNoise)
}

// place is a source line, with a cause or null for the program's own work.
type place struct {
	Source string  `json:"source"`
	Line   int64   `json:"line"`
	Cause  *string `json:"cause"`
}

func newPlace(iv *outline.Node, cause account.Cause) place {
	return place{Source: iv.Source, Line: iv.Line, Cause: causeKey(cause)}
}

func causeKey(cause account.Cause) *string {
	if cause == account.Useful {
		return nil
	}
	return new(cause.String())
}

type culprit struct {
	place
	Seconds number `json:"seconds"`
}

func newSide(c *compare.Comparison, i int) comparedSide {
	side, run := c.Sides[i], c.Sides[i].Typical
	out := comparedSide{
		File:     fileOf(run),
		Warnings: list(slices.Concat(run.Warnings, wording.SideWarnings(c, i))), Label: side.Label, Paths: repeats.Names(side.Runs), spread: newSpread(side.Times), Culprits: []culprit{},
	}
	if i > 0 {
		out.BeyondNoise = beyondNoise(c.Whole(i).Noise)
		out.Culprits = each(c.Culprits(i), func(found compare.Culprit) culprit {
			return culprit{place: newPlace(cmp.Or(found.Match.Match[i], found.Any()), found.Cause), Seconds: number(found.Seconds)}
		})
	}
	return out
}

type match struct {
	site
	Runs []*matched `json:"runs"`
}

type matched struct {
	ID                int    `json:"id"`
	Source            string `json:"source"`
	Line              int64  `json:"line"`
	Doubtful          bool   `json:"doubtful"`
	Processors        int    `json:"processors"`
	Execution         number `json:"execution"`
	Low               number `json:"low"`
	High              number `json:"high"`
	Efficiency        number `json:"efficiency"`
	TimeChange        number `json:"time_change"`
	BeyondNoise       *bool  `json:"beyond_noise"`
	EfficiencyChange  number `json:"efficiency_change"`
	Speedup           number `json:"speedup"`
	ScalingEfficiency number `json:"scaling_efficiency"`
}

// Comparison writes several sides, matched interval by interval.
func Comparison(w *bufio.Writer, c *compare.Comparison, skipped []load.Skipped) {
	sides := make([]comparedSide, len(c.Sides))
	for i := range sides {
		sides[i] = newSide(c, i)
	}
	writeOpen(w, struct {
		Schema  int            `json:"schema"`
		Runs    []comparedSide `json:"runs"`
		Skipped []skippedFile  `json:"skipped"`
	}{Schema: schema, Runs: sides, Skipped: each(skipped, newSkipped)})
	writeList(w, "intervals", "\n", len(c.Matches), func(i int) []byte { return marshal(newMatch(c.Matches[i])) })
	w.WriteString("}\n")
}

func newMatch(m compare.Match) match {
	out := match{site: newSite(m.Any()), Runs: make([]*matched, len(m.Sides))}
	for i, side := range m.Sides {
		if side == nil {
			continue
		}
		iv, change := m.Match[i], m.Change(i)
		out.Runs[i] = &matched{
			ID: iv.ID, Source: iv.Source, Line: iv.Line, Doubtful: m.Doubtful(i), Processors: side.Members,
			Execution: number(side.Times.Median()), Low: number(side.Times.Low()), High: number(side.Times.High()), Efficiency: number(side.Efficiency),
			TimeChange: number(change.Seconds), EfficiencyChange: number(change.Efficiency), Speedup: number(change.Speedup), ScalingEfficiency: number(change.Scaling),
		}
		if i > 0 {
			out.Runs[i].BeyondNoise = beyondNoise(change.Noise)
		}
	}
	return out
}
