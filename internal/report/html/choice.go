package html

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// shown is a run that the page has in full.
type shown struct {
	detail    *load.Detail
	standsFor []*account.Account
	mark      string
	group     group // if it is the typical run of one
}

// group is repeats that a row of the page is about.
type group struct {
	*repeats.Repeats
	study *repeats.Program // of which they are a configuration; may be nil
}

// choose takes every run if they are few, and otherwise the typical ones that the
// page's rows lead to. They are in the order in which they were read or, for a search, made.
func (c Contents) choose() (chosen []*shown) {
	all, byRun := c.counted(), map[*account.Account]*shown{}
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
	for _, g := range groups {
		s := take(c.Set.Typical(g.Repeats))
		if s != nil {
			s.standsFor, s.group = append(s.standsFor, g.Typical), g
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
	if c.searches.areAll {
		slices.SortStableFunc(chosen, func(a, b *shown) int {
			return a.detail.Account.Record.Number - b.detail.Account.Record.Number
		})
	}
	return chosen
}

// counted returns the runs that the page is about. A sweep leaves out copies, and runs on too many cores.
func (c Contents) counted() []*account.Account {
	if c.Sweep == nil {
		return c.Set.All()
	}
	isSwept := map[*account.Account]bool{}
	for _, p := range c.Sweep {
		for _, run := range p.Runs() {
			isSwept[run] = true
		}
	}
	return slices.DeleteFunc(c.Set.All(), func(run *account.Account) bool { return !isSwept[run] })
}

// groups returns the repeats that the page's rows are about, the most wanted first.
func (c Contents) groups() (first []group) {
	if c.Comparison != nil {
		for _, side := range c.Comparison.Sides {
			first = append(first, group{Repeats: side.Repeats})
		}
	}
	if c.History != nil {
		first = append(first, versionsByNeed(c.History)...)
	}
	var best, others []group
	for _, p := range c.Sweep {
		study := p.Program
		if p.Weak || p.LooksWeak { // its other runs are of other problems
			study = nil
		}
		first = append(first, group{Repeats: opener(p).Repeats, study: study})
		for _, s := range p.Series {
			for _, configuration := range slices.Backward(s.Best) {
				best = append(best, group{Repeats: configuration.Repeats, study: study})
			}
		}
		for _, configuration := range slices.SortedStableFunc(slices.Values(p.Configurations), repeats.ByTime) {
			others = append(others, group{Repeats: configuration.Repeats, study: study})
		}
	}
	all := slices.Concat(first, best, others)
	if i := slices.IndexFunc(all, func(g group) bool { return c.searches.wins(g.Typical) }); i > 0 && c.Sweep != nil {
		all = slices.Insert(all, 0, all[i])
	}
	return all
}

// opener returns the configuration of a sweep that is shown at first.
func opener(p *sweep.Program) *sweep.Row {
	if p.Weak {
		return p.Counts[len(p.Counts)-1].Best
	}
	return p.Fastest
}

// versionsByNeed returns the latest version, those around each step, the end of each drift,
// and then all, the newest first.
func versionsByNeed(h *trend.History) (groups []group) {
	wanted := []*trend.Version{h.Versions[len(h.Versions)-1]}
	for _, step := range slices.Backward(h.Steps) {
		wanted = append(wanted, h.Versions[step.Version], h.Versions[step.Version-1])
	}
	for _, drift := range slices.Backward(h.Drifts) {
		wanted = append(wanted, cmp.Or(drift.In, h.Versions[drift.Last]))
	}
	for _, v := range slices.Backward(h.Versions) {
		wanted = append(wanted, v)
	}
	for _, v := range wanted {
		groups = append(groups, group{Repeats: v.Repeats})
	}
	return groups
}

// markOf returns the letter of a run's side in a comparison.
func (c Contents) markOf(run *account.Account) string {
	if c.Comparison == nil {
		return ""
	}
	return wording.Letter(slices.IndexFunc(c.Set.ByPath, func(side []*account.Account) bool {
		return slices.Contains(side, run)
	})) + ": "
}
