package edit

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// renewals drops the arrays from SHADOW_RENEW whose edges are fresh already, or are never read.
// Package program has the proof. One edit has all the arrays of a directive.
func renewals(p *program.Program) (all []Proposal) {
	needless := map[*syntax.Directive][]program.Renewal{}
	for _, r := range p.Renewals() {
		switch r.IsNeeded {
		case program.No:
			needless[r.Directive] = append(needless[r.Directive], r)
		case program.Unknown:
			found := propose(Renewal, r.Directive, spelling(r.Item))
			found.Obstacle = unknown(r.Gap)
			all = append(all, found)
		}
	}
	for _, d := range directives(p, "parallel") {
		if needless[d] != nil {
			all = append(all, dropRenewals(d, needless[d]))
		}
	}
	return all
}

func dropRenewals(d *syntax.Directive, needless []program.Renewal) Proposal {
	found, isDropped := propose(Renewal, d), map[*syntax.Expr]bool{}
	found.Ground = NeverRead
	for _, r := range needless {
		isDropped[r.Item], found.Names = true, append(found.Names, spelling(r.Item))
		if r.IsRead {
			found.Ground = AlreadyFresh
		}
	}
	isRemoved := make([]bool, len(d.Words))
	// remove takes a comma too: the one before, unless that would leave the list beginning with one.
	remove := func(at syntax.Span, name string) {
		first, last, isWritten := wordsIn(d, at, name)
		if !isWritten {
			found.Obstacle = obstacle(Unwritable, "", d.Span)
			return
		}
		if first > 0 && d.Words[first-1].Source() == "," && !isRemoved[first-1] {
			first--
		} else if last+1 < len(d.Words) && d.Words[last+1].Source() == "," {
			last++
		}
		for i := first; i <= last; i++ {
			isRemoved[i] = true
		}
	}
	for _, c := range d.Clauses {
		dropped := slices.DeleteFunc(slices.Clone(c.Items), func(e *syntax.Expr) bool { return !isDropped[e] })
		if len(dropped) > 0 && len(dropped) == len(c.Items) {
			remove(c.Span, c.Name)
			continue
		}
		for _, item := range dropped {
			remove(item.Span, item.Text)
		}
	}
	found.Replacements = removeWords(d, isRemoved)
	return found
}
