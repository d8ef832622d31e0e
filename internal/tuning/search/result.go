package search

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
)

// Result is how a search ended.
type Result struct {
	Plan      *predict.Plan // of the best's variant; its Best is that of the result
	Best      store.Candidate
	Runs      *repeats.Configuration // of the best
	Parallel  Measured               // the best or, if that is the serial build, the best of the others
	Baseline  store.Candidate
	Replaced  *store.Trial // of the configuration that should have been the baseline, if that does not count
	Decisions []Decision   // on the changes that were tried, in order
	Proof     *Proof       // nil if the baseline won, or no runs were left for one

	Spare     int              // runs that were set aside for a proof, and not needed
	Trials    int              // that used up a run
	Uncounted []*store.Trial   // those that failed, are late, stopped early or gave another result
	Coverage  verdict.Coverage // of the comparisons of results
	// Unproved is the winner of the search if its gain is not confirmed. The best is then the baseline.
	Unproved *store.Candidate
	Arrays   *store.Check // of the winner against the baseline; nil if no probes were needed
	Serial   *Serial      // nil if that build has no time
	All      []*store.Trial
	Cost     float64 // of all runs, in runs of the baseline

	HasNoDirectives bool
	IsSettled       bool // more grids promise too little
	IsOutOfTime     bool
}

// Measured is a candidate with its runs.
type Measured struct {
	store.Candidate
	Runs *repeats.Configuration
}

// Time returns that of the best, as the fresh runs have it if there are any, with the number of those runs.
func (r *Result) Time() (seconds float64, runs int) {
	times := r.Runs.Times
	if p := r.Proof; p != nil && r.Best.Key() == p.Candidate.Key() {
		times = p.After
	} else if p != nil {
		times = p.Before
	}
	return times.Median(), len(times)
}

// DependsOnGrid returns a trial whose result differs though no change was on trial, or nil.
func (r *Result) DependsOnGrid() *store.Trial {
	for _, t := range r.Uncounted {
		if t.DiffersFromAnother() && t.Trying == nil && t.Purpose != store.Proof && !r.hasWrongChange(t) {
			return t
		}
	}
	return nil
}

func (r *Result) hasWrongChange(t *store.Trial) bool {
	return slices.ContainsFunc(r.Decisions, func(d Decision) bool {
		return d.Verdict == Wrong && slices.Contains(t.Variant.Names(), d.Changes[0].Name())
	})
}

// ErrNoTime ends a search in which no run counts.
var ErrNoTime = errors.New("no run gave a time that counts")

// conclude returns what was found. With an error, it has only the trials that do not count.
func (s *searcher) conclude() (*Result, error) {
	r, baseline := &s.result, s.baseline()
	_, isBroken := errors.AsType[*FailureError](s.err)
	if baseline == nil && (s.err == nil || isBroken) {
		s.err = cmp.Or(s.err, ErrNoTime)
		s.err = cmp.Or(s.Lab.Excuse(s.where((*store.Trial).IsFailure)), s.err)
	}
	r.Trials = s.used()
	r.Spare = max(s.Runs-r.Trials, 0)
	r.Uncounted = s.where(func(t *store.Trial) bool {
		isNew := s.reported[t] != store.Excused
		return t.Outcome != store.Good && t.Outcome != store.Slower && t.Outcome != store.NoEffect &&
			t.Purpose != store.Probe && (t.Outcome != store.Excused || isNew && s.followsGoodRun(t))
	})
	if s.err != nil {
		return r, s.err
	}
	r.Coverage = s.Lab.Coverage()
	r.Baseline, r.Best = baseline.Candidate, s.choose(baseline).Candidate
	r.Replaced = s.replacedBy(baseline)
	r.Runs = s.find(r.Best, anyTrial).pooled()
	r.All, r.Cost, r.Serial = s.Lab.Trials(), s.cost(baseline), s.serialTimes()
	s.closeDecisions()
	r.Parallel = Measured{Candidate: r.Best, Runs: r.Runs}
	if best := s.best(); r.Best.Variant.IsSerial() && best != nil {
		r.Parallel = Measured{Candidate: best.Candidate, Runs: best.pooled()}
	}
	r.Plan = s.plan(r.Best.Variant, anyTrial, s.Question.Batch)
	if s.Question.LeastEfficiency == 0 {
		r.Plan.Prefer(r.Runs)
	}
	if r.Plan.Best != nil && s.Question.LeastEfficiency == 0 {
		r.Plan.Best.Time, r.Plan.Best.Runs = r.Time()
		r.Plan.Best.Low, r.Plan.Best.High = min(r.Plan.Best.Low, r.Plan.Best.Time),
			max(r.Plan.Best.High, r.Plan.Best.Time)
	}
	if r.Best.Variant.IsSerial() { // it runs on one process only
		r.Plan.Next, r.Plan.Lesson, r.Plan.Reason = nil, nil, predict.Done
	}
	if l := r.Plan.Lesson; l != nil && l.Faster != nil && (l.Faster.Key() != r.Runs.Key() ||
		l.Axis == predict.EnoughCores && l.Slower.Cores() < r.Best.Cores()) {
		r.Plan.Lesson = nil // it would speak for another configuration than the answer
	}
	return r, s.err
}

// followsGoodRun tells a failure of the launcher from one that only showed how many axes the program needs.
func (s *searcher) followsGoodRun(t *store.Trial) bool {
	return len(s.where(func(good *store.Trial) bool { return good.Account != nil && good.Number < t.Number })) > 0
}

// choose returns what the user should run: the winner if its gain is confirmed, and otherwise the baseline.
func (s *searcher) choose(baseline *measured) *measured {
	winner := s.winner()
	switch {
	case winner == nil || winner.Key() == baseline.Key() || s.dependsOnGrid():
		return baseline
	case s.result.Proof.Holds(), s.Question.LeastEfficiency > 0:
		return winner
	}
	s.result.Unproved = &winner.Candidate
	return baseline
}

// cost returns the time of all runs over that of one of the baseline.
func (s *searcher) cost(baseline *measured) (runs float64) {
	seconds := func(t *store.Trial) float64 {
		if t.Account != nil {
			return max(t.Ran, t.Account.Time)
		}
		return t.Ran
	}
	usual := stats.SampleOf(baseline.trials, seconds).Median()
	for _, t := range s.where(func(t *store.Trial) bool { return t.Step != store.OfVerify }) {
		runs += seconds(t) / usual
	}
	return runs
}
