package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Any macro that the known flags do not name may be defined in some build. So the preprocessor gives the
// text that the known flags select, tells each token the undecided branch that holds it, and keeps the
// text of the other undecided branches beside it. A macro that such a branch defines is open: its uses are
// doubtful, unless it is a number of one type whichever way it is defined.

type preprocessor struct {
	unit    *Unit
	opener  Opener
	macros  map[string]*macro
	settled map[string]bool // names that are surely no macros
	open    map[string]*openMacro
	once    map[*File]bool
	lexed   map[*File][]token

	out    []token
	hidden *hiddenText // since the last token
	doubt  *Gap        // for the next token
	conditions
}

// openMacro is a name whose definition the flags decide.
type openMacro struct {
	gap     *Gap
	number  Type    // that each of its definitions is, or ""
	setting *Symbol // that stands for the number
}

// origin is equal in two files only if all flags give the macro the same definition in both.
func (o *openMacro) origin() string {
	if o.gap.Macro == o.gap.Name { // it is only a default
		return ""
	}
	return fmt.Sprint("@", o.gap.File.OwnName, ":", o.gap.From)
}

// pragmaLine is a DVM directive before it is parsed.
type pragmaLine struct {
	written, expanded []token
}

// preprocess returns the tokens of a unit. The last is a semicolon of its own, which ends any hidden text.
func preprocess(u *Unit, opener Opener) []token {
	u.macros, u.headerPositions = map[string][]macroChange{}, map[string]int{}
	u.tested, u.quoted = map[string]bool{}, map[Span]bool{}
	p := &preprocessor{
		unit: u, opener: opener, macros: map[string]*macro{"_DVMH": {body: []token{{text: "1", kind: literal}}}},
		settled: map[string]bool{"__cplusplus": true, "_WIN32": true, "_WIN64": true, "_MSC_VER": true},
		open:    map[string]*openMacro{}, once: map[*File]bool{}, lexed: map[*File][]token{},
	}
	p.read(u.File.Flags.commands(), 0)
	p.read(u.File, 0)
	if len(p.conditions) > 0 {
		u.Gaps = append(u.Gaps, NewGap(Unread, "", Span{File: u.File, From: len(u.File.Text), To: len(u.File.Text)}))
	}
	if p.hidden != nil {
		p.conditions = nil
		p.emit([]token{{text: ";", Span: p.hidden.Span}})
	}
	return p.out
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
		p.settled[guard], p.once[f] = true, true
	}
	for len(tokens) > 0 && p.unit.Refusal == nil {
		isCommand := tokens[0].text == "#"
		length := 1
		for length < len(tokens) && !(tokens[length].startsLine && (isCommand || tokens[length].text == "#")) {
			length++
		}
		if isCommand {
			p.command(tokens[:length], depth)
		} else if p.couldBeActive() {
			first := len(p.out)
			all := p.expand(p.out, tokens[:length], 0)
			p.out = all[:first] // emit writes each token at or before its place
			p.emit(all[first:])
		}
		tokens = tokens[length:]
	}
}

// guardOf returns the macro with which a header keeps all of itself from being read twice, or "".
func guardOf(tokens []token) string {
	c := cursor{tokens: tokens}
	if !c.accept("#") || !c.accept("ifndef") {
		return ""
	}
	name := c.next().text
	if !c.accept("#") || !c.accept("define") || !c.accept(name) {
		return ""
	}
	isFlag := !c.peek().startsLine && c.accept("1") && c.ahead(1).text == "endif"
	if isFlag || !c.peek().startsLine {
		return ""
	}
	for depth := 1; !c.atEnd(); {
		if t := c.next(); t.text != "#" || !t.startsLine {
			continue
		}
		switch command := c.next().text; {
		case strings.HasPrefix(command, "if"):
			depth++
		case depth == 1 && command == "endif" && c.atEnd():
			return name
		case depth == 1 && (command == "endif" || strings.HasPrefix(command, "el")):
			return ""
		case command == "endif":
			depth--
		}
	}
	return ""
}

// emit adds tokens to the text, or to what is hidden before its next token.
func (p *preprocessor) emit(tokens []token) {
	for _, t := range tokens {
		if t.kind == nothing {
			p.doubt = cmp.Or(p.doubt, t.notes().doubt)
			continue
		}
		t.branch = p.undecided()
		if p.doubt != nil {
			t.annotate().doubt = p.doubt
		}
		if !p.areActive() {
			p.hide(t)
			continue
		}
		if p.hidden != nil {
			t.annotate().follows = p.hidden
		}
		p.out, p.hidden, p.doubt = append(p.out, t), nil, nil
	}
}

func (p *preprocessor) hide(t token) {
	if p.hidden == nil {
		p.hidden = &hiddenText{Span: t.Span}
	}
	p.hidden.Span, p.hidden.tokens = p.hidden.through(t.Span), append(p.hidden.tokens, t)
}

func (p *preprocessor) command(line []token, depth int) {
	if len(line) < 2 {
		return
	}
	name, rest, at := line[1].text, line[2:], line[0].through(line[len(line)-1].Span)
	switch {
	case name == "if" || name == "ifdef" || name == "ifndef":
		p.conditions = append(p.conditions, condition{})
		p.enter(p.test(name, rest), at)
	case name == "elif":
		p.enter(p.test(name, rest), at)
	case name == "else":
		p.enter(outcome{holds: true, isSure: true}, at)
	case name == "endif":
		p.conditions = p.conditions[:max(len(p.conditions)-1, 0)]
	case !p.couldBeActive() && !strings.HasPrefix(name, "el"), name == "error", name == "warning":
	case len(rest) > 0 && (name == "define" || name == "undef"):
		p.define(name == "define", rest, at)
	case len(rest) > 0 && name == "include":
		p.includeHeader(rest, at, depth)
	case len(rest) > 0 && name == "pragma":
		p.pragma(rest, at)
	default:
		p.unit.Gaps = append(p.unit.Gaps, NewGap(Unlisted, "#"+name, at))
	}
}

func (p *preprocessor) pragma(line []token, at Span) {
	switch line[0].text {
	case "once":
		p.once[at.File] = true
	case "dvm":
		t := token{text: "#", kind: pragma, Span: at}
		t.annotate().pragma = &pragmaLine{written: line[1:], expanded: p.expandSubscripts(line[1:])}
		p.emit([]token{t})
	default:
		p.doubt = cmp.Or(p.doubt, NewGap(OtherPragma, line[0].text, at))
	}
}

// expandSubscripts returns the tokens of a directive as DVM takes them: it expands no macro itself, but
// hands what stands in square brackets to the C compiler.
func (p *preprocessor) expandSubscripts(line []token) []token {
	if !slices.ContainsFunc(line, func(t token) bool { return p.macros[t.text] != nil || p.open[t.text] != nil }) {
		return line
	}
	painted, depth := slices.Clone(line), 0
	for i, t := range painted {
		if t.text == "[" {
			depth++
		} else if t.text == "]" {
			depth--
		}
		painted[i].isPainted = depth == 0
	}
	return p.expand(make([]token, 0, len(line)), painted, 0)
}

func (p *preprocessor) define(defines bool, line []token, at Span) {
	name := line[0].text
	var m *macro
	if defines {
		m = newMacro(line)
	}
	if name == "DVM" && m != nil && m.isFunction {
		p.unit.Gaps = append(p.unit.Gaps, NewGap(Dialect, "the older C-DVM", at))
	}
	if b := p.undecided(); b == nil {
		delete(p.open, name)
		p.settled[name] = true
	} else {
		p.leaveOpen(name, m, &Gap{Cause: Chosen, Name: name, Macro: b.macro, Span: at})
	}
	if p.areActive() {
		p.macros[name] = m
	}
	change := macroChange{position: len(p.out), macro: p.macros[name], open: p.open[name]}
	p.unit.macros[name] = append(p.unit.macros[name], change)
}

// leaveOpen notes one more definition that a name may have. It is nil for an #undef.
func (p *preprocessor) leaveOpen(name string, m *macro, gap *Gap) {
	open := p.open[name]
	if open == nil {
		open = &openMacro{gap: gap, number: cmp.Or(p.macros[name], m).numberType()}
		p.open[name] = open
	}
	if m.numberType() != open.number {
		open.number = ""
	}
	open.setting = nil
}

func (p *preprocessor) includeHeader(line []token, at Span, depth int) {
	name := strings.Trim(line[0].through(line[len(line)-1].Span).Source(), `"<>`)
	var gap *Gap
	if !p.areActive() {
		if !p.unit.isStandard(name) {
			gap = &Gap{Cause: InactiveInclude, Name: name, Macro: p.undecided().macro, Span: at}
		}
	} else if f := p.unit.include(p.opener, at, name, line[0].text != "<", depth); f != nil {
		p.read(f, depth+1)
	} else {
		gap = p.unit.lack(MissingInclude, name, at)
		if _, isIncluded := p.unit.headerPositions[name]; !isIncluded && p.undecided() == nil {
			p.unit.headerPositions[name] = len(p.out)
		}
	}
	if gap != nil {
		p.unit.Gaps = append(p.unit.Gaps, gap)
	}
}
