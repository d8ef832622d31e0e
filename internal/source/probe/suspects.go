package probe

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

func (l *Loop) writesTo(s *syntax.Symbol) []program.Access {
	return slices.DeleteFunc(slices.Clone(l.nest.Accesses), func(a program.Access) bool {
		return a.Symbol != s || !a.IsWrite
	})
}

func (l *Loop) reads(s *syntax.Symbol) bool {
	return slices.ContainsFunc(l.nest.Accesses, func(a program.Access) bool { return a.Symbol == s && !a.IsWrite })
}

// isSharedScratch reports whether the threads of a region write an array that is not distributed, and read it again.
func (l *Loop) isSharedScratch(v program.Variable) bool {
	writes := l.writesTo(v.Symbol)
	isReadBack := func(a program.Access) bool {
		return a.Symbol == v.Symbol && !a.IsWrite &&
			!slices.ContainsFunc(writes, func(write program.Access) bool { return write.Stmt == a.Stmt })
	}
	return l.Directive.InRegion() && v.Symbol.Rank() > 0 && !v.Symbol.IsDistributed && v.Declared == program.Unsure &&
		slices.ContainsFunc(l.nest.Accesses, isReadBack)
}

// Races returns the variables that the threads of a region all write in the same place, and that the directive does
// not declare. Whether that changes a value is a matter of chance, so runs that agree do not clear them.
func (l *Loop) Races() (names []string) {
	if l.nest == nil || !l.Directive.InRegion() {
		return nil
	}
	isInOnePlace := func(a program.Access) bool {
		return a.Subscripts != nil && !slices.ContainsFunc(a.Subscripts, func(subscript program.Linear) bool {
			return !subscript.IsKnown || slices.ContainsFunc(subscript.Terms, func(t program.Term) bool {
				return l.nest.Position(t.Symbol) >= 0
			})
		})
	}
	for _, v := range l.nest.Variables {
		s := v.Symbol
		isOfCallee := s.Owner != nil && s.Owner != l.Directive.Stmt.Procedure && s.IsLocal()
		if v.IsInner || isOfCallee || v.Declared != program.Unsure || s.IsDistributed || isPointedTo(s) ||
			l.nest.Position(s) >= 0 {
			continue
		}
		isScratch := l.isSharedScratch(v) &&
			(v.Role == program.Private || slices.ContainsFunc(l.writesTo(s), isInOnePlace))
		if isScratch || s.Rank() == 0 && l.reads(s) {
			names = append(names, nameOf(v))
		}
	}
	return names
}

// Unordered returns the tied arrays of which a loop in a region surely reads what a neighbouring iteration writes,
// with no ACROSS. Only threads can show that, and only by chance.
func (l *Loop) Unordered() (names []string) {
	if l.nest == nil || !l.Directive.InRegion() || l.Directive.Has("across") {
		return nil
	}
	for _, s := range l.tiedShadows() {
		write := l.writesTo(s.Array)[0]
		if l.nest.IsAlwaysMade(write) && slices.ContainsFunc(l.nest.Accesses, func(a program.Access) bool {
			return a.Symbol == s.Array && !a.IsWrite && l.isOfNeighbour(a, write)
		}) {
			names = append(names, s.Array.Name)
		}
	}
	return names
}

// isOfNeighbour reports whether a read is of the element that a write assigns in an adjacent iteration.
func (l *Loop) isOfNeighbour(read, write program.Access) (isApart bool) {
	if len(read.Subscripts) != len(write.Subscripts) {
		return false
	}
	for i, subscript := range write.Subscripts {
		by := read.Subscripts[i].Plus(-1, subscript)
		runsAlong := func(loop program.Loop) bool {
			span := loop.High.Plus(-1, loop.Low)
			return subscript.Factor(loop.Index)*loop.Step == 1 && (!span.IsConstant() || span.Constant > 0)
		}
		switch {
		case !by.IsConstant(), by.Constant < -1, by.Constant > 1:
			return false
		case by.Constant != 0 && !slices.ContainsFunc(l.nest.Loops, runsAlong):
			return false
		}
		isApart = isApart || by.Constant != 0
	}
	return isApart
}

// UnprobedSources returns those of some loops that have no probes, and that write an array which this one may read.
// A difference that begins in one of them first shows here, in a pass that counts from 1.
func (l *Loop) UnprobedSources(all []*Loop, pass int64) []*Loop {
	feeds := func(v program.Variable) bool {
		return v.Symbol.Rank() > 0 && slices.ContainsFunc(l.nest.Accesses, func(a program.Access) bool {
			mayBeIt := a.Symbol.IsDistributed && v.Symbol.IsDistributed && (a.Symbol.IsDummy || v.Symbol.IsDummy)
			return !a.IsWrite && (a.Symbol == v.Symbol || mayBeIt)
		})
	}
	return slices.DeleteFunc(slices.Clone(all), func(other *Loop) bool {
		own, its := l.Directive.Stmt, other.Directive.Stmt
		isLater := pass == 1 && its != nil && its.Procedure == own.Procedure && its.From > own.From
		return other.Obstacle == "" || isLater || other.nest != nil && !slices.ContainsFunc(other.nest.Variables, feeds)
	})
}
