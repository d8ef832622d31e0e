//go:build unix

package search_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/mockdvm"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
	"github.com/dvmstat/dvmstat/statfile"
)

// building gives a search a source with four words, and an edit that puts each in capitals. Its build
// writes the source and the flags into prog, and fails on a word.
func building(t *testing.T, runs int, fatal string, program func(r *mockdvm.Run)) (u *tuning, builds *[]string) {
	u, builds = newTuning(t, runs, program), new([]string)
	corpus.Check(t, os.WriteFile(u.Path("a.c"), []byte("a b c d"), 0o666))
	var edits []edit.Change
	for i, word := range strings.Fields("A B C D") {
		edits = append(edits, edit.Change{
			Kind: edit.Inline, Source: "a.c", Line: i + 1, Replacements: []edit.Replacement{{From: 2 * i, To: 2*i + 1,
				Text: []byte(word)}},
		})
	}
	u.options.Build = "cc {flags}"
	u.search.Builds = &search.Builds{Edits: func(store.Variant) []edit.Change { return edits }}
	u.Shell = func(c job.Command) error {
		built := string(corpus.Must(os.ReadFile(filepath.Join(c.Folder, "a.c")))(t)) + c.Arguments[2]
		*builds = append(*builds, built)
		if strings.Contains(built, fatal) {
			return job.ExitError("exit status 1")
		}
		return os.WriteFile(filepath.Join(c.Folder, "prog"), []byte(built+"\x00"), 0o777)
	}
	return u, builds
}

func verdicts(r *search.Result) string {
	var all []string
	for _, d := range r.Decisions {
		name := cmp.Or(d.Changes.Title(), fmt.Sprint(d.Threads, " threads"))
		all = append(all, strings.TrimPrefix(name, "inline of  at a.c:")+" "+string(d.Verdict))
	}
	return strings.Join(all, "; ")
}

func scale(r *mockdvm.Run, factors map[string]float64) {
	for word, factor := range factors {
		if r.Has("prog", word) || r.Has("usr.par", word) {
			r.Seconds *= factor
		}
	}
}

func TestEditsAreSplitOnlyIfTheyMustBe(t *testing.T) {
	for want, c := range map[string]struct {
		fatal, wrong string
		factors      map[string]float64
	}{
		"4 edits faster":                        {"?", "?", map[string]float64{"A": 0.5}},
		"2 edits faster; 3 failed; 4 no_slower": {"C", "?", map[string]float64{"A": 0.5}},
		"1 faster; 2 failed; 2 edits no_slower": {"?", "B", map[string]float64{"A": 0.5, "B": 0.1}},
		"2 edits faster; 3 no_slower; 4 slower": {"?", "?", map[string]float64{"A": 0.5, "D": 4}},
	} {
		u, builds := building(t, 30, c.fatal, func(r *mockdvm.Run) {
			rowsPay(r)
			scale(r, c.factors)
			if r.Has("prog", c.wrong) {
				r.Output = "sum = 1.5"
			}
		})
		r := corpus.Must(u.do(t))(t)
		ofEdits := func(r *search.Result) string { return strings.Split(verdicts(r), "; the serial build")[0] }
		clitest.Equal(t, want, ofEdits(r))
		clitest.Equal(t, "[16 1] 0.25 true", fmt.Sprintf("%v %.2f %v", r.Best.Grid, 1+r.Proof.Change.Share,
			r.DependsOnGrid() == nil))
		made, built := len(u.Runs), map[string]bool{}
		clitest.Equal(t, want, ofEdits(corpus.Must(u.do(t))(t)))
		for _, b := range *builds {
			clitest.Equal(t, false, built[b] && !strings.Contains(b, c.fatal)) // only a failure is built again
			built[b] = true
		}
		clitest.Equal(t, made, len(u.Runs))
	}
}

func TestAnOldExecutableIsNeverRun(t *testing.T) {
	u, _ := building(t, 30, "?", nil)
	u.Shell = func(job.Command) error { return nil }
	_, err := u.do(t)
	clitest.Contains(t, fmt.Sprint(len(u.Runs), err), "0 the unchanged program cannot be built", "did not write prog")
}

func TestStagesFlagsAndChoices(t *testing.T) {
	u, _ := building(t, 40, "?", func(r *mockdvm.Run) {
		rowsPay(r)
		scale(r, map[string]float64{"Number=8": 0.7, "Number=16": 0.9, "Number=4": 0.6, "-noH": 2, "-Ohost": 0.5})
		if r.Values["OPT"] == "3" {
			r.Seconds *= 0.8
		}
	})
	u.withPipeline(t)
	u.search.Builds.Edits = nil
	for _, value := range []string{"1", "3"} {
		u.search.Tries = append(u.search.Tries, edit.Change{Kind: edit.Try,
			Variables: []dvm.Variable{{Name: "OPT", Value: value}}})
	}
	r := corpus.Must(u.do(t))(t)
	clitest.Equal(t, "the serial build slower; "+
		"AcrossGroupNumber=8 surpassed; AcrossGroupNumber=16 slower; AcrossGroupNumber=4 faster; "+
		"OPT=1 no_gain; OPT=3 faster; -Ohost faster; -noH slower", verdicts(r))
	clitest.Equal(t, "-Ohost, AcrossGroupNumber=4, OPT=3", r.Best.Variant.Title())
}

func TestWeightsEvenOutTheWork(t *testing.T) {
	for _, c := range []struct{ source, reads, stopsAt string }{
		{"a.c", "ProcWeightList", "?"},
		{"a.f", "CoordWeightList", "?"},
		{"a.f", "ProcWeightList", "CoordWeightList"}, // as with -Opl2
	} {
		u := newTuning(t, 14, func(r *mockdvm.Run) {
			if r.Has("usr.par", c.stopsAt) {
				r.Err = job.ExitError("exit status 1")
			}
			r.Alter = func(f *statfile.File) {
				for _, p := range f.Processes {
					p.Intervals[0].Source = c.source
				}
				if !r.Has("usr.par", c.reads) {
					f.Processes[0].Intervals[0].Times[0].Productive = 3
				}
			}
		})
		corpus.Check(t, os.WriteFile(u.Path("usr.par"), []byte("StatBufLength=9;"), 0o666))
		u.search.Question.Candidates = only([]int{4, 1})
		u.search.Parameters = corpus.Must(dvm.ParseParFile("usr.par", nil))(t)
		r := corpus.Must(u.do(t))(t)
		clitest.Equal(t, "weights true", fmt.Sprint(r.Best.Variant[0].Kind, " ", r.Proof.Holds()))
	}
}

// noisyLab makes trials in memory, whose times differ only by noise.
type noisyLab struct {
	t      *testing.T
	random *rand.Rand
	trials []*store.Trial
}

func (l *noisyLab) Trials() []*store.Trial            { return l.trials }
func (*noisyLab) Awaited() []*store.Trial             { return nil }
func (*noisyLab) Collect(context.Context) error       { return nil }
func (*noisyLab) Excuse([]*store.Trial) error         { return nil }
func (*noisyLab) Coverage() verdict.Coverage          { return verdict.Coverage{IsByCheck: true} }
func (*noisyLab) Hint() *dvm.Choice                   { return nil }
func (*noisyLab) Expect(result.Types, []string) error { return nil }
func (l *noisyLab) Submit(_ context.Context, r store.Request) error {
	run := account.Of(corpus.Analyze(l.t, corpus.Timed(r.Grid, 1, math.Exp(0.03*l.random.NormFloat64()))))
	l.trials = append(l.trials, &store.Trial{Number: len(l.trials) + 1, Request: r, Outcome: store.Good, Account: run})
	return nil
}

func TestNoiseIsSeldomTakenForAGain(t *testing.T) {
	const searches, allowed = 300, 15
	claims := 0
	for seed := range uint64(searches) {
		s := search.Search{
			Lab: &noisyLab{t: t, random: rand.New(rand.NewPCG(seed,
				0))}, Observer: silent{}, Runs: 40, LeastGain: search.UsualLeastGain,
			Question: predict.Question{Space: predict.Space{Axes: 2,
				Cores: 4}},
			Builds: &search.Builds{
				Edits: func(store.Variant) []edit.Change { return []edit.Change{{Kind: edit.Order}} },
			},
		}
		r := corpus.Must(s.Do(t.Context()))(t)
		if r.Proof.Holds() {
			claims++
		} else if len(r.Best.Variant) > 0 {
			t.Errorf("seed %d: changes are delivered without a proof", seed)
		}
	}
	t.Log(claims, "claims of a gain")
	if claims > allowed {
		t.Errorf("%d of %d searches claim a gain", claims, searches)
	}
}

// BenchmarkOwnWork reports the time between two runs, with 200 trials in the folder, as a share of the 0.2 s allowed.
func BenchmarkOwnWork(b *testing.B) {
	const trials, allowed = 200, 200 * time.Millisecond
	u := newTuning(b, trials+7, rowsPay)
	u.search.Question.Cores, u.search.Question.Axes, u.search.Question.LeastEfficiency = 64, 4, 0.01
	lab := corpus.Must(lab.Open(b.Context(), u.options))(b)
	defer lab.Close()
	grids := append(dvm.Grids(32, 4), dvm.Grids(16, 4)...)
	for i := range trials {
		r := store.Request{Candidate: store.Candidate{Choice: dvm.Choice{Grid: grids[i%len(grids)], Threads: 1}},
			Purpose: store.Search}
		corpus.Check(b, lab.Submit(b.Context(), r))
	}
	u.search.Lab = lab
	start := time.Now()
	corpus.Must(u.search.Do(b.Context()))(b)
	b.ReportMetric(float64(time.Since(start))/float64(len(u.Runs)-trials)/float64(allowed), "x-allowed")
}
