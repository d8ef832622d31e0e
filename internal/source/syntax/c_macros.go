package syntax

import (
	"fmt"
	"slices"
	"strings"
)

type macro struct {
	parameters  []string
	isFunction  bool
	isVariadic  bool
	body        []token
	isDoubtful  bool // the compiler's flags may give it another definition
	isExpanding bool
}

// macroChange is a #define or, with no macro, an #undef.
type macroChange struct {
	position int
	*macro
}

// Macro returns the words of a macro's definition where a statement stands, or nil if the name is no macro there.
func (s *Stmt) Macro(name string) (words []string) {
	for _, change := range slices.Backward(s.Procedure.Unit.macros[name]) {
		if change.position > s.Position {
			continue
		}
		if change.macro == nil {
			return nil
		}
		words = []string{fmt.Sprint(change.isFunction, len(change.parameters))}
		for _, t := range change.body {
			if i := slices.Index(change.parameters, t.text); i >= 0 {
				words = append(words, fmt.Sprint("#", i))
			} else {
				words = append(words, t.text)
			}
		}
		return words
	}
	return nil
}

// newMacro reads what follows #define.
func newMacro(line []token) *macro {
	m, c := &macro{}, cursor{tokens: line, at: 1}
	m.isFunction = c.peek().From == line[0].To && c.accept("(")
	for m.isFunction && !c.atEnd() && !c.accept(")") {
		switch t := c.next(); {
		case t.text == "...":
			m.parameters, m.isVariadic = append(m.parameters, "__VA_ARGS__"), true
		case t.kind == word:
			m.parameters = append(m.parameters, t.text)
		}
	}
	m.body = line[c.at:]
	return m
}

// expand appends some tokens with their macros expanded.
func (p *preprocessor) expand(out, tokens []token, depth int) []token {
	for c := (cursor{tokens: tokens}); !c.atEnd() && p.unit.Refusal == nil; {
		use := *c.next()
		var m *macro
		if use.kind == word && !use.isPainted {
			m = p.macros[use.text]
			use.isPainted = m != nil && m.isExpanding
		}
		if m == nil || use.isPainted || m.isFunction && c.peek().text != "(" {
			out = append(out, use)
			continue
		}
		if depth >= deepestMacro {
			p.unit.refuse(use.Span, fmt.Sprintf("macros are nested more than %d deep", deepestMacro))
			break
		}
		first := c.at - 1
		arguments := m.argumentsAt(&c)
		if !p.unit.spend(use.Span, c.at-first-1) {
			break
		}
		use.Span = c.since(first)
		replaced := p.substitute(m, use, arguments, depth)
		m.isExpanding = true
		before := len(out)
		out = p.expand(out, replaced, depth+1)
		m.isExpanding = false
		if len(out) == before && (m.isDoubtful || use.follows != nil) { // elsewhere it may do something
			out = append(out, token{text: ";", Span: use.Span, isDoubtful: true})
		}
		// The last word may name a macro whose arguments follow. It then counts as an unknown function.
	}
	return out
}

func (m *macro) argumentsAt(c *cursor) (arguments [][]token) {
	if !m.isFunction {
		return nil
	}
	c.next()
	for {
		first, takesRest := c.at, m.isVariadic && len(arguments) == len(m.parameters)-1
		for !c.atEnd() && c.peek().text != ")" && (c.peek().text != "," || takesRest) {
			c.skipGroup()
		}
		arguments = append(arguments, c.tokens[first:c.at])
		if c.next().text != "," {
			return arguments
		}
	}
}

func (p *preprocessor) substitute(m *macro, use token, arguments [][]token, depth int) (out []token) {
	textAt := func(i int) string {
		if i < 0 || i >= len(m.body) {
			return ""
		}
		return m.body[i].text
	}
	// A size that the flags may set is still a number.
	isSize := !slices.ContainsFunc(m.body, func(t token) bool { return t.kind == word }) && len(m.body) > 0
	for i, t := range m.body {
		t.Span, t.isDoubtful = use.Span, use.isDoubtful || m.isDoubtful && !isSize
		if m.isDoubtful && isSize && t.kind == literal {
			t.text = "?" + t.text
		}
		piece := []token{t}
		switch k := slices.Index(m.parameters, t.text); {
		case t.text == "##" || t.text == "#" && m.isFunction:
			continue
		case k < 0:
		case textAt(i-1) == "#":
			piece[0].text, piece[0].kind = `""`, literal
		case k >= len(arguments):
			piece = nil
		case textAt(i-1) == "##" || textAt(i+1) == "##":
			piece = arguments[k]
		default:
			piece = p.expand(nil, arguments[k], depth+1)
		}
		if last := len(out) - 1; textAt(i-1) == "##" && last >= 0 && len(piece) > 0 && out[last].text != "," {
			out[last].text, out[last].Span = out[last].text+strings.TrimPrefix(piece[0].text, "?"), use.Span
			p.unit.spend(use.Span, len(out[last].text))
			piece = piece[1:]
		}
		if !p.unit.spend(use.Span, len(piece)) {
			return nil
		}
		out = append(out, piece...)
	}
	if len(out) > 0 {
		out[0].follows = use.follows
		out[0].isDoubtful = out[0].isDoubtful || m.isDoubtful && !isSize
	}
	return out
}
