package syntax

import "cmp"

// token is a word of either language. One that a macro's definition gave has the span of the macro's use.
type token struct {
	text string
	Span
	kind tokenKind

	startsLine bool
	isPainted  bool    // it is not to be expanded
	branch     *branch // the innermost undecided one that holds it
	note       *note   // nil for most
}

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word
	literal
	pragma  // it stands for a whole directive
	nothing // it stands for an open macro that is empty with the known flags
)

// note is what only few tokens have.
type note struct {
	doubt      *Gap        // why the compiler may see something else here
	follows    *hiddenText // before it
	pragma     *pragmaLine
	setting    *Symbol // that a number stands for
	settingGap *Gap
}

func (t *token) notes() note {
	if t.note == nil {
		return note{}
	}
	return *t.note
}

// annotate returns the token's own note, to be changed. Its copies keep the old one.
func (t *token) annotate() *note {
	t.note = new(t.notes())
	return t.note
}

// hiddenText is what the known flags leave out, but others would keep.
type hiddenText struct {
	Span
	tokens []token
}

// cursor is a place among tokens.
type cursor struct {
	tokens []token
	at     int
	failed bool
	doubt  *Gap    // of a token that it has passed
	branch *branch // in which the present statement began
	cut    *Gap    // where a statement first ran into another branch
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
	if t.note != nil {
		c.doubt = cmp.Or(c.doubt, t.note.doubt)
	}
	if other := c.otherBranch(t); other != nil && c.cut == nil {
		c.cut = &Gap{Cause: Cut, Macro: other.macro, Span: other.Span}
	}
	c.at = min(c.at+1, len(c.tokens))
	return t
}

// otherBranch returns the one that begins or ends just before a token, or nil.
func (c *cursor) otherBranch(t *token) *branch {
	switch {
	case t.note != nil && t.note.follows != nil:
		return t.note.follows.tokens[0].branch
	case t.branch != c.branch:
		return cmp.Or(t.branch, c.branch)
	}
	return nil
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

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b == '_' || b == '$' }

func isWordByte(b byte) bool { return isLetter(b) || isDigit(b) }
