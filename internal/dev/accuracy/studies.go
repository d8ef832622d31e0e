package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
)

// study is every grid of one program, and what its source shows to be true.
type study struct {
	name string
	*repeats.Program
	sources *source.Set
	traits
}

type traits struct{ hasAcross, isUneven, changesRemoteData bool }

func readStudies() (all []study, err error) {
	all = []study{
		{name: "lines", traits: traits{hasAcross: true}},
		{name: "lower", traits: traits{isUneven: true, changesRemoteData: true}},
		{name: "overlap", traits: traits{}},
		{name: "seidel", traits: traits{hasAcross: true}},
		{name: "slab"},
		{name: "wave", traits: traits{isUneven: true}},
	}
	for i := range all {
		f, err := read(testdata("studies", all[i].name))
		if err != nil {
			return nil, err
		}
		all[i].Program, all[i].sources = repeats.NewProgram(f.runs), f.sources
	}
	return all, nil
}

// timeOn returns the median on a grid.
func (s study) timeOn(grid []int) float64 {
	i := slices.IndexFunc(s.Configurations, func(c *repeats.Configuration) bool { return slices.Equal(c.Grid, grid) })
	return s.Configurations[i].Times.Median()
}

// isFalse reports whether an item has a cause that the program lacks, or a fix that cannot apply to it.
func (s study) isFalse(it advice.Item) bool {
	offers := func(actions ...advice.Action) bool {
		return slices.ContainsFunc(it.Fixes, func(f advice.Fix) bool { return slices.Contains(actions, f.Action) })
	}
	switch {
	case it.Cause == account.Grid, it.Cause == account.Serial, it.Cause == account.SlowHost, offers(advice.EvenTasks):
		return true
	case !s.hasAcross && (it.Cause == account.Pipeline || it.Rival == account.Pipeline):
		return true
	case (!s.isUneven || s.changesRemoteData) && offers(advice.SetWeights, advice.EvenGrid):
		return true
	}
	return it.Finding == advice.StaleEdges || s.changesRemoteData && offers(advice.FetchOnce) && s.sources != nil
}

// adviceScore is how the advice on the studies bore out.
type adviceScore struct {
	reports, untrue, uneven, evenReports int
	grids, slower                        int
	gainErrors                           []float64 // as shares of the run
}

// judgeAdvice advises on each configuration alone: on its repeats together, or on each run.
func judgeAdvice(studies []study, pooled, withSource bool) (score adviceScore) {
	for _, s := range studies {
		if !withSource {
			s.sources = nil
		}
		for _, c := range s.Configurations {
			if pooled {
				score.add(s, c.Repeats)
				continue
			}
			for _, run := range c.Runs {
				score.add(s, repeats.New(run))
			}
		}
	}
	return score
}

func (score *adviceScore) add(s study, runs *repeats.Repeats) {
	r := advice.Of(advice.Evidence{Repeats: runs, Sources: s.sources})
	score.reports++
	if slices.ContainsFunc(r.Items, s.isFalse) {
		score.untrue++
	}
	if !s.isUneven {
		score.evenReports++
		if slices.ContainsFunc(r.Items, func(it advice.Item) bool { return it.Cause == account.Imbalance }) {
			score.uneven++
		}
	}
	for _, it := range r.Items {
		i := slices.IndexFunc(it.Fixes, func(f advice.Fix) bool { return f.Grid != nil })
		if i < 0 {
			continue
		}
		before := s.timeOn(r.Grid)
		saved := before - s.timeOn(it.Fixes[i].Grid)
		score.grids++
		if saved < 0 {
			score.slower++
		}
		score.gainErrors = append(score.gainErrors, math.Abs(it.Fixes[i].Gain-saved)/before)
		return
	}
}

func printAdvice(w io.Writer, studies []study) {
	fmt.Fprintln(w, "| advice on | false | even loops called uneven | grids named | slower | gain off by "+
		"|\n|---|--:|--:|--:|--:|--:|")
	for _, row := range []struct {
		name               string
		pooled, withSource bool
	}{
		{"repeats, with the source", true, true}, {"repeats, without it", true, false},
		{"one run, with the source", false, true}, {"one run, without it", false, false},
	} {
		s := judgeAdvice(studies, row.pooled, row.withSource)
		fmt.Fprintf(w, "| %s | %d of %d | %d of %d | %d | %d | %s |\n", row.name, s.untrue, s.reports, s.uneven,
			s.evenReports,
			s.grids, s.slower, text.Percent(stats.Median(s.gainErrors)))
	}
	fmt.Fprintln(w)
}
