package trial

import (
	"math"
	"strconv"
	"strings"
)

// number is one that a program printed.
type number struct {
	value         float64
	unit          float64 // of its last digit; 0 for a whole number
	isMeasurement bool    // a time or a rate
	isNamedResult bool    // its label is a word such as "sum"
	hasExponent   bool
}

func parseNumber(word string) number {
	word = strings.ReplaceAll(strings.ToLower(word), "d", "e") // Fortran's double precision
	if strings.HasSuffix(word, "nan") {
		return number{value: math.NaN()}
	}
	value, _ := strconv.ParseFloat(word, 64) // too large is infinite
	digits, exponent, hasExponent := strings.Cut(word, "e")
	_, fraction, hasPoint := strings.Cut(digits, ".")
	if !hasPoint && !hasExponent {
		return number{value: value}
	}
	power, _ := strconv.Atoi(exponent)
	return number{value: value, unit: math.Pow(10, float64(power-len(fraction))), hasExponent: hasExponent}
}

// mayBeTime reports whether the number could be seconds or milliseconds of a run that took some seconds.
func (n number) mayBeTime(seconds float64) bool {
	const slack = 3 // DVM does not time the start of a run
	return n.value >= 0 && n.value <= slack*seconds || n.value >= 1000*seconds/slack && n.value <= 1000*seconds*slack
}

// mayBeSingle reports whether the number can be one of single precision, printed with its digits.
func (n number) mayBeSingle() bool { return math.Abs(float64(float32(n.value))-n.value) <= n.unit }

// Another grid adds the terms of a sum in another order. These are the shares by which that moves
// a sum of millions of terms, with room to spare.
const singleTolerance, doubleTolerance = 1e-3, 1e-9

// precision says how closely numbers must agree.
type precision struct {
	tolerance float64 // the user's, or 0
	isDouble  bool    // the program has no sum in single precision
}

// agree reports whether two numbers are the same but for rounding. The scale is the largest number
// of their column: a residual that has shrunk from it keeps its rounding errors.
func (p precision) agree(a, b number, scale float64) bool {
	const residueAbove, residueBelow, shrunk = 1e-19, 1e-12, 1e-4
	gap, size := math.Abs(a.value-b.value), max(math.Abs(a.value), math.Abs(b.value))
	switch {
	case a.value == b.value:
		return true
	case !(gap < math.Inf(1)): // NaN agrees with nothing
		return false
	case p.tolerance > 0:
		return gap <= p.tolerance*size+max(a.unit, b.unit)*1.01
	case a.unit == 0 && b.unit == 0:
		return false
	case size > residueAbove && size < residueBelow: // what rounding leaves of a zero
		return true
	}
	tolerance := doubleTolerance
	if !p.isDouble && a.mayBeSingle() && b.mayBeSingle() {
		tolerance = singleTolerance
	}
	return gap <= tolerance*max(size, shrunk*scale)+max(a.unit, b.unit)*1.01
}
