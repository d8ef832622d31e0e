package syntax

import "strings"

var fortranOperators = map[string]string{
	".lt.": "<", ".le.": "<=", ".gt.": ">", ".ge.": ">=", ".eq.": "==", ".ne.": "!=", "/=": "!=",
	".and.": "&&", ".or.": "||", ".not.": "!",
}

// tokens appends those of a sentence.
func (s sentence) tokens(all []token) []token {
	for i := 0; i < len(s.code); {
		kind, length := fortranToken(s.code[i:])
		text := s.code[i : i+length]
		switch {
		case kind == punctuation && length > 1 && fortranOperators[text] != "":
			text = fortranOperators[text]
		case kind == literal:
			for len(text) > 1 && text[0] == '0' && isDigit(text[1]) { // it is not octal
				text = text[1:]
			}
		}
		at := Span{File: s.File, From: int(s.offsets[i]), To: int(s.offsets[i+length-1]) + 1}
		all = append(all, token{text: text, kind: kind, Span: at})
		i += length
	}
	return all
}

func fortranToken(code string) (kind tokenKind, length int) {
	pass := func(passes func(b byte) bool) {
		for length < len(code) && passes(code[length]) {
			length++
		}
	}
	switch first := code[0]; {
	case isLetter(first):
		pass(isWordByte)
		return word, length
	case first == '\'':
		pass(func(b byte) bool { return b == '\'' })
		return literal, length
	case strings.HasPrefix(code, ".true."), strings.HasPrefix(code, ".false."):
		return literal, dottedLength(code)
	case dottedLength(code) > 0:
		return punctuation, dottedLength(code)
	case isDigit(first) || first == '.':
		pass(isDigit)
		if strings.HasPrefix(code[length:], ".") && dottedLength(code[length:]) == 0 {
			length++
			pass(isDigit)
		}
		if rest := code[length:]; len(rest) > 2 && strings.IndexByte("edq", rest[0]) >= 0 &&
			(rest[1] == '+' || rest[1] == '-') {
			length += 2
		}
		pass(isWordByte)
		return literal, length
	}
	switch code[:min(2, len(code))] {
	case "**", "//", "==", "/=", "<=", ">=", "=>", "::":
		return punctuation, 2
	}
	return punctuation, 1
}

// dottedLength returns that of an operator such as .and. with which some code begins, or 0.
func dottedLength(code string) int {
	length := 1
	for length < len(code) && isLetter(code[length]) {
		length++
	}
	if length < 3 || code[0] != '.' || !strings.HasPrefix(code[length:], ".") {
		return 0
	}
	return length + 1
}

// parse reads a whole sentence with a function. A failure stays noted until the next statement.
func (r *fortranReader) parse(s sentence, read func()) {
	r.tokens, r.at = s.tokens(r.tokens[:0]), 0
	if len(r.tokens) == 0 {
		r.failed = true
		return
	}
	read()
	r.failed = r.failed || !r.atEnd()
}

func (r *fortranReader) expressionOf(s sentence) *Expr {
	e := &Expr{Kind: List, Span: s.Span}
	r.parse(s, func() { e = r.assignment() })
	return e
}

// listOf reads arguments that commas part. There may be none.
func (r *fortranReader) listOf(s sentence) (items []*Expr) {
	if s.code != "" {
		r.parse(s, func() {
			for more := true; more && !r.failed; more = r.accept(",") {
				if r.peek().text == "*" && (r.at == len(r.tokens)-1 || r.ahead(1).text == ",") {
					items = append(items, &Expr{Kind: Whole, Span: r.next().Span})
				} else {
					items = append(items, r.listItem())
				}
			}
		})
	}
	return items
}

func (r *fortranReader) listItem() *Expr {
	if r.peek().kind == word && r.ahead(1).text == "=" && r.ahead(2).text == "*" {
		r.at += 2
		return &Expr{Kind: Whole, Span: r.next().Span}
	}
	return r.argument()
}
