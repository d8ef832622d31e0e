package probe

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// A loop may assign an element that another process holds. Its own sums cannot show that the value is lost. So it
// also notes the box around what it assigns, and a second loop sums that box where the array lies. Those sums count
// only if a process has written beyond its part, since the box may have elements that were never set.

// A box has, for each dimension, its lowest index and the negative of its highest. The runtime has the same.
const (
	boxSize  = 14
	emptyBox = math.MaxInt32
)

// boxes are the names of those of one array.
type boxes struct {
	all     string // around what any process has assigned
	written string // around what this one has
	held    string // the part of the first that this one holds
}

func boxesOf(l *Loop, v *Value) boxes {
	i := slices.Index(l.Values, v)
	return boxes{all: fmt.Sprint("sttg", i), written: fmt.Sprint("sttp", i), held: fmt.Sprint("stth", i)}
}

// isStored reports whether the value is what has reached the processes that hold an array.
func (v *Value) isStored() bool { return v.stray != "" }

// Straying returns the loop, with the element to blame, if a write to another process may be why it went wrong.
// Otherwise it returns nil. The value that differs may be nil.
func (l *Loop) Straying(differing *Value) *Loop {
	own := *l
	switch {
	case differing != nil && differing.isStored():
		own.Stray = differing.stray
	case l.strays == nil:
		return nil
	}
	return &own
}

// MayLoseUnseen reports whether the loop assigns an element at a fixed distance from its own, and has no probe that
// shows whether the value gets there.
func (l *Loop) MayLoseUnseen() bool {
	return slices.ContainsFunc(l.strays, func(array *syntax.Symbol) bool {
		return l.Obstacle != "" ||
			!slices.ContainsFunc(l.Values, func(v *Value) bool { return v.isStored() && v.symbol == array })
	})
}

// addStrays follows the writes to each distributed array that may not lie with their iterations.
func (l *Loop) addStrays(p *program.Program, writes map[*syntax.Symbol][]site, isAgainstOne bool) {
	sure, unsure := l.nest.StrayWrites()
	for _, a := range sure {
		l.strays = append(l.strays, a.Symbol)
	}
	var seen []*syntax.Symbol
	for _, a := range slices.Concat(sure, unsure, l.narrowWrites()) {
		if slices.Contains(seen, a.Symbol) {
			continue
		}
		seen = append(seen, a.Symbol)
		element := a.Expr.Source()
		if a.IsInCall {
			element = "an element of " + a.Symbol.Name
		}
		v := &Value{symbol: a.Symbol, sites: writes[a.Symbol], stray: element, isGuess: true}
		l.Stray = cmp.Or(l.Stray, element)
		if !isAgainstOne || !l.canFollow(p, v) {
			l.list("the process that holds " + element)
			continue
		}
		v.Name = rootOf(v.sites[0].element).Text
		l.Values = append(l.Values, v)
		if mayHaveCopies(p, a.Symbol) {
			l.list("each process's own copy of " + element)
		} else if slices.Contains(l.strays, a.Symbol) { // another cut may part it from its iteration
			l.list(element + " on other grids")
		}
	}
}

// listAddressed lists the elements of distributed arrays that a loop may assign through their addresses, unless they
// have the subscripts of its own.
func (l *Loop) listAddressed() {
	var own []*syntax.Expr
	if on := l.Directive.Item("on"); on != nil {
		own = on.Args
	}
	isAlike := func(a, b *syntax.Expr) bool { return a.Source() == b.Source() }
	syntax.Walk(l.nest.Body, func(s *syntax.Stmt) bool {
		s.WalkExprs(func(e *syntax.Expr) bool {
			element := e
			if e.Kind == syntax.Unary && e.Text == "&" {
				element = rootOf(e.Args[0])
			} else if e.Kind == syntax.Assign && isInMemberArray(e.Args[0]) {
				element = startOf(e.Args[0])
			}
			if element.Kind != syntax.Element || element.Symbol == nil || !element.Symbol.IsDistributed {
				return true
			}
			shared := min(len(own), len(element.Args))
			if (element != e || isAddress(e)) && !slices.EqualFunc(element.Args[:shared], own[:shared], isAlike) {
				l.list("the process that holds " + element.Source())
			}
			return true
		})
		return true
	})
}

// narrowWrites returns those to an array of fewer dimensions than the loop shares out, as x(i) in a loop on a(i,j).
func (l *Loop) narrowWrites() []program.Access {
	shared := 0
	if on := l.Directive.Item("on"); on != nil {
		shared = len(slices.DeleteFunc(slices.Clone(on.Args), l.isFixedThroughout))
	}
	return slices.DeleteFunc(slices.Clone(l.nest.Accesses), func(a program.Access) bool {
		return !a.IsWrite || !a.Symbol.IsDistributed || a.Symbol.Rank() >= shared
	})
}

func (l *Loop) canFollow(p *program.Program, v *Value) bool {
	isElement := !slices.ContainsFunc(v.sites, func(s site) bool {
		return len(subscriptsOf(s.element)) != v.symbol.Rank() || isSection(s.element)
	})
	if !isElement || l.hasOtherWrites(v) {
		return false
	}
	l.byMembers(p, v)
	return v.sites != nil && isSummable(v.symbol) && 2*v.symbol.Rank() <= boxSize
}

// mayHaveCopies reports whether several processes may hold one element of an array.
func mayHaveCopies(p *program.Program, array *syntax.Symbol) bool {
	const longestChain = 8
	isWhole := func(e *syntax.Expr) bool { return e.Kind == syntax.Whole }
	for range longestChain {
		if array.Placement == nil {
			return array.Rank() < p.Axes()
		}
		if formats := array.Placement.Item("distribute"); formats != nil {
			return len(slices.DeleteFunc(slices.Clone(formats.Args), isWhole)) < p.Axes()
		}
		target := array.Placement.Item("with")
		if target == nil || target.Symbol == nil {
			return array.Rank() < p.Axes()
		}
		if slices.ContainsFunc(target.Args, isWhole) {
			return true
		}
		array = target.Symbol
	}
	return true
}

// widen returns the statements that make a box hold an element.
func widen(w writer, box string, element *syntax.Expr) (all []string) {
	_, inC := w.(cWriter)
	for i, subscript := range rootOf(element).Args {
		index := "(" + written(subscript, inC) + ")"
		all = append(all, w.lower(box, 2*i, index), w.lower(box, 2*i+1, "(-"+index+")"))
	}
	return all
}

// anyElement returns the one of an array that the indexes of a second loop select.
func anyElement(array *syntax.Symbol) *syntax.Expr {
	element := &syntax.Expr{Kind: syntax.Element, Symbol: array}
	for i := range array.Rank() {
		element.Args = append(element.Args, &syntax.Expr{Kind: syntax.Name, Text: fmt.Sprint("sttk", i)})
	}
	return element
}

// sumStored returns the second loop, and the calls that report it.
func sumStored(w writer, v *Value, names []string, b boxes) []string {
	element := anyElement(v.symbol)
	element.Text = v.Name
	body := widen(w, b.held, element)
	var members []*syntax.Expr
	for _, s := range v.sites {
		if member := withRoot(s.element, element); !slices.ContainsFunc(members, member.Equal) {
			members, body = append(members, member), append(body, takeIn(w, v, names, member)...)
		}
	}
	return append(w.overBox(element, b.all, names, body), sumOf(w, v, names),
		w.call("sttown", fmt.Sprint(v.slot), b.written, b.held))
}
