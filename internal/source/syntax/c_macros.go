package syntax

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

type macro struct {
	parameters  []string
	isFunction  bool
	isVariadic  bool
	body        []token
	isExpanding bool
}

// macroChange is a #define or, with no macro, an #undef.
type macroChange struct {
	position int
	*macro
	open *openMacro // nil unless the flags decide it
}

// Macro returns the words of a macro's definition where a statement stands, or nil if the name is no macro there.
func (s *Stmt) Macro(name string) (words []string) {
	for _, change := range slices.Backward(s.Procedure.Unit.macros[name]) {
		if change.position > s.Position {
			continue
		}
		if change.open != nil {
			words = append(words, "?"+change.open.origin())
		}
		if change.macro == nil {
			return words
		}
		words = append(words, fmt.Sprint(change.isFunction, len(change.parameters)))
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

// ChangesMacro reports whether a name becomes a macro, or ceases to be one, after the procedure has begun.
func (p *Procedure) ChangesMacro(name string) bool {
	changes := p.Unit.macros[name]
	return len(changes) > 0 && changes[len(changes)-1].position > p.position
}

// numberType returns that of a macro which is just a number, or "". The macro may be nil.
func (m *macro) numberType() Type {
	if number := m.number(); number != nil {
		return literalType(number.text, dvm.C)
	}
	return ""
}

func (m *macro) number() *token {
	if m == nil || m.isFunction {
		return nil
	}
	body := m.body
	if len(body) == 3 && body[0].text == "(" && body[2].text == ")" {
		body = body[1:2]
	}
	if len(body) != 1 || body[0].kind != literal {
		return nil
	}
	return &body[0]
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
		use, before := *c.next(), len(out)
		if use.kind != word || use.isPainted {
			out = append(out, use)
			continue
		}
		m, open := p.macros[use.text], p.open[use.text]
		use.isPainted = m != nil && m.isExpanding
		switch {
		case open != nil && open.number != "" && m.number() != nil:
			out = append(out, p.setting(use, m, open))
			continue
		case m == nil || use.isPainted || m.isFunction && c.peek().text != "(":
			out = append(out, use)
		default:
			out = p.replace(out, m, &c, depth)
		}
		if open != nil {
			out = doubtFrom(out, before, open.gap)
		} else if use.note != nil && use.note.doubt != nil {
			out = doubtFrom(out, before, use.note.doubt)
		}
	}
	return out
}

// replace appends what a macro becomes, whose name a cursor has just passed.
func (p *preprocessor) replace(out []token, m *macro, c *cursor, depth int) []token {
	first, before := c.at-1, len(out)
	use := c.tokens[first]
	if depth >= deepestMacro {
		p.unit.refuse(use.Span, fmt.Sprintf("macros are nested more than %d deep", deepestMacro))
		return out
	}
	arguments := m.argumentsAt(c)
	if !p.unit.spend(use.Span, c.at-first-1) {
		return out
	}
	use.Span = c.since(first)
	replaced := p.substitute(m, use, arguments, depth)
	m.isExpanding = true
	out = p.expand(out, replaced, depth+1)
	m.isExpanding = false
	if last := len(out) - 1; last >= before && c.peek().text == "(" && !out[last].isPainted &&
		p.macros[out[last].text] != nil { // a macro whose arguments follow the expansion
		return doubtFrom(out, before, NewGap(Unread, "", use.Span))
	}
	return out
}

// doubtFrom gives a gap to the tokens from one on, or to one that stands for their absence.
func doubtFrom(tokens []token, first int, gap *Gap) []token {
	if first == len(tokens) {
		tokens = append(tokens, token{kind: nothing, Span: gap.Span})
	}
	for i := first; i < len(tokens); i++ {
		tokens[i].annotate().doubt = gap
	}
	return tokens
}

// setting returns the token for a number that the flags may set: a constant of unknown value.
func (p *preprocessor) setting(use token, m *macro, open *openMacro) token {
	number := m.number().text
	if open.setting == nil {
		open.setting = &Symbol{
			Name: use.text, Type: open.number, TypeName: string(open.number), IsSetting: true, Span: open.gap.Span,
			Value: &Expr{Kind: Number, Text: number, Span: open.gap.Span},
			Link:  "#" + use.text + "=" + number + open.origin(),
		}
		p.unit.Shared = append(p.unit.Shared, open.setting)
	}
	use.text, use.kind = number, literal
	note := use.annotate()
	note.setting, note.settingGap = open.setting, open.gap
	return use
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
	for i, t := range m.body {
		t.Span = use.Span
		piece := []token{t}
		switch k := slices.Index(m.parameters, t.text); {
		case t.text == "##" || t.text == "#" && m.isFunction:
			continue
		case k < 0:
		case textAt(i-1) == "#":
			piece[0].text, piece[0].kind = `""`, literal
			p.noteQuoted(arguments, k)
		case k >= len(arguments):
			piece = nil
		case textAt(i-1) == "##" || textAt(i+1) == "##":
			piece = arguments[k]
			p.noteQuoted(arguments, k)
		default:
			piece = p.expand(nil, arguments[k], depth+1)
		}
		if last := len(out) - 1; textAt(i-1) == "##" && last >= 0 && len(piece) > 0 && out[last].text != "," {
			left, right := out[last].notes(), piece[0].notes()
			out[last].text, out[last].Span = out[last].text+piece[0].text, use.Span
			out[last].note = &note{doubt: cmp.Or(left.doubt, left.settingGap, right.doubt, right.settingGap)}
			p.unit.spend(use.Span, len(out[last].text))
			piece = piece[1:]
		}
		if !p.unit.spend(use.Span, len(piece)) {
			return nil
		}
		out = append(out, piece...)
	}
	return out
}

func (p *preprocessor) noteQuoted(arguments [][]token, position int) {
	if position >= len(arguments) || !p.unit.spend(Span{File: p.unit.File}, len(arguments[position])) {
		return
	}
	for _, t := range arguments[position] {
		p.unit.quoted[t.Span] = true
	}
}

// IsQuoted reports whether a macro makes a string of some of a text, or pastes it to another word.
func (u *Unit) IsQuoted(s Span) bool {
	return len(u.quoted) > 0 && slices.ContainsFunc(Words(s), func(word Span) bool { return u.quoted[word] })
}
