package search

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/trial"
)

// FailureError ends a search whose command fails whatever the configuration.
type FailureError struct {
	Last      *trial.Trial
	HadWorked bool // on an earlier trial
}

// Error implements error.
func (e *FailureError) Error() string {
	what := "the first runs all failed, the last"
	switch {
	case e.Last.Outcome == trial.BuildFailed || e.Last.Started.IsZero() && e.Last.Purpose == trial.Baseline:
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
func (s *searcher) recentFailures() (failures []*trial.Trial) {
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
	hasWorked := func(t *trial.Trial) bool { return s.find(t.Candidate, anyTrial) != nil }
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
		s.submit(trial.Request{Candidate: s.baseline().Candidate, Purpose: trial.Control})
		s.drain()
	}
	since := s.recentFailures()
	if len(since) == 0 { // the control worked
		since = slices.DeleteFunc(failures, func(t *trial.Trial) bool { return !hasWorked(t) })
	} else if last := since[len(since)-1]; hasWorked(last) {
		s.err = cmp.Or(s.err, error(&FailureError{Last: last, HadWorked: true}))
	}
	s.err = cmp.Or(s.err, s.Lab.Excuse(since))
}

// checkDifferences looks into a result that differs. A repeat of the first run shows which lines vary
// anyway. If the grid changes the result even so, only a run on one core shows which result is right.
func (s *searcher) checkDifferences() {
	const affordable = 3600 // core-seconds
	differing := func() []*trial.Trial { return s.where(func(t *trial.Trial) bool { return t.Difference != nil }) }
	plain := s.where(func(t *trial.Trial) bool {
		return len(t.Variant) == 0 && t.Account != nil && !t.Started.IsZero()
	})
	if len(plain) == 0 || len(differing()) == 0 && !s.Lab.DoubtsResult() {
		return
	}
	first := plain[0]
	isTried := func(c dvm.Choice, times int) bool {
		return len(s.where(func(t *trial.Trial) bool { return t.IsRun() && t.Key() == c.Key() })) >= times
	}
	if !isTried(first.Choice, 2) && s.roomLeaving(0) > 0 {
		s.submit(trial.Request{Candidate: first.Candidate, Purpose: trial.Repeat})
		s.drain()
	}
	alone := dvm.Choice{Threads: 1, DevicesEach: first.DevicesEach}.Padded(len(first.Grid))
	if first.Account.Time*float64(first.Cores()) > affordable || !s.Question.Allows(alone) {
		return
	}
	wanted := 0
	// A change that is on trial is the likelier cause of its own difference.
	if slices.ContainsFunc(differing(), func(t *trial.Trial) bool { return t.Trying == nil }) {
		wanted = 1
	}
	variesAnyway := slices.ContainsFunc(differing(), func(t *trial.Trial) bool { return t.Key() == first.Key() })
	if variesAnyway || s.Lab.DoubtsResult() {
		wanted = 2
	}
	for !isTried(alone, wanted) && s.roomLeaving(0) > 0 && !s.hasFailed(alone) {
		s.submit(trial.Request{Candidate: trial.Candidate{Choice: alone}, Purpose: trial.Reference})
		s.drain()
	}
}

func (s *searcher) hasFailed(c dvm.Choice) bool {
	return len(s.where(func(t *trial.Trial) bool {
		return t.Key() == c.Key() && t.Account == nil || t.Asked != nil && t.Asked.Key() == c.Key()
	})) > 0
}
