package probe

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Runtime is the C source of the functions that probes call. It must be linked into the program.
//
//go:embed runtime/probes.c
var Runtime string

// Variable names the folder of a run's settings and reports. DVM's launchers pass on all with this beginning.
const Variable = "DVMH_STATTUNE_PROBES"

// insertion puts a text in the place of some bytes. Of two at one place, the one with the lower order comes first.
type insertion struct {
	syntax.Span
	text  string
	order int
}

type rewriter struct {
	plan       *Plan
	isSerial   bool
	insertions []insertion
}

// writer knows a language's way to write probes.
type writer interface {
	// around puts statements before and after a loop, whose directive gets new lines.
	around(l *Loop, before []string, directive string, after []string)
	follow(s *syntax.Stmt, statements []string)
	dissolve(s *syntax.Stmt)
	declare(loops []*Loop)

	// size and signed return a number's absolute and own value in double precision, or the sums of an array's.
	size(e *syntax.Expr) string
	signed(e *syntax.Expr) string
	// addModerate adds a size to a sum, unless the value is so large that it may mark a missing one.
	addModerate(sum string, e *syntax.Expr) string
	weight(element *syntax.Expr) string
	call(name string, arguments ...string) string
	// numbers returns the address of a variable, and how many numbers of a width it has.
	numbers(v *Value, width int) (address, count string)
	real(whole int) string

	// lower makes a place in a list of whole numbers no larger than a value.
	lower(list string, place int, value string) string
	// overBox returns a parallel loop over a box of an array, with some sums. A list has the box, and it may be empty.
	overBox(element *syntax.Expr, box string, sums, body []string) []string
	// overRows returns all loops of a nest but the innermost, around a call that takes the row between two elements.
	overRows(heads []*syntax.Loop, start, end *syntax.Expr, count, place, step string) []string
}

// Sources returns the files that have probes, by name.
func (p *Plan) Sources() map[string]string { return p.sources(false) }

// SerialSources is like Sources, with quicker probes that only the serial build can have. They report the same.
func (p *Plan) SerialSources() map[string]string { return p.sources(true) }

func (p *Plan) sources(isSerial bool) map[string]string {
	if len(p.Probed()) == 0 {
		return nil
	}
	p.number()
	r := &rewriter{plan: p, isSerial: isSerial}
	regions := r.dissolveRegions()
	for _, l := range p.Loops {
		isGrouped := !p.keepsGroups && l.Directive.HasGroup("reduction") && !l.Directive.IsBroken()
		if l.Obstacle == "" || regions[regionOf(l.Directive)] || isGrouped {
			r.rewrite(l)
		}
	}
	for _, d := range p.program.Directives {
		isWait := d.Keyword() == "reduction_start" || d.Keyword() == "reduction_wait"
		if d.Stmt != nil && (isWait && !p.keepsGroups || isHostSection(d) && regions[regionOf(d)]) {
			r.writerOf(d.File).dissolve(d.Stmt)
		}
	}
	byProcedure := map[*syntax.Procedure][]*Loop{}
	for _, l := range p.Probed() {
		byProcedure[l.Directive.Stmt.Procedure] = append(byProcedure[l.Directive.Stmt.Procedure], l)
	}
	for _, loops := range byProcedure {
		r.writerOf(loops[0].Directive.File).declare(loops)
	}
	return r.texts()
}

func (r *rewriter) writerOf(f *syntax.File) writer {
	if f.Language == dvm.C {
		return cWriter{r}
	}
	return fortranWriter{r, f.Language}
}

func regionOf(d *syntax.Directive) *syntax.Stmt {
	if d.Stmt == nil {
		return nil
	}
	return d.Stmt.Around(func(s *syntax.Stmt) bool { return s.IsDirective("region") })
}

func isHostSection(d *syntax.Directive) bool {
	return d.Has("host_section", "hostsection", "endhostsection")
}

// dissolveRegions takes away those that hold a probed loop, since no call may stand in one. Each of their loops
// gets a region of its own, and so keeps its threads.
func (r *rewriter) dissolveRegions() map[*syntax.Stmt]bool {
	regions := map[*syntax.Stmt]bool{}
	for _, l := range r.plan.Probed() {
		if region := regionOf(l.Directive); region != nil && !regions[region] {
			regions[region] = true
			r.writerOf(region.File).dissolve(region)
		}
	}
	return regions
}

// accumulators returns the names of a value's sums.
func accumulators(l *Loop, v *Value) []string {
	count := map[Kind]int{Array: 4, Terms: 2, Sum: 1, Product: 1}[v.Kind]
	if v.sites == nil {
		count = 0
	}
	var names []string
	for _, letter := range "awnm"[:count] {
		names = append(names, fmt.Sprintf("stt%c%d", letter, slices.Index(l.Values, v)))
	}
	return names
}

// rewrite writes a loop's directive again, and its probes if it has any.
func (r *rewriter) rewrite(l *Loop) {
	d, w := l.Directive, r.writerOf(l.Directive.File)
	draft := d.Draft()
	if !r.plan.keepsGroups && d.HasGroup("reduction") { // its result must be there when the loop ends
		draft.Remove("reduction")
		for _, item := range d.Items("reduction") {
			var arguments []string
			for _, argument := range item.Args {
				arguments = append(arguments, written(argument, false))
			}
			draft.Add("reduction", syntax.Item{Operation: item.Text, Name: strings.Join(arguments, ",")})
		}
	}
	if l.Obstacle != "" {
		w.around(l, nil, draft.Lines(), nil)
		return
	}
	before := []string{w.call("sttbeg", fmt.Sprint(l.slot))}
	var sums, replays []string
	following := map[*syntax.Stmt][]string{}
	for _, v := range l.Values {
		if r.isSerial && l.fillsBox(r.plan.program, v) {
			sums = append(sums, l.sumRows(w, v)...)
			continue
		}
		names := accumulators(l, v)
		for _, name := range names {
			before = append(before, name+" = 0")
		}
		if v.isStored() {
			b := boxesOf(l, v)
			before = append(before, w.call("sttbox", b.all, b.written, b.held))
			draft.Add("reduction", syntax.Item{Operation: "min", Name: b.all})
			for _, s := range v.sites {
				following[s.after] = slices.Concat(following[s.after], widen(w, b.all, s.element),
					widen(w, b.written, s.element))
			}
			sums = append(sums, sumStored(w, v, names, b)...)
			continue
		}
		for _, name := range names {
			draft.Add("reduction", syntax.Item{Operation: "sum", Name: name})
		}
		for _, s := range v.sites[:min(len(v.sites), len(names)*len(v.sites))] {
			following[s.after] = append(following[s.after], takeIn(w, v, names, s.element)...)
		}
		if v.isReplayed() {
			replays = append(replays, replayOf(w, v, names))
		} else {
			sums = append(sums, sumOf(w, v, names))
		}
	}
	for s, statements := range following {
		w.follow(s, statements)
	}
	w.around(l, before, draft.Lines(), slices.Concat(sums, []string{w.call("sttend")}, replays))
}

func takeIn(w writer, v *Value, names []string, element *syntax.Expr) []string {
	add := func(name, term string) string { return name + " = " + name + " + " + term }
	switch v.Kind {
	case Sum:
		return []string{add(names[0], w.size(element))}
	case Product:
		return []string{add(names[0], "1")}
	case Terms:
		return []string{add(names[0], w.size(element)), add(names[1], w.signed(element))}
	}
	count := "1"
	if v.countsPlaces {
		count = w.weight(element)
	}
	return []string{
		add(names[0], w.size(element)), add(names[1], w.signed(element)+" * "+w.weight(element)), add(names[2], count),
		w.addModerate(names[3], element),
	}
}

// IsSingle reports whether a value has single precision, or may have.
func (v *Value) IsSingle() bool {
	t := v.symbol.Type
	return t != syntax.Double && t != syntax.DoubleComplex && !t.IsInteger()
}

func (v *Value) whole() *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Name, Text: v.Name, Symbol: v.symbol}
}

func sumOf(w writer, v *Value, names []string) string {
	if width := widthOf(v.symbol); v.Kind == Exact && v.symbol.Rank() > 0 && width > 0 {
		address, count := w.numbers(v, width)
		isInteger := map[bool]string{true: "1", false: "0"}[v.symbol.Type.IsInteger()]
		return w.call("sttall", fmt.Sprint(v.slot), fmt.Sprint(width), count, address, isInteger)
	}
	if v.Kind == Terms {
		names = append(names, w.real(1), w.real(0))
	} else if v.Kind != Array {
		names = []string{w.size(v.whole()), w.signed(v.whole()), w.real(1), w.real(0)}
	}
	return w.call("sttsum", append([]string{fmt.Sprint(v.slot), fmt.Sprint(v.strictness())}, names...)...)
}

// How closely a value's sums must agree, as the runtime has it.
const (
	closely = iota
	exactly
	withCount // closely, and so must the count
	ifLost    // closely, but only where a process has assigned an element that it does not hold
)

// strictness is exact for a scalar that no order of a sum can have rounded.
func (v *Value) strictness() int {
	switch {
	case v.Kind == Leaked, v.Kind == Exact && v.symbol.Type.IsInteger():
		return exactly
	case v.countsPlaces:
		return withCount
	case v.isStored():
		return ifLost
	}
	return closely
}

func replayOf(w writer, v *Value, names []string) string {
	const unknown, none = -1, -2
	bound := w.real(unknown)
	if v.Kind == Location {
		bound = w.real(none)
	} else if v.Kind == Sum && names != nil {
		bound = names[0]
	} else if v.Kind == Product && names != nil && v.symbol.Rank() == 0 {
		bound = names[0] + " * " + w.size(v.whole())
	}
	address, count := w.numbers(v, widthOf(v.symbol))
	return w.call("sttrep", fmt.Sprint(v.slot), fmt.Sprint(widthOf(v.symbol)), count, address, bound)
}

func (r *rewriter) put(f *syntax.File, from, to int, text string, order int) {
	r.insertions = append(r.insertions,
		insertion{Span: syntax.Span{File: f, From: from, To: to}, text: text, order: order})
}

// depthOf orders what closes statements that end at one place: the innermost first.
func depthOf(s *syntax.Stmt) (depth int) {
	for ; s != nil; s = s.Parent {
		depth++
	}
	return depth
}

func (r *rewriter) texts() map[string]string {
	slices.SortStableFunc(r.insertions, func(a, b insertion) int {
		return cmp.Or(cmp.Compare(a.File.Name, b.File.Name), a.From-b.From, a.To-b.To, a.order-b.order,
			cmp.Compare(a.text, b.text))
	})
	texts, done := map[string]string{}, map[string]int{}
	for _, in := range slices.CompactFunc(r.insertions, func(a, b insertion) bool { return a == b && a.To > a.From }) {
		name := in.File.Name
		texts[name] += in.File.Text[min(done[name], in.From):in.From] + in.text
		done[name] = max(done[name], in.To)
	}
	for _, in := range r.insertions {
		if in.File != nil && done[in.File.Name] >= 0 {
			texts[in.File.Name], done[in.File.Name] = texts[in.File.Name]+in.File.Text[done[in.File.Name]:], -1
		}
	}
	return texts
}

// hasRoomAround reports whether statements can be put before and after a parallel loop.
func hasRoomAround(s *syntax.Stmt) bool {
	if s.File.Language == dvm.C {
		return hasRoomAfter(s)
	}
	first := firstExecutable(s.Procedure)
	return hasRoomAfter(s) && !endsLoop(s) && first.File == s.File && (s.Parent == nil ||
		!s.Parent.IsDirective("remote_access"))
}

// hasRoomAfter reports whether a statement can be put after another.
func hasRoomAfter(s *syntax.Stmt) bool {
	if s.File.Language == dvm.C { // or else a macro stands for more than the statement
		return strings.HasSuffix(s.Source(), ";") || strings.HasSuffix(s.Source(), "}")
	}
	return !endsLoop(s) || s.Kind == syntax.Simple && withItsIf(s).Label != "" && !isJumpedTo(withItsIf(s))
}
