// Package verify finds out whether two builds of a program compute the same, and where they first do not. It decides
// which probes to build and which runs to make. Package probe writes the probes, and a lab makes the runs.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Lab builds programs, and keeps their trials. Package lab has the real one.
type Lab interface {
	Compile(ctx context.Context, v store.Variant) (*build.Built, error)
	Linked(ctx context.Context, source string) (dvm.Variable, error)
	Strictness(ctx context.Context, language dvm.Language) []edit.Change
	NewProbeFolder() (string, error)
	Trials() []*store.Trial
	Parts(t *store.Trial) []result.Part
	Period(t *store.Trial) result.Period
}

// Prober builds and runs the programs of one lab with probes.
type Prober struct {
	Lab Lab
	// Program returns the model of the sources with some changes, or nil.
	Program   func(v store.Variant) *program.Program
	Rules     result.Rules
	IsByCheck bool // the user's command judges each run's output

	linked     *dvm.Variable
	references map[string]*run // by their candidates
}

// probed is a variant with its probes.
type probed struct {
	clockRate float64 // 0 for the true clocks
	*probe.Plan
	variant store.Variant // that has them
}

// with adds the probes of a plan to a variant.
func (p *Prober) with(v store.Variant, plan *probe.Plan) probed {
	sources := plan.Sources
	if v.IsSerial() {
		sources = plan.SerialSources
	}
	files := sources()
	if files != nil {
		v = v.With(edit.Change{
			Kind: edit.Probes, Names: []string{store.Digest(fmt.Sprint(files))}, Files: files,
			Additions: []dvm.Variable{*p.linked},
		})
	}
	return probed{Plan: plan, variant: v}
}

func isFailure(err error) bool {
	_, isOne := errors.AsType[build.Failure](err)
	return isOne
}

// fit returns a variant with those probes of a plan that compile. It returns a build.Failure if the variant itself
// does not.
func (p *Prober) fit(ctx context.Context, v store.Variant, plan *probe.Plan) (probed, error) {
	if p.linked == nil && len(plan.Probed()) > 0 {
		linked, err := p.Lab.Linked(ctx, probe.Runtime)
		if isFailure(err) {
			plan = plan.Without(plan.Probed(), probe.NotLinked)
		} else if err != nil {
			return probed{}, err
		} else {
			p.linked = &linked
		}
	}
	built, err := p.Lab.Compile(ctx, p.with(v, plan).variant)
	if isFailure(err) && len(plan.Probed()) > 0 {
		if _, err := p.Lab.Compile(ctx, v); err != nil {
			return probed{}, err
		}
		s := sifter{Prober: p, ctx: ctx, variant: v, plan: plan}
		s.sift(plan.Probed())
		if s.err != nil {
			return probed{}, s.err
		}
		plan = s.only(s.sound)
		built, err = p.Lab.Compile(ctx, p.with(v, plan).variant)
	}
	if err == nil && !built.HasProbes {
		plan = plan.Without(plan.Probed(), probe.NotLinked)
	}
	return p.with(v, plan), err
}

// sifter finds the loops whose probes compile, by halves.
type sifter struct {
	*Prober
	ctx     context.Context
	variant store.Variant
	plan    *probe.Plan

	sound  []*probe.Loop
	builds int
	err    error
}

func (s *sifter) only(loops []*probe.Loop) *probe.Plan {
	others := slices.DeleteFunc(s.plan.Probed(), func(l *probe.Loop) bool {
		return slices.ContainsFunc(loops, func(kept *probe.Loop) bool { return kept.Directive == l.Directive })
	})
	return s.plan.Without(others, probe.NotCompiling)
}

// sift takes some loops that do not compile together.
func (s *sifter) sift(loops []*probe.Loop) {
	const mostBuilds = 24
	if len(loops) == 1 { // it may do with fewer probes
		fewer := s.plan.WithoutGuesses(loops[0])
		if fewer == nil {
			return
		}
		s.plan = fewer
	}
	for half := range slices.Chunk(loops, (len(loops)+1)/2) {
		s.builds++
		if s.builds > mostBuilds || s.err != nil {
			return
		}
		more := slices.Concat(s.sound, half)
		switch _, err := s.Lab.Compile(s.ctx, s.with(s.variant, s.only(more)).variant); {
		case err == nil:
			s.sound = more
		case isFailure(err):
			s.sift(half)
		default:
			s.err = err
		}
	}
}

// run is a trial with what its probes saw.
type run struct {
	*store.Trial
	report *probe.Report // nil without probes
	folder string
}

// isWhole reports whether the program came to its end.
func (r *run) isWhole() bool {
	return r.Outcome == store.Probed && (r.report == nil || r.report.HasEnded)
}

func (r *run) difference() *probe.Difference {
	if r.report == nil {
		return nil
	}
	return r.report.Difference
}

// errNoRuns says that the runs allowed are used up.
var errNoRuns = errors.New("no runs were left")

// start makes a run. Its reference may be nil.
func (p *Prober) start(runner store.Runner, b probed, c dvm.Choice, reference *run, s probe.Settings) (*run, error) {
	const least, slower, backstop = 15 * time.Second, 20, 20
	folder, err := p.Lab.NewProbeFolder()
	if err != nil {
		return nil, err
	}
	r := store.Request{Candidate: store.Candidate{Choice: c, Variant: b.variant}, Purpose: store.Probe, Probes: folder}
	r.ClockRate = b.clockRate
	hasProbes := len(b.Probed()) > 0
	if reference != nil {
		s.Patience = least + time.Duration(slower*reference.Ran*float64(time.Second))
		r.Against, r.Limit = reference.Number, s.Patience
		if hasProbes { // they end a run that makes no progress
			s.Reference, r.Limit = reference.folder, backstop*s.Patience
		}
	}
	if err := b.Prepare(folder, s); err != nil {
		return nil, err
	}
	t, err := runner(r)
	if err != nil {
		return nil, err
	}
	if t == nil {
		return nil, errNoRuns
	}
	report, err := b.ReportIn(folder)
	if reason := whyEnded(report, s); err == nil && reason != "" && t.Outcome == store.Failed {
		t.Reason = reason
		err = t.Save()
	}
	return &run{Trial: t, report: report, folder: folder}, err
}

// whyEnded says why probes have ended a run, whose exit status is then theirs. It returns "" if they have not.
func whyEnded(r *probe.Report, s probe.Settings) string {
	switch {
	case r == nil:
		return ""
	case r.HasStalled:
		return fmt.Sprintf("the program reached no probe for %d seconds, and was ended", int(s.Patience.Seconds()))
	case s.Stops && r.Difference != nil && r.Difference.Loop != nil:
		return "the program was ended at its first difference"
	}
	return ""
}
