package sweep

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Series is a program's configurations with one number of threads, and of GPUs, a process.
type Series struct {
	Threads, DevicesEach int
	Best                 []*Configuration // the fastest grid for each number of processes, rising
	Limits               []Limit          // the costliest first
	Outlook              *Outlook         // nil unless a forecast was asked for

	places []*analysis.Interval
	points []point // like Best
}

// Holds reports whether a configuration belongs to the series, be its grid the fastest or not.
func (s *Series) Holds(c *Configuration) bool {
	return s.Threads == c.Threads && s.DevicesEach == c.DevicesEach()
}

// point is a measurement: the parts of each place.
type point struct {
	processes float64
	time      float64
	places    []parts
}

// Limit is a place that stops scaling.
type Limit struct {
	Place *analysis.Interval
	From  int          // processes; more of them gain it less than half of what they should
	Cause advice.Cause // whose core-seconds grow the most from there on, or NoCause
	Share float64      // of the run on the most processes
}

func seriesOf(configurations []*Configuration, o Options) (all []*Series) {
	var s *Series
	for _, c := range configurations {
		if s == nil || !s.Holds(c) {
			s = &Series{Threads: c.Threads, DevicesEach: c.DevicesEach()}
			all = append(all, s)
		}
		if last := len(s.Best) - 1; last < 0 || s.Best[last].Processes != c.Processes {
			s.Best = append(s.Best, c)
		} else if byTime(c, s.Best[last]) < 0 {
			s.Best[last] = c
		}
	}
	for _, s := range all {
		s.measure()
		s.findLimits()
		if largest := s.Best[len(s.Best)-1].Processes; len(o.Forecast) > 0 {
			s.Outlook = s.foresee(o.Forecast)
		} else if o.Ahead && len(s.Best) > 1 {
			s.Outlook = s.foresee([]int{2 * largest, 4 * largest})
		}
	}
	return all
}

// measure lines up the places of all counts. If the builds time different loops, the
// program as a whole is the only place that they have in common.
func (s *Series) measure() {
	index := map[line]int{}
	for _, c := range s.Best {
		p := point{processes: float64(c.Processes), time: c.Times.Median()}
		for _, cost := range c.costs() {
			iv := c.Typical.Outline.Intervals[cost.interval]
			i, known := index[lineOf(iv)]
			if !known {
				i = len(s.places)
				index[lineOf(iv)], s.places = i, append(s.places, iv)
			}
			p.places = append(p.places, make([]parts, len(s.places)-len(p.places))...)
			p.places[i].add(cost.parts)
		}
		s.points = append(s.points, p)
	}
	whole := slices.ContainsFunc(s.Best, func(c *Configuration) bool { return 10*len(c.Typical.costs) < 9*len(s.places) })
	for i := range s.points {
		p := &s.points[i]
		p.places = append(p.places, make([]parts, len(s.places)-len(p.places))...)
		if whole {
			p.places = []parts{p.total()}
		}
	}
	if whole {
		root := *s.places[0]
		root.Children = nil
		s.places = []*analysis.Interval{&root}
	}
}

func (p point) total() (sum parts) {
	for _, place := range p.places {
		sum.add(place)
	}
	return sum
}

// findLimits looks at each place that matters on the most processes. It has stopped
// scaling from the first count after which its time falls by less than the square root
// of the growth in processes, both to the next count and to the last.
func (s *Series) findLimits() {
	last := s.points[len(s.points)-1]
	for i, place := range s.places {
		share := last.places[i].sum() / last.time
		stalls := func(from, to point) bool {
			return to.places[i].sum()/from.places[i].sum() > math.Sqrt(from.processes/to.processes)
		}
		for k, from := range s.points[:len(s.points)-1] {
			if share < advice.Floor || !stalls(from, s.points[k+1]) || !stalls(from, last) {
				continue
			}
			var growth parts
			for cause := range growth {
				growth[cause] = float64(last.places[i][cause]*last.processes) - float64(from.places[i][cause]*from.processes)
			}
			s.Limits = append(s.Limits, Limit{Place: place, From: int(from.processes), Cause: growth.largest(), Share: share})
			break
		}
	}
	slices.SortStableFunc(s.Limits, func(a, b Limit) int { return cmp.Compare(b.Share, a.Share) })
}

func (p *parts) largest() advice.Cause {
	return advice.Cause(max(slices.Index(p[:], slices.Max(p[:])), 0))
}

// Loop is what a place adds to the run on each count, with the waiting that it causes.
type Loop struct {
	Place   *analysis.Interval
	Costs   []float64 // like Series.Best
	Scaling float64   // its speed-up from the first count to the last, over the growth in processes
	Last    int       // its ID in the typical run of the last count, or the root's
}

// Loops returns the places that take a thousandth of some run, the costliest on the last count first.
func (s *Series) Loops() (loops []Loop) {
	last, ids := len(s.points)-1, map[line]int{}
	for _, iv := range slices.Backward(s.Best[last].Typical.Outline.Intervals) {
		ids[lineOf(iv)] = iv.ID
	}
	for i, place := range s.places {
		loop, notable := Loop{Place: place, Last: ids[lineOf(place)]}, false
		for _, p := range s.points {
			loop.Costs, notable = append(loop.Costs, p.places[i].sum()), notable || p.places[i].sum() > p.time/1000
		}
		loop.Scaling = loop.Costs[0] / loop.Costs[last] * s.points[0].processes / s.points[last].processes
		if notable {
			loops = append(loops, loop)
		}
	}
	slices.SortStableFunc(loops, func(a, b Loop) int { return cmp.Compare(b.Costs[last], a.Costs[last]) })
	return loops
}
