package syntax

import (
	"slices"
	"strings"
)

// The compiler's flags are not known, and -D may define any macro. So the preprocessor takes the
// branch of an #if that no flags would give, but calls its text doubtful, and notes where it has left
// other text out. A number from a doubtful macro gets a question mark, so that it is no constant.

type preprocessor struct {
	unit    *Unit
	open    Opener
	macros  map[string]*macro
	settled map[string]bool // names that are surely no macros
	once    map[*File]bool
	lexed   map[*File][]token

	out     []token
	pragmas map[int]*pragmaLine // by their places in out
	hidden  *hiddenText         // since the last token
	conditions
}

// pragmaLine is a DVM directive before it is parsed.
type pragmaLine struct {
	written, expanded []token
}

// conditions are the #if lines that are open.
type conditions []condition

type condition struct {
	isActive, wasTaken bool
	isDoubtful         bool // the flags decide between its branches
	isClosed           bool // no flags can select the present branch
	isSettled          bool // no flags can select a later one
}

func (c conditions) areActive() bool { return len(c) == 0 || c[len(c)-1].isActive }

func (c conditions) areDoubtful() bool { return len(c) > 0 && c[len(c)-1].isDoubtful }

// couldBeActive reports whether some flags would keep the present text.
func (c conditions) couldBeActive() bool { return len(c) == 0 || !c[len(c)-1].isClosed }

func (c *conditions) begin() { *c = append(*c, condition{isDoubtful: c.areDoubtful()}) }

// branch enters the next one of the innermost condition.
func (c conditions) branch(holds, isSure bool) {
	if len(c) == 0 {
		return
	}
	top, outer := &c[len(c)-1], c[:len(c)-1]
	top.isClosed = top.isSettled || isSure && !holds || !outer.couldBeActive()
	top.isActive = holds && !top.wasTaken && outer.areActive()
	top.isDoubtful = top.isDoubtful || !isSure
	top.wasTaken, top.isSettled = top.wasTaken || holds, top.isSettled || holds && isSure
}

func newPreprocessor(u *Unit, open Opener) *preprocessor {
	u.macros = map[string][]macroChange{}
	one := []token{{text: "1", kind: literal}}
	return &preprocessor{
		unit: u, open: open, macros: map[string]*macro{"_DVMH": {body: one}},
		settled: map[string]bool{"__cplusplus": true, "_WIN32": true, "_MSC_VER": true},
		once:    map[*File]bool{}, lexed: map[*File][]token{}, pragmas: map[int]*pragmaLine{},
	}
}

func (p *preprocessor) read(f *File, depth int) {
	if p.lexed[f] == nil {
		p.lexed[f] = lexC(Span{File: f, To: len(f.Text)})
	}
	tokens := p.lexed[f]
	if len(tokens) == 0 || p.once[f] || !p.unit.spend(tokens[0].Span, len(tokens)) {
		return
	}
	p.out = slices.Grow(p.out, len(tokens))
	if guard := guardOf(tokens); depth > 0 && guard != "" {
		p.settled[guard] = true
		p.once[f] = tokens[len(tokens)-1].text == "endif"
	}
	for len(tokens) > 0 && p.unit.Refusal == nil {
		isCommand := tokens[0].text == "#"
		length := 1
		for length < len(tokens) && !(tokens[length].startsLine && (isCommand || tokens[length].text == "#")) {
			length++
		}
		if isCommand {
			p.command(tokens[:length], depth)
		} else {
			p.text(tokens[:length])
		}
		tokens = tokens[length:]
	}
}

// guardOf returns the macro with which a header keeps itself from being read twice, or "".
func guardOf(tokens []token) string {
	c := cursor{tokens: tokens}
	if !c.accept("#") || !c.accept("ifndef") {
		return ""
	}
	name := c.next().text
	if c.accept("#") && c.accept("define") && c.accept(name) && c.peek().startsLine {
		return name
	}
	return ""
}

func (p *preprocessor) text(tokens []token) {
	if !p.areActive() {
		p.hide(tokens)
		return
	}
	first := len(p.out)
	p.out = p.expand(p.out, tokens, 0)
	p.mark(first)
}

func (p *preprocessor) hide(tokens []token) {
	if !p.couldBeActive() {
		return
	}
	if p.hidden == nil {
		p.hidden = &hiddenText{Span: tokens[0].Span}
	}
	p.hidden.Span = p.hidden.through(tokens[len(tokens)-1].Span)
	p.hidden.names = append(p.hidden.names, namesIn(tokens)...)
}

// mark tells the newest tokens what is doubtful about them.
func (p *preprocessor) mark(first int) {
	for i := first; i < len(p.out) && p.areDoubtful(); i++ {
		p.out[i].isDoubtful = true
	}
	if first < len(p.out) && p.hidden != nil {
		p.out[first].follows, p.hidden = p.hidden, nil
	}
}

func (p *preprocessor) command(line []token, depth int) {
	if len(line) < 2 {
		return
	}
	name, rest := line[1].text, line[2:]
	switch {
	case name == "if" || name == "ifdef" || name == "ifndef":
		p.begin()
		p.branch(p.test(name, rest))
	case name == "elif":
		p.branch(p.test(name, rest))
	case name == "else":
		p.branch(true, true)
	case name == "endif":
		p.conditions = p.conditions[:max(len(p.conditions)-1, 0)]
	case len(rest) == 0:
	case name == "define" || name == "undef":
		p.define(name == "define", rest)
	case !p.areActive():
		if name == "pragma" && rest[0].text == "dvm" {
			p.hide(line)
		}
	case name == "include":
		p.includeHeader(rest, depth)
	case name == "pragma" && rest[0].text == "once":
		p.once[line[0].File] = true
	case name == "pragma" && rest[0].text == "dvm":
		p.pragmas[len(p.out)] = &pragmaLine{written: rest[1:], expanded: p.expand(make([]token, 0, len(rest)),
			rest[1:], 0)}
		p.out = append(p.out, token{text: "#", kind: pragma, Span: line[0].through(line[len(line)-1].Span)})
		p.mark(len(p.out) - 1)
	}
}

func (p *preprocessor) define(defines bool, line []token) {
	name := line[0].text
	if !p.areActive() {
		if m := p.macros[name]; m != nil && p.couldBeActive() {
			m.isDoubtful = true
		}
		return
	}
	var m *macro
	if defines {
		m = newMacro(line)
		m.isDoubtful = p.areDoubtful()
	}
	p.macros[name], p.settled[name] = m, !p.areDoubtful()
	p.unit.macros[name] = append(p.unit.macros[name], macroChange{position: len(p.out), macro: m})
}

func (p *preprocessor) includeHeader(line []token, depth int) {
	name := strings.Trim(line[0].through(line[len(line)-1].Span).Source(), `"<>`)
	f := p.unit.include(p.open, line[0].Span, name, depth)
	switch {
	case f != nil:
		p.read(f, depth+1)
	case line[0].text == "<" || isSystemHeader(name):
		p.unit.SystemHeaders = append(p.unit.SystemHeaders, name)
	default:
		p.unit.Missing = append(p.unit.Missing, name)
	}
}

func isSystemHeader(name string) bool {
	return strings.HasPrefix(name, "dvmh") || slices.Contains(
		[]string{"stdio.h", "stdlib.h", "math.h", "string.h", "time.h", "float.h", "omp.h", "mpi.h", "mpif.h",
			"omp_lib.h"},
		name)
}

// test evaluates the condition of an #if as it is with no flags, and says whether flags could change that.
func (p *preprocessor) test(command string, line []token) (holds, isSure bool) {
	if len(line) == 0 {
		return false, false
	}
	isSure = true
	valueOf := func(name token) token {
		m := p.macros[name.text]
		isSure = isSure && (m != nil && !m.isDoubtful || m == nil && p.settled[name.text])
		if m != nil {
			return token{text: "1", kind: literal, Span: name.Span}
		}
		return token{text: "0", kind: literal, Span: name.Span}
	}
	if command == "ifdef" || command == "ifndef" {
		holds = (valueOf(line[0]).text == "1") == (command == "ifdef")
		return holds, isSure
	}
	var plain []token
	for c := (cursor{tokens: line}); !c.atEnd(); {
		if !c.accept("defined") {
			plain = append(plain, *c.next())
			continue
		}
		isBracketed := c.accept("(")
		plain = append(plain, valueOf(token{text: c.next().text, Span: line[0].Span}))
		if isBracketed {
			c.expect(")")
		}
	}
	plain = p.expand(nil, plain, 0)
	for i, t := range plain {
		text, isHint := strings.CutPrefix(t.text, "?")
		if t.kind == word {
			plain[i] = valueOf(t)
		} else if t.isDoubtful || isHint && text != "" {
			plain[i].text, isSure = text, false
		}
	}
	if len(plain) == 0 {
		return false, false
	}
	reader := parser{cursor: cursor{tokens: plain}, inC: true, castType: func() (Type, bool) { return "", false }}
	e := reader.expression()
	if reader.failed {
		return false, false
	}
	value, isKnown := e.Constant()
	return value != 0, isSure && isKnown
}
