package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

var fortranOperators = map[string]string{"&&": ".and.", "||": ".or.", "!": ".not.", "!=": "/="}

// written returns an expression as source, with its macros expanded.
func written(e *syntax.Expr, inC bool) string {
	arguments := make([]string, len(e.Args))
	for i, argument := range e.Args {
		arguments[i] = written(argument, inC)
	}
	word := strings.TrimPrefix(e.Text, "?")
	if !inC && fortranOperators[word] != "" {
		word = fortranOperators[word]
	}
	switch e.Kind {
	case syntax.Element, syntax.Call:
		if inC && e.Kind == syntax.Element {
			return word + "[" + strings.Join(arguments, "][") + "]"
		}
		return word + "(" + strings.Join(arguments, ", ") + ")"
	case syntax.Unary:
		return "(" + word + arguments[0] + ")"
	case syntax.Binary:
		return "(" + arguments[0] + " " + word + " " + arguments[1] + ")"
	case syntax.Conditional:
		return fmt.Sprintf("(%s ? %s : %s)", arguments[0], arguments[1], arguments[2])
	case syntax.Cast:
		return "((" + word + ")" + arguments[0] + ")"
	case syntax.Range:
		return strings.Join(arguments, ":")
	case syntax.Member:
		if inC {
			return arguments[0] + "." + word
		} else if word == "" {
			return arguments[0] + "(" + strings.Join(arguments[1:], ", ") + ")"
		}
		return arguments[0] + "%" + word
	}
	return word
}

// placeOf returns a whole number that differs between neighbouring elements.
func placeOf(element *syntax.Expr, inC bool) string {
	terms := []string{"0"}
	for i, subscript := range subscriptsOf(element) {
		if !isRange(subscript) {
			terms = append(terms, fmt.Sprintf("%d * %s", placeFactor(i), written(subscript, inC)))
		}
	}
	return strings.Join(terms[min(len(terms)-1, 1):], " + ")
}

// placeFactor returns that of a subscript. All are odd, as the runtime needs.
func placeFactor(subscript int) int {
	factors := []int{7, 13, 29, 37, 43, 53, 59}
	return factors[subscript%len(factors)]
}

// subscriptsOf returns those of an element, and then those of its members.
func subscriptsOf(e *syntax.Expr) []*syntax.Expr {
	if start, offset := offsetIn(e); start != nil {
		return append(subscriptsOf(start), offset)
	}
	switch e.Kind {
	case syntax.Member:
		return append(subscriptsOf(e.Args[0]), e.Args[1:]...)
	case syntax.Element:
		return slices.Clip(e.Args)
	}
	return nil
}
