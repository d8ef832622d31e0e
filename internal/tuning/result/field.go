package result

import "math"

// Two values alone cannot show how rounding has moved a field. Their neighbours can: a sum that is taken from each
// value moves all by the same amount, and no sum moves a few far while others like them stay exactly as they were.

// drift is the gap that most values of a field have lately had.
type drift struct {
	gap, unit float64
	votes     int
}

// note takes the gap of two values that agree, and the unit of their last digit.
func (d *drift) note(gap, unit float64) {
	const mostVotes = 8
	switch {
	case gap == 0:
	case d.votes == 0:
		*d = drift{gap: gap, unit: unit, votes: 1}
	case d.isLike(gap, unit):
		d.votes = min(d.votes+1, mostVotes)
	default:
		d.votes--
	}
}

func (d drift) isLike(gap, unit float64) bool {
	return math.Abs(gap-d.gap) <= math.Abs(d.gap)/2+max(unit, d.unit)
}

// explains reports whether a value near zero has only moved with the others.
func (d drift) explains(gap, unit float64) bool {
	const fewestVotes = 4
	return d.votes >= fewestVotes && d.isLike(gap, unit)
}

// patch finds a part of a field that differs by much of the field's range, though by little of its size. Temperatures
// in kelvin may do so.
type patch struct {
	Difference
	value     float64 // there; 0 if none is suspected
	lastEqual float64
	equal     int // in a row, since
}

// isBeyondRange reports whether two values of a field with some range differ by more than that lets them.
func isBeyondRange(x, y, unit, width float64) bool {
	const noise = 10 * lastSingleDigits
	return math.Abs(x-y) > singleTolerance*width+noise*math.Abs(x)+2*unit
}

// note takes the values that follow a suspected one.
func (p *patch) note(x, y, unit float64) {
	const alike, fine = 0.01, 1e-5
	switch {
	case p.isProven() || !(math.Abs(x-p.value) < alike*math.Abs(p.value)):
	case x != y:
		p.equal = 0
	case x != p.lastEqual || unit <= fine*math.Abs(x): // a steady sum with few digits is equal by chance
		p.equal, p.lastEqual = p.equal+1, x
	}
}

func (p *patch) isProven() bool {
	const fewestEqual = 16
	return p.equal >= fewestEqual
}
