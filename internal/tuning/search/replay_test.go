//go:build unix

package search_test

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// study is the stored runs of one program on every grid.
type study struct {
	byChoice map[string]*repeats.Configuration
	choices  []dvm.Choice
	sources  *source.Set
	best     float64
}

func readStudy(t testing.TB, name string) study {
	folder := corpus.Testdata("studies/" + name)
	var runs []*account.Account
	for _, path := range corpus.Must(filepath.Glob(folder + "/*/*.gz+"))(t) {
		runs = append(runs, account.Of(corpus.Must(analysis.ReadFile(path))(t)))
	}
	all := repeats.NewProgram(runs).Configurations
	s := study{byChoice: map[string]*repeats.Configuration{}, best: slices.MinFunc(all, repeats.ByTime).Times.Median()}
	for _, c := range all {
		s.byChoice[c.Choice().Key()], s.choices = c, append(s.choices, c.Choice())
	}
	s.sources = (&source.Library{MaxMemory: 1 << 30}).FindIn(runs[0].Outline, folder)
	return s
}

// replayLab answers each request with one of a study's runs.
type replayLab struct {
	noisyLab
	study
	races   bool
	seconds float64 // of the machine
}

func (l *replayLab) Submit(_ context.Context, r store.Request) error {
	runs := l.byChoice[r.Choice.Key()].Runs
	t := &store.Trial{Number: len(l.trials) + 1, Request: r, Outcome: store.Good, Account: runs[l.random.IntN(len(runs))]}
	t.Ran = t.Account.Time
	if l.races && r.Bound > 0 && t.Ran > r.Bound {
		t.Outcome, t.Account, t.Ran = store.Slower, nil, r.Bound
	}
	l.trials, l.seconds = append(l.trials, t), l.seconds+t.Ran
	return nil
}

// replay returns the mean machine time of some searches, in runs of the best grid, and their mean regret. A thorough
// search ends no run, follows the plan to its end, and names its winner unless the fresh runs speak against it.
func (s study) replay(t testing.TB, seeds int, isThorough bool) (cost, regret float64) {
	for seed := range seeds {
		l := &replayLab{noisyLab: noisyLab{random: rand.New(rand.NewPCG(uint64(seed), 0))}, study: s, races: !isThorough}
		one := search.Search{
			Lab: l, Observer: silent{}, Runs: 30, Question: predict.Question{Space: predict.Space{Candidates: s.choices}},
			Sources: func(store.Variant, *account.Account) *source.Set { return s.sources },
		}
		if !isThorough {
			one.LeastGain = search.UsualLeastGain
		}
		r := corpus.Must(one.Do(t.Context()))(t)
		if isThorough && r.Unproved != nil && r.Proof.Change.Share < 0 {
			r.Best = *r.Unproved
		}
		cost += l.seconds / s.best / float64(seeds)
		regret += (s.byChoice[r.Best.Choice.Key()].Times.Median()/s.best - 1) / float64(seeds)
	}
	return cost, regret
}

var studies = []string{"lines", "lower", "overlap", "seidel", "slab", "wave"}

// BenchmarkMachineTime reports the machine time of a search over that of a thorough one, and the regret of both in percent.
func BenchmarkMachineTime(b *testing.B) {
	const seeds = 40
	for b.Loop() {
		var share, regret, thoroughRegret float64
		for _, name := range studies {
			s := readStudy(b, name)
			cost, own := s.replay(b, seeds, false)
			thoroughCost, other := s.replay(b, seeds, true)
			b.Logf("%s: %.1f runs of the best and %.1f%% regret, against %.1f and %.1f%%", name, cost, 100*own, thoroughCost, 100*other)
			count := float64(len(studies))
			share, regret, thoroughRegret = share+cost/thoroughCost/count, regret+own/count, thoroughRegret+other/count
		}
		b.ReportMetric(share, "x-machine-time")
		b.ReportMetric(100*regret, "%-regret")
		b.ReportMetric(100*thoroughRegret, "%-thorough-regret")
	}
}

func TestASearchSpendsLessThanAThoroughOne(t *testing.T) {
	s := readStudy(t, "seidel")
	cost, regret := s.replay(t, 3, false)
	if thorough, _ := s.replay(t, 3, true); cost > 0.8*thorough || regret > 0.05 {
		t.Errorf("%.1f against %.1f, with a regret of %.3f", cost, thorough, regret)
	}
}
