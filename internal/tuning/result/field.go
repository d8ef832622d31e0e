package result

import "math"

// Two values alone cannot show how rounding has moved a field. Their neighbours can: a sum that is taken from each
// value moves all by the same amount, and no sum moves a few far while others like them stay exactly as they were.

// drift is the gap that most values of a field have lately had.
type drift struct {
	gap, unit float64
	votes     int
	swing     float64 // of the last blocks of a binary file
}

// note takes the gap of two values that agree, and the unit of their last digit.
func (d *drift) note(gap, unit float64) {
	const mostVotes = 8
	switch {
	case gap == 0:
	case d.votes == 0:
		d.gap, d.unit, d.votes = gap, unit, 1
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
	value         float64 // there; 0 if none is suspected
	shape         string  // of its line, in a text
	lastEqual     float64
	equal, beyond int // values like it, since
}

// isBeyondRange reports whether two values of a field differ by more than its range lets them.
func isBeyondRange(x, y, unit float64, field *scale) bool {
	const noise = 10 * lastSingleDigits
	return field.count >= fewestOfField &&
		math.Abs(x-y) > singleTolerance*(field.largest-field.smallest)+noise*math.Abs(x)+2*unit
}

// note takes the values from a suspected one on.
func (p *patch) note(x, y, unit float64, field *scale) {
	const alike, fine = 0.01, 1e-5
	switch {
	case !(math.Abs(x-p.value) < alike*math.Abs(p.value)):
	case isBeyondRange(x, y, unit, field):
		p.beyond++
	case x == y && (x != p.lastEqual || unit <= fine*math.Abs(x)): // a steady sum with few digits is equal by chance
		p.equal, p.lastEqual = p.equal+1, x
	}
}

// isProven reports whether most of the field has stayed as it was. A fixed boundary does so beside a sound interior.
func (p *patch) isProven() bool {
	const fewestEqual = 16
	return p.equal >= fewestEqual+p.beyond
}

// wantsEqual reports whether what is equal must still be read.
func (p *patch) wantsEqual() bool { return p.value != 0 && !p.isProven() }

// faint finds a field of small values that agree only by the size of another field. Rounding errors would change
// their signs or have few digits, and seldom be close to each other.
type faint struct {
	far, close      int
	all, smooth     int // the latter have many digits, and are near the one before without being equal
	last            float64
	largest, widest float64 // of the values, and of their gaps
	isTail          bool    // the other field fades into them
	isNoise         bool
	isOfLastDigits  bool // of the other field
	// A constant among doubles may be what is left of a mean of zero.
	countsRepeats bool
}

// note takes two such values, and reports whether they are the first that are far apart.
func (f *faint) note(x, y float64, hasFewDigits bool) (isFirst bool) {
	const far, close = 0.1, 1e-5
	gap, size, isRepeat := math.Abs(x-y), max(math.Abs(x), math.Abs(y)), x == f.last
	f.all++
	if !isRepeat && !hasFewDigits && math.Abs(x-f.last) < math.Abs(x)/4 {
		f.smooth++
	}
	f.last, f.largest, f.widest = x, max(f.largest, size), max(f.widest, gap)
	switch {
	case gap > far*size && (!isRepeat || f.countsRepeats):
		f.far, f.isNoise = f.far+1, f.isNoise || x*y <= 0 || hasFewDigits
		return f.far == 1
	case gap < close*size && !isRepeat && !hasFewDigits:
		f.close++
	}
	return false
}

// noteField takes the largest value beside them. Errors of its last digits may be smooth, and so keep their signs.
func (f *faint) noteField(largest float64) {
	const reach = 1e3
	f.isOfLastDigits = f.largest < lastDoubleDigits*largest && reach*f.largest > lastDoubleDigits*largest
}

func (f *faint) isProven() bool {
	const visible = 0.01
	isPartlyRight := f.close >= max(mostCells, f.far/16) && f.widest > visible*f.largest && !f.isTail
	isOwnField := 3*f.smooth > 2*f.all && 4*f.far > f.all && !f.isTail && !f.isOfLastDigits
	return f.far >= mostCells && (!f.isNoise && !f.isOfLastDigits || isPartlyRight || isOwnField)
}

// turns counts the last digits of a column that have turned over. Rounding does that seldom, but for values that lie
// just between two.
type turns struct {
	count, changes int
	firstLine      int
	last           float64
}

// areTooMany takes one, in a line with some values of the column.
func (t *turns) areTooMany(line, inLine int, value float64) bool {
	const fewest, fewestValues, most = 64, 8, 0.6
	if t.count == 0 {
		t.firstLine = line
	}
	if value != t.last {
		t.changes++
	}
	t.count, t.last = t.count+1, value
	all := (line - t.firstLine + 1) * inLine
	return t.count >= fewest && t.changes >= fewestValues && float64(t.count) > most*float64(all)
}
