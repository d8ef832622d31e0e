// Package directive reads a DVMH program in Fortran or C: its directives, its loops, and
// how its arrays are distributed. What it cannot parse is unknown, never an error.
package directive

import (
	"slices"
	"sort"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Program is what one source file shows. Its lines count from 1.
type Program struct {
	Language   dvm.Language
	Directives []*Directive // in the order of their lines, as are the rest
	Loops      []*Loop

	effects   []effect
	arrays    map[string][]*declaration
	shapes    map[string][]shape
	constants map[string]string
}

// Directive is one, with its continuation lines.
type Directive struct {
	Line, EndLine int64
	Text          string // as written, on one line and without the sentinel
	// Clauses begin with the directive's own keyword. In Fortran they are in lower case and have no blanks.
	Clauses  []Clause
	InRegion bool
}

// Clause is a keyword, and what follows it without its outer parentheses.
type Clause struct{ Name, Arguments string }

// Loop is a DO, for or while statement with its body.
type Loop struct {
	Line, EndLine int64
	Index         string // empty if it has none
	Bounds        string
	Outer         *Loop
}

// effect is a statement that changes a variable or, if it has no name, may change any.
type effect struct {
	line int64
	name string
}

// Parse reads the lines of a file.
func Parse(lines []string, language dvm.Language) *Program {
	p := &Program{
		Language: language, arrays: map[string][]*declaration{}, shapes: map[string][]shape{},
		constants: map[string]string{},
	}
	if language == dvm.C {
		p.readC(lines)
	} else if language.IsFortran() {
		p.readFortran(lines)
	}
	return p
}

// Keyword returns what kind of directive it is, such as "parallel".
func (d *Directive) Keyword() string { return d.Clauses[0].Name }

// Clause returns the arguments of the first clause with that name. The directive may be nil.
func (d *Directive) Clause(name string) (arguments string, found bool) {
	if d == nil {
		return "", false
	}
	for _, c := range d.Clauses {
		if c.Name == name {
			return c.Arguments, true
		}
	}
	return "", false
}

// Has reports whether the directive has a clause with one of the names. It may be nil.
func (d *Directive) Has(names ...string) bool {
	return d != nil && slices.ContainsFunc(d.Clauses, func(c Clause) bool { return slices.Contains(names, c.Name) })
}

// Group returns the name of the group in a clause such as REDUCTION(g:MAX(x)), or "".
func (d *Directive) Group(clause string) string {
	arguments, _ := d.Clause(clause)
	if parts := split(arguments, ':'); len(parts) > 1 {
		return parts[0]
	}
	return ""
}

// References returns the arrays that a clause lists.
func (d *Directive) References(clause string) (all []Reference) {
	arguments, _ := d.Clause(clause)
	for _, item := range split(arguments, ',') {
		parts := split(item, ':') // after a group's name, IN or OUT
		if r := referenceOf(parts[len(parts)-1]); r.Name != "" {
			all = append(all, r)
		}
	}
	return all
}

// Between returns the directives that begin from one line to another.
func (p *Program) Between(first, last int64) []*Directive {
	from := sort.Search(len(p.Directives), func(i int) bool { return p.Directives[i].Line >= first })
	to := sort.Search(len(p.Directives), func(i int) bool { return p.Directives[i].Line > last })
	return p.Directives[from:max(from, to)]
}

// Parallel returns the PARALLEL directive that holds a line, or stands just before it, or nil.
func (p *Program) Parallel(line int64) *Directive {
	before := p.Between(0, line)
	if len(before) == 0 {
		return nil
	}
	if d := before[len(before)-1]; d.Keyword() == "parallel" && line <= d.EndLine+1 {
		return d
	}
	return nil
}

// Uses reports whether any directive has a clause with one of the names.
func (p *Program) Uses(names ...string) bool {
	return slices.ContainsFunc(p.Directives, func(d *Directive) bool { return d.Has(names...) })
}

// Around returns the innermost loop that holds a line after its first, or nil.
func (p *Program) Around(line int64) *Loop {
	i := sort.Search(len(p.Loops), func(i int) bool { return p.Loops[i].Line >= line })
	if i == 0 {
		return nil
	}
	loop := p.Loops[i-1]
	for loop != nil && loop.EndLine < line {
		loop = loop.Outer
	}
	return loop
}

// Nest returns the loops that a PARALLEL directive shares out, the outermost first.
func (p *Program) Nest(d *Directive) []*Loop {
	first := sort.Search(len(p.Loops), func(i int) bool { return p.Loops[i].Line > d.EndLine })
	indexes, _ := d.Clause("parallel")
	depth := max(strings.Count(indexes, "["), len(split(indexes, ',')))
	return p.Loops[first:min(first+depth, len(p.Loops))]
}

// Drifts reports whether the bounds of a parallel loop depend on the index of a loop around it.
func (p *Program) Drifts(d *Directive) bool {
	for outer := p.Around(d.Line); outer != nil; outer = outer.Outer {
		if slices.ContainsFunc(p.Nest(d), func(loop *Loop) bool { return Mentions(loop.Bounds, outer.Index) }) {
			return true
		}
	}
	return false
}

// Changes reports whether a loop assigns to a variable, and otherwise whether it calls what might.
func (p *Program) Changes(loop *Loop, name string) (does, might bool) {
	for _, e := range p.effects {
		if e.line >= loop.Line && e.line <= loop.EndLine {
			does = does || e.name == name
			might = might || e.name == ""
		}
	}
	return does, might && !does
}

// SharesEveryDimension reports whether a loop holds parallel loops, and each of them shares
// out every dimension of its array and has no ACROSS. Any distribution then suits them.
func (p *Program) SharesEveryDimension(loop *Loop) (shares bool) {
	for _, d := range p.Between(loop.Line, loop.EndLine) {
		if target, isMapped := d.Clause("on"); isMapped {
			if d.Has("across") || len(p.Nest(d)) < len(referenceOf(target).Subscripts) {
				return false
			}
			shares = true
		}
	}
	return shares
}
