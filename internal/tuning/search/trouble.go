package search

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// FailureError ends a search whose command fails whatever the configuration.
type FailureError struct {
	Last      *store.Trial
	HadWorked bool // on an earlier trial
}

// Error implements error.
func (e *FailureError) Error() string {
	what := "the first runs all failed, the last"
	switch {
	case e.Last.Outcome == store.BuildFailed || e.Last.Started.IsZero() && e.Last.Purpose == store.Baseline:
		what = "the unchanged program cannot be built,"
	case e.HadWorked:
		what = "a configuration that worked before has failed too, so the fault is not in the configurations, " +
			"and none of them is banned. It failed"
	}
	return fmt.Sprintf("%s because %s; its output is in %s", what, e.Last.Reason, e.Last.Log)
}

// lookIntoTrouble makes the runs that tell whose fault the latest failures and differences are.
func (s *searcher) lookIntoTrouble() {
	if s.baseline() != nil {
		s.checkLauncher()
	}
	s.checkDifferences()
}

// recentFailures returns those since the last run that left statistics.
func (s *searcher) recentFailures() (failures []*store.Trial) {
	for _, t := range s.Lab.Trials() {
		if t.Account != nil {
			failures = nil
		} else if t.IsFailure() {
			failures = append(failures, t)
		}
	}
	return failures
}

// checkLauncher repeats the baseline after two failures in a row, or after one of a candidate that has
// worked. If that fails too, the machine or the launcher is broken.
func (s *searcher) checkLauncher() {
	hasWorked := func(t *store.Trial) bool { return s.find(t.Candidate, anyTrial) != nil }
	isSuspect := func() bool {
		failures := s.recentFailures()
		return s.err == nil && (len(failures) >= 2 || slices.ContainsFunc(failures, hasWorked))
	}
	if isSuspect() { // a job that is still queued may show that the launcher works
		s.drain()
	}
	failures := s.recentFailures()
	if !isSuspect() {
		return
	}
	if s.roomLeaving(0) > 0 {
		s.submit(store.Request{Candidate: s.baseline().Candidate, Purpose: store.Control})
		s.drain()
	}
	since := s.recentFailures()
	if len(since) == 0 { // the control worked
		since = slices.DeleteFunc(failures, func(t *store.Trial) bool { return !hasWorked(t) })
	} else if last := since[len(since)-1]; hasWorked(last) {
		s.err = cmp.Or(s.err, error(&FailureError{Last: last, HadWorked: true}))
	}
	s.err = cmp.Or(s.err, s.Lab.Excuse(since))
}

// checkDifferences looks into a result that differs. Other clocks show the times in it, and repeats of the reference
// what varies anyway. If the grid changes the result even so, only a run on one core shows which is right.
func (s *searcher) checkDifferences() {
	const affordable = 3600 // core-seconds
	first := s.Lab.Coverage().Reference
	s.checkClocks()
	s.repeatReference()
	// A change that is on trial is the likelier cause of its own difference.
	isOfGrid := len(s.where(func(t *store.Trial) bool { return t.Difference != nil && t.Trying == nil })) > 0
	if first == nil || !isOfGrid && !s.Lab.Coverage().IsDoubtful && !s.Lab.Coverage().IsUnsettled {
		return
	}
	alone := dvm.Choice{Threads: 1, DevicesEach: first.DevicesEach}.Padded(len(first.Grid))
	if first.Account.Time*float64(first.Cores()) > affordable || !s.Question.Allows(alone) ||
		s.isTried(store.Candidate{Choice: alone}, 1) || s.hasFailed(alone) || s.roomLeaving(0) == 0 {
		return
	}
	s.submit(store.Request{Candidate: store.Candidate{Choice: alone}, Purpose: store.Reference})
	s.drain()
	s.checkClocks()
	s.repeatReference()
}

// repeatReference does so for as long as that may excuse a difference.
func (s *searcher) repeatReference() {
	const most = 3
	for {
		coverage := s.Lab.Coverage()
		reference := coverage.Reference
		if reference == nil || len(coverage.Differences) == 0 || s.roomLeaving(0) == 0 ||
			s.hasFailed(reference.Choice) {
			return
		}
		// A run on one core is dear, and the repeats of other candidates have shown whether anything varies.
		isFirstRepeat := !s.isTried(reference.Candidate, 2) && (reference.Purpose != store.Reference ||
			coverage.VariesElsewhere)
		if !isFirstRepeat && (!coverage.WantsRepeat || s.isTried(reference.Candidate, most) || s.room() == 0) {
			return
		}
		s.submit(store.Request{Candidate: reference.Candidate, Purpose: store.Repeat})
		s.drain()
		s.checkClocks()
	}
}

// isTried reports whether a candidate has had some runs.
func (s *searcher) isTried(c store.Candidate, runs int) bool {
	return len(s.where(func(t *store.Trial) bool {
		return t.IsRun() && t.Purpose != store.Probe && t.Outcome != store.Slower && t.Key() == c.Key()
	})) >= runs
}

func (s *searcher) hasFailed(c dvm.Choice) bool {
	return len(s.where(func(t *store.Trial) bool {
		return t.Key() == c.Key() && t.IsFailure() || t.Asked != nil && t.Asked.Key() == c.Key()
	})) > 0
}
