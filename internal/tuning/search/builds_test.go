//go:build unix

package search_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

func (u *tuning) withOptimizations(flags ...string) {
	u.search.Builds.Optimizations = func(dvm.Language) (all []edit.Change) {
		for _, flag := range flags {
			all = append(all, edit.Change{Kind: edit.Compiler, Additions: []dvm.Variable{{Name: "PCC", Value: flag}}})
		}
		return all
	}
}

func TestTheSerialBuildWinsWithFlagsOfItsOwn(t *testing.T) {
	u, _ := building(t, 30, "?", func(r *mockdvm.Run) {
		rowsPay(r)
		scale(r, map[string]float64{"cc -s": 0.01, "-O3": 0.5})
		if r.Has("prog", "native") { // as on a node with an older processor
			r.Err = job.ExitError("signal: illegal instruction")
		}
	})
	u.search.Builds.Edits = nil
	u.withOptimizations("-O3 -march=native", "-O3")
	r := corpus.Must(u.do(t))(t)
	clitest.Equal(t, "the serial build faster; -noH no_gain; -O3 -march=native failed; -O3 faster", verdicts(r))
	clitest.Contains(t, wording.Winner(r)+wording.AgainstSerial(r), "Best so far: the serial build with -O3",
		"the directives cost more than they give")
}

// arraysDifferWith makes probes find a difference in any candidate whose changes have a word.
func (u *tuning) arraysDifferWith(word string, otherwise store.Agreement) {
	u.search.Builds.Arrays = func(_ context.Context, _ store.Runner, _, c store.Candidate) (store.Check, error) {
		if slices.ContainsFunc(c.Variant.Names(), func(name string) bool { return strings.Contains(name, word) }) {
			return store.Check{Verdict: store.Different}, nil
		}
		return store.Check{Verdict: otherwise}, nil
	}
}

func TestAChangeIsDeliveredOnlyIfItWasChecked(t *testing.T) {
	for want, c := range map[string]struct {
		wrong, output string
		otherwise     store.Agreement
	}{
		"4 edits, -O3": {"?", "", store.Same},
		"4 edits":      {"-O3", "sum = 1.5", store.Unknown},
		"-O3":          {"inline", "", store.Same},
		"":             {"?", "", store.Unknown},
	} {
		u, _ := building(t, 40, "?", func(r *mockdvm.Run) {
			rowsPay(r)
			scale(r, map[string]float64{"A": 0.5, "-O3": 0.5})
			r.Output = c.output
		})
		u.withOptimizations("-O3")
		u.arraysDifferWith(c.wrong, c.otherwise)
		r := corpus.Must(u.do(t))(t)
		clitest.Equal(t, want+" [16 1]", fmt.Sprint(r.Best.Variant.Title(), " ", r.Best.Grid))
		for _, d := range r.Decisions {
			clitest.Equal(t, strings.Contains(want, d.Changes.Title()), d.Verdict.IsKept())
		}
	}
}

func TestALuckySerialRunDoesNotWin(t *testing.T) {
	serialRuns := 0
	u, _ := building(t, 40, "?", func(r *mockdvm.Run) {
		rowsPay(r)
		if r.Has("prog", "cc -s") {
			serialRuns++
		}
		if serialRuns == 1 {
			scale(r, map[string]float64{"cc -s": 0.001})
		}
	})
	u.search.Builds.Edits = nil
	r := corpus.Must(u.do(t))(t)
	clitest.Equal(t, "false true", fmt.Sprint(r.Best.Variant.IsSerial(), r.Proof.Holds()))
}

func TestTheSerialBuildGetsTheUsersChoices(t *testing.T) {
	u, _ := building(t, 40, "?", func(r *mockdvm.Run) {
		rowsPay(r)
		scale(r, map[string]float64{"cc -s": 0.01, "quick": 0.5})
	})
	u.search.Builds.Edits = nil
	u.search.Tries = []edit.Change{{Kind: edit.Try, Variables: []dvm.Variable{{Name: "PCC", Value: "quick"}}}}
	clitest.Equal(t, "PCC=quick, the serial build", strings.Join(corpus.Must(u.do(t))(t).Best.Variant.Names(), ", "))
}

func TestADriftDoesNotTurnTheSerialVerdict(t *testing.T) {
	serialRuns := 0
	u, _ := building(t, 40, "?", func(r *mockdvm.Run) {
		rowsPay(r)
		scale(r, map[string]float64{"cc -s": 0.01})
		if r.Has("prog", "cc -s") {
			serialRuns++
		}
		if serialRuns >= 2 && !r.Has("prog", "cc -s") || serialRuns > 2 { // in the proof
			scale(r, map[string]float64{"cc": 100})
		}
	})
	u.search.Builds.Edits = nil
	r := corpus.Must(u.do(t))(t)
	clitest.Equal(t, true, r.Best.Variant.IsSerial() && r.Serial.Seconds < r.Serial.Parallel)
}
