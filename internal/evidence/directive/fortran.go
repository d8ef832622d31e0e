package directive

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// fortranKeywords begin a directive or a clause. Blanks mean nothing, so a name may follow
// one directly, and a keyword stands before any that begins it.
var fortranKeywords = []string{
	"parallel", "on", "distribute", "redistribute", "align", "realign", "template", "dynamic", "inherit",
	"shadow_renew", "shadow_group", "shadow_start", "shadow_wait", "shadow_compute", "shadow",
	"reduction_group", "reduction_start", "reduction_wait", "reduction", "remote_group", "remote_access", "prefetch",
	"across", "stage", "region", "endregion", "get_actual", "actual", "private", "interval", "endinterval",
}

// fortranReader is the state between statements.
type fortranReader struct {
	*Program
	inRegion bool
	open     *Loop
	labels   map[*Loop]string // that end loops
}

func (p *Program) readFortran(lines []string) {
	p.Language = formOf(lines, p.Language)
	r := &fortranReader{Program: p, labels: map[*Loop]string{}}
	for _, s := range statementsOf(lines, p.Language) {
		code := strings.ToLower(withoutBlanks(s.text))
		if s.isDirective {
			r.directive(s, code)
			continue
		}
		for _, part := range split(code, ';') {
			r.statement(s, part)
		}
	}
	for r.open != nil {
		r.closeLoop(int64(len(lines)))
	}
}

func (r *fortranReader) directive(s statement, code string) {
	d := &Directive{Line: s.line, EndLine: s.endLine, Text: s.text, InRegion: r.inRegion}
	code, names, isCombined := strings.Cut(code, "::")
	for _, part := range split(code, ',') {
		d.Clauses = append(d.Clauses, fortranClauses(part)...)
	}
	r.Directives = append(r.Directives, d)
	r.inRegion = d.Keyword() == "region" || r.inRegion && d.Keyword() != "endregion"
	for _, c := range d.Clauses {
		placing, isPlacing := placingOf(c, d.Line)
		if !isPlacing {
			continue
		}
		if !isCombined {
			names = c.Arguments
		}
		for _, name := range split(names, ',') {
			r.declare(referenceOf(name).Name, placing)
		}
	}
	if d.Has("template") {
		arguments, _ := d.Clause("template")
		r.noteShapes(d.Line, split(cmp.Or(arguments, names), ','), nil)
	}
}

// fortranClauses reads what stands between two commas: one clause, or PARALLEL with its ON.
func fortranClauses(part string) []Clause {
	i := slices.IndexFunc(fortranKeywords, func(keyword string) bool { return strings.HasPrefix(part, keyword) })
	if i < 0 {
		return []Clause{{Arguments: part}}
	}
	c := Clause{Name: fortranKeywords[i], Arguments: part[len(fortranKeywords[i]):]}
	inside, rest, found := cutBrackets(c.Arguments)
	switch {
	case !found, c.Name == "distribute", c.Name == "redistribute", c.Name == "align", c.Name == "realign":
	case c.Name == "parallel" && strings.HasPrefix(rest, "on"):
		return []Clause{{Name: c.Name, Arguments: inside}, {Name: "on", Arguments: rest[len("on"):]}}
	default:
		c.Arguments = inside
	}
	return []Clause{c}
}

// placingOf returns what a clause says of an array's distribution, if it is about one.
func placingOf(c Clause, line int64) (d declaration, isPlacing bool) {
	d.line = line
	switch c.Name {
	case "distribute":
		d.formats = referenceOf(c.Arguments).Subscripts
	case "align":
		own, target, _ := strings.Cut(c.Arguments, ")with")
		d.indexes, d.target = referenceOf(own+")").Subscripts, referenceOf(target)
	case "redistribute", "realign":
	default:
		return d, false
	}
	return d, true
}

func (r *fortranReader) statement(s statement, code string) {
	body := strings.TrimLeft(code, digits)
	label := strings.TrimLeft(code[:len(code)-len(body)], "0")
	if name, rest := cutWord(body); name != "" && strings.HasPrefix(rest, ":do") {
		body = rest[1:]
	}
	if condition, isIf := strings.CutPrefix(body, "if"); isIf {
		_, body, _ = cutBrackets(condition)
	}
	sides := split(body, '=')
	isAssignment := len(sides) > 1 && len(split(body, ',')) == 1 && !strings.Contains(sides[0], "::")
	switch {
	case isAssignment:
		r.effects = append(r.effects, effect{line: s.line, name: referenceOf(sides[0]).Name})
	case strings.HasPrefix(body, "do") && !strings.HasPrefix(body, "double"):
		r.openLoop(s.line, body[len("do"):])
	case strings.HasPrefix(body, "enddo") && r.open != nil && r.labels[r.open] == "":
		r.closeLoop(s.endLine)
	case strings.HasPrefix(body, "call"), strings.HasPrefix(body, "read"):
		r.effects = append(r.effects, effect{line: s.line})
	default:
		r.declaration(s, body)
	}
	for label != "" && r.open != nil && r.labels[r.open] == label {
		r.closeLoop(s.endLine)
	}
}

const digits = "0123456789"

func (r *fortranReader) openLoop(line int64, head string) {
	control := strings.TrimLeft(head, digits)
	r.open = &Loop{Line: line, Outer: r.open}
	r.labels[r.open] = strings.TrimLeft(head[:len(head)-len(control)], "0")
	if sides := split(strings.TrimPrefix(control, ","), '='); len(sides) == 2 {
		r.open.Index, r.open.Bounds = sides[0], sides[1]
	}
	r.Loops = append(r.Loops, r.open)
}

func (r *fortranReader) closeLoop(line int64) {
	r.open.EndLine = line
	r.open = r.open.Outer
}

var typeOfDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(real|integer|complex|logical|doubleprecision|doublecomplex|dimension)(\*\d+|\(.*?\))?`)
})

// declaration notes named constants, and the bounds of arrays.
func (r *fortranReader) declaration(s statement, body string) {
	attributes, list, hasAttributes := strings.Cut(body, "::")
	keyword, rest := cutWord(body)
	switch {
	case keyword == "parameter" || keyword == "allocate":
		attributes = keyword
		list, _, _ = cutBrackets(rest)
	case !hasAttributes:
		attributes = typeOfDeclaration().FindString(body)
		if attributes == "" {
			return
		}
		list = body[len(attributes):]
	}
	if !Mentions(attributes, "parameter") {
		_, dimension, _ := strings.Cut(attributes, ",dimension")
		r.noteShapes(s.line, split(list, ','), referenceOf(dimension).Subscripts)
		return
	}
	for _, definition := range split(list, ',') {
		name, value, _ := strings.Cut(definition, "=")
		r.constants[name] = value
	}
}

func (r *fortranReader) noteShapes(line int64, items, usual []string) {
	for _, item := range items {
		array := referenceOf(item)
		if array.Subscripts == nil {
			array.Subscripts = usual
		}
		if array.Subscripts != nil {
			r.shapes[array.Name] = append(r.shapes[array.Name], shape{line: line, bounds: array.Subscripts})
		}
	}
}
