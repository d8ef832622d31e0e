package program

import (
	"cmp"
	"maps"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// An edge is fresh if it surely equals the elements of its owner, and live if some path reads it before it
// is renewed. A write leaves an edge live: a program may read old values on purpose. A renewal does nothing
// that matters if each edge that it may renew is fresh already, or is not live.
//
// If every read gets the same values without some renewals, it does so without any part of them too: the
// renewal that then serves it lies between two that copied the same values.

// Renewal is one array in a SHADOW_RENEW clause.
type Renewal struct {
	Directive *syntax.Directive
	Item      *syntax.Expr
	// IsNeeded is No for those that can be dropped, all together or any of them. It is Unknown for those that
	// could be, if what is not understood did nothing.
	IsNeeded Answer
	IsRead   bool        // so it is needless only because its edges are fresh
	Gap      *syntax.Gap // the nearest, if it is Unknown
}

// Renewals judges all of the program's.
func (p *Program) Renewals() []Renewal {
	if !p.Uses("shadow_renew") {
		return nil
	}
	f := p.edgeFlow()
	if f.renewals != nil {
		return f.renewals
	}
	j := f.newJudge()
	j.dropAll()
	proved := maps.Clone(j.dropped)
	j.ignoresGaps = true
	j.dropAll()
	for _, d := range p.Directives {
		for _, item := range d.Items("shadow_renew") {
			r := Renewal{Directive: d, Item: item, IsNeeded: Yes, IsRead: j.isRead[item]}
			if proved[item] {
				r.IsNeeded = No
			} else if j.dropped[item] && j.nearest[item] != nil || j.isTooLarge[item] {
				r.IsNeeded, r.Gap = Unknown, j.nearest[item]
			}
			f.renewals = append(f.renewals, r)
		}
	}
	return f.renewals
}

// judge finds the renewals that can be dropped. All its maps are by their items.
type judge struct {
	arrays      []*arrayFlow
	ignoresGaps bool
	dropped     map[*syntax.Expr]bool
	isRead      map[*syntax.Expr]bool
	isFixed     map[*syntax.Expr]bool // it stays, whatever the paths
	isTooLarge  map[*syntax.Expr]bool
	isUnsure    map[*syntax.Expr]bool // its array has other names
	nearest     map[*syntax.Expr]*syntax.Gap
}

func (f *edgeFlow) newJudge() *judge {
	j := &judge{
		dropped: map[*syntax.Expr]bool{}, isRead: map[*syntax.Expr]bool{}, isFixed: map[*syntax.Expr]bool{},
		isTooLarge: map[*syntax.Expr]bool{}, isUnsure: map[*syntax.Expr]bool{}, nearest: map[*syntax.Expr]*syntax.Gap{},
	}
	for _, array := range f.arrays {
		var a *arrayFlow
		for s, e := range f.events[array] {
			for _, r := range e.renewals {
				if a == nil {
					a = f.of(array)
				}
				switch {
				case a == nil:
					j.isFixed[r.item], j.isTooLarge[r.item] = true, true
					j.nearest[r.item] = syntax.NewGap(syntax.TooLarge, array.Name, r.item.Span)
				case !array.IsDistributed || s.directive().Has("across") || s.directive().Keyword() != "parallel":
					j.isFixed[r.item] = true
				case f.program.IsEscaped(array):
					j.isUnsure[r.item], j.nearest[r.item] = true, syntax.NewGap(syntax.Address, array.Name, array.Span)
				}
			}
		}
		if a != nil {
			j.arrays = append(j.arrays, a)
			j.findNearest(a)
		}
	}
	return j
}

// findNearest gives each renewal of an array the gap that the fewest events part from it.
func (j *judge) findNearest(a *arrayFlow) {
	nearest := make([]*syntax.Gap, len(a.steps))
	var open []int
	for member, gap := range a.gaps {
		if gap != nil {
			nearest[member], open = gap, append(open, member)
		}
	}
	for ; len(open) > 0; open = open[1:] {
		for _, r := range a.events[open[0]].renewals {
			j.nearest[r.item] = cmp.Or(j.nearest[r.item], nearest[open[0]])
		}
		for _, others := range [][]int{a.next[open[0]], a.before[open[0]]} {
			for _, other := range others {
				if nearest[other] == nil && other != 0 {
					nearest[other], open = nearest[open[0]], append(open, other)
				}
			}
		}
	}
}

// dropAll takes turns: it drops the renewals whose live edges are fresh, and then those that the rest make dead.
// So of two that serve the same reads, the later goes, which is the one in any inner loop.
func (j *judge) dropAll() {
	const mostTurns = 6
	for turn, idle := 0, 0; turn < mostTurns && idle < 2; turn++ {
		isNeeded := map[*syntax.Expr]bool{}
		for _, a := range j.arrays {
			j.weigh(a, turn%2 == 0, isNeeded)
		}
		idle++
		for item, needed := range isNeeded {
			if !needed {
				j.dropped[item], idle = true, 0
			}
		}
	}
}

// weigh notes, for each renewal of an array that is still there, whether it is needed.
func (j *judge) weigh(a *arrayFlow, countsFresh bool, isNeeded map[*syntax.Expr]bool) {
	fresh := make([]edges, len(a.steps))
	if countsFresh {
		fresh = j.fresh(a)
	}
	live := solve(a.sparse, false, func(member int, after edges) edges {
		live := j.liveWithin(a, member, after)
		for _, r := range a.events[member].renewals {
			if !j.dropped[r.item] {
				live &^= r.least &^ freshFor(r, fresh[member])
			}
		}
		return live
	}, union)
	for member, e := range a.events {
		for _, r := range e.renewals {
			if j.dropped[r.item] {
				continue
			}
			read := j.liveWithin(a, member, live[member]) & r.most
			isUnsure := !j.ignoresGaps && (j.isUnsure[r.item] || a.gaps[member] != nil)
			if _, isWeighed := isNeeded[r.item]; !isWeighed {
				j.isRead[r.item] = false
			}
			j.isRead[r.item] = j.isRead[r.item] || read != 0
			isNeeded[r.item] = isNeeded[r.item] || j.isFixed[r.item] || isUnsure ||
				read&^freshFor(r, fresh[member]) != 0
		}
	}
}

func (j *judge) isBroken(a *arrayFlow, member int) bool {
	return a.gaps[member] != nil && !j.ignoresGaps
}

// liveWithin returns the edges that are live just after a step's renewals.
func (j *judge) liveWithin(a *arrayFlow, member int, after edges) edges {
	if j.isBroken(a, member) {
		return allEdges
	}
	return after | a.events[member].reads
}

// fresh returns the edges that surely are so before each step, with the place where they are.
func (j *judge) fresh(a *arrayFlow) []edges {
	const everything = allEdges | inRegion | onHost
	states := solve(a.sparse, true, func(member int, stale edges) edges {
		e := a.events[member]
		if member == 0 || j.isBroken(a, member) || e.creates || e.moves || e.writes {
			return everything
		}
		for _, r := range e.renewals {
			if j.dropped[r.item] {
				continue
			}
			if stale&r.where != 0 { // what was fresh is so in the other place
				stale = everything
			}
			stale &^= r.least | r.where
		}
		return stale
	}, union)
	for member, stale := range states {
		states[member] = everything &^ stale
	}
	return states
}

// freshFor returns the edges that are fresh in the place of a renewal.
func freshFor(r renewal, fresh edges) edges {
	if fresh&r.where == 0 {
		return 0
	}
	return fresh
}
