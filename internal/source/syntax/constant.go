package syntax

import (
	"strconv"
	"strings"
)

// Constant returns the value of an integer expression that has one. The expression may be nil.
func (e *Expr) Constant() (value int64, isKnown bool) {
	return e.constant(&evaluation{})
}

// Hint is like Constant, but also takes the default of a number that the compiler's flags may set or choose.
func (e *Expr) Hint() (value int64, isKnown bool) {
	return e.constant(&evaluation{takesDefaults: true})
}

type evaluation struct {
	takesDefaults bool
	valueOf       func(e *Expr) (int64, bool)
	steps         int
}

// Evaluate is like Hint, but first asks a function for the value of each name, call, cast and sizeof.
func (e *Expr) Evaluate(valueOf func(e *Expr) (value int64, isKnown bool)) (value int64, isKnown bool) {
	return e.constant(&evaluation{takesDefaults: true, valueOf: valueOf})
}

func (e *Expr) constant(v *evaluation) (int64, bool) {
	const largest, mostSteps = 1 << 40, 200
	v.steps++
	if e == nil || v.steps > mostSteps {
		return 0, false
	}
	if v.valueOf != nil && (e.Kind == Name || e.Kind == Call || e.Kind == Cast || e.Text == "sizeof") {
		if value, isKnown := v.valueOf(e); isKnown {
			return value, true
		}
	}
	switch {
	case e.Kind == Number:
		digits, _, _ := strings.Cut(strings.TrimRight(e.Text, "lL"), "_") // without Fortran's kind
		value, err := strconv.ParseInt(digits, 0, 64)
		return value, err == nil && value < largest
	case e.Kind == Name && e.Symbol != nil && e.Symbol.Type.IsInteger():
		return e.Symbol.constant(v)
	case e.Kind != Unary && e.Kind != Binary && e.Kind != Conditional:
		return 0, false
	}
	var values [3]int64
	for i, argument := range e.Args {
		value, isKnown := argument.constant(v)
		if !isKnown || max(value, -value) >= 1<<31 && e.Text == "*" {
			return 0, false
		}
		values[i] = value
	}
	switch {
	case e.Kind == Unary && e.Text == "!":
		return operate("==", values[0], 0)
	case e.Kind == Unary && (e.Text == "-" || e.Text == "+"):
		return operate(e.Text, 0, values[0])
	case e.Kind == Binary:
		value, isKnown := operate(e.Text, values[0], values[1])
		return value, isKnown && max(value, -value) < largest
	case e.Kind == Conditional && values[0] != 0:
		return values[1], true
	}
	return values[2], e.Kind == Conditional
}

func (s *Symbol) constant(v *evaluation) (int64, bool) {
	if !v.takesDefaults && (s.IsSetting || s.Doubt != nil) {
		return 0, false
	}
	value, isKnown := s.Value.constant(v)
	if isKnown && s.Type == "bool" {
		return operate("!=", value, 0)
	}
	return value, isKnown
}

func operate(operator string, a, b int64) (int64, bool) {
	isSmallPower := b >= 0 && b < 20
	switch {
	case operator == "+":
		return a + b, true
	case operator == "-":
		return a - b, true
	case operator == "*":
		return a * b, true
	case operator == "/" && b != 0:
		return a / b, true
	case operator == "%" && b != 0:
		return a % b, true
	case operator == "<<" && isSmallPower, operator == "**" && a == 2 && isSmallPower:
		if operator == "**" {
			a = 1
		}
		return a << b, true
	}
	holds, isKnown := compare(operator, a, b)
	if holds {
		return 1, true
	}
	return 0, isKnown
}

func compare(operator string, a, b int64) (holds, isKnown bool) {
	switch operator {
	case "==", "!=":
		return (a == b) == (operator == "=="), true
	case "<", ">=":
		return (a < b) == (operator == "<"), true
	case ">", "<=":
		return (a > b) == (operator == ">"), true
	case "&&":
		return a != 0 && b != 0, true
	}
	return operator == "||" && (a != 0 || b != 0), operator == "||"
}

// IsZero reports whether a decimal number of either language is 0.
func IsZero(number string) bool {
	digits, _, _ := strings.Cut(strings.ToLower(number), "_")
	value, err := strconv.ParseFloat(strings.Replace(strings.TrimRight(digits, "fl"), "d", "e", 1), 64)
	return err == nil && value == 0
}
