package result

import (
	"cmp"
	"slices"
	"strings"
)

// Judge compares runs with one reference. It reads each run once.
type Judge struct {
	reference *Run
	rules     Rules
	deltas    map[int]*delta
}

// NewJudge returns one for a reference.
func NewJudge(reference *Run, rules Rules) *Judge {
	return &Judge{reference: reference, rules: rules, deltas: map[int]*delta{reference.ID: {}}}
}

// Report is what some runs together show.
type Report struct {
	Differences map[int]*Difference // by the run; none for one that agrees
	Exceptions  []Exception
	// IsDoubtful says that a number which is no time differs widely between repeats. On one core, that
	// could only be the program's own doing.
	IsDoubtful bool
	// WantsRepeat says that another run of the reference might excuse a number that is now held against some run.
	WantsRepeat bool
	// Unproved has the runs with a number that passes for a time, though no run with other clocks has shown that.
	Unproved []int
	// IsUnsettled says that other clocks have changed something, and only a run on one core could show why.
	IsUnsettled bool
	// VariesElsewhere says that such a number or word differs between the repeats of some other candidate.
	VariesElsewhere bool
}

// Review judges some runs, of which the reference is one. A further run can change the verdict on any of them.
func (j *Judge) Review(runs []*Run) (*Report, error) {
	for _, run := range runs {
		if j.deltas[run.ID] != nil {
			continue
		}
		d, err := deltaOf(j.reference, run, j.rules)
		if err != nil {
			return nil, err
		}
		j.deltas[run.ID] = d
	}
	r := &review{Judge: j, runs: runs, ofClocks: map[place][]int{}, Report: &Report{Differences: map[int]*Difference{}}}
	r.excuseTimes()
	r.judgeNumbers()
	r.judgeWords()
	for _, run := range runs {
		if d := j.deltas[run.ID]; d.fatal != nil {
			r.blame(run, d.plainest())
		} else {
			r.Exceptions = append(r.Exceptions, d.excused...)
		}
		d := r.Differences[run.ID]
		r.IsUnsettled = r.IsUnsettled || j.deltas[run.ID].hasLikelyTime ||
			d != nil && j.rules.Clocks.maySettle(cmp.Or(d.Part, Output))
	}
	r.IsUnsettled = r.IsUnsettled && !j.rules.Sources.hasChance
	// Such a number may have turned out to be a time.
	others := slices.DeleteFunc(slices.Clone(r.Exceptions), func(e Exception) bool { return e.Reason == Single })
	r.Exceptions = slices.DeleteFunc(r.Exceptions, func(e Exception) bool {
		return e.Reason == Single && slices.ContainsFunc(others, func(o Exception) bool {
			isSame := o.Numbers == "" || o.Numbers == e.Numbers
			return o.Part == e.Part && o.Line == e.Line && isSame && o.Reason != Clock
		})
	})
	byPlace := func(a, b Exception) int { return cmp.Or(cmp.Compare(a.Part, b.Part), a.Line-b.Line) }
	slices.SortStableFunc(r.Exceptions, byPlace)
	r.Exceptions = joinedByReason(r.Exceptions)
	return r.Report, nil
}

// joinedByReason makes one of those that a line has for the same reason.
func joinedByReason(exceptions []Exception) (joined []Exception) {
	positions := map[Exception]int{}
	for _, e := range exceptions {
		key := Exception{Part: e.Part, Line: e.Line, Reason: e.Reason}
		i, isKnown := positions[key]
		if !isKnown {
			positions[key], joined = len(joined), append(joined, e)
			continue
		}
		joined[i].IsColumn = joined[i].IsColumn || e.IsColumn
		if e.Numbers != "" && (e.Reason != Single || !strings.Contains(joined[i].Numbers, e.Numbers)) {
			joined[i].Numbers = strings.TrimPrefix(joined[i].Numbers+", "+e.Numbers, ", ")
		}
	}
	return joined
}
