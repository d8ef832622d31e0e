package plot

import (
	"math"
	"slices"
)

// axis is logarithmic.
type axis struct {
	low, high float64
	from, to  float64 // the coordinates of those values
}

func newAxis(values []float64, from, to float64) axis {
	const margin, tiny, huge = 1.25, 1e-12, 1e12
	within := func(v float64) float64 { return min(max(v, tiny), huge) }
	return axis{low: within(slices.Min(values)) / margin, high: within(slices.Max(values)) * margin, from: from, to: to}
}

func (a axis) at(v float64) float64 {
	return a.from + (a.to-a.from)*math.Log(min(max(v, a.low), a.high)/a.low)/math.Log(a.high/a.low)
}

// ticks returns the multiples of the powers of a base that lie on the axis, thinned
// out until their labels have that much room.
func (a axis) ticks(base float64, multiples []float64, room float64) (ticks []float64) {
	for power := math.Pow(base, math.Floor(math.Log(a.low)/math.Log(base))); power <= a.high; power *= base {
		for _, multiple := range multiples {
			if v := multiple * power; v >= a.low && v <= a.high {
				ticks = append(ticks, v)
			}
		}
	}
	if len(multiples) > 1 && float64(len(ticks))*room > math.Abs(a.to-a.from) {
		return a.ticks(base, multiples[:1], room)
	}
	for float64(len(ticks))*room > math.Abs(a.to-a.from) {
		for i := range (len(ticks) + 1) / 2 {
			ticks[i] = ticks[2*i]
		}
		ticks = ticks[:(len(ticks)+1)/2]
	}
	return ticks
}
