package verify

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Report is how a verification ended.
type Report struct {
	Verdict    store.Agreement
	First      *Finding            // nil if all agree, or nothing could be compared
	Unset      *Finding            // the first difference, if zeros in new arrays remove it
	Correction *Correction         // nil unless a run has confirmed one
	Stale      []program.StaleRead // that the source shows, whatever the runs did
	Computed   []program.Access    // reads of parallel loops that may lie beyond any edge
	Serial     []program.Access    // reads of distributed elements outside those, without REMOTE_ACCESS

	Loops     []*probe.Loop // all parallel ones
	Idle      []*probe.Loop // they have probes, and the reference never entered them
	Entries   int64         // into the others
	Reference Basis
	Runs      []Run  // of the unchanged program, beside the reference
	Uncut     []Pair // by any of those
	Trials    int    // in all

	Compared   []string // the parts of the output
	Exceptions []result.Exception
	IsByCheck  bool
	HasRegions bool
}

// Probed returns how many loops had probes.
func (r *Report) Probed() (count int) {
	for _, l := range r.Loops {
		if l.Obstacle == "" {
			count++
		}
	}
	return count
}

// Stray returns the loop that went wrong, if it may have assigned an element of another process. Otherwise it returns
// the first that was entered and does so with no probe to follow that, or nil.
func (r *Report) Stray() *probe.Loop {
	if f := r.First; f.Verdict() == store.Different && f.Loop != nil {
		var differing *probe.Value
		if f.Difference != nil {
			differing = f.Difference.Value
		}
		if l := f.Loop.Straying(differing); l != nil {
			return l
		}
	}
	for _, l := range r.Loops {
		isIdle := slices.ContainsFunc(r.Idle, func(idle *probe.Loop) bool { return idle.Place() == l.Place() })
		if l.MayLoseUnseen() && !isIdle {
			return l
		}
	}
	return nil
}

// SerialCauses returns the serial reads that may explain a difference, those just before its loop first.
func (r *Report) SerialCauses() []program.Access {
	isAlone := func(c dvm.Choice) bool { return c.Processes() == 1 }
	if r.Verdict != store.Different || r.Correction != nil || r.DiffersOn(isAlone) {
		return nil
	}
	f := r.First
	if f.Loop == nil || f.Kind == InOutput || f.Kind == Refused {
		return r.Serial
	}
	loop, hasLeft := f.Loop.Directive.Stmt, f.Difference == nil && !f.IsInside
	var before, others []program.Access
	for _, a := range r.Serial {
		switch {
		case a.Stmt.Procedure != loop.Procedure:
			others = append(others, a)
		case a.Stmt.From < loop.From:
			before = append(before, a)
		case hasLeft || !loop.Procedure.IsMain || mayRepeat(a.Stmt, loop, f.Pass):
			others = append(others, a)
		}
	}
	slices.Reverse(before)
	return append(before, others...)
}

// mayRepeat reports whether a statement that follows a loop in the text may have run before some pass of it.
func mayRepeat(later, loop *syntax.Stmt, pass int64) bool {
	isAround := func(s *syntax.Stmt) bool { return s.IsLoop() && s.From <= later.From && later.From < s.To }
	if outer := loop.Around((*syntax.Stmt).IsLoop); outer == nil {
		return pass > 1 // by a jump
	}
	return loop.Around(isAround) != nil
}

// DiffersOn reports whether it does on a configuration that passes a test.
func (r *Report) DiffersOn(passes func(dvm.Choice) bool) bool {
	return slices.ContainsFunc(r.Runs, func(run Run) bool {
		return run.Verdict == store.Different && passes(run.Choice)
	})
}

// IsBlind reports whether there was nothing to compare.
func (r *Report) IsBlind() bool { return r.Entries == 0 && r.Compared == nil && !r.IsByCheck }

// Basis is what the reference is, and why.
type Basis string

// All but the first are the parallel build on one process.
const (
	Serial          Basis = "serial"
	SerialNotBuilt  Basis = "serial_not_built"
	SerialFails     Basis = "serial_fails"
	SerialRoundsOff Basis = "serial_rounds_differently"
)

// Run is how one configuration did.
type Run struct {
	dvm.Choice
	Verdict store.Agreement
	Refusal string // of the grid, by DVM
}

// Finding is the first thing that went wrong.
type Finding struct {
	Kind  FindingKind
	Trial *store.Trial
	// Loop is where: the one that differs, or the last that was entered. It may be nil.
	Loop     *probe.Loop
	Pass     int64 // of that, from 1
	IsInside bool  // a run that crashed or hung had not left it
	// Difference is nil unless probes saw one.
	Difference *probe.Difference
	Output     *result.Difference // nil unless it is that which differs
}

// FindingKind is what went wrong.
type FindingKind string

// These make the verdict "differs".
const (
	InValues FindingKind = "values"
	InPath   FindingKind = "path" // it enters other loops
	InOutput FindingKind = "output"
	Refused  FindingKind = "refused" // by the user's command
	Crash    FindingKind = "crash"
	Hang     FindingKind = "hang"
)

// These leave it unknown.
const (
	NoReference FindingKind = "no_reference" // the program fails on one process too
	Unsteady    FindingKind = "unsteady"     // the reference differs from itself
	Rounding    FindingKind = "rounding"     // of a sum that is not replayed may explain it
	BadGrid     FindingKind = "bad_grid"     // DVM refused it before any loop, as where GEN_BLOCK fixes the processes
	Unfinished  FindingKind = "unfinished"   // a run was not seen to its end, or failed only with probes
)

// Verdict returns what a finding makes of a run. The finding may be nil.
func (f *Finding) Verdict() store.Agreement {
	switch {
	case f == nil:
		return store.Same
	case f.Kind == NoReference, f.Kind == Unsteady, f.Kind == Rounding, f.Kind == Unfinished, f.Kind == BadGrid:
		return store.Unknown
	}
	return store.Different
}

// Variable returns the name of the one that differs, or "".
func (f *Finding) Variable() string {
	if f.Difference == nil || f.Difference.Value == nil {
		return ""
	}
	return f.Difference.Value.Name
}

// Correction is a directive with which the difference was gone.
type Correction struct {
	probe.Correction
	Diff, Path string   // which holds that
	Next       *Finding // a later difference that remains, or nil
}
