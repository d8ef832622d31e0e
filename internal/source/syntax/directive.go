package syntax

import (
	"slices"
	"strings"
)

// Directive is one of DVM's, with its continuation lines.
type Directive struct {
	Span             // from its sentinel to its last word
	Clauses []Clause // the first has the directive's own keyword
	Words   []Span   // as they are written, after the sentinel
	Stmt    *Stmt    // nil for one that declares something
	Doubt   *Gap     // why some of it was not understood

	offsets []int32 // of the bytes of its code, in Fortran
}

// Clause is a keyword with its arguments. ON and WITH are clauses of their own.
type Clause struct {
	Name  string
	Group string // what stands before a colon, such as the name of a group
	Items []*Expr
	Span
}

// Keyword returns what kind of directive it is, such as "parallel".
func (d *Directive) Keyword() string { return d.Clauses[0].Name }

// IsBroken reports whether some of the directive could not be read at all.
func (d *Directive) IsBroken() bool { return d.Doubt != nil && d.Doubt.Cause == UnreadDirective }

// Has reports whether the directive has a clause with one of the names. It may be nil.
func (d *Directive) Has(names ...string) bool {
	return d != nil && slices.ContainsFunc(d.Clauses, func(c Clause) bool { return slices.Contains(names, c.Name) })
}

// HasGroup reports whether a clause with a name belongs to a group, as in REDUCTION(g:MAX(x)).
func (d *Directive) HasGroup(name string) bool {
	return slices.ContainsFunc(d.Clauses, func(c Clause) bool { return c.Name == name && c.Group != "" })
}

// Items returns the arguments of all clauses with one of the names.
func (d *Directive) Items(names ...string) (items []*Expr) {
	for _, c := range d.Clauses {
		if slices.Contains(names, c.Name) {
			items = append(items, c.Items...)
		}
	}
	return items
}

// Item returns the first of those, or nil.
func (d *Directive) Item(names ...string) *Expr {
	if items := d.Items(names...); items != nil {
		return items[0]
	}
	return nil
}

// InRegion reports whether the directive stands in one.
func (d *Directive) InRegion() bool {
	return d.Stmt != nil && d.Stmt.Around(func(s *Stmt) bool { return s.IsDirective("region") }) != nil
}

// String returns the directive on one line, without comments.
func (d *Directive) String() string {
	if len(d.Words) == 0 {
		return d.Source()
	}
	var line strings.Builder
	sentinel, _, _ := strings.Cut(d.File.Text[d.From:d.Words[0].From], "\n")
	line.WriteString(strings.TrimRight(sentinel, "\\&\r \t"))
	end := 0
	for _, w := range d.Words {
		if w.From != end {
			line.WriteByte(' ')
		}
		line.WriteString(w.Source())
		end = w.To
	}
	return strings.Join(strings.Fields(line.String()), " ")
}

// clauseItems reads the arguments of a clause, after their opening parenthesis.
func (p *parser) clauseItems(c *Clause) {
	c.Items = p.list(")", func() *Expr {
		if p.peek().kind == word && p.ahead(1).text == ":" {
			c.Group = p.next().text
			p.next()
		}
		return p.subscript()
	})
}

// place gives a symbol what a declaring directive says of it.
func (d *Directive) place(s *Symbol) {
	if !d.Has("array", "template", "distribute", "align", "inherit", "shadow") {
		return
	}
	s.IsDistributed = true
	s.doubt(d.Doubt)
	if !d.IsBroken() && (d.Item("distribute") != nil && d.Item("distribute").Args != nil || d.Has("with")) {
		s.Placement = d
	}
	if widths := d.Item("shadow"); widths != nil {
		s.Shadow = widths.Args
	}
	if bounds := d.Item("template"); bounds != nil && bounds.Args != nil {
		s.Bounds = bounds.Args
	}
}

// Lines returns the whole lines that the directive stands on, with the last line end: what a Draft's replace.
func (d *Directive) Lines() Span {
	last := d.File.Line(d.EndLine())
	return Span{File: d.File, From: d.File.Line(d.Line()).From, To: min(last.To+len(last.LineEnd()), len(d.File.Text))}
}
