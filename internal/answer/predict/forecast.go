// Package predict says what time a configuration will take, and which to run.
package predict

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/cost"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Outlook is what a series says of counts that were not run.
type Outlook struct {
	Forecasts []Forecast
	Declined  []Refusal
	Checks    []Check // how well the method predicts the largest measured counts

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
	Processes, From   int
	Predicted, Actual float64
}

// Error returns by what share of the actual time the forecast was off.
func (c Check) Error() float64 { return c.Predicted/c.Actual - 1 }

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

func (s *curve) outlook(counts []int) *Outlook {
	const farthest = 16
	first, last := s.points[0], s.points[len(s.points)-1]
	o := &Outlook{Horizon: int(last.Processes * min(last.Processes/first.Processes, farthest))}
	thin, sound := TooFewCounts, false
	if len(s.points) >= LeastCounts {
		o.Checks = s.checks()
		switch work := func(p cost.Point) float64 { return p.Total()[account.Useful] }; {
		case work(last)/work(first) > math.Pow(first.Processes/last.Processes, 0.25):
			thin = WorkGrows
		case !(o.miss(0) < math.Ln2):
			thin = Unreliable
		default:
			sound, o.PaysUntil = true, s.paysUntil(o.Horizon)
			o.IsLimitMeasured = o.PaysUntil > 0 && float64(o.PaysUntil) < last.Processes
		}
	}
	for _, count := range slices.Compact(slices.Sorted(slices.Values(counts))) {
		switch {
		case slices.ContainsFunc(s.Best, func(c *repeats.Configuration) bool { return c.Processes == count }):
			o.decline(count, Measured)
		case !sound:
			o.decline(count, thin)
		case count > o.Horizon || float64(count) < first.Processes:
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

// checks predicts the largest count from the one before, and from the one before that.
func (s *curve) checks() (checks []Check) {
	last := s.points[len(s.points)-1]
	for known := len(s.points) - 1; known >= len(s.points)-2; known-- {
		if usable := s.points[:known]; known >= LeastCounts || known == len(s.points)-1 {
			checks = append(checks, Check{
				Processes: int(last.Processes), From: int(usable[known-1].Processes),
				Predicted: cost.Extrapolate(usable, last.Processes).Time, Actual: last.Time,
			})
		}
	}
	return checks
}

func (o *Outlook) miss(check int) float64 { return math.Abs(math.Log1p(o.Checks[check].Error())) }

// at returns the model's run on that many processes. Between measured counts, it
// lies on the line between their times, on logarithmic axes.
func (s *curve) at(processes float64) cost.Point {
	above := slices.IndexFunc(s.points, func(p cost.Point) bool { return p.Processes >= processes })
	if above < 0 {
		return cost.Extrapolate(s.points, processes)
	}
	p, low, high := cost.Extrapolate(s.points[:above+1], processes), s.points[max(above-1, 0)], s.points[above]
	p.Time = high.Time
	if processes < high.Processes {
		p.Time = low.Time * math.Pow(high.Time/low.Time,
			math.Log(processes/low.Processes)/math.Log(high.Processes/low.Processes))
	}
	return p
}

// pays reports whether more processes save LeastGain for each doubling.
func pays(fewer, more cost.Point) bool {
	return more.Time <= math.Pow(1-LeastGain, math.Log2(more.Processes/fewer.Processes))*fewer.Time
}

// paysUntil goes by the runs as far as they reach: the limit is no earlier than the last
// that pays against the one before it, or against any that was the best until then.
func (s *curve) paysUntil(horizon int) int {
	limit := s.points[0]
	for i, p := range s.points[1:] {
		if pays(limit, p) || pays(s.points[i], p) && p.Time < limit.Time {
			limit = p
		}
	}
	if limit.Processes < s.points[len(s.points)-1].Processes {
		return int(limit.Processes)
	}
	for count := limit.Processes; 2*count <= float64(horizon); count *= 2 {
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
		least, perDoubling = 0.18, 0.06 // as logarithms of a factor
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
	f, doubt := Forecast{Processes: count, Time: ahead.Time}, math.Hypot(noise, missed)
	if best, known := s.bestGrid(count); known { // the best grid may not go on as it went
		disagreement := math.Log(best.Time / ahead.Time)
		f.Grid, f.Time = best.Grid, ahead.Time*math.Exp(gridsWeight*disagreement)
		doubt = math.Hypot(doubt, disagreement/2)
	}
	factor := math.Exp(math.Hypot(distance, doubt))
	f.Low, f.High = f.Time/factor, f.Time*factor
	all := ahead.Total()
	for i, place := range ahead.Places {
		for cause, seconds := range s.renamed(i, place) {
			if share := seconds / all.Sum(); share >= 2*account.Floor {
				f.Dominant = append(f.Dominant, Loss{Place: s.places[i], Cause: account.Cause(cause), Share: share})
			}
		}
	}
	slices.SortStableFunc(f.Dominant, func(a, b Loss) int { return cmp.Compare(b.Share, a.Share) })
	f.Dominant = f.Dominant[:min(len(f.Dominant), mostDominant)]
	return f
}

// curve is the fastest grid of each count.
type curve struct {
	*repeats.Series
	places  []*outline.Node
	points  []cost.Point    // like Best
	settled []account.Costs // of the last point, with the causes that the source shows
}

// renamed moves the costs of each cause that the source rules out in a place to the one that it shows instead.
func (s *curve) renamed(place int, costs account.Costs) account.Costs {
	recorded, gained := s.points[len(s.points)-1].Places[place], s.settled[place]
	for cause := range gained {
		gained[cause] -= recorded[cause]
	}
	shown := gained.Largest()
	for cause, seconds := range costs {
		if recorded[cause] > 0 && s.settled[place][cause] == 0 && gained[shown] > 0 {
			costs[cause] -= seconds
			costs[shown] += seconds
		}
	}
	return costs
}

// OutlookOf predicts the time of a series on some numbers of processes.
func OutlookOf(s *repeats.Series, counts []int) *Outlook {
	ledger := repeats.LineUpRecorded(s.Best...) // a forecast must not depend on whether the source is at hand
	c := &curve{Series: s, places: ledger.Places, settled: repeats.LineUp(s.Best...).Costs[len(s.Best)-1]}
	for k, best := range s.Best {
		c.points = append(c.points,
			cost.Point{Processes: float64(best.Processes), Time: best.Times.Median(), Places: ledger.Costs[k]})
	}
	return c.outlook(counts)
}
