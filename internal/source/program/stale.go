package program

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// StaleRead is a parallel loop's read of an edge that is out of date on every path, which is a bug.
type StaleRead struct {
	Directive *syntax.Directive
	Element   *syntax.Expr
	Array     string // as the loop's directive would name it
	IsCorner  bool   // only the corner is missing
	// WasRenewed says that some path renews the edge, but then writes the array again.
	WasRenewed bool
}

// StaleReads returns the first of each array in each loop. It has only those that are certain: with a
// witness, an iteration that reads across the cut when two processes share an axis.
func (p *Program) StaleReads() []StaleRead {
	if p.Main == nil || !p.Uses("on") {
		return nil
	}
	f := p.edgeFlow()
	if f.staleReads != nil {
		return *f.staleReads
	}
	var found []staleCall
	for _, array := range f.arrays {
		if !p.IsEscaped(array) && f.hasSuspect(array) && f.of(array) != nil {
			found = append(found, f.of(array).staleReads()...)
		}
	}
	all := f.certain(found)
	slices.SortStableFunc(all, func(a, b StaleRead) int {
		return cmp.Or(cmp.Compare(a.Directive.File.Name, b.Directive.File.Name), a.Directive.From-b.Directive.From,
			cmp.Compare(a.Array, b.Array))
	})
	all = slices.CompactFunc(all, func(a, b StaleRead) bool {
		return a.Directive.Span == b.Directive.Span && a.Array == b.Array
	})
	f.staleReads = &all
	return all
}

// staleCall is a stale read in one call of its procedure.
type staleCall struct {
	StaleRead
	at *step
}

// certain leaves out the reads that are stale only in some calls, unless every path makes one of those: in the
// others, a condition may keep the loop from running.
func (f *edgeFlow) certain(found []staleCall) (all []StaleRead) {
	calls := map[*syntax.Expr]int{}
	for _, read := range found {
		calls[read.Element]++
	}
	main := f.frames[f.program.Main][0]
	end := main.steps[main.exit.id]
	for _, read := range found {
		if calls[read.Element] >= len(f.program.likelySteps(read.Directive.Stmt)) ||
			f.dominance.dominates(read.at, end) {
			all = append(all, read.StaleRead)
		}
	}
	return all
}

// hasSuspect reports whether some parallel loop may read an edge of an array that it does not renew itself.
func (f *edgeFlow) hasSuspect(array *syntax.Symbol) bool {
	for _, e := range f.events[array] {
		if e.mapping != nil && e.reads&^e.renewed() != 0 {
			return true
		}
	}
	return false
}

// renewed returns the edges that an event may renew.
func (e *event) renewed() edges {
	all := e.mayRenew
	for _, r := range e.renewals {
		all |= r.most
	}
	return all
}

func (a *arrayFlow) staleReads() (all []staleCall) {
	overwrites := map[int]bool{}
	everRenewed := a.mayBeFresh(func(int) bool { return false })
	stillRenewed := a.mayBeFresh(func(member int) bool {
		if _, isKnown := overwrites[member]; !isKnown {
			overwrites[member] = a.events[member].overwrites()
		}
		return overwrites[member]
	})
	for member, e := range a.events {
		if e.mapping == nil || a.gaps[member] != nil || e.mapping.nest.Gaps != nil {
			continue
		}
		for _, read := range e.accesses {
			r := e.mapping.reachOf(read)
			missing, wasRenewed := r.edges()&^(everRenewed[member]|e.renewed()), false
			if missing == 0 {
				missing, wasRenewed = r.edges()&^(stillRenewed[member]|e.renewed()), true
			}
			if !read.IsWrite && missing != 0 && r.gap == nil && e.mapping.witnesses(read, r, missing, wasRenewed) {
				all = append(all, staleCall{at: a.steps[member], StaleRead: StaleRead{
					Directive: e.mapping.nest.Directive, Element: read.Expr, Array: read.Symbol.Name,
					IsCorner: missing == corners, WasRenewed: wasRenewed,
				}})
			}
		}
	}
	return all
}

// mayBeFresh returns the edges that may be up to date before each step, if only some steps surely outdate them.
func (a *arrayFlow) mayBeFresh(outdates func(member int) bool) []edges {
	const hasValues = inRegion
	return solve(a.sparse, true, func(member int, fresh edges) edges {
		e := a.events[member]
		switch {
		case a.gaps[member] != nil:
			return allEdges | hasValues
		case e.creates:
			return e.mayRenew
		case e.moves && fresh&hasValues != 0: // DVM may fill the edges when it moves values
			return allEdges | hasValues
		case e.writes && e.mayRenew == 0 && outdates(member):
			return hasValues
		case e.writes && !e.moves:
			fresh |= hasValues
		}
		return fresh | e.renewed()
	}, union)
}
