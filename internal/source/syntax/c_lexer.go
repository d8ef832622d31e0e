package syntax

import (
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// lexC returns the tokens of some C text. A backslash at the end of a line counts as a blank.
func lexC(s Span) []token {
	text, startsLine := s.File.Text[:s.To], true
	tokens := make([]token, 0, countTokens(text[s.From:]))
	for i := s.From; i < len(text); {
		if length := blankLength(text[i:]); length > 0 {
			startsLine = startsLine || text[i] == '\n'
			i += length
			continue
		}
		kind, length := cToken(text[i:])
		t := token{text: text[i : i+length], Span: Span{File: s.File, From: i, To: i + length}, kind: kind}
		t.startsLine, startsLine = startsLine, false
		if rest := text[i+length:]; kind == word && splice(rest) > 0 && startsWord(rest[splice(rest):]) {
			t.kind = punctuation // a word that a backslash cuts in two makes its statement unknown
		}
		tokens = append(tokens, t)
		i += length
	}
	return tokens
}

// countTokens gives a bound. Growing the slice of a large file would take longer than reading it.
func countTokens(text string) (count int) {
	for i := range len(text) {
		if text[i] > ' ' && (i == 0 || !isWordByte(text[i]) || !isWordByte(text[i-1])) {
			count++
		}
	}
	return count
}

func startsWord(text string) bool { return text != "" && isWordByte(text[0]) }

// splice returns the length of a backslash with the line end after it, or 0.
func splice(text string) int {
	if text == "" || text[0] != '\\' {
		return 0
	}
	if rest := strings.TrimLeft(text[1:], " \t\r"); strings.HasPrefix(rest, "\n") {
		return len(text) - len(rest) + 1
	}
	return 0
}

// blankLength returns that of the blank or comment with which a text begins, or 0.
func blankLength(text string) int {
	switch {
	case text[0] <= ' ':
		return 1
	case strings.HasPrefix(text, byteOrderMark):
		return len(byteOrderMark)
	case strings.HasPrefix(text, "/*"):
		_, rest, _ := strings.Cut(text[2:], "*/")
		return len(text) - len(rest)
	case strings.HasPrefix(text, "//"):
		length := 2
		for length < len(text) && text[length] != '\n' {
			length += max(splice(text[length:]), 1)
		}
		return length
	}
	return splice(text)
}

func cToken(text string) (kind tokenKind, length int) {
	first := text[0]
	length = 1
	switch {
	case isLetter(first):
		for startsWord(text[length:]) {
			length++
		}
		return word, length
	case isDigit(first) || first == '.' && len(text) > 1 && isDigit(text[1]):
		for length < len(text) && (isWordByte(text[length]) || text[length] == '.' ||
			(text[length] == '+' || text[length] == '-') && strings.IndexByte("eEpP", text[length-1]) >= 0) {
			length++
		}
		return literal, length
	case first == '"' || first == '\'':
		for length < len(text) && text[length] != first && text[length] != '\n' {
			if text[length] == '\\' {
				length += max(splice(text[length:])-1, 1)
			}
			length++
		}
		if length < len(text) && text[length] == first {
			length++
		}
		return literal, min(length, len(text))
	}
	switch text[:min(3, len(text))] {
	case "<<=", ">>=", "...":
		return punctuation, 3
	}
	switch text[:min(2, len(text))] {
	case "++", "--", "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
		"^=", "##":
		return punctuation, 2
	}
	return punctuation, 1
}

// Words returns the tokens of some C text as they are written, with no macro expanded.
func Words(s Span) (words []Span) {
	for _, t := range lexC(s) {
		words = append(words, t.Span)
	}
	return words
}

// HasCommands reports whether some text of C has a line for the preprocessor, other than a directive of DVM.
func (s Span) HasCommands() bool {
	if s.File.Language != dvm.C {
		return false
	}
	for c := (cursor{tokens: lexC(s)}); !c.atEnd(); {
		if c.next().text == "#" && c.ahead(1).text != "dvm" {
			return true
		}
	}
	return false
}
