package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

var eightStages = edit.Change{
	Kind: edit.Stage, Settings: []dvm.Setting{{Name: "AcrossGroupNumber", Values: []float64{8}}},
}

func TestTheCourseNamesWhatATrialAddsOrLacks(t *testing.T) {
	s := newSearched(t)
	staged := store.Candidate{Choice: s.winner.Choice, Variant: s.winner.Variant.With(eightStages)}
	asked := &dvm.Choice{Grid: staged.Grid, Threads: 2}
	s.add(store.Trial{Request: store.Request{Candidate: staged}, Asked: asked}, "after/r2.gz+")
	page, _, _ := s.overviews()
	clitest.Contains(t, page, `"AcrossGroupNumber=8"`, "asked for 2 threads, and got 1")
	clitest.Lacks(t, page, `"a grid"`)
}

func TestACheckThatStopsAtADifferenceHasNotFailed(t *testing.T) {
	for _, isOfGrid := range []bool{true, false} {
		s := newSearched(t)
		check := &store.Check{Verdict: store.Different, Reason: "u differs", IsOfGrid: isOfGrid}
		probing := store.Request{Candidate: s.winner, Purpose: store.Probe, Against: 1}
		s.add(store.Trial{Request: probing, Outcome: store.Probed, Arrays: check}, "")
		probing.Candidate = s.baseline
		s.add(store.Trial{Request: probing, Outcome: store.Failed, Reason: "exit status 3"}, "")
		page, _, _ := s.overviews()
		clitest.Equal(t, isOfGrid, strings.Contains(page, "stopped at the first difference"))
		clitest.Equal(t, !isOfGrid, strings.Contains(page, "failed: exit status 3"))
	}
}

func TestTwoGridsOfASearchAreComparedInOneBuild(t *testing.T) {
	s := newSearched(t)
	other := dvm.Choice{Grid: []int{16, 1}, Threads: 1}
	s.add(store.Trial{Request: store.Request{Candidate: store.Candidate{Choice: other}}}, "before/r2.gz+")
	staged := store.Candidate{Choice: other, Variant: store.Variant{eightStages}}
	s.add(store.Trial{Request: store.Request{Candidate: staged}}, "after/r2.gz+")
	result := statdump.Run("compare", filepath.Join(s.Path, "4x4-t1"), filepath.Join(s.Path, "16x1-t1"))
	clitest.Equal(t, 2, strings.Count(result.Stderr, "this is about calls.c (unchanged)"))
}
