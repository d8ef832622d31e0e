package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// fault is what was planted in a program, and what we made of it.
type fault struct {
	Causes        []string
	Line          int64 // 0 where no one line is to blame
	Before, After float64
	SameLoops     [][2]int64 `json:"same_loops"`

	name          string
	runs, right   int
	gainErrors    []float64 // as shares of the run
	whole         string    // the first advice with a single interval
	wholeRight    bool
	paired, wrong int // loops
	gate, reverse bool
}

type faults struct {
	all          []*fault
	largestClean float64 // the share of the largest item in a run without a fault
}

const gatePercent = 20

func judgeFaults() (result faults, err error) {
	truth, err := readTruth[*fault]("faults")
	for _, name := range slices.Sorted(maps.Keys(truth)) {
		f := truth[name]
		f.name = name
		before, err := advise("faults", name, "before")
		if err != nil {
			return result, err
		}
		whole, err := advise("faults", name, "whole.gz+")
		if err != nil {
			return result, err
		}
		if len(f.Causes) == 0 {
			for _, r := range append(before, whole...) {
				for _, it := range r.Items {
					result.largestClean = max(result.largestClean, it.Seconds/r.Time)
				}
			}
			continue
		}
		after, err := advise("faults", name, "after")
		if err != nil {
			return result, err
		}
		f.judgeAdvice(before, whole[0])
		f.judgeComparison(summarize(before), summarize(after))
		result.all = append(result.all, f)
	}
	return result, err
}

func (f *fault) planted(cause account.Cause) bool { return slices.Contains(f.Causes, cause.String()) }

func (f *fault) judgeAdvice(before []*advice.Report, whole *advice.Report) {
	for _, r := range before {
		gain := 0.0
		for i, it := range r.Items {
			atFault := f.planted(it.Cause) && (f.Line == 0 || it.Interval != nil && it.Interval.Line == f.Line)
			if atFault && i == 0 {
				f.right++
			}
			if i < len(f.Causes) {
				gain += promised(it)
			}
		}
		f.runs++
		f.gainErrors = append(f.gainErrors, math.Abs(gain-(f.Before-f.After))/r.Time)
	}
	f.whole = "none"
	if len(whole.Items) > 0 {
		first := whole.Items[0]
		f.whole, f.wholeRight = "`"+first.Cause.String()+"`", f.planted(first.Cause) || f.planted(first.Rival)
		if first.Rival != first.Cause {
			f.whole += " or `" + first.Rival.String() + "`"
		}
	}
}

func (f *fault) judgeComparison(before, after []*account.Account) {
	worse := compareRuns(after, before, gatePercent/100.0)
	better := compareRuns(before, after, 0)
	f.gate = worse.Gate(1, gatePercent/100.0).Outcome == compare.Fails
	f.reverse = better.Gate(1, 0).Outcome == compare.Fails
	for _, m := range better.Matches[1:] {
		a, b := m.Match[0], m.Match[1]
		if a != nil && b != nil && slices.Contains(f.SameLoops, [2]int64{a.Line, b.Line}) {
			f.paired++
		} else if a != nil && b != nil {
			f.wrong++
		}
	}
}

func (all faults) totals() (right, runs int, gainError float64) {
	var errors []float64
	for _, f := range all.all {
		right, runs, errors = right+f.right, runs+f.runs, append(errors, f.gainErrors...)
	}
	return right, runs, stats.Median(errors)
}

func (all faults) print(w io.Writer) {
	verdict := map[bool]string{true: "fails", false: "passes"}
	fmt.Fprintln(w, "| fault | first advice right | gain off by | with one interval | slower by | gate | "+
		"reversed | known pairs | other pairs |\n|---|--:|--:|---|--:|---|---|--:|--:|")
	for _, f := range all.all {
		fmt.Fprintf(w, "| %s | %d of %d | %s | %s | %.0f%% | %s | %s | %d of %d | %d |\n", f.name, f.right, f.runs,
			text.Percent(stats.Median(f.gainErrors)), f.whole,
			100*(f.Before/f.After-1), verdict[f.gate], verdict[f.reverse], f.paired, len(f.SameLoops), f.wrong)
	}
	right, runs, gainError := all.totals()
	fmt.Fprintf(w, "\nThe first advice is right in %d of %d runs, and its gain is off by a median %s of the run.\n",
		right, runs, text.Percent(gainError))
	fmt.Fprintf(w, "The largest advice on a run without a fault is %s of it.\n\n", text.Percent(all.largestClean))
}

// promised returns an item's gain or, without one, its cost.
func promised(it advice.Item) float64 {
	if math.IsNaN(it.Gain) {
		return it.Seconds
	}
	return it.Gain
}
