package verify

import (
	"cmp"
	"context"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
)

// Verification asks whether a parallel program computes what the serial one does. The fields of the second group
// may be zero.
type Verification struct {
	*Prober
	Run   store.Runner // never returns nil
	Cores int
	// Keep stores some changes of the user's files as a diff.
	Keep func(v store.Variant) (diff, path string, err error)

	MayFill    bool // runs can be given a usr.par
	Axes       int
	From       *dvm.Choice  // is run too
	Candidates []dvm.Choice // are run in place of all others
}

// verifier is one under way. After an error it makes no more runs.
type verifier struct {
	Verification
	ctx     context.Context
	err     error
	program *program.Program // may be nil
	report  Report

	subject
	runs     []*run        // of the unchanged program, beside the reference
	strict   store.Variant // that all builds get
	fill     store.Variant // that all runs get from now on
	unfilled *run          // a whole one from before that, or nil
}

// subject is one text of the program, ready to be run.
type subject struct {
	parallel, plain probed // plain is the build of the reference
	reference       *run
}

// Do makes the runs. It returns a build.Failure if the program does not compile.
func (v Verification) Do(ctx context.Context) (*Report, error) {
	const usualAxes = 3 // spare ones do no harm
	w := &verifier{Verification: v, ctx: ctx, program: v.Program(nil)}
	if w.program != nil {
		w.Axes = cmp.Or(w.Axes, w.program.Axes())
	}
	w.Axes = cmp.Or(w.Axes, usualAxes)
	w.report.Reference, w.report.IsByCheck = Serial, v.IsByCheck
	if _, err := v.Lab.Compile(ctx, nil); err != nil { // probes take regions apart, which may hide an error
		return nil, err
	}
	w.strict = v.Lab.Strictness(ctx, w.language())
	w.subject = w.prepare(nil)
	if w.err == nil && !w.reference.isWhole() && len(w.parallel.Probed()) > 0 {
		w.dropProbes()
	}
	if w.err == nil && w.reference.isWhole() {
		w.examine()
	} else if w.err == nil {
		w.report.First = placed(w.reference)
		w.report.First.Kind = NoReference
	}
	if w.err != nil {
		return nil, w.err
	}
	return w.conclude(), nil
}

// start returns an empty run after an error.
func (v *verifier) start(b probed, c dvm.Choice, reference *run, s probe.Settings) (r *run) {
	if v.err == nil {
		b.variant = b.variant.With(v.fill...)
		r, v.err = v.Prober.start(v.Run, b, c, reference, s)
		v.report.Trials++
	}
	return cmp.Or(r, &run{Trial: &store.Trial{}})
}

// prepare builds the program with some changes, and runs its reference.
func (v *verifier) prepare(changes store.Variant) (s subject) {
	if v.err != nil {
		return s
	}
	plan := probe.New(v.Program(changes), true)
	changes = changes.With(v.strict...)
	s.parallel, v.err = v.fit(v.ctx, changes, plan)
	if v.err != nil {
		return s
	}
	if v.report.Reference == Serial {
		s.plain, v.err = v.fit(v.ctx, changes.With(edit.SerialBuild(v.language())), s.parallel.Plan)
		if isFailure(v.err) {
			v.report.Reference, v.err = SerialNotBuilt, nil
		}
	}
	if v.report.Reference == Serial {
		s.reference = v.start(s.plain, onOneCore(v.Axes), nil, probe.Settings{})
		if s.reference.isWhole() {
			s.parallel = v.with(changes, s.plain.Plan)
			return s
		}
		v.report.Reference = SerialFails
	}
	s.plain, s.reference = s.parallel, v.start(s.parallel, onOneCore(v.Axes), nil, probe.Settings{})
	return s
}

func (v *verifier) language() dvm.Language {
	if v.program == nil {
		return dvm.C
	}
	return v.program.Language()
}

// dropProbes goes on without any, if they are why the reference failed.
func (v *verifier) dropProbes() {
	bare := v.with(v.strict, v.parallel.Without(v.parallel.Probed(), probe.Disturbing))
	if r := v.start(bare, onOneCore(v.Axes), nil, probe.Settings{}); r.isWhole() {
		v.subject = subject{parallel: bare, plain: bare, reference: r}
	}
}

func (v *verifier) runOn(s subject, c dvm.Choice) *run {
	return v.start(s.parallel, c, s.reference, probe.Settings{Stops: true})
}

// runUntilSure repeats a run with threads while it agrees, since a race may spare some runs. It returns the last.
func (v *verifier) runUntilSure(s subject, c dvm.Choice) *run {
	const cleanRuns = 5
	r := v.runOn(s, c)
	for count := 1; count < cleanRuns && c.Threads > 1 && v.findingOf(r) == nil; count++ {
		r = v.runOn(s, c)
	}
	return r
}

// examine runs the grids until one goes wrong, and then looks into that.
func (v *verifier) examine() {
	const enough = 5 // a repeat may follow
	choices, needed := v.choices(v.program != nil && v.program.Uses("region"))
	for i, c := range choices {
		if i >= needed && v.report.Trials >= enough {
			break
		}
		r := v.runOn(v.subject, c)
		if d := r.difference(); d != nil && d.IsSmall(false) && v.leaveSerialBuild() {
			r = v.runOn(v.subject, c)
		}
		if d := r.difference(); d != nil && d.Value != nil && v.MayFill && v.fill == nil &&
			(c.Threads <= 1 || d.Loop.Races() == nil) {
			r = v.tryZeros(r)
		}
		v.runs = append(v.runs, r)
		f := v.findingOf(r)
		if f.Verdict() == store.Different && v.err == nil {
			v.report.First, v.report.Unset = v.lookInto(r, choices), nil // an edge that is never renewed is never set
			return
		}
		if v.report.First == nil || v.report.First.Kind == BadGrid && f != nil {
			v.report.First = f
		}
	}
	v.report.First = cmp.Or(v.compareOutput(), v.report.First)
}

// tryZeros repeats a run that differs with zeros in new distributed arrays, and keeps to those if it then comes
// further. Many programs copy elements that they never set and never use, so only the output can tell.
func (v *verifier) tryZeros(r *run) *run {
	v.fill = store.Variant{{Kind: edit.Fill, Settings: []dvm.Setting{{Name: "DisArrayFill", Values: []float64{1}}}}}
	filled := v.runUntilSure(v.subject, r.Choice)
	if d := filled.difference(); d != nil && d.Last <= r.difference().Last && d.Value == r.difference().Value ||
		d == nil && !filled.isWhole() {
		v.fill, v.MayFill = nil, false
		return r
	}
	fill := v.fill
	v.fill = nil
	if f := v.findingOf(r); filled.difference() == nil && v.correct(f, []*run{r}) != nil { // an edge was never set
		v.MayFill = false
		return r
	}
	v.fill, v.report.Unset = fill, v.findingOf(r)
	if filled.isWhole() && v.hasOutput() && v.err == nil {
		v.unfilled, v.err = v.Prober.start(v.Run, v.parallel, r.Choice, v.reference, probe.Settings{})
		v.report.Trials++
	}
	return filled
}

// leaveSerialBuild makes the parallel build on one process the reference if the compiler has rounded the two
// builds differently, and reports whether it has.
func (v *verifier) leaveSerialBuild() bool {
	if v.report.Reference != Serial || v.hasRun(onOneCore(v.Axes)) {
		return false
	}
	alone := v.start(v.parallel, onOneCore(v.Axes), v.reference, probe.Settings{})
	if d := alone.difference(); d == nil || !d.IsSmall(false) || !alone.isWhole() {
		v.runs = append(v.runs, alone)
		return false
	}
	v.report.Reference, v.plain, v.reference = SerialRoundsOff, v.parallel, alone
	return true
}

func (v *verifier) hasRun(c dvm.Choice) bool {
	return slices.ContainsFunc(v.runs, func(r *run) bool {
		return r.Choice.Key() == c.Key() || r.Asked != nil && r.Asked.Key() == c.Key()
	})
}

// placed returns a finding of no kind, at a run's last probe.
func placed(r *run) *Finding {
	f := &Finding{Trial: r.Trial}
	if r.report != nil {
		f.Loop, f.Pass, f.IsInside = r.report.Last, r.report.Pass, r.report.IsInside
	}
	return f
}

// findingOf returns what one run shows by itself, or nil.
func (v *verifier) findingOf(r *run) *Finding {
	f, d := placed(r), r.difference()
	switch {
	case d != nil && d.Loop != nil:
		f.Kind, f.Loop, f.Pass, f.Difference = InValues, d.Loop, d.Pass, d
		if d.Value == nil {
			f.Kind = InPath
		} else if v.parallel.HasFreeSums() && d.IsSmall(!v.program.SumsOnlyDoubles()) {
			f.Kind = Rounding
		}
	case r.report != nil && r.report.HasStalled, r.Outcome == store.TimedOut:
		f.Kind = Hang
	case r.Outcome == store.Failed && r.report != nil && r.report.Entries == 0 && job.RuntimeError(r.Log) != "":
		f.Kind = BadGrid
	case r.Outcome == store.Failed, r.Outcome == store.Probed && !r.isWhole():
		f.Kind = Crash
	case r.Outcome != store.Probed, r.report == nil && len(v.parallel.Probed()) > 0:
		f.Kind = Unfinished
	case d != nil:
		f.Kind, f.Difference = InPath, d
	case r.Reason == verdict.Refused:
		f.Kind = Refused
	default:
		return nil
	}
	return f
}
