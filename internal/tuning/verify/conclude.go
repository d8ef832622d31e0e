package verify

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

func (v *verifier) conclude() *Report {
	r := &v.report
	r.Loops, r.Runs = v.parallel.Loops, v.results()
	if v.program != nil {
		r.Stale = v.program.StaleReads()
		r.Computed = v.program.ComputedReads()
		r.Serial = v.program.SerialReads()
		r.HasRegions = v.program.Uses("region")
	}
	if seen := v.reference.report; seen != nil {
		r.Entries = seen.Entries
		r.Idle = slices.DeleteFunc(v.plain.Probed(), func(l *probe.Loop) bool { return seen.Entered[l] })
	}
	var agreeing []dvm.Choice
	for _, own := range r.Runs {
		if own.Verdict == store.Same {
			agreeing = append(agreeing, own.Choice)
		}
	}
	isParallel := slices.ContainsFunc(agreeing, func(c dvm.Choice) bool { return c.Processes() > 1 })
	if isParallel && r.First != nil && r.First.Kind == BadGrid {
		r.First = nil
	}
	r.Verdict = r.First.Verdict()
	if r.Verdict != store.Same {
		return r
	}
	r.Uncut = uncut(v.Axes, agreeing)
	if r.IsBlind() || r.Stray() != nil || !isParallel && v.Candidates == nil {
		r.Verdict = store.Unknown
	}
	return r
}

// results returns how each configuration did in its first run.
func (v *verifier) results() (all []Run) {
	for _, own := range v.runs {
		f := v.findingOf(own)
		result := Run{Choice: own.Choice, Verdict: f.Verdict()}
		switch {
		case own.Difference != nil:
			result.Verdict = store.Different
		case result.Verdict == store.Different && v.report.First.Verdict() == store.Unknown:
			result.Verdict = store.Unknown
		case f != nil && f.Kind == BadGrid:
			result.Refusal = job.RuntimeError(own.Log)
		}
		if !slices.ContainsFunc(all, func(known Run) bool { return known.Key() == own.Choice.Key() }) {
			all = append(all, result)
		}
	}
	return all
}
