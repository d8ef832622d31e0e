// Package search looks for the fastest way to build and run a program: what to try next, when to
// stop, and the final proof. It starts no process and prints nothing.
//
// A search keeps no state but its trials. Each step looks for the trials that it needs before it
// asks for new ones, so a search that is begun again passes through the same steps and goes on.
package search

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
)

// Lab makes trials. Package lab has the real one.
type Lab interface {
	Trials() []*store.Trial
	Awaited() []*store.Trial
	Submit(ctx context.Context, r store.Request) error
	Collect(ctx context.Context) error
	Excuse(failures []*store.Trial) error
	Coverage() verdict.Coverage
	Hint() *dvm.Choice
	Expect(types result.Types, sources []string) error
}

// Observer is told how a search goes.
type Observer interface {
	// Starting comes before a run, with its number among those allowed.
	Starting(number int, r store.Request)
	// Ended comes when a trial has ended, and again if a later one changes the verdict on it.
	Ended(t *store.Trial)
	// NeedsAxes says that the next grids have more axes, since the last may have had too few.
	NeedsAxes(axes int)
	// HasNoDirectives says that the program is run on one process only.
	HasNoDirectives()
}

// Search is what to do. The fields of the second group may be zero.
type Search struct {
	Lab      Lab
	Observer Observer
	Question predict.Question
	Runs     int // in all, with the failures, the proof and those of earlier calls

	Time  time.Duration // for this call
	Queue int           // how many jobs may wait together; 0 if runs are made here
	// LeastGain is the share of the time that more grids must promise, to be worth their runs.
	LeastGain float64

	// What may be changed beside the grid.
	Tries      []edit.Change // the user's own
	Parameters *dvm.ParFile  // to copy with other stages and weights
	Builds     *Builds       // nil unless the lab builds
	// MayAddThreads lets the search try threads although the question has none.
	MayAddThreads bool

	// Sources returns the user's with some patches: those of a run or, for nil, all of the program's.
	Sources func(patches store.Variant, run *account.Account) *source.Set
	// Nearby looks for those of a run around the working folder too.
	Nearby func(run *account.Account) *source.Set
}

// Builds is what a search can change through a build. Any of it may be zero.
type Builds struct {
	Patches []edit.Change
	Applies func(patches store.Variant) bool
	// Edits returns the safe ones of the sources with some patches.
	Edits func(patches store.Variant) []edit.Change
	// Optimizations are flags for the compiler that DVM starts. Each is tried if those before it cannot be used.
	Optimizations func(language dvm.Language) []edit.Change
	// Arrays compares those of two candidates with probes. It makes trials, unless earlier ones tell.
	Arrays func(ctx context.Context, run store.Runner, baseline, other store.Candidate) (store.Check, error)
}

// UsualLeastGain is a LeastGain that is about the noise of a run.
const UsualLeastGain = 0.03

// searcher is a search under way. After an error, or once the runs are used up, it makes no more
// trials, but still passes through its steps.
type searcher struct {
	Search
	ctx      context.Context
	deadline time.Time // zero for none
	err      error
	patches  store.Variant    // that the user has given
	asked    predict.Question // before it was kept to one process

	earlier  int // the number of the last trial of earlier calls
	reported map[*store.Trial]store.Outcome
	guessed  int           // the axes that are being tried, where nothing says how many the program needs
	lead     store.Variant // the changes that have paid so far
	serial   store.Variant // the same for the serial build; nil unless that has a time
	surveyed store.Variant // those with which the grids were searched
	step     store.Step    // that is being taken
	isOpl2   bool          // the program seems to be Fortran that reads C's weights
	result   Result
}

// Do searches until the runs or the time are used up or more are unlikely to pay, and confirms the winner.
func (s Search) Do(ctx context.Context) (*Result, error) {
	w := &searcher{Search: s, ctx: ctx, reported: map[*store.Trial]store.Outcome{}}
	if s.Builds != nil {
		w.patches = s.Builds.Patches
	}
	if s.Time > 0 {
		var cancel context.CancelFunc
		w.deadline = time.Now().Add(s.Time)
		w.ctx, cancel = context.WithDeadline(ctx, w.deadline)
		defer cancel()
	}
	for _, t := range s.Lab.Trials() {
		w.reported[t], w.earlier = t.Outcome, t.Number
	}
	w.drain()
	w.step = store.OfBaseline
	w.keepToOneProcess()
	w.runBaseline()
	w.describeProgram()
	if w.baseline() != nil {
		w.improveSoundly()
		w.step = store.OfProof
		w.prove()
	}
	if errors.Is(w.err, context.DeadlineExceeded) {
		w.err, w.result.IsOutOfTime = nil, true
	}
	return w.conclude()
}

// where returns the trials that pass a test.
func (s *searcher) where(passes func(t *store.Trial) bool) []*store.Trial {
	return slices.DeleteFunc(slices.Clone(s.Lab.Trials()), func(t *store.Trial) bool { return !passes(t) })
}

// sources returns those with a variant's patches, as a run of them names them if there is one. They may be nil.
func (s *searcher) sources(v store.Variant) *source.Set {
	if s.Sources == nil {
		return nil
	}
	patches := v.Only(edit.UserPatch)
	key := patches.Key()
	for _, t := range s.Lab.Trials() {
		if t.Outcome == store.Good && t.Variant.Key() == key {
			return s.Sources(patches, t.Account)
		}
	}
	return s.Sources(patches, nil)
}

// program returns the user's with the patches that are kept, or nil.
func (s *searcher) program() *program.Program { return s.sources(s.lead).Program() }
