package result

import (
	"bytes"
	"hash/maphash"
	"math"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// number is one that a program printed.
type number struct {
	value    float64
	unit     float64 // of its last digit; 0 for a whole number
	digits   uint64  // a hash of the digits of a whole number that has more than its value holds
	from, to int     // its place in the line
	// It may be a count before a full stop, or what Fortran prints of a real with no decimals.
	endsInPoint bool
}

const exactDigits = 15

var hexadecimal = text.Pattern(`^[-+]?0x[\da-f](\.[\da-f]*)?p[-+]\d+`) // as %a prints all of a number

// scanNumber reads the number with which some text begins, and returns its length, or 0.
func scanNumber(text []byte) (n number, length int) {
	digitsEnd := func(at int) int {
		for at < len(text) && isDigit(text[at]) {
			at++
		}
		return at
	}
	start := 0
	if text[0] == '-' || text[0] == '+' {
		start = 1
	}
	if bytes.HasPrefix(text[start:], []byte("0x")) {
		if written := hexadecimal().Find(text); written != nil {
			n.value, _ = strconv.ParseFloat(string(written), 64) // too large is infinite
			n.unit = max(math.Abs(n.value)*0x1p-52, math.SmallestNonzeroFloat64)
			return n, len(written)
		}
	}
	whole := digitsEnd(start)
	end, hasPoint := whole, whole < len(text) && text[whole] == '.'
	if hasPoint {
		end = digitsEnd(whole + 1)
	}
	decimals := max(end-whole-1, 0)
	if whole == start && decimals == 0 {
		return number{}, 0
	}
	var buffer [40]byte
	written, power := append(buffer[:0], text[:end]...), 0
	exponent := exponentAt(text, end, hasPoint)
	if exponent > 0 {
		const fortransExponent = len("+01")
		end = digitsEnd(exponent + 1)
		if end > exponent+fortransExponent && end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
			end-- // the next number touches this one
		}
		power, _ = strconv.Atoi(string(text[exponent:end])) // too large is infinite
		written = append(append(written, 'e'), text[exponent:end]...)
	}
	n.value, _ = strconv.ParseFloat(string(written), 64)
	if hasPoint || exponent > 0 {
		n.unit = math.Pow10(power - decimals)
	} else if whole-start > exactDigits {
		n.digits = maphash.Bytes(shapeSeed, text[start:whole])
	}
	n.endsInPoint = hasPoint && decimals == 0 && exponent == 0
	return n, end
}

// exponentAt returns where the sign or the first digit of an exponent is, if one follows a place, or else 0.
// One with neither a point nor a sign is a part of a checksum, such as a91e77.
// Fortran writes D for double precision, and no letter before three digits.
func exponentAt(text []byte, at int, hasPoint bool) int {
	is := func(at int, allowed string) bool {
		return at < len(text) && bytes.IndexByte([]byte(allowed), text[at]) >= 0
	}
	const digit, sign = "0123456789", "+-"
	switch {
	case is(at, "eEdD") && (hasPoint && is(at+1, digit) || is(at+1, sign) && is(at+2, digit)):
		return at + 1
	case hasPoint && is(at, sign) && is(at+1, "123") && is(at+2, digit) && is(at+3, digit) && !is(at+4, digit+"."):
		return at
	}
	return 0
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// mayBeSingle reports whether the number can be one of single precision, printed with its digits.
func (n number) mayBeSingle() bool { return math.Abs(float64(float32(n.value))-n.value) <= n.unit }

// Another grid adds the terms of a sum in another order. These are the shares by which that moves
// a sum of millions of terms, with room to spare.
const singleTolerance, doubleTolerance = 1e-3, 1e-9

// shrunk is the share of the largest number of its kind whose rounding errors a smaller one may keep, as a
// residual does.
const shrunk = 1e-4

// swingsShare is how many times less a value near zero may move than the largest of its field.
const swingsShare = 4

// residualsError is how far rounding moves what is left of ordinary numbers, such as the last residual of a solver.
const residualsError = 1e-10

// residue is a size below which the user's tolerance tells no numbers apart, such as the errors of a conservation law.
const residue = 1e-12

// Rounding may turn the last digit over. That seldom explains a change in a number with fewer steps of that digit.
const fewestSteps = 20

func (r Rules) hasSingles() bool {
	return r.Sums == SingleSums || r.Sums == UnknownSums && r.Sources.mayChooseSingle
}

// share returns the largest by which rounding may move a number of the program.
func (r Rules) share() float64 {
	switch {
	case r.Tolerance > 0:
		return r.Tolerance
	case r.Sums != DoubleSums:
		return singleTolerance
	case r.Sources.storesSingles:
		return lastSingleDigits
	}
	return doubleTolerance
}

// agree reports whether two numbers are the same but for rounding. The scale is the largest of their kind.
func (r Rules) agree(a, b number, kind scale) bool {
	scale := kind.size()
	gap, size := math.Abs(a.value-b.value), max(math.Abs(a.value), math.Abs(b.value))
	lastDigit := min(a.unit, b.unit) * 1.01 // %g leaves out zeros at the end
	if fewestSteps*lastDigit > max(size, scale) {
		lastDigit = 0
	}
	switch {
	case a.value == b.value:
		return a.digits == b.digits || r.Tolerance > 0
	case !(gap < math.Inf(1)):
		return false
	case r.Tolerance == 0 && a.unit > 0 && gap <= residualsError && gap <= singleTolerance*size:
		return true
	}
	if r.Tolerance > 0 {
		return gap <= r.Tolerance*max(size, shrunk*scale, kind.swing())+lastDigit || size < residue
	}
	if a.unit == 0 && b.unit == 0 {
		return false
	}
	allowed := doubleTolerance * max(size, shrunk*kind.shrunkFrom(size))
	const growth = 100 // the errors of a residual appear step by step, unlike one in a list of other things
	allowed = min(allowed, max(doubleTolerance*shrunk*mostTrusted, closeShare*size, growth*kind.lastGap))
	if kind.reaches(a.value, b.value) { // even lines with the same words may be about other things
		allowed = max(allowed, doubleTolerance*shrunk*min(scale, mostTrusted))
	}
	allowed = max(allowed, lastDoubleDigits*kind.cancelled(a.value*b.value <= 0))
	if r.Sources.storesSingles { // a sum of doubles may round them the other way
		allowed = max(allowed, lastSingleDigits*size)
	}
	if r.Sources.storesSingles && kind.reaches(a.value, b.value) {
		ofLarger := lastSingleDigits * kind.shrunkFrom(size) / 10
		if !kind.isBare && kind.falls() {
			ofLarger = min(ofLarger, max(size/2, growth*kind.lastGap))
		}
		allowed = max(allowed, ofLarger)
	}
	if r.hasSingles() || r.Sums == UnknownSums && a.mayBeSingle() && b.mayBeSingle() {
		allowed = max(allowed, singleTolerance*max(size, kind.swing()/swingsShare))
		// A number far below the rounding errors of single precision was not computed in it.
		if floor := singleTolerance * shrunk * kind.shrunkFrom(size); min(math.Abs(a.value),
			math.Abs(b.value)) > floor/10 {
			allowed = max(allowed, floor)
		}
	}
	return gap <= allowed+lastDigit
}
