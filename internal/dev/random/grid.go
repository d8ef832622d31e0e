package random

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

const processes = 4

// garbage is what a variable holds where DVM promises nothing.
const garbage = -7777

// parallel is the state of a parallel loop. Its processes run one after another.
type parallel struct {
	running *syntax.Directive
	process int
	before  map[*variable]variable // the values before the loop of the scalars that a process has written
}

// owner returns the process that has an element.
func (m *machine) owner(at int) (process int) {
	if m.isCut[0] {
		process += 2 * (at / size / (size / 2))
	}
	if m.isCut[1] {
		process += at % size / (size / 2)
	}
	return process
}

func (m *machine) read(e *syntax.Expr) float64 {
	v, at := m.variable(e.Symbol), m.position(e)
	switch {
	case !e.Symbol.IsDistributed || m.running.Has("across") || m.running != nil && m.owner(at) == m.process:
	case m.running == nil && m.fetches == 0, m.running != nil && v.edges == nil:
		return garbage
	case m.running != nil:
		copied := v.edges[m.process][at]
		m.ReadStale[m.running.Line()] = m.ReadStale[m.running.Line()] || copied.writes != v.elements[at].writes
		return copied.number
	}
	return v.elements[at].number
}

func (m *machine) write(e *syntax.Expr, number float64) {
	v, at := m.variable(e.Symbol), m.position(e)
	if _, isKept := m.before[v]; m.running != nil && !isKept && !e.Symbol.IsDistributed {
		m.before[v] = *v
	}
	v.elements[at] = element{number, v.elements[at].writes + 1}
}

func (m *machine) directive(d *syntax.Directive) *syntax.Stmt {
	switch d.Keyword() {
	case "parallel":
		m.share(d)
		return nil
	case "remote_access":
		m.fetches++
		defer func() { m.fetches-- }()
	}
	return m.block(d.Stmt.Body)
}

// share runs a parallel loop. Each process has its own scalars, and only reductions outlast the loop.
func (m *machine) share(d *syntax.Directive) {
	for _, item := range d.Items("shadow_renew") {
		m.renew(item)
	}
	if _, hasRun := m.ReadStale[d.Line()]; !hasRun {
		m.ReadStale[d.Line()] = false
	}
	m.parallel = parallel{running: d, before: map[*variable]variable{}}
	results := map[*variable]float64{}
	for _, item := range d.Items("reduction") {
		v := m.variable(item.Args[0].Symbol)
		results[v], m.before[v] = v.elements[0].number, *v
	}
	for m.process = range processes {
		for v, old := range m.before {
			*v = old
		}
		for _, item := range d.Items("private") {
			m.variable(item.Symbol).elements[0].number = garbage
		}
		m.iterate(d, syntax.Nest(d.Stmt.Body, d.Depth()))
		for _, item := range d.Items("reduction") {
			v := m.variable(item.Args[0].Symbol)
			if item.Text == "sum" {
				results[v] += v.elements[0].number - m.before[v].elements[0].number
			} else {
				results[v] = max(results[v], v.elements[0].number)
			}
		}
	}
	for v := range m.before {
		v.elements[0].number = garbage
	}
	for v, result := range results {
		v.elements[0].number = result
	}
	m.parallel = parallel{}
}

// iterate runs the iterations of the present process. The first runs all of a loop with ACROSS.
func (m *machine) iterate(d *syntax.Directive, loops []*syntax.Stmt) {
	s := loops[0]
	if index := d.Items("parallel")[d.Depth()-len(loops)]; index.Symbol != s.Loop.Index ||
		s.Loop.First.Mentions(d.Item("parallel").Symbol) {
		panic(fmt.Sprintf("line %d: the loops do not fit their directive", d.Line()))
	}
	m.loop(s, func() *syntax.Stmt {
		if len(loops) > 1 {
			m.iterate(d, loops[1:])
			return nil
		}
		owner := m.owner(m.position(d.Item("on")))
		if d.Has("across") {
			owner = 0
		}
		if owner != m.process {
			return nil
		}
		if jump := m.block(s.Body); jump != nil && jump.Kind != syntax.Continue {
			panic(fmt.Sprintf("line %d leaves a parallel loop", jump.Line()))
		}
		return nil
	})
}

// renew copies the elements that lie within an item's widths of each process's block.
func (m *machine) renew(item *syntax.Expr) {
	v := m.variable(item.Symbol)
	if v.edges == nil {
		v.edges = new([processes][size * size]element)
	}
	for process := range processes {
		for at, e := range v.elements {
			sides, isNear := 0, true
			for dimension, i := range []int{at / size, at % size} {
				isUpper := []int{process / 2, process % 2}[dimension] == 1
				distance := i - size/2 + 1
				if isUpper {
					distance = size/2 - i
				}
				if m.isCut[dimension] && distance > 0 {
					sides, isNear = sides+1, isNear && distance <= m.widthOf(item, dimension, isUpper)
				}
			}
			if isNear && (sides == 1 || item.HasCorner) {
				v.edges[process][at] = e
			}
		}
	}
}

func (m *machine) widthOf(item *syntax.Expr, dimension int, isBelow bool) int {
	if item.Args == nil {
		return m.width
	}
	if isBelow {
		return int(m.evaluate(item.Args[dimension].Args[0]).number)
	}
	return int(m.evaluate(item.Args[dimension].Args[1]).number)
}
