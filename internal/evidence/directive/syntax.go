package directive

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Reference is a name with its subscripts, which either language writes in its own way.
type Reference struct {
	Name       string
	Subscripts []string
}

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

// cutWord parts a text after its leading name or number.
func cutWord(s string) (word, rest string) {
	end := 0
	for end < len(s) && isWordByte(s[end]) {
		end++
	}
	return s[:end], s[end:]
}

// cutBrackets parts a text that begins with a bracket after the one that closes it.
func cutBrackets(s string) (inside, rest string, found bool) {
	depth := 0
	for i := range len(s) {
		depth += nesting(s[i])
		if depth <= 0 && i == 0 {
			break
		}
		if depth == 0 {
			return s[1:i], s[i+1:], true
		}
	}
	return "", s, false
}

func nesting(c byte) int {
	switch c {
	case '(', '[':
		return 1
	case ')', ']':
		return -1
	}
	return 0
}

// split parts a text at a separator that is outside all brackets.
func split(s string, separator byte) (parts []string) {
	depth, start := 0, 0
	for i := range len(s) {
		depth += nesting(s[i])
		if s[i] == separator && depth == 0 {
			parts = append(parts, s[start:i])
			start = i + 1
		}
	}
	return append(parts, s[start:])
}

func withoutBlanks(s string) string { return strings.Join(strings.Fields(s), "") }

func referenceOf(s string) (r Reference) {
	r.Name, s = cutWord(withoutBlanks(s))
	if inside, _, found := cutBrackets(s); found && s[0] == '(' {
		r.Subscripts = split(inside, ',')
		return r
	}
	for strings.HasPrefix(s, "[") {
		inside, rest, found := cutBrackets(s)
		if !found {
			break
		}
		r.Subscripts, s = append(r.Subscripts, inside), rest
	}
	return r
}

func wordsOf(expression string) []string {
	return strings.FieldsFunc(expression, func(r rune) bool { return r >= utf8.RuneSelf || !isWordByte(byte(r)) })
}

// Mentions reports whether an expression has a name.
func Mentions(expression, name string) bool { return slices.Contains(wordsOf(expression), name) }

// value works out an expression of whole numbers and named constants. It is NaN for any
// other, and once the steps are used up, which ends a definition that goes round.
func (p *Program) value(s string, steps *int) float64 {
	const longest = 200
	*steps--
	if *steps < 0 || s == "" || len(s) > longest {
		return math.NaN()
	}
	for _, operators := range []string{"+-", "*/"} {
		depth := 0
		for i := len(s) - 1; i > 0; i-- {
			depth += nesting(s[i])
			if depth == 0 && strings.IndexByte(operators, s[i]) >= 0 {
				return apply(s[i], p.value(s[:i], steps), p.value(s[i+1:], steps))
			}
		}
	}
	if inside, rest, found := cutBrackets(s); found && rest == "" {
		return p.value(inside, steps)
	}
	if number, err := strconv.ParseInt(s, 10, 64); err == nil {
		return float64(number)
	}
	return p.value(p.constants[s], steps)
}

func apply(operator byte, a, b float64) float64 {
	switch operator {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	}
	return math.Trunc(a / b)
}
