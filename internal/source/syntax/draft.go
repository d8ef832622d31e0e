package syntax

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Draft is a directive that is being written, in C or in either form of Fortran. Its methods that change
// it also return it.
type Draft struct {
	language          dvm.Language
	sentinel, lineEnd string // the first has the indent, and a blank after it
	isUpper           bool
	clauses           []draftClause // the first has the directive's own keyword
}

type draftClause struct {
	name, group string
	items       []draftItem
	text        string // the whole clause, unless it is to be made of its items
}

type draftItem struct{ variable, text string }

// Item is an argument of a clause, such as u[1:1][0:0](corner) or MAX(x).
type Item struct {
	Name       string
	Subscripts []string // or widths, such as "1:0"; "" stands for a whole dimension
	HasCorner  bool
	Operation  string // of a reduction
}

// NewDraft begins a directive for the line of a statement. It takes the sentinel and the case from another
// directive, which may be nil.
func NewDraft(before *Stmt, like *Directive, keyword string, items ...Item) *Draft {
	d := emptyDraft(before.Span, like)
	d.clauses = []draftClause{{name: keyword, items: d.itemsOf(items)}}
	return d
}

// NewParallel begins a PARALLEL directive in the same way. Its indexes are listed from the outermost loop.
func NewParallel(before *Stmt, like *Directive, indexes []string, on Item) *Draft {
	d := emptyDraft(before.Span, like)
	text := "parallel(" + d.subscripts(indexes) + " on " + d.item(on) + ")"
	if d.language != dvm.C {
		text = d.keyword("parallel ") + d.subscripts(indexes) + d.keyword(" on ") + d.item(on)
	}
	d.clauses = []draftClause{{name: "parallel", text: text}}
	return d
}

func emptyDraft(at Span, like *Directive) *Draft {
	line := at.File.Line(at.Line())
	d := &Draft{language: at.File.Language, lineEnd: line.LineEnd(), sentinel: "!DVM$ ", isUpper: true}
	switch {
	case d.language == dvm.C:
		d.sentinel, d.isUpper = line.Indent()+"#pragma dvm ", false
	case like != nil && len(like.Words) > 0:
		d.sentinel = like.File.Text[like.From:like.From+sentinelLength] + " "
		d.isUpper = like.Words[0].Source()[0] < 'a'
		if d.language == dvm.FreeFortran {
			d.sentinel = like.File.Line(like.Line()).Indent() + d.sentinel
		}
	}
	return d
}

// Draft returns the directive as it is written, without its comments, to be changed and printed again.
func (d *Directive) Draft() *Draft {
	draft := emptyDraft(d.Span, d)
	end := d.From // of the text that earlier clauses have
	for _, c := range d.Clauses {
		if c.To <= end { // ON, WITH and the first clause of a REGION are part of the clause before
			continue
		}
		written := draftClause{name: c.Name, group: c.Group, text: d.written(c.Span)}
		if c.Name == "::" {
			written.text = d.written(Span{File: d.File, From: end, To: d.To})
		}
		for _, item := range c.Items {
			written.items = append(written.items, draftItem{variableOf(c.Name, item), d.written(item.Span)})
		}
		draft.clauses, end = append(draft.clauses, written), c.To
	}
	return draft
}

func variableOf(clause string, item *Expr) string {
	if clause == "reduction" && len(item.Args) > 0 {
		return item.Args[0].Text
	}
	return item.Text
}

// written returns the directive's code within a span, on one line.
func (d *Directive) written(within Span) string {
	pieces := d.Words
	if d.offsets != nil { // a word of Fortran may go on in the next line
		pieces = nil
		for _, at := range d.offsets {
			pieces = append(pieces, Span{File: d.File, From: int(at), To: int(at) + 1})
		}
	}
	var text strings.Builder
	end := -1
	for _, piece := range pieces {
		if piece.From < within.From || piece.To > within.To {
			continue
		}
		if end >= 0 && end != piece.From && (d.offsets == nil || !strings.Contains(d.File.Text[end:piece.From], "\n")) {
			text.WriteByte(' ')
		}
		text.WriteString(piece.Source())
		end = piece.To
	}
	return text.String()
}

// Add puts items into a clause, in place of any for the same variables. It joins them to a clause that the
// directive has, since Fortran allows each only once.
func (d *Draft) Add(clause string, items ...Item) *Draft {
	if len(items) == 0 {
		return d
	}
	for _, item := range items {
		d.Remove(clause, item.Name)
	}
	i := slices.IndexFunc(d.clauses, func(c draftClause) bool { return c.name == clause })
	if i < 0 {
		i, d.clauses = len(d.clauses), append(d.clauses, draftClause{name: clause})
	}
	d.clauses[i].items, d.clauses[i].text = append(d.clauses[i].items, d.itemsOf(items)...), ""
	return d
}

// Remove takes some variables out of the clauses with a name. With no variable, it takes those clauses out.
func (d *Draft) Remove(clause string, variables ...string) *Draft {
	isNamed := func(item draftItem) bool {
		return len(variables) == 0 || slices.ContainsFunc(variables, func(name string) bool {
			return name == item.variable || d.language != dvm.C && strings.EqualFold(name, item.variable)
		})
	}
	for i := len(d.clauses) - 1; i > 0; i-- {
		c := &d.clauses[i]
		if c.name != clause || len(variables) > 0 && !slices.ContainsFunc(c.items, isNamed) {
			continue
		}
		c.items, c.text = slices.DeleteFunc(c.items, isNamed), ""
		if len(c.items) == 0 {
			d.clauses = slices.Delete(d.clauses, i, i+1)
		}
	}
	return d
}

func (d *Draft) keyword(word string) string {
	if d.isUpper {
		return strings.ToUpper(word)
	}
	return word
}

func (d *Draft) subscripts(all []string) string {
	if len(all) == 0 {
		return ""
	}
	if d.language == dvm.C {
		return "[" + strings.Join(all, "][") + "]"
	}
	all = slices.Clone(all)
	for i := range all {
		if all[i] == "" {
			all[i] = ":"
		}
	}
	return "(" + strings.Join(all, ",") + ")"
}

func (d *Draft) item(item Item) string {
	text := item.Name + d.subscripts(item.Subscripts)
	if item.HasCorner {
		text += d.keyword("(corner)")
	}
	if item.Operation != "" {
		return d.keyword(item.Operation) + "(" + text + ")"
	}
	return text
}

func (d *Draft) itemsOf(items []Item) (all []draftItem) {
	for _, item := range items {
		all = append(all, draftItem{variable: item.Name, text: d.item(item)})
	}
	return all
}

func (d *Draft) clause(c draftClause) string {
	if c.text != "" {
		return c.text
	}
	if c.items == nil {
		return d.keyword(c.name)
	}
	var texts []string
	for _, item := range c.items {
		texts = append(texts, item.text)
	}
	group, separator := "", ","
	if c.group != "" {
		group = c.group + ":"
	}
	if d.language == dvm.C {
		separator = ", "
	}
	return d.keyword(c.name) + "(" + group + strings.Join(texts, separator) + ")"
}

// Clause returns the first with a name as it would be printed, or "".
func (d *Draft) Clause(name string) string {
	if i := slices.IndexFunc(d.clauses, func(c draftClause) bool { return c.name == name }); i >= 0 {
		return d.clause(d.clauses[i])
	}
	return ""
}

// parts returns the text of each clause, with what parts it from the one before.
func (d *Draft) parts() (all []string) {
	for i, c := range d.clauses {
		switch {
		case i == 0:
			all = append(all, d.sentinel+d.clause(c))
		case d.language == dvm.C || c.name == "::":
			all = append(all, " "+d.clause(c))
		default:
			all = append(all, ", "+d.clause(c))
		}
	}
	return all
}

// String returns the directive on one line, without an indent.
func (d *Draft) String() string { return strings.TrimLeft(strings.Join(d.parts(), ""), " \t") }

// Lines returns the directive as whole lines of its file, continued where they would be too long.
func (d *Draft) Lines() string {
	const widestInC = 120
	if d.language != dvm.C {
		return strings.Join(Wrap(strings.Join(d.parts(), ""), d.language), d.lineEnd) + d.lineEnd
	}
	done, line := "", ""
	for i, part := range d.parts() {
		if i > 0 && len(line)+len(part) > widestInC {
			done, line = done+line+` \`+d.lineEnd, strings.TrimSuffix(d.sentinel, "#pragma dvm ")+"   "
		}
		line += part
	}
	return done + line + d.lineEnd
}
