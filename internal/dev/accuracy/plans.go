package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// landscape is a study up to some cores, to replay plans on.
type landscape struct {
	name    string
	all     []*repeats.Configuration
	sources *source.Set
}

func landscapesOf(studies []study, cores int, withSource bool) (all []landscape) {
	for _, s := range studies {
		l := landscape{name: s.name}
		if withSource {
			l.sources = s.sources
		}
		l.all = slices.DeleteFunc(slices.Clone(s.Configurations),
			func(c *repeats.Configuration) bool { return c.Cores() > cores })
		all = append(all, l)
	}
	return all
}

// readSpeedups returns the public study of total times, or nothing if it is not available.
func readSpeedups() (all []landscape, err error) {
	content, err := os.ReadFile(filepath.Join(corpus.Root(), "..", "shared", "corpus", "public", "speedups.csv"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	if err != nil {
		return nil, err
	}
	for _, row := range rows[1:] {
		choices, err := predict.ParseCandidates("speedups.csv", []byte(row[1]+" "+row[2]))
		if err != nil {
			return nil, err
		}
		seconds, err := strconv.ParseFloat(row[3], 64)
		if err != nil {
			return nil, err
		}
		if len(all) == 0 || all[len(all)-1].name != row[0] {
			all = append(all, landscape{name: row[0]})
		}
		run := corpus.Timed(choices[0].Grid, choices[0].Threads, seconds)
		analyzed, err := analysis.Analyze(run)
		if err != nil {
			return nil, err
		}
		last := &all[len(all)-1]
		last.all = append(last.all, repeats.NewConfiguration([]*account.Account{account.Of(analyzed)}))
	}
	return all, nil
}

func (l landscape) regret(c *repeats.Configuration) float64 {
	return c.Times.Median()/slices.MinFunc(l.all, repeats.ByTime).Times.Median() - 1
}

// replayed is how plans did on a landscape.
type replayed struct {
	afterSix, afterTen float64 // regrets
	held, ranges       int
}

// replay follows the plan for ten runs. Each run is one of the study's, so the plan sees
// its noise, while the regret is that of the medians. It takes the mean over which repeat comes first.
func (l landscape) replay(settings predict.Settings) (r replayed) {
	var question predict.Question
	byKey := map[string]*repeats.Configuration{}
	for _, c := range l.all {
		question.Candidates, byKey[c.Key()] = append(question.Candidates, c.Choice()), c
	}
	orders := len(l.all[0].Runs)
	for order := range orders {
		var runs []*account.Account
		evidence := predict.Evidence{Sources: l.sources, Settings: settings}
		for step := 0; step <= 10; step++ {
			plan, _ := evidence.Plan(question) // there are candidates
			if step == 6 {
				r.afterSix += l.regret(byKey[plan.Best.Key()]) / float64(orders)
			} else if step == 10 {
				r.afterTen += l.regret(byKey[plan.Best.Key()]) / float64(orders)
			}
			if step == 10 || len(plan.Next) == 0 {
				continue
			}
			next := plan.Next[0]
			repeatsOf := byKey[next.Key()].Runs
			run := repeatsOf[(order+next.Runs)%len(repeatsOf)]
			if step > 0 {
				r.ranges++
			}
			if next.Low <= run.Time && run.Time <= next.High {
				r.held++
			}
			runs = append(runs, run)
			evidence.Known = repeats.NewProgram(runs).Configurations
		}
	}
	return r
}

// squarest returns the regret of the most even grid on the most processes.
func (l landscape) squarest() float64 {
	return l.regret(slices.MinFunc(l.all, func(a, b *repeats.Configuration) int {
		return cmp.Or(b.Processes-a.Processes, slices.Max(a.Grid)-slices.Max(b.Grid),
			slices.Min(b.Grid)-slices.Min(a.Grid))
	}))
}

// atRandom returns the mean regret of the best of ten.
func (l landscape) atRandom() (regret float64) {
	const draws = 500
	random := rand.New(rand.NewPCG(1, 2))
	for range draws {
		least := math.Inf(1)
		for _, i := range random.Perm(len(l.all))[:min(10, len(l.all))] {
			least = min(least, l.regret(l.all[i]))
		}
		regret += least / draws
	}
	return regret
}

// planSet is landscapes that are reported together.
type planSet struct {
	name       string
	landscapes []landscape
	results    [][]replayed // by landscape, then like variants
}

// variants are the settings among which the usual ones were chosen.
func variants() (all []predict.Settings) {
	for bits := range 1 << 6 {
		either := func(bit int, a, b float64) float64 { return []float64{a, b}[bits>>bit&1] }
		all = append(all, predict.Settings{
			Crowding: either(0, 1, 4), Slope: either(1, 0.3, 0.5), Step: either(2, 0.1, 0.2),
			Saturation: either(3, 0.3, 0.6), Rough: either(4, 0.08, 0.15), Length: either(5, 0.5, 0.9),
		})
	}
	return all
}

func judgePlans(studies []study, settings []predict.Settings) ([]*planSet, error) {
	speedups, err := readSpeedups()
	sets := []*planSet{
		{name: "studies to 16", landscapes: landscapesOf(studies, 16, true)},
		{name: "studies to 32", landscapes: landscapesOf(studies, 32, true)},
		{name: "to 16, no source", landscapes: landscapesOf(studies, 16, false)},
		{name: "to 32, no source", landscapes: landscapesOf(studies, 32, false)},
	}
	if speedups != nil {
		sets = append(sets, &planSet{name: "real, to 20", landscapes: speedups})
	}
	// A program's sources must be asked from one goroutine at a time.
	replay := func(_ *struct{}, l landscape) (all []replayed) {
		for _, s := range settings {
			all = append(all, l.replay(s))
		}
		return all
	}
	for _, set := range sets {
		set.results = slices.Collect(parallel.Map(slices.Values(set.landscapes), replay))
	}
	return sets, err
}

// bestVariant returns the one with the least regret on the programs other than one.
func bestVariant(sets []*planSet, without string) int {
	sums := make([]float64, len(sets[0].results[0]))
	for _, set := range sets {
		for i, l := range set.landscapes {
			for variant, r := range set.results[i] {
				if l.name != without {
					sums[variant] += r.afterSix + r.afterTen
				}
			}
		}
	}
	return floats.MinIdx(sums)
}

// planScore is the mean over a set.
type planScore struct {
	replayed
	worst, squarest, random float64
}

// score judges each program with the settings that are best on the others.
func (set *planSet) score(sets []*planSet) (s planScore) {
	count := float64(len(set.landscapes))
	for i, l := range set.landscapes {
		r := set.results[i][bestVariant(sets, l.name)]
		s.afterSix += r.afterSix / count
		s.afterTen += r.afterTen / count
		s.held, s.ranges, s.worst = s.held+r.held, s.ranges+r.ranges, max(s.worst, r.afterTen)
		s.squarest += l.squarest() / count
		s.random += l.atRandom() / count
	}
	return s
}

func printPlans(w io.Writer, sets []*planSet) {
	fmt.Fprintln(w, "| set | after six | after ten | worst study | squarest grid | ten at random | ranges held |")
	fmt.Fprintln(w, "|---|--:|--:|--:|--:|--:|--:|")
	for _, set := range sets {
		s := set.score(sets)
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s | %.0f%% |\n", set.name, text.Percent(s.afterSix),
			text.Percent(s.afterTen),
			text.Percent(s.worst), text.Percent(s.squarest), text.Percent(s.random),
			100*float64(s.held)/float64(s.ranges))
	}
	fmt.Fprintln(w)
}
