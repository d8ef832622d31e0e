package directive

import (
	"regexp"
	"strings"
	"sync"
)

// cPatterns are compiled when C is first read.
var cPatterns = sync.OnceValue(func() (p struct{ ignored, pragma, token *regexp.Regexp }) {
	p.ignored = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'`)
	p.pragma = regexp.MustCompile(`^#\s*pragma\s+dvm\b\s*`)
	p.token = regexp.MustCompile(`\w+|[-+*/%&|^=!<>]=|\+\+|--|\S`)
	return p
})

func (p *Program) readC(lines []string) {
	keepLines := func(ignored string) string { return " " + strings.Repeat("\n", strings.Count(ignored, "\n")) }
	lines = strings.Split(cPatterns().ignored.ReplaceAllStringFunc(strings.Join(lines, "\n"), keepLines), "\n")
	code := &cCode{}
	follows := map[*Directive]int{} // the token after each
	for i := 0; i < len(lines); i++ {
		first := int64(i + 1)
		if !strings.HasPrefix(strings.TrimSpace(lines[i]), "#") {
			code.add(lines[i], first)
			continue
		}
		var words []string
		for ; strings.HasSuffix(lines[i], `\`) && i+1 < len(lines); i++ {
			words = append(words, strings.Fields(strings.TrimRight(lines[i], `\`))...)
		}
		line := strings.Join(append(words, strings.Fields(lines[i])...), " ")
		if pragma := cPatterns().pragma.FindString(line); pragma != "" {
			d := &Directive{Line: first, EndLine: int64(i + 1), Text: line[len(pragma):]}
			d.Clauses = cClauses(d.Text)
			p.Directives, follows[d] = append(p.Directives, d), len(code.tokens)
		} else if definition, defines := strings.CutPrefix(strings.TrimLeft(line, "# "), "define "); defines {
			name, value := cutWord(definition)
			p.constants[name] = withoutBlanks(value)
		}
	}
	code.findEnds()
	p.Loops, p.effects = code.loops(), code.effects()
	regionEnd := int64(0)
	for _, d := range p.Directives {
		d.InRegion = d.Line <= regionEnd
		switch d.Keyword() {
		case "region":
			regionEnd = code.lastLine(follows[d])
		case "array", "template":
			p.declareC(d, code.declarators(follows[d]))
		case "redistribute", "realign":
			p.declare(referenceOf(d.Clauses[0].Arguments).Name, declaration{line: d.Line})
		}
	}
}

func cClauses(text string) (clauses []Clause) {
	for text != "" {
		var c Clause
		c.Name, text = cutWord(text)
		text = strings.TrimLeft(text, " ")
		for strings.HasPrefix(text, "[") || strings.HasPrefix(text, "(") && c.Arguments == "" {
			inside, rest, found := cutBrackets(text)
			if !found {
				return append(clauses, c)
			}
			if text[0] == '[' {
				inside = "[" + inside + "]"
			}
			c.Arguments, text = c.Arguments+inside, strings.TrimLeft(rest, " ")
		}
		indexes, target, isMapped := strings.Cut(withoutBlanks(c.Arguments), "]on")
		if c.Name == "parallel" && isMapped {
			clauses = append(clauses, Clause{Name: c.Name, Arguments: indexes + "]"},
				Clause{Name: "on", Arguments: target})
		} else {
			clauses = append(clauses, Clause{Name: c.Name, Arguments: withoutBlanks(c.Arguments)})
		}
		if c.Name == "" {
			return clauses
		}
		text = strings.TrimLeft(text, ", ")
	}
	if clauses == nil {
		return []Clause{{}}
	}
	return clauses
}

func (p *Program) declareC(d *Directive, arrays []Reference) {
	placing := declaration{line: d.Line}
	if formats, found := d.Clause("distribute"); found {
		placing.formats = referenceOf(formats).Subscripts
	} else if alignment, found := d.Clause("align"); found {
		own, target, _ := strings.Cut(alignment, "]with")
		placing.indexes, placing.target = referenceOf(own+"]").Subscripts, referenceOf(target)
	}
	for _, array := range arrays {
		if bounds, isTemplate := d.Clause("template"); isTemplate {
			array.Subscripts = referenceOf(bounds).Subscripts
		}
		p.declare(array.Name, placing)
		p.shapes[array.Name] = append(p.shapes[array.Name], shape{line: d.Line, bounds: array.Subscripts})
	}
}
