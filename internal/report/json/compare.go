package json

import (
	"bufio"
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

type comparedSide struct {
	File     runFile  `json:"file"`
	Warnings []string `json:"warnings"`
	Label    string   `json:"label"`
	Paths    []string `json:"paths"`
	spread
	verdict
	Gate           *string        `json:"gate,omitempty"`
	MoreRuns       *int           `json:"more_runs"`
	Disturbed      []string       `json:"disturbed"`
	Crashed        int            `json:"crashed"`
	Notes          []string       `json:"notes"`
	Culprits       []culprit      `json:"responsible"`
	Configurations []comparedPair `json:"configurations"`
}

// verdict is all null for the first side.
type verdict struct {
	Verdict     *string `json:"verdict"`
	Change      number  `json:"change"`
	ChangeLow   number  `json:"change_low"`
	ChangeHigh  number  `json:"change_high"`
	BeyondNoise *bool   `json:"beyond_noise"`
}

func noVerdict() verdict {
	none := number(math.NaN())
	return verdict{Change: none, ChangeLow: none, ChangeHigh: none}
}

func newVerdict(c stats.Change) verdict {
	v := verdict{
		Verdict: new(c.Verdict.String()), Change: rounded(c.Share), ChangeLow: rounded(c.Low),
		ChangeHigh: rounded(c.High),
	}
	if c.Measured {
		v.BeyondNoise = new(c.Differs())
	}
	return v
}

type comparedPair struct {
	Grid    []int  `json:"grid"`
	Threads int    `json:"threads"`
	Devices int    `json:"devices"`
	Before  number `json:"before"`
	After   number `json:"after"`
	verdict
}

func newComparedPair(p compare.Pair) comparedPair {
	return comparedPair{
		Grid: list(p.Other.Grid), Threads: p.Other.Threads, Devices: p.Other.Devices,
		Before: number(p.Before), After: number(p.After), verdict: newVerdict(p.Change),
	}
}

type spread struct {
	Runs   int    `json:"runs"`
	Median number `json:"median"`
	Low    number `json:"low"`
	High   number `json:"high"`
}

func newSpread(times stats.Sample) spread {
	return spread{
		Runs: len(times), Median: number(times.Median()), Low: number(times.Low()), High: number(times.High()),
	}
}

// place is a source line, with a cause or null for the program's own work.
type place struct {
	Source string  `json:"source"`
	Line   int64   `json:"line"`
	Cause  *string `json:"cause"`
}

func newPlace(iv *outline.Node, cause account.Cause) place {
	return place{Source: iv.Source, Line: iv.Line, Cause: unlessEmpty(cause.String())}
}

type culprit struct {
	place
	Seconds number `json:"seconds"`
}

func newSide(c *compare.Comparison, i int) comparedSide {
	side, run := c.Sides[i], c.Sides[i].Typical
	out := comparedSide{
		File: fileOf(run), Warnings: list(slices.Concat(run.Warnings, wording.SideWarnings(c, i))),
		Label: side.Label, Paths: repeats.Names(side.All.Runs), spread: newSpread(side.All.Times), verdict: noVerdict(),
		Disturbed: list(repeats.Names(side.Disturbed)), Crashed: side.Crashed, Notes: list(wording.SideNotes(c, i)),
		Configurations: each(side.Pairs, newComparedPair),
	}
	out.Culprits = each(side.Culprits, func(found compare.Culprit) culprit {
		return culprit{
			place: newPlace(cmp.Or(found.Match.Match[i], found.Any()), found.Cause), Seconds: number(found.Seconds),
		}
	})
	if i > 0 {
		out.verdict = newVerdict(side.Change)
	}
	if side.Ruling != nil {
		out.Gate = new(side.Ruling.Outcome.String())
	}
	if i > 0 && side.Change.Verdict == stats.Unsure {
		out.MoreRuns = new(side.Change.MoreRuns())
	}
	return out
}

type match struct {
	site
	Runs []*matched `json:"runs"`
}

type matched struct {
	ID         int    `json:"id"`
	Source     string `json:"source"`
	Line       int64  `json:"line"`
	Doubtful   bool   `json:"doubtful"`
	Processors int    `json:"processors"`
	Execution  number `json:"execution"`
	Low        number `json:"low"`
	High       number `json:"high"`
	Efficiency number `json:"efficiency"`
	TimeChange number `json:"time_change"`
	verdict
	EfficiencyChange  number `json:"efficiency_change"`
	Speedup           number `json:"speedup"`
	ScalingEfficiency number `json:"scaling_efficiency"`
}

// Comparison writes several sides, matched interval by interval.
func Comparison(w *bufio.Writer, c *compare.Comparison, skipped []load.Skipped) {
	var worst stats.Verdict
	sides := make([]comparedSide, len(c.Sides))
	for i := range sides {
		sides[i], worst = newSide(c, i), max(worst, c.Sides[i].Change.Verdict)
	}
	writeOpen(w, struct {
		Schema  int            `json:"schema"`
		Verdict string         `json:"verdict"`
		Runs    []comparedSide `json:"runs"`
		Skipped []skippedFile  `json:"skipped"`
	}{Schema: schema, Verdict: worst.String(), Runs: sides, Skipped: each(skipped, newSkipped)})
	writeList(w, "intervals", "\n", len(c.Matches), func(i int) []byte { return marshal(newMatch(c.Matches[i])) })
	w.WriteString("}\n")
}

func newMatch(m compare.Match) match {
	out := match{site: newSite(m.Any()), Runs: make([]*matched, len(m.Sides))}
	for i, side := range m.Sides {
		if side == nil {
			continue
		}
		iv, change := m.Match[i], m.Against(i)
		out.Runs[i] = &matched{
			ID: iv.ID, Source: iv.Source, Line: iv.Line, Doubtful: m.Doubtful(i), Processors: side.Members,
			Execution: number(side.Times.Median()), Low: number(side.Times.Low()), High: number(side.Times.High()),
			Efficiency: number(side.Efficiency),
			TimeChange: number(change.Seconds), EfficiencyChange: number(change.Efficiency),
			Speedup: number(change.Speedup), ScalingEfficiency: number(change.Scaling),
		}
		out.Runs[i].verdict = noVerdict()
		if i > 0 && m.Sides[0] != nil {
			out.Runs[i].verdict = newVerdict(side.Change)
		}
	}
	return out
}
