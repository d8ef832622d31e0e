// Package predict says what time a configuration will take, and which to run.
package predict

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/outline"
)

// Outlook is what a series says of counts that were not run.
type Outlook struct {
	Forecasts []Forecast
	Declined  []Refusal
	Checks    []Check // how well the method foretells the largest measured counts

	// PaysUntil is the count whose doubling saves less than LeastGain of the time, or 0
	// if there is none up to Horizon, the farthest that the series can see.
	PaysUntil, Horizon int
	IsLimitMeasured    bool // runs on more processes show it
}

// LeastGain is the share of the time that doubling the processes must save to pay.
const LeastGain = 0.2

// Forecast is the time on one number of processes.
type Forecast struct {
	Processes       int
	Grid            []int // the likeliest to be the fastest; nil unless the runs have several for a count
	Time, Low, High float64
	Dominant        []Loss // the largest first
}

// Loss is one part of a forecast.
type Loss struct {
	Place *outline.Node
	Cause account.Cause // or account.Useful
	Share float64
}

// Check is a forecast of a count that was measured, from smaller ones alone.
type Check struct {
	Processes, From  int
	Foretold, Actual float64
}

// Error returns by what share of the actual time the forecast was off.
func (c Check) Error() float64 { return c.Foretold/c.Actual - 1 }

// Refusal is why there is no forecast for some counts.
type Refusal struct {
	Processes []int
	Reason    Reason
}

// Reason is a way in which the data is too thin.
type Reason uint8

// The reasons.
const (
	Measured     Reason = iota // no forecast is needed
	TooFewCounts               // fewer than LeastCounts
	TooFar                     // beyond the horizon, or below the smallest count
	WorkGrows                  // the problem seems to grow with the processes
	Unreliable                 // the checks missed by a factor of two
)

// LeastCounts is how many numbers of processes a forecast needs: two for a trend, and one to check it.
const LeastCounts = 3

func (s *curve) foresee(counts []int) *Outlook {
	const farthest = 16
	first, last := s.points[0], s.points[len(s.points)-1]
	o := &Outlook{Horizon: int(last.processes * min(last.processes/first.processes, farthest))}
	thin, sound := TooFewCounts, false
	if len(s.points) >= LeastCounts {
		o.Checks = s.checks()
		switch work := func(p point) float64 { return p.total()[account.Useful] }; {
		case work(last)/work(first) > math.Pow(first.processes/last.processes, 0.25):
			thin = WorkGrows
		case !(o.miss(0) < math.Ln2):
			thin = Unreliable
		default:
			sound, o.PaysUntil = true, s.paysUntil(o.Horizon)
			o.IsLimitMeasured = o.PaysUntil > 0 && float64(o.PaysUntil) < last.processes
		}
	}
	for _, count := range slices.Compact(slices.Sorted(slices.Values(counts))) {
		switch {
		case slices.ContainsFunc(s.Best, func(c *repeats.Configuration) bool { return c.Processes == count }):
			o.decline(count, Measured)
		case !sound:
			o.decline(count, thin)
		case count > o.Horizon || float64(count) < first.processes:
			o.decline(count, TooFar)
		default:
			o.Forecasts = append(o.Forecasts, s.forecast(o, count))
		}
	}
	return o
}

func (o *Outlook) decline(count int, reason Reason) {
	i := slices.IndexFunc(o.Declined, func(r Refusal) bool { return r.Reason == reason })
	if i < 0 {
		i, o.Declined = len(o.Declined), append(o.Declined, Refusal{Reason: reason})
	}
	o.Declined[i].Processes = append(o.Declined[i].Processes, count)
}

// checks foretells the largest count from the one before, and from the one before that.
func (s *curve) checks() (checks []Check) {
	last := s.points[len(s.points)-1]
	for known := len(s.points) - 1; known >= len(s.points)-2; known-- {
		if usable := s.points[:known]; known >= LeastCounts || known == len(s.points)-1 {
			checks = append(checks, Check{
				Processes: int(last.processes), From: int(usable[known-1].processes),
				Foretold: carryOn(usable, last.processes).time, Actual: last.time,
			})
		}
	}
	return checks
}

func (o *Outlook) miss(check int) float64 { return math.Abs(math.Log1p(o.Checks[check].Error())) }

// at returns the model's run on that many processes. Between measured counts, it
// lies on the line between their times, on logarithmic axes.
func (s *curve) at(processes float64) point {
	above := slices.IndexFunc(s.points, func(p point) bool { return p.processes >= processes })
	if above < 0 {
		return carryOn(s.points, processes)
	}
	p, low, high := carryOn(s.points[:above+1], processes), s.points[max(above-1, 0)], s.points[above]
	p.time = high.time
	if processes < high.processes {
		p.time = low.time * math.Pow(high.time/low.time,
			math.Log(processes/low.processes)/math.Log(high.processes/low.processes))
	}
	return p
}

// pays reports whether more processes save LeastGain for each doubling.
func pays(fewer, more point) bool {
	return more.time <= math.Pow(1-LeastGain, math.Log2(more.processes/fewer.processes))*fewer.time
}

// paysUntil goes by the runs as far as they reach: the limit is no earlier than the last
// that pays against the one before it, or against any that was the best until then.
func (s *curve) paysUntil(horizon int) int {
	limit := s.points[0]
	for i, p := range s.points[1:] {
		if pays(limit, p) || pays(s.points[i], p) && p.time < limit.time {
			limit = p
		}
	}
	if limit.processes < s.points[len(s.points)-1].processes {
		return int(limit.processes)
	}
	for count := limit.processes; 2*count <= float64(horizon); count *= 2 {
		if !pays(s.at(count), s.at(2*count)) {
			return int(count)
		}
	}
	return 0
}

// bestGrid returns the plan's estimate of the fastest grid of a count. It reports false if
// the runs show nothing of grids.
func (s *curve) bestGrid(processes int) (Estimate, bool) {
	const mostGrids = 2000
	axes := len(s.Best[len(s.Best)-1].Grid)
	if len(s.All) == len(s.Best) || axes > dvm.MostAxes || gridCount(processes, axes) > mostGrids {
		return Estimate{}, false
	}
	var choices []dvm.Choice
	for _, grid := range dvm.Grids(processes, axes) {
		choices = append(choices, dvm.Choice{Grid: grid, Threads: max(s.Threads, 1), DevicesEach: s.DevicesEach})
	}
	settings := Usual // more processes come with more nodes, and the runs have shown the trend
	settings.Crowding, settings.Saturation = 0, 0.1
	estimates := Evidence{Known: s.All, Settings: settings}.Estimates(choices)
	return slices.MinFunc(estimates, byTime), true
}

// forecast gives a range that grows with the distance, the noise of the last count and
// the misses of the checks. Those are independent, so their squares add up.
func (s *curve) forecast(o *Outlook, count int) Forecast {
	const (
		least, perDoubling = 0.10, 0.07 // as logarithms of a factor
		singleRunNoise     = 0.08
		mostDominant       = 3
		gridsWeight        = 1.0 / 3 // of the model of all grids, against the trend of the best
	)
	ahead, largest := s.at(float64(count)), s.Best[len(s.Best)-1]
	noise := math.Log(largest.Times.High()/largest.Times.Low()) / math.Sqrt(float64(len(largest.Runs))) / 2
	if len(largest.Runs) == 1 {
		noise = singleRunNoise
	}
	var missed float64
	for i := range o.Checks {
		missed += o.miss(i) / float64(len(o.Checks))
	}
	distance := least + perDoubling*max(math.Log2(float64(count)/float64(largest.Processes)), 0)
	f, doubt := Forecast{Processes: count, Time: ahead.time}, math.Hypot(noise, missed)
	if best, known := s.bestGrid(count); known { // the best grid may not go on as it went
		disagreement := math.Log(best.Time / ahead.time)
		f.Grid, f.Time = best.Grid, ahead.time*math.Exp(gridsWeight*disagreement)
		doubt = math.Hypot(doubt, disagreement/2)
	}
	factor := math.Exp(math.Hypot(distance, doubt))
	f.Low, f.High = f.Time/factor, f.Time*factor
	all := ahead.total()
	for i, place := range ahead.places {
		for cause, seconds := range place {
			if share := seconds / all.Sum(); share >= 2*account.Floor {
				f.Dominant = append(f.Dominant, Loss{Place: s.places[i], Cause: account.Cause(cause), Share: share})
			}
		}
	}
	slices.SortStableFunc(f.Dominant, func(a, b Loss) int { return cmp.Compare(b.Share, a.Share) })
	f.Dominant = f.Dominant[:min(len(f.Dominant), mostDominant)]
	return f
}

// point is a measurement: the parts of each place.
type point struct {
	processes float64
	time      float64
	places    []account.Costs
}

func (p point) total() (sum account.Costs) {
	for _, place := range p.places {
		sum.Add(place)
	}
	return sum
}

// curve is the fastest grid of each count.
type curve struct {
	*repeats.Series
	places []*outline.Node
	points []point // like Best
}

// Foresee foretells the time of a series on some numbers of processes.
func Foresee(s *repeats.Series, counts []int) *Outlook {
	ledger := repeats.LineUp(s.Best...)
	c := &curve{Series: s, places: ledger.Places}
	for k, best := range s.Best {
		c.points = append(c.points,
			point{processes: float64(best.Processes), time: best.Times.Median(), places: ledger.Costs[k]})
	}
	return c.foresee(counts)
}
