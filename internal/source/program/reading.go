package program

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Reading says how much of some programs was understood.
type Reading struct {
	Files, Procedures, Loops Count
	Gaps                     []*syntax.Gap // by file and line; one about a name only where that first stands
}

// Count is how many things there are, and how many of them have no gap.
type Count struct{ All, Understood int }

// tally counts things that several programs may share, perhaps through a link to their file.
type tally map[counted]bool

type counted struct {
	file     string
	from, to int
}

func (t tally) note(at syntax.Span, isUnderstood bool) {
	key := counted{at.File.OwnName, at.From, at.To}
	wasUnderstood, isCounted := t[key]
	t[key] = isUnderstood && (wasUnderstood || !isCounted)
}

func (t tally) count() (c Count) {
	for _, isUnderstood := range t {
		c.All++
		c.Understood += int(number(isUnderstood))
	}
	return c
}

// ReadingOf returns that of some programs.
func ReadingOf(programs ...*Program) Reading {
	files, procedures, loops := tally{}, tally{}, tally{}
	var gaps []*syntax.Gap
	for _, p := range programs {
		for _, u := range p.Units {
			own := p.gapsIn(u, procedures, loops)
			files.note(syntax.Span{File: u.File}, own == nil && u.Refusal == nil)
			for _, f := range u.Includes {
				files.note(syntax.Span{File: f}, p.unitGaps[u] == nil)
			}
			gaps = append(gaps, own...)
		}
	}
	for _, gap := range gaps {
		files.note(syntax.Span{File: gap.File}, false)
	}
	return Reading{Files: files.count(), Procedures: procedures.count(), Loops: loops.count(), Gaps: distinct(gaps)}
}

// gapsIn returns those of a unit, and counts its procedures and loops. Where all of a unit or a procedure is
// in doubt, what follows from that is left out.
func (p *Program) gapsIn(u *syntax.Unit, procedures, loops tally) (gaps []*syntax.Gap) {
	for _, s := range u.Initial {
		if s.Kind == syntax.Unknown {
			gaps = append(gaps, s.Doubt)
		}
	}
	for _, procedure := range u.Procedures {
		before := len(gaps)
		if procedure.Doubt != nil {
			gaps = append(gaps, procedure.Doubt)
		}
		syntax.WalkAll(procedure.Body, func(s *syntax.Stmt) {
			if procedure.Doubt == nil {
				gaps = append(gaps, p.gapsOf(s)...)
			} else if s.Kind == syntax.Unknown && procedure.Doubt.Cause == syntax.Unread {
				gaps = append(gaps, s.Doubt)
			}
		})
		procedures.note(procedure.Span, len(gaps) == before && p.unitGaps[u] == nil)
	}
	for _, hidden := range u.Hidden {
		if gap := hidden.Result.Doubt; gap != nil && (hidden.IsMain || holdsDirective(hidden)) {
			gaps = append(gaps, gap)
			procedures.note(hidden.Span, false)
		}
	}
	for _, d := range u.Directives {
		if n := p.Nest(d); n != nil {
			loops.note(d.Span, n.Gaps == nil)
			if d.Stmt.Procedure.Doubt == nil {
				gaps = append(gaps, n.Gaps...)
			}
		} else if d.Keyword() == "parallel" { // it stands in text that was not read
			loops.note(d.Span, false)
		}
	}
	if p.unitGaps[u] != nil {
		return p.unitGaps[u]
	}
	return gaps
}

func holdsDirective(procedure *syntax.Procedure) (found bool) {
	syntax.WalkAll(procedure.Body, func(s *syntax.Stmt) { found = found || s.Directive != nil })
	return found
}

func distinct(gaps []*syntax.Gap) []*syntax.Gap {
	type identity struct {
		cause syntax.Cause
		name  string
		file  string
		line  int64
	}
	gaps = slices.Clone(gaps)
	slices.SortStableFunc(gaps, func(a, b *syntax.Gap) int {
		return cmp.Or(cmp.Compare(a.File.Name, b.File.Name), a.From-b.From)
	})
	seen := map[identity]bool{}
	return slices.DeleteFunc(gaps, func(gap *syntax.Gap) bool {
		key := identity{gap.Cause, gap.Name, gap.File.OwnName, gap.Line()}
		if gap.Cause == syntax.Undeclared || gap.Cause == syntax.MissingProcedure || gap.Cause == syntax.Preprocessor ||
			gap.Cause == syntax.Dialect {
			key.line = 0
		}
		isSeen := seen[key]
		seen[key] = true
		return isSeen
	})
}
