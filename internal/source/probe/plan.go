// Package probe writes a copy of a program that reports what each parallel loop computes, reads those reports,
// and knows the usual mistakes in directives. It starts no process.
//
// A probe sums the values that a loop really writes, inside the loop itself. So it needs no array's size, and
// elements that were never written add nothing.
package probe

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Plan is the probes of one program.
type Plan struct {
	Loops []*Loop // all parallel ones

	program     *program.Program
	keepsGroups bool // of reductions. Otherwise those are made at once
}

// Loop is a parallel loop with its probes.
type Loop struct {
	Directive     *syntax.Directive
	Obstacle      Obstacle // why it has none
	Values        []*Value
	Unchecked     []string // the variables that it writes, and that have no probe
	Stray         string   // an element that it assigns, and that another process may hold
	Undistributed string   // an array that it writes, of which each process has a whole copy

	nest   *program.Nest
	slot   int
	strays []*syntax.Symbol // the arrays that it surely assigns at a distance from its own element
}

// Place returns the file and the first line of its directive.
func (l *Loop) Place() string { return fmt.Sprintf("%s:%d", l.Directive.File.Name, l.Directive.Line()) }

// Obstacle is why a loop has no probes. It is empty if it has.
type Obstacle string

// The obstacles.
const (
	NotRead      Obstacle = "unread"  // the loop was not understood
	Layout       Obstacle = "layout"  // no statement can be put before or after it
	InTasks      Obstacle = "tasks"   // processes run different loops
	OwnParts     Obstacle = "mpi"     // the program itself gives each process its part
	OnEdges      Obstacle = "edges"   // SHADOW_COMPUTE makes its iterations depend on the grid
	InGroup      Obstacle = "group"   // of reductions, whose result the program may use too early
	NoValues     Obstacle = "values"  // it writes nothing that can be summed
	NotCompiling Obstacle = "compile" // with probes
	Names        Obstacle = "names"   // a variable hides a function that they need
	Disturbing   Obstacle = "run"     // the program failed with them, and not without
	NotLinked    Obstacle = "link"    // the build did not take them into the executable
	Unmatched    Obstacle = "match"   // the program that it is compared with has no such loop
)

// Value is one variable after one loop.
type Value struct {
	Name string // as it is written
	Kind Kind

	symbol  *syntax.Symbol
	sites   []site
	slot    int
	isGuess bool // its probe may not compile, as where only the compiler knows its type
	// stray is an element that another process may hold. If there is one, the array is summed after the loop.
	stray string
	// countsPlaces says that its count is weighted by places and compared, so that a zero shows where it is written.
	countsPlaces bool
}

// Kind is how a value is checked.
type Kind uint8

// The kinds.
const (
	Array    Kind = iota // by sums of its elements
	Exact                // a reduction whose order does not matter
	Sum                  // a reduction that is rounded, and so is replayed
	Terms                // of a sum in single precision, whose own rounding errors could hide a mistake
	Product              // likewise
	Location             // of a maximum or minimum. It is only replayed, since equal values may be in several places
	Leaked               // a scalar that the directive does not declare, and that is used after the loop
)

func (v *Value) isReplayed() bool { return v.Kind == Sum || v.Kind == Product || v.Kind == Location }

// site is a statement after which a probe takes in a value.
type site struct {
	after   *syntax.Stmt
	element *syntax.Expr
}

// New plans the probes of a program. What may differ from process to process is compared only against a reference
// that runs on one.
func New(p *program.Program, isAgainstOne bool) *Plan {
	plan := &Plan{program: p}
	if p == nil {
		return plan
	}
	hasTasks := slices.ContainsFunc(p.Directives, isTaskDirective)
	plan.keepsGroups = usesGroupEarly(p)
	usesMPI := slices.ContainsFunc(p.Directives, func(d *syntax.Directive) bool {
		return rankCall().MatchString(d.File.Text)
	})
	for _, d := range p.Directives {
		isKnown := slices.ContainsFunc(plan.Loops, func(l *Loop) bool { return l.Directive.Span == d.Span })
		if d.Keyword() != "parallel" || isKnown {
			continue
		}
		l := &Loop{Directive: d, nest: p.Nest(d)}
		switch {
		case hasTasks:
			l.Obstacle = InTasks
		case l.nest == nil || d.IsBroken() || len(l.nest.Loops) == 0:
			l.Obstacle = NotRead
		case usesMPI && !mapping().MatchString(d.String()):
			l.Obstacle = OwnParts
		case d.Has("shadow_compute"):
			l.Obstacle = OnEdges
		case plan.keepsGroups && d.HasGroup("reduction"):
			l.Obstacle = InGroup
		case !hasRoomAround(d.Stmt):
			l.Obstacle = Layout
		default:
			l.findValues(p, isAgainstOne)
		}
		plan.Loops = append(plan.Loops, l)
	}
	return plan
}

var (
	taskWords = text.Pattern(`(?i)^.dvm\$\s*task_region`)
	rankCall  = text.Pattern(`(?i)\bmpi_comm_rank\b`)
	mapping   = text.Pattern(`(?i)[])\s]on\b`)
)

func isTaskDirective(d *syntax.Directive) bool { return taskWords().MatchString(d.String()) }

// Probed returns the loops that have probes.
func (p *Plan) Probed() []*Loop {
	return slices.DeleteFunc(slices.Clone(p.Loops), func(l *Loop) bool { return l.Obstacle != "" })
}

// Without returns the plan with an obstacle in some loops.
func (p *Plan) Without(loops []*Loop, why Obstacle) *Plan {
	other := &Plan{program: p.program, keepsGroups: p.keepsGroups}
	for _, l := range p.Loops {
		own := *l
		own.Values = nil
		for _, v := range l.Values {
			own.Values = append(own.Values, new(*v))
		}
		if slices.ContainsFunc(loops, func(dropped *Loop) bool { return dropped.Directive == l.Directive }) {
			own.Obstacle = why
		}
		other.Loops = append(other.Loops, &own)
	}
	return other
}

// WithoutGuesses returns the plan with only those probes of a loop that should compile in any program, or nil if it
// has no others or only others.
func (p *Plan) WithoutGuesses(loop *Loop) *Plan {
	other := p.Without(nil, "")
	l := other.Loops[slices.IndexFunc(p.Loops, func(l *Loop) bool { return l.Directive == loop.Directive })]
	count := len(l.Values)
	for _, v := range l.Values {
		if v.isStored() {
			l.list("the process that holds " + v.stray)
		} else if v.isGuess {
			l.list(v.Name)
		}
	}
	l.Values = slices.DeleteFunc(l.Values, func(v *Value) bool { return v.isGuess })
	if len(l.Values) == count || len(l.Values) == 0 {
		return nil
	}
	return other
}

// number gives each loop and each value its slot, and returns how many there are.
func (p *Plan) number() (slots int) {
	for _, l := range p.Probed() {
		l.slot = slots
		for i, v := range l.Values {
			v.slot = slots + 1 + i
		}
		slots += 1 + len(l.Values)
	}
	return slots
}

// at returns what a slot stands for. Both are nil for a negative one, and the value is for a loop's own.
func (p *Plan) at(slot int) (*Loop, *Value) {
	p.number()
	for _, l := range p.Probed() {
		if slot == l.slot {
			return l, nil
		}
		if i := slot - l.slot - 1; i >= 0 && i < len(l.Values) {
			return l, l.Values[i]
		}
	}
	return nil, nil
}

// HasFreeSums reports whether a rounded reduction is not replayed, so that its order may spread into arrays.
func (p *Plan) HasFreeSums() bool {
	return slices.ContainsFunc(p.Loops, func(l *Loop) bool {
		return slices.ContainsFunc(l.Directive.Items("reduction"), func(r *syntax.Expr) bool {
			if r.Text != "sum" && r.Text != "product" || len(r.Args) == 0 || r.Args[0].Symbol == nil {
				return false
			}
			s := r.Args[0].Symbol
			isReplayed := slices.ContainsFunc(l.Values, func(v *Value) bool { return v.isReplayed() && v.symbol == s })
			return !s.Type.IsInteger() && (l.Obstacle != "" || !isReplayed)
		})
	})
}

// AlignedWith returns the plan with the same slots as another program's, or nil if their loops do not match one for
// one. It may have further loops that write no array.
func (p *Plan) AlignedWith(other *Plan) *Plan {
	alike := func(a, b *Value) bool {
		return a.Kind == b.Kind && a.symbol.Name == b.symbol.Name && a.symbol.Type == b.symbol.Type
	}
	wanted := other.Probed()
	var further []*Loop
	for _, l := range p.Probed() {
		switch {
		case len(wanted) > 0 && slices.EqualFunc(l.Values, wanted[0].Values, alike):
			wanted = wanted[1:]
		case slices.ContainsFunc(l.Values, func(v *Value) bool { return v.Kind == Array }):
			return nil
		default:
			further = append(further, l)
		}
	}
	if len(wanted) > 0 {
		return nil
	}
	return p.Without(further, Unmatched)
}
