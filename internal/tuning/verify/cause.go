package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// lookInto makes sure that a run went wrong through the program's own fault. It then finds the earliest place on any
// grid, and a correction.
func (v *verifier) lookInto(wrong *run, choices []dvm.Choice) *Finding {
	if doubt := v.doubtAbout(wrong); doubt != nil {
		return doubt
	}
	for _, c := range slices.Concat(choices, alongOne(v.Axes, v.Cores), []dvm.Choice{onOneCore(v.Axes)}) {
		if !v.hasRun(c) && (v.Candidates == nil || c.Cores() == 1 || slices.ContainsFunc(choices, isLike(c))) {
			v.runs = append(v.runs, v.runOn(v.subject, c))
		}
	}
	failing := slices.DeleteFunc(slices.Clone(v.runs), func(r *run) bool {
		return v.findingOf(r).Verdict() != store.Different
	})
	if v.err != nil {
		return nil
	}
	slices.SortStableFunc(failing, func(a, b *run) int { return cmp.Compare(reach(a), reach(b)) })
	first := v.findingOf(v.closer(v.subject, failing[0]))
	if first.Loop != nil && first.Kind != InPath {
		v.report.Correction = v.correct(first, failing)
	}
	return first
}

func isLike(c dvm.Choice) func(dvm.Choice) bool {
	return func(other dvm.Choice) bool { return other.Key() == c.Key() }
}

// reach returns how many loop entries a run had made when it went wrong.
func reach(r *run) int64 {
	switch {
	case r.difference() != nil:
		return r.difference().Last
	case r.report != nil:
		return r.report.Entries
	}
	return math.MaxInt64
}

// doubtAbout returns why a run is not to be held against the program, or nil.
func (v *verifier) doubtAbout(wrong *run) *Finding {
	f := v.findingOf(wrong)
	if (f.Kind == Crash || f.Kind == Hang) && len(v.parallel.Probed()) > 0 {
		bare := probed{Plan: probe.New(nil, false)}
		if v.start(bare, wrong.Choice, v.reference, probe.Settings{}).isWhole() {
			f.Kind = Unfinished
			return f
		}
	} else if f.Difference != nil {
		again := v.start(v.plain, v.reference.Choice, v.reference, probe.Settings{Stops: true})
		if d := again.difference(); d != nil && d.Last <= f.Difference.Last {
			f = v.findingOf(again)
			f.Kind = Unsteady
			return f
		}
	}
	return nil
}

// closer repeats a run that differs somewhere in a block of entries, with each of those compared by itself.
func (v *verifier) closer(s subject, r *run) *run {
	d := r.difference()
	if d == nil || d.First == d.Last {
		return r
	}
	window := probe.Settings{First: d.First, Last: d.Last}
	reference := v.start(s.plain, s.reference.Choice, nil, window)
	window.Stops = true
	if again := v.start(s.parallel, r.Choice, reference, window); reference.isWhole() && again.difference() != nil {
		return again
	}
	return r
}

// correct tries the likely mistakes of a loop, and returns the first whose correction removes a finding, or nil.
func (v *verifier) correct(f *Finding, failing []*run) *Correction {
	const most = 5
	var differing *probe.Value
	if f.Difference != nil {
		differing = f.Difference.Value
	}
	var here []dvm.Choice // the others go wrong in another loop
	for _, r := range failing {
		if own := v.findingOf(r); own.Loop != nil && own.Loop.Directive == f.Loop.Directive {
			here = append(here, r.Choice)
		}
	}
	if here == nil { // a closer look has moved the difference
		here = []dvm.Choice{f.Trial.Choice}
	}
	all := f.Loop.Corrections(differing, here)
	if len(all) > most { // the last has all together
		all = slices.Delete(all, most-1, len(all)-1)
	}
	for _, c := range all {
		next, isGone := v.try(c, f.Loop, failing)
		if isFailure(v.err) {
			v.err = nil
		} else if isGone && v.err == nil {
			correction := &Correction{Correction: c, Next: next}
			correction.Diff, correction.Path, v.err = v.Keep(c.Changes)
			return correction
		}
	}
	return nil
}

// try reports whether a loop is right with a correction, on all grids on which the program was not. It also returns
// what then goes wrong later, or nil.
func (v *verifier) try(c probe.Correction, loop *probe.Loop, failing []*run) (next *Finding, isGone bool) {
	basis := v.report.Reference
	s := v.prepare(c.Changes)
	isLike := v.report.Reference == basis
	v.report.Reference = basis
	isSame := func(l *probe.Loop) bool { return l.Directive == loop.Directive }
	index := slices.IndexFunc(v.parallel.Loops, isSame)
	if v.err != nil || !isLike || !s.reference.isWhole() || len(s.parallel.Loops) != len(v.parallel.Loops) ||
		len(s.parallel.Probed()) < len(v.parallel.Probed()) || !v.keepsMeaning(s) ||
		checksLess(s.parallel.Loops[index], loop) {
		return nil, false
	}
	for _, before := range failing {
		r := v.closer(s, v.runUntilSure(s, before.Choice))
		f := v.findingOf(r)
		if f == nil {
			continue
		}
		at := slices.Index(s.parallel.Loops, f.Loop)
		if at < 0 || at == index || f.Verdict() == store.Unknown || reach(r) <= reach(failing[0]) {
			return nil, false
		}
		if next == nil { // with the lines of the user's text
			next = f
			next.Loop = v.parallel.Loops[at]
		}
	}
	return next, true
}

// checksLess reports whether a corrected loop lacks a probe that it had, so that a difference would only be hidden.
func checksLess(corrected, before *probe.Loop) bool {
	return slices.ContainsFunc(corrected.Unchecked, func(what string) bool {
		return !slices.Contains(before.Unchecked, what)
	})
}

// keepsMeaning reports whether a corrected program's reference computes what the user's does. That is sure for the
// serial build, which ignores directives.
func (v *verifier) keepsMeaning(s subject) bool {
	if v.report.Reference == Serial {
		return true
	}
	last := probe.CompareLast(v.reference.report, s.reference.report, probe.Tolerance{Double: 1e-9, Single: 1e-5})
	return last.Difference == nil
}
