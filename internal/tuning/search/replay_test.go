//go:build unix

package search_test

import (
	"cmp"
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
	t := &store.Trial{Number: len(l.trials) + 1, Request: r, Outcome: store.Good,
		Account: runs[l.random.IntN(len(runs))]}
	t.Ran = t.Account.Time
	if l.races && r.Bound > 0 && t.Ran > r.Bound {
		t.Outcome, t.Account, t.Ran = store.Slower, nil, r.Bound
	}
	l.trials, l.seconds = append(l.trials, t), l.seconds+t.Ran
	return nil
}

// outcome is the mean of some searches.
type outcome struct {
	cost float64 // machine time, in runs of the best grid
	// regret is the share by which the answer is slower than that grid, and winnerRegret the same before the proof.
	regret, winnerRegret float64
}

func (o *outcome) add(other outcome, weight float64) {
	o.cost += weight * other.cost
	o.regret += weight * other.regret
	o.winnerRegret += weight * other.winnerRegret
}

// replay makes some searches. A thorough one ends no run, and follows the plan and the proof to their ends.
func (s study) replay(t testing.TB, seeds int, isThorough bool) (mean outcome) {
	regret := func(c store.Candidate) float64 { return s.byChoice[c.Choice.Key()].Times.Median()/s.best - 1 }
	for seed := range seeds {
		l := &replayLab{noisyLab: noisyLab{random: rand.New(rand.NewPCG(uint64(seed), 0))}, study: s,
			races: !isThorough}
		one := search.Search{
			Lab: l, Observer: silent{}, Runs: 30,
			Question: predict.Question{Space: predict.Space{Candidates: s.choices}},
			Sources:  func(store.Variant, *account.Account) *source.Set { return s.sources },
		}
		if !isThorough {
			one.LeastGain = search.UsualLeastGain
		}
		r := corpus.Must(one.Do(t.Context()))(t)
		mean.add(outcome{l.seconds / s.best, regret(r.Best), regret(*cmp.Or(r.Unproved, &r.Best))}, 1/float64(seeds))
	}
	return mean
}

var studies = []string{"lines", "lower", "overlap", "seidel", "slab", "wave"}

// BenchmarkMachineTime reports the machine time of a search over that of a thorough one, and the regret of both in
// percent.
func BenchmarkMachineTime(b *testing.B) {
	const seeds = 100
	for b.Loop() {
		var share float64
		var usual, thorough outcome
		for _, name := range studies {
			s, weight := readStudy(b, name), 1/float64(len(studies))
			own, other := s.replay(b, seeds, false), s.replay(b, seeds, true)
			b.Logf("%s: %.3f against %.3f", name, own, other)
			share += weight * own.cost / other.cost
			usual.add(own, weight)
			thorough.add(other, weight)
		}
		b.ReportMetric(share, "x-machine-time")
		b.ReportMetric(100*usual.regret, "%-regret")
		b.ReportMetric(100*thorough.regret, "%-thorough-regret")
		b.ReportMetric(100*usual.winnerRegret, "%-winner-regret")
		b.ReportMetric(100*thorough.winnerRegret, "%-thorough-winner-regret")
	}
}

func TestASearchSpendsLessThanAThoroughOne(t *testing.T) {
	s := readStudy(t, "wave")
	if usual, thorough := s.replay(t, 3, false), s.replay(t, 3, true); usual.cost > 0.7*thorough.cost ||
		usual.regret > thorough.regret {
		t.Errorf("%.3f against %.3f", usual, thorough)
	}
}
