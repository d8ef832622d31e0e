package directive

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Spell writes a directive as the program's language needs it, on as many lines as that takes.
func (p *Program) Spell(text string) []string {
	const width = 64 // leaves room for the sentinel within column 72
	if p.Language == dvm.C {
		return []string{"#pragma dvm " + text}
	}
	var lines []string
	for len(text) > width {
		cut := strings.LastIndexAny(text[:width], " ,") + 1
		if cut == 0 {
			cut = width
		}
		lines, text = append(lines, strings.TrimSpace(text[:cut])), text[cut:]
	}
	lines = append(lines, strings.TrimSpace(text))
	for i := range lines {
		mark := " "
		if i > 0 {
			mark = "& "
		}
		lines[i] = "!DVM$" + mark + lines[i]
		if p.Language == dvm.FreeFortran && i < len(lines)-1 {
			lines[i] += " &"
		}
	}
	return lines
}

// With returns the text of a directive with one more clause, which is given as Fortran writes it.
func (p *Program) With(d *Directive, clause string) string {
	if p.Language == dvm.C {
		return d.Text + " " + strings.ToLower(clause)
	}
	return d.Text + ", " + clause
}

// Without returns the text of a Fortran directive without a clause.
func Without(d *Directive, clause string) string {
	isClause := func(part string) bool { return strings.HasPrefix(strings.ToLower(withoutBlanks(part)), clause+"(") }
	return strings.Join(slices.DeleteFunc(split(d.Text, ','), isClause), ",")
}

// Grouped returns the text of a Fortran directive whose clause belongs to a group.
func Grouped(d *Directive, clause, group string) string {
	parts := split(d.Text, ',')
	for i, part := range parts {
		if strings.HasPrefix(strings.ToLower(withoutBlanks(part)), clause+"(") {
			parts[i] = strings.Replace(part, "(", "("+group+":", 1)
		}
	}
	return strings.Join(parts, ",")
}

// Section writes the part of an array that a reference in a directive reaches over a whole
// loop, and reports whether that is all of an array with several dimensions.
func (p *Program) Section(d *Directive, loop *Loop, array Reference) (section string, isWhole bool) {
	all := ":"
	if p.Language == dvm.C {
		all = ""
	}
	moving := []*Loop{loop}
	if d.Keyword() == "parallel" {
		moving = append(moving, p.Nest(d)...)
	}
	subscripts := slices.Clone(array.Subscripts)
	isWhole = len(subscripts) > 1
	for i, subscript := range subscripts {
		isMoved := func(loop *Loop) bool { return Mentions(subscript, loop.Index) }
		isAssigned := func(word string) bool {
			does, _ := p.Changes(loop, word)
			return does
		}
		if slices.ContainsFunc(moving, isMoved) || slices.ContainsFunc(wordsOf(subscript), isAssigned) {
			subscripts[i] = all
		}
		isWhole = isWhole && subscripts[i] == all
	}
	if p.Language == dvm.C {
		return array.Name + "[" + strings.Join(subscripts, "][") + "]", isWhole
	}
	return array.Name + "(" + strings.Join(subscripts, ",") + ")", isWhole
}
