package advice

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// cures has the causes that each kind of edit removes. The others make useful work faster.
var cures = map[edit.Kind][]account.Cause{
	edit.Renewal: {account.Shadow}, edit.Reduction: {account.Remote, account.Serial},
}

// PlacesOf returns, for each directive, the place that has its time: the costliest, if several call it.
func PlacesOf(a *account.Account, sources *source.Set) map[syntax.Span]*account.Place {
	places := map[syntax.Span]*account.Place{}
	for _, p := range a.Places {
		for _, d := range sources.Of(p.Node.Source).Directives(p.Node, "parallel", "remote_access") {
			if known := places[d.Span]; known == nil || p.Costs.Sum() > known.Costs.Sum() {
				places[d.Span] = p
			}
		}
	}
	return places
}

// offerEdits gives each safe edit to the item that it cures. An edit in a costly place that has no such
// item makes one of its own, since slow useful work shows as no loss.
func (r *Report) offerEdits() {
	proposals := slices.DeleteFunc(r.Sources.Edits(), func(e edit.Proposal) bool { return e.Obstacle != nil })
	if len(proposals) == 0 {
		r.HasNoEdits = r.Sources.Program() != nil
		return
	}
	places := PlacesOf(r.Account, r.Sources)
	for _, e := range slices.Backward(proposals) {
		p := places[e.Directive.Span]
		if p == nil {
			continue
		}
		f := Fix{Action: Patch, Gain: r.measuredGain(e, p), Change: e.Change, Diff: e.Diff()}
		i := slices.IndexFunc(r.Items, func(it Item) bool {
			return slices.Contains(cures[e.Kind], it.Cause) && slices.Contains(it.places, p)
		})
		if i < 0 {
			i = r.slowCodeAt(p)
		}
		if i >= 0 {
			it := &r.Items[i]
			it.Fixes = slices.Insert(it.Fixes, 0, f)
			it.Obstacles = slices.DeleteFunc(it.Obstacles, func(o Obstacle) bool { return o == PaidOnce })
		}
	}
	for i := range r.Items {
		it := &r.Items[i]
		if e := it.Edits(); len(e) > 0 && e[0].Change.Kind == edit.Reduction { // it makes the vaguer fixes needless
			it.Fixes, it.Obstacles = e, nil
		}
		it.settleGain()
	}
	slices.SortStableFunc(r.Items, func(a, b Item) int { return cmp.Compare(b.Seconds, a.Seconds) })
}

// Edits returns the fixes that statdump patch makes.
func (it Item) Edits() []Fix {
	return slices.DeleteFunc(slices.Clone(it.Fixes), func(f Fix) bool { return f.Action != Patch })
}

// slowCodeAt returns the position of the item about a place's own code, or -1 if the place is too short for one.
func (r *Report) slowCodeAt(p *account.Place) int {
	if p.Costs.Sum() < account.Floor*r.Time {
		return -1
	}
	i := slices.IndexFunc(r.Items, func(it Item) bool { return it.Finding == SlowCode && it.Largest == p.Node })
	if i >= 0 {
		return i
	}
	loss := account.Loss{Cause: account.Useful, Places: []*account.Place{p}, Seconds: p.Costs[account.Useful]}
	it := Item{
		Finding: SlowCode, Cause: account.Useful, Rival: account.Useful, Interval: p.Node, Largest: p.Node, Places: 1,
		Seconds: loss.Seconds, places: loss.Places,
	}
	it.Low, it.High = r.rangeOf(loss)
	r.Items = append(r.Items, it)
	return len(r.Items) - 1
}

// measuredGain returns the time of a renewal, where the run has timed it by itself.
func (r *Report) measuredGain(e edit.Proposal, p *account.Place) float64 {
	exchanges := r.Sources.Of(p.Node.Source).Directives(p.Node, "shadow_renew", "across", "shadow_wait", "shadow_start")
	isAlone := len(exchanges) == 1 && len(e.Directive.Items("shadow_renew")) == len(e.Names)
	if e.Kind != edit.Renewal || !isAlone {
		return unknown
	}
	return p.Costs[account.Shadow]
}

// reportBugs puts first the loops that read edges which were never renewed.
func (r *Report) reportBugs() {
	const most = 3
	if r.Sources.Program() == nil {
		return
	}
	var bugs []Item
	for _, read := range r.Sources.Program().StaleReads() {
		if len(bugs) < most {
			bugs = append(bugs, Item{
				Finding: StaleEdges, Cause: account.Shadow, Rival: account.Shadow, Largest: r.Outline.Root(),
				Gain: unknown, Bug: read, Fixes: []Fix{{Action: RenewEdges, Gain: unknown}},
			})
		}
	}
	r.Items = append(bugs, r.Items...)
}
