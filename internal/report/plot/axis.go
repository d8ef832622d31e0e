package plot

import (
	"math"
	"slices"
)

// Axis says how values are placed along one side of a chart.
type Axis struct {
	Title  string
	Log    float64              // the base of its ticks; 0 for a linear axis, which begins at 0
	Format func(float64) string // of a tick
	Names  []string             // instead of Format, for an axis of the positions 0, 1, 2 and so on
}

// scale is an axis with its extent.
type scale struct {
	Axis
	low, high float64
	from, to  float64 // the coordinates of those values
}

func (a Axis) over(values []float64, from, to float64) scale {
	const margin, tiny, huge = 1.25, 1e-12, 1e12
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	within := func(v float64) float64 { return min(max(v, tiny), huge) }
	s := scale{Axis: a, from: from, to: to, high: within(slices.Max(append(values, 0))) * 1.1}
	if a.Names != nil {
		s.low, s.high = -0.5, float64(len(a.Names))-0.5
	} else if a.Log > 0 {
		s.low, s.high = within(slices.Min(append(values, s.high)))/margin, s.high/1.1*margin
	}
	return s
}

func (s scale) at(v float64) float64 {
	v = min(max(v, s.low), s.high)
	if math.IsNaN(v) {
		v = s.low
	}
	if s.Log == 0 {
		return s.from + (s.to-s.from)*(v-s.low)/(s.high-s.low)
	}
	return s.from + (s.to-s.from)*math.Log(v/s.low)/math.Log(s.high/s.low)
}

// ticks returns round values on the axis, thinned out until their labels have that much room.
func (s scale) ticks(room float64) []float64 {
	ticks := s.roundValues()
	for len(ticks) > 1 && float64(len(ticks))*room > math.Abs(s.to-s.from) {
		for i := range (len(ticks) + 1) / 2 {
			ticks[i] = ticks[2*i]
		}
		ticks = ticks[:(len(ticks)+1)/2]
	}
	return ticks
}

func (s scale) roundValues() (values []float64) {
	if s.Log == 0 {
		step := 1.0
		if s.Names == nil {
			step = math.Pow(10, math.Floor(math.Log10(s.high/2))) / 2
		}
		for i := 0.0; i*step <= s.high; i++ {
			values = append(values, i*step)
		}
		return values
	}
	multiples := []float64{1}
	if s.Log == 10 && s.high < 4*s.low {
		multiples = []float64{1, 1.5, 2, 3, 4, 5, 7}
	} else if s.Log == 10 && s.high < 3000*s.low {
		multiples = []float64{1, 2, 5}
	}
	for power := math.Pow(s.Log, math.Floor(math.Log(s.low)/math.Log(s.Log))); power <= s.high; power *= s.Log {
		for _, multiple := range multiples {
			if v := multiple * power; v >= s.low && v <= s.high && (s.Log == 10 || v >= 1) {
				values = append(values, v)
			}
		}
	}
	return values
}

func (s scale) label(v float64) string {
	if s.Names != nil {
		return shortened(s.Names[int(v)], 12)
	}
	return s.Format(v)
}
