package syntax

import "cmp"

// conditions are the #if lines that are open.
type conditions []condition

type condition struct {
	isActive, wasTaken bool
	isClosed           bool    // no flags can select the present branch
	isSettled          bool    // no flags can select a later one
	isOpen             bool    // the flags decide between its branches
	macro              string  // the first that they may set
	branch             *branch // the innermost around its text that they decide
}

// branch is one of an #if that the compiler's flags decide.
type branch struct {
	macro string
	Span  // of its #if, #elif or #else
}

func (c conditions) areActive() bool { return len(c) == 0 || c[len(c)-1].isActive }

// couldBeActive reports whether some flags would keep the present text.
func (c conditions) couldBeActive() bool { return len(c) == 0 || !c[len(c)-1].isClosed }

// undecided returns the branch of the present text, or nil if no flags change whether it is kept.
func (c conditions) undecided() *branch {
	if len(c) == 0 {
		return nil
	}
	return c[len(c)-1].branch
}

// outcome is that of a condition with the flags that are known.
type outcome struct {
	holds, isSure bool
	macro         string // that makes it unsure
}

// enter begins the next branch of the innermost condition.
func (c conditions) enter(o outcome, at Span) {
	if len(c) == 0 {
		return
	}
	top, outer := &c[len(c)-1], c[:len(c)-1]
	top.isClosed = top.isSettled || o.isSure && !o.holds || !outer.couldBeActive()
	top.isActive = o.holds && !top.wasTaken && outer.areActive()
	top.isOpen, top.macro = top.isOpen || !o.isSure, cmp.Or(top.macro, o.macro)
	top.wasTaken, top.isSettled = top.wasTaken || o.holds, top.isSettled || o.holds && o.isSure
	top.branch = outer.undecided()
	if top.isOpen {
		top.branch = &branch{macro: top.macro, Span: at}
	}
}

// test evaluates the condition of an #if.
func (p *preprocessor) test(command string, line []token) outcome {
	if len(line) == 0 {
		return outcome{}
	}
	o := outcome{isSure: true}
	dependOn := func(name string) { o.isSure, o.macro = false, cmp.Or(o.macro, name) }
	valueOf := func(name string) token {
		m := p.macros[name]
		if open := p.open[name]; open != nil {
			dependOn(open.gap.Macro)
		} else if m == nil && !p.settled[name] {
			dependOn(name)
			p.unit.tested[name] = true
		}
		if m != nil {
			return token{text: "1", kind: literal, Span: line[0].Span}
		}
		return token{text: "0", kind: literal, Span: line[0].Span}
	}
	if command == "ifdef" || command == "ifndef" {
		isDefined := valueOf(line[0].text).text == "1"
		o.holds = isDefined == (command == "ifdef")
		return o
	}
	var plain []token
	for c := (cursor{tokens: line}); !c.atEnd(); {
		if !c.accept("defined") {
			plain = append(plain, *c.next())
			continue
		}
		isBracketed := c.accept("(")
		plain = append(plain, valueOf(c.next().text))
		if isBracketed {
			c.expect(")")
		}
	}
	plain = p.expand(nil, plain, 0)
	for i, t := range plain {
		if t.kind == word {
			plain[i] = valueOf(t.text)
		} else if gap := cmp.Or(t.notes().doubt, t.notes().settingGap); gap != nil {
			plain[i].note = nil
			dependOn(gap.Macro)
		}
	}
	value, isKnown := constantOf(plain)
	o.holds, o.isSure = value != 0, o.isSure && isKnown
	return o
}

func constantOf(tokens []token) (value int64, isKnown bool) {
	if len(tokens) == 0 {
		return 0, false
	}
	reader := parser{cursor: cursor{tokens: tokens}, inC: true, typeName: func() *Symbol { return nil }}
	e := reader.expression()
	if reader.failed || !reader.atEnd() {
		return 0, false
	}
	return e.Constant()
}
