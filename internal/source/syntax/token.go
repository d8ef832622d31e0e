package syntax

import "slices"

// token is a word of either language. One that a macro's definition gave has the span of the macro's use.
type token struct {
	text string
	Span
	kind tokenKind

	startsLine bool
	isDoubtful bool
	isPainted  bool // it names a macro, but lies in that macro's own expansion
	// follows is set if text before it was left out that other flags of the compiler would keep.
	follows *hiddenText
}

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word
	literal
	pragma // it stands for a whole directive
)

// hiddenText is such text, with the names in it.
type hiddenText struct {
	Span
	names []string
}

// cursor is a place among tokens.
type cursor struct {
	tokens     []token
	at         int
	failed     bool
	isDoubtful bool // a token that it has passed was
}

var endOfTokens token

func (c *cursor) ahead(count int) *token {
	if c.at+count >= len(c.tokens) {
		return &endOfTokens
	}
	return &c.tokens[c.at+count]
}

func (c *cursor) peek() *token { return c.ahead(0) }

func (c *cursor) atEnd() bool { return c.at >= len(c.tokens) }

func (c *cursor) next() *token {
	t := c.peek()
	c.failed = c.failed || c.atEnd()
	c.isDoubtful = c.isDoubtful || t.isDoubtful || t.follows != nil
	c.at = min(c.at+1, len(c.tokens))
	return t
}

func (c *cursor) accept(text string) bool {
	if c.peek().text != text {
		return false
	}
	c.next()
	return true
}

func (c *cursor) expect(text string) { c.failed = !c.accept(text) || c.failed }

// since returns the span from a token to the last that was passed. There must be tokens.
func (c *cursor) since(first int) Span {
	first = min(first, len(c.tokens)-1)
	return c.tokens[first].through(c.tokens[max(c.at-1, first)].Span)
}

// skipGroup passes one token or, if that opens a bracket, all up to its closing one.
func (c *cursor) skipGroup() {
	for depth := 0; !c.atEnd(); {
		switch c.next().text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			return
		}
	}
}

func namesIn(tokens []token) (names []string) {
	for _, t := range tokens {
		if t.kind == word {
			names = append(names, t.text)
		}
	}
	return names
}

func hasJump(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains([]string{"goto", "return", "break", "continue", "case", "default", "else"}, name)
	})
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b == '_' || b == '$' }

func isWordByte(b byte) bool { return isLetter(b) || isDigit(b) }
