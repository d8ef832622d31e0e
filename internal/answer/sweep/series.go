package sweep

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Series is how a program scales with one number of threads, and of GPUs, a process.
type Series struct {
	*repeats.Series
	Limits  []Limit              // the costliest first
	Growth  []repeats.Difference // instead, in weak scaling: what the largest count adds to the smallest
	Outlook *predict.Outlook     // nil unless a forecast was asked for
	IsWeak  bool                 // the user says that the problem grows with the cores

	ledger repeats.Ledger // of Best
}

// Forecasts returns those that were asked for and made.
func (s *Series) Forecasts() []predict.Forecast {
	if s.Outlook == nil {
		return nil
	}
	return s.Outlook.Forecasts
}

// Limit is a place that stops scaling.
type Limit struct {
	Place *outline.Node
	From  int           // processes; more of them gain it less than half of what they should
	Cause account.Cause // whose core-seconds grow the most from there on, or account.Useful
	Share float64       // of the run on the most processes
}

func newSeries(runs *repeats.Series, o Options) *Series {
	s := &Series{Series: runs, ledger: repeats.LineUp(runs.Best...), IsWeak: o.Weak}
	if o.Weak {
		s.Growth = repeats.Differences(runs.Best[0], runs.Best[len(runs.Best)-1])
	} else {
		s.findLimits()
	}
	if largest := s.Best[len(s.Best)-1].Processes; len(o.Forecast) > 0 {
		s.Outlook = predict.OutlookOf(runs, o.Forecast)
	} else if o.Ahead && len(s.Best) > 1 {
		s.Outlook = predict.OutlookOf(runs, []int{2 * largest, 4 * largest})
	}
	return s
}

// findLimits looks at each place that matters on the most processes. It has stopped
// scaling from the first count after which its time falls by less than the square root
// of the growth in processes, both to the next count and to the last.
func (s *Series) findLimits() {
	last, costs := len(s.Best)-1, s.ledger.Costs
	processes := func(k int) float64 { return float64(s.Best[k].Processes) }
	for i, place := range s.ledger.Places {
		share := costs[last][i].Sum() / s.Best[last].Times.Median()
		stalls := func(from, to int) bool {
			return costs[to][i].Sum()/costs[from][i].Sum() > math.Sqrt(processes(from)/processes(to))
		}
		for from := range last {
			if share < account.Floor || !stalls(from, from+1) || !stalls(from, last) {
				continue
			}
			var growth account.Costs
			for cause := range growth {
				growth[cause] = float64(costs[last][i][cause]*processes(last)) -
					float64(costs[from][i][cause]*processes(from))
			}
			s.Limits = append(s.Limits,
				Limit{Place: place, From: s.Best[from].Processes, Cause: growth.Largest(), Share: share})
			break
		}
	}
	slices.SortStableFunc(s.Limits, func(a, b Limit) int { return cmp.Compare(b.Share, a.Share) })
}

// Loop is what a place adds to the run on each count, with the waiting that it causes.
type Loop struct {
	Place   *outline.Node
	Costs   []float64 // like Series.Best
	Scaling float64   // its efficiency on the last count, against the first
	Last    int       // its ID in the typical run of the last count, or the root's
}

// Worst returns the loop that scales worst, of those that take a twentieth of the largest run. It
// is nil unless there are several places and several counts.
func (s *Series) Worst() *Loop {
	last := len(s.Best) - 1
	loops := slices.DeleteFunc(s.Loops(), func(l Loop) bool {
		return l.Costs[last] < account.Floor*s.Best[last].Times.Median() || !(l.Scaling >= 0)
	})
	if last == 0 || len(loops) == 0 || len(s.ledger.Places) < 2 {
		return nil
	}
	return new(slices.MinFunc(loops, func(a, b Loop) int { return cmp.Compare(a.Scaling, b.Scaling) }))
}

// Loops returns the places that take a thousandth of some run, the costliest on the last count first.
func (s *Series) Loops() (loops []Loop) {
	last, ids := len(s.Best)-1, map[outline.Place]int{}
	for _, n := range slices.Backward(s.Best[last].Typical.Outline) {
		ids[n.Place] = n.ID
	}
	for i, place := range s.ledger.Places {
		loop, notable := Loop{Place: place, Last: ids[place.Place]}, false
		for k, c := range s.Best {
			seconds := s.ledger.Costs[k][i].Sum()
			loop.Costs, notable = append(loop.Costs, seconds), notable || seconds > c.Times.Median()/1000
		}
		loop.Scaling = account.Scaling(loop.Costs[0], s.Best[0].Cores(), loop.Costs[last], s.Best[last].Cores())
		if s.IsWeak {
			loop.Scaling = loop.Costs[0] / loop.Costs[last]
		}
		if notable {
			loops = append(loops, loop)
		}
	}
	slices.SortStableFunc(loops, func(a, b Loop) int { return cmp.Compare(b.Costs[last], a.Costs[last]) })
	return loops
}
