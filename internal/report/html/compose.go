package html

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Contents is what a page is asked to show.
type Contents struct {
	Set *load.Set // read with load.KeepCalls
	// It has one of these, or neither.
	Sweep      []*sweep.Program
	Comparison *compare.Comparison

	Sources func(*account.Account) *source.Set // returns nil to leave them out
	Version string                             // of the program that makes it
}

// shown is a run that the page has in full.
type shown struct {
	detail    *load.Detail
	standsFor []*account.Account
	mark      string
}

// Compose chooses the runs to show in full, and makes their parts.
func Compose(c Contents) (Page, error) {
	all := c.Set.All()
	p := Page{Title: all[0].Name, Read: len(all), Skipped: c.Set.Skipped, Version: c.Version}
	if len(all) > 1 {
		p.Title = text.Count(len(all), "run")
	}
	switch {
	case c.Comparison != nil:
		p.Document, p.First = document.Comparison(c.Comparison), c.Comparison.Sides[0].Typical
	case c.Sweep != nil:
		p.Document, p.First = document.Sweep(c.Sweep, false), c.Sweep[0].Fastest.Typical
	}
	var embedded text.Distinct
	chosen := c.choose()
	for _, s := range chosen {
		sources := c.Sources(s.detail.Account)
		if sources != nil {
			for _, file := range sources.Files {
				embedded.Add(file.Path)
			}
			for i, problem := range sources.Problems { // where they lie is nobody else's business
				sources.Problems[i].Path = filepath.Base(problem.Path)
			}
		}
		diagnosis := wording.Diagnose(advice.Of(advice.Evidence{Repeats: repeats.New(s.detail.Account), Sources: sources}), s.detail.Run)
		part, err := NewRun(diagnosis, s.detail.Calls, len(chosen))
		if err != nil {
			return p, fmt.Errorf("%s: %w", s.detail.Account.Name, err)
		}
		part.standsFor, part.mark = append(part.standsFor, s.standsFor...), s.mark
		p.Runs = append(p.Runs, part)
	}
	p.Embedded = embedded.Names
	if p.Runs == nil {
		return p, errors.New("no run is left to show")
	}
	return p, nil
}

// choose takes every run if they are few, and otherwise the typical ones that the
// page's rows lead to. They are in the order in which they were read.
func (c Contents) choose() (chosen []*shown) {
	all, byRun := c.Set.All(), map[*account.Account]*shown{}
	take := func(d *load.Detail) *shown {
		if d != nil && byRun[d.Account] == nil && len(byRun) < mostRuns {
			byRun[d.Account] = &shown{detail: d}
		}
		if d == nil {
			return nil
		}
		return byRun[d.Account]
	}
	groups := c.groups()
	for _, group := range groups {
		if s := take(c.Set.Typical(group)); s != nil {
			s.standsFor = append(s.standsFor, group.Typical)
		}
	}
	for _, run := range all {
		if len(all) <= mostRuns || groups == nil {
			take(c.Set.Detail(run))
		}
		if s := byRun[run]; s != nil {
			s.mark = c.markOf(run)
			chosen = append(chosen, s)
		}
	}
	return chosen
}

// groups returns the repeats that the page's rows are about, the most wanted first.
func (c Contents) groups() (first []*repeats.Repeats) {
	if c.Comparison != nil {
		for _, side := range c.Comparison.Sides {
			first = append(first, side.Repeats)
		}
		return first
	}
	var best, others []*repeats.Repeats
	for _, p := range c.Sweep {
		first = append(first, p.Fastest.Repeats)
		for _, s := range p.Series {
			for _, configuration := range slices.Backward(s.Best) {
				best = append(best, configuration.Repeats)
			}
		}
		for _, configuration := range slices.SortedStableFunc(slices.Values(p.Configurations), repeats.ByTime) {
			others = append(others, configuration.Repeats)
		}
	}
	return slices.Concat(first, best, others)
}

// markOf returns the letter of a run's side in a comparison.
func (c Contents) markOf(run *account.Account) string {
	if c.Comparison == nil {
		return ""
	}
	return wording.Letter(slices.IndexFunc(c.Set.ByPath, func(side []*account.Account) bool { return slices.Contains(side, run) })) + ": "
}
