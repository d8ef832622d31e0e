package stats

import "slices"

// Point is a figure in a series. Its weight is the inverse of its variance.
type Point struct{ X, Y, Weight float64 }

// Piece is a least-squares fit to some points in a row. It is straight between Start and End, and level outside them.
type Piece struct {
	Points     []Point
	Start, End float64 // equal for a level
	moments
}

// moments are the weighted means of some points, and their sums of products about those.
type moments struct{ weight, x, y, xx, xy, yy float64 }

func (m *moments) add(p Point) {
	dx, dy, share := p.X-m.x, p.Y-m.y, p.Weight/(m.weight+p.Weight)
	weight := m.weight * share
	m.weight, m.x, m.y = m.weight+p.Weight, m.x+share*dx, m.y+share*dy
	m.xx, m.xy, m.yy = m.xx+weight*dx*dx, m.xy+weight*dx*dy, m.yy+weight*dy*dy
}

// Slope returns the change for each unit of X.
func (m moments) Slope() float64 {
	if m.xx == 0 {
		return 0
	}
	return m.xy / m.xx
}

// SlopeVariance is infinite for a level.
func (m moments) SlopeVariance() float64 { return 1 / m.xx }

// Squares returns the weighted sum of the squared distances from the fit.
func (m moments) Squares() float64 { return max(m.yy-m.Slope()*m.xy, 0) }

// Ramp fits a piece that moves between two places.
func Ramp(points []Point, start, end float64) Piece {
	piece := Piece{Points: points, Start: start, End: end}
	for _, p := range points {
		p.X = piece.clamp(p.X)
		piece.add(p)
	}
	return piece
}

// Level fits a piece that does not move.
func Level(points []Point) Piece { return Ramp(points, 0, 0) }

// Line fits a piece that moves all the way.
func Line(points []Point) Piece { return Ramp(points, points[0].X, points[len(points)-1].X) }

func (p Piece) clamp(x float64) float64 { return min(max(x, p.Start), p.End) }

// IsLevel reports whether the piece does not move.
func (p Piece) IsLevel() bool { return p.Start == p.End }

// At returns the fit at a place, with the weight that its points give it.
func (p Piece) At(x float64) Point {
	offset, variance := p.clamp(x)-p.x, 1/p.weight
	if p.xx > 0 {
		variance += offset * offset / p.xx
	}
	return Point{X: x, Y: p.y + p.Slope()*offset, Weight: 1 / variance}
}

// Head returns the fit at the first point.
func (p Piece) Head() Point { return p.At(p.Points[0].X) }

// Tail returns the fit at the last point.
func (p Piece) Tail() Point { return p.At(p.Points[len(p.Points)-1].X) }

// Trimmed returns a line with level ends, where each saves more than a price in squares.
func (p Piece) Trimmed(price float64) Piece {
	const leastLength, mostPlaces = 2, 64
	stride := 1 + len(p.Points)/mostPlaces
	first, last := p.Start, p.End
	cost := func(q Piece) float64 {
		return q.Squares() + price*(min(q.Start-first, 1)+min(last-q.End, 1))
	}
	try := func(start, end float64) {
		if end-start < leastLength {
			return
		}
		if q := Ramp(p.Points, start, end); cost(q) < cost(p) {
			p = q
		}
	}
	for range 2 { // each end moves the best place of the other
		for i := 0; i < len(p.Points); i += stride {
			try(p.Points[i].X, p.End)
		}
		for i := 0; i < len(p.Points); i += stride {
			try(p.Start, p.Points[i].X)
		}
	}
	return p
}

// FewestOnALine is how many points it takes to tell a line from steps.
const FewestOnALine = 4

// Pieces returns the levels and lines with the least squares, at a price for each level and twice that for a line.
//
// It is dynamic programming over the start of the last piece. Of the starts far back it keeps only the best,
// so that its time is proportional to a long series.
func Pieces(points []Point, price float64) (pieces []Piece) {
	const mostStarts = 64
	type ending struct {
		moments
		start        int
		before, cost float64
		isLine       bool
	}
	open, best := make([]ending, 0, min(len(points), mostStarts+1)), make([]ending, len(points)+1)
	for i, p := range points {
		open = append(open, ending{start: i, before: best[i].cost + price})
		cheapest, dearest := 0, 0
		for k := range open {
			e := &open[k]
			e.add(p)
			e.isLine = i+1-e.start >= FewestOnALine && e.Squares()+price < e.yy
			e.cost = e.before + e.yy
			if e.isLine {
				e.cost = e.before + e.Squares() + price
			}
			if e.cost < open[cheapest].cost {
				cheapest = k
			}
			if k < mostStarts/2 && e.cost > open[dearest].cost {
				dearest = k
			}
		}
		best[i+1] = open[cheapest]
		if len(open) > mostStarts {
			open = slices.Delete(open, dearest, dearest+1)
		}
	}
	for end := len(points); end > 0; end = best[end].start {
		fit := Level
		if best[end].isLine {
			fit = Line
		}
		pieces = append(pieces, fit(points[best[end].start:end]))
	}
	slices.Reverse(pieces)
	return pieces
}

// SquaresOfTwoSteps returns the least squares of three levels, or fewer.
func SquaresOfTwoSteps(points []Point) float64 {
	var first, last moments
	fromHere := make([]float64, len(points)+1)
	for i, p := range slices.Backward(points) {
		last.add(p)
		fromHere[i] = last.yy
	}
	least := last.yy
	for i, p := range points {
		first.add(p)
		var middle moments
		for k := i + 1; k < len(points) && first.yy+middle.yy < least; k++ {
			middle.add(points[k])
			least = min(least, first.yy+middle.yy+fromHere[k+1])
		}
	}
	return least
}
