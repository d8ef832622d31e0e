package directive

import (
	"slices"
	"strings"
)

// cCode is the tokens of a C file, without its comments, strings and preprocessor lines.
type cCode struct {
	tokens []string
	lines  []int64
	closes []int // for an opening bracket, its closing one; else the token itself
	ends   []int // the last token of a statement that would begin at each
}

func (c *cCode) add(line string, number int64) {
	for _, token := range cPatterns().token.FindAllString(line, -1) {
		c.tokens = append(c.tokens, token)
		c.lines = append(c.lines, number)
	}
}

func (c *cCode) at(i int) string {
	if i < 0 || i >= len(c.tokens) {
		return ""
	}
	return c.tokens[i]
}

// findEnds works backwards, so that each statement's end follows from one that is known.
func (c *cCode) findEnds() {
	last := len(c.tokens) - 1
	c.closes, c.ends = make([]int, last+1), make([]int, last+1)
	var closers []int
	for i, token := range slices.Backward(c.tokens) {
		c.closes[i] = i
		switch {
		case strings.Contains(")]}", token):
			closers = append(closers, i)
		case strings.Contains("([{", token) && len(closers) > 0:
			c.closes[i], closers = closers[len(closers)-1], closers[:len(closers)-1]
		}
		c.ends[i] = c.closes[i]
		if token != "{" && token != ";" && token != "}" && c.closes[i] < last {
			c.ends[i] = c.ends[c.closes[i]+1]
		}
		if token == "if" && c.at(c.ends[i]+1) == "else" {
			c.ends[i] = c.ends[c.ends[i]+1]
		}
	}
}

// lastLine returns that of the statement which begins at a token.
func (c *cCode) lastLine(i int) int64 {
	if i >= len(c.tokens) {
		return 0
	}
	return c.lines[c.ends[i]]
}

// text joins the tokens between two, or the first of very many.
func (c *cCode) text(after, before int, separator string) string {
	const most = 256
	return strings.Join(c.tokens[after+1:max(min(before, after+most), after+1)], separator)
}

func (c *cCode) loops() (loops []*Loop) {
	var open *Loop
	for i, token := range c.tokens {
		hasHead := (token == "for" || token == "while") && c.at(i+1) == "(" && c.at(c.closes[i+1]+1) != ";"
		if !hasHead && token != "do" {
			continue
		}
		for open != nil && open.EndLine < c.lines[i] {
			open = open.Outer
		}
		open = &Loop{Line: c.lines[i], EndLine: c.lastLine(i), Outer: open}
		if token == "for" {
			before, bounds, _ := strings.Cut(c.text(i+1, c.closes[i+1], " "), " = ")
			open.Index, open.Bounds = before[strings.LastIndexByte(before, ' ')+1:], bounds
		}
		loops = append(loops, open)
	}
	return loops
}

// harmless are words before a parenthesis that change no array.
var harmless = strings.Fields(`if for while switch return sizeof printf fprintf abs fabs fmax fmin sqrt pow exp log
	sin cos tan floor ceil`)

func (c *cCode) effects() (effects []effect) {
	for i, token := range c.tokens {
		if !isWordByte(token[0]) {
			continue
		}
		next := i + 1
		for c.at(next) == "[" {
			next = c.closes[next] + 1
		}
		switch c.at(next) {
		case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++", "--":
			effects = append(effects, effect{line: c.lines[i], name: token})
		case "(":
			if !slices.Contains(harmless, token) {
				effects = append(effects, effect{line: c.lines[i]})
			}
		}
	}
	return effects
}

// declarators returns the arrays of the declaration that begins at a token.
func (c *cCode) declarators(first int) (arrays []Reference) {
	if first >= len(c.tokens) {
		return nil
	}
	for _, declarator := range split(c.text(first-1, c.ends[first], " "), ',') {
		declarator = split(declarator, '=')[0]
		head, _, _ := strings.Cut(declarator, "[")
		words := wordsOf(head)
		if len(words) > 0 {
			array := referenceOf(declarator[len(head):])
			array.Name = words[len(words)-1]
			arrays = append(arrays, array)
		}
	}
	return arrays
}
