package predict

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Question is what a plan is asked.
type Question struct {
	Space
	Batch int // how many runs to name; 0 for one
	// LeastEfficiency, against the fastest run with the fewest cores, is what the best must keep. 0 asks only
	// for speed.
	LeastEfficiency float64
}

// Plan is the best configuration so far, and what to run next.
type Plan struct {
	Best       *Estimate  // with its measured time; nil if no run qualifies
	Next       []Estimate // empty if more runs are unlikely to pay
	Reason     Purpose    // of the first of them
	Lesson     *Lesson    // may be nil
	Candidates int
	Runs       int

	Question
	Efficiency float64 // of Best, if the question asks for one
}

// Purpose is what a next run is for.
type Purpose uint8

// The purposes.
const (
	Done      Purpose = iota
	Exhausted         // done, since every candidate has been tried
	Start
	Baseline  // that gains are stated against, where other runs came before it
	Reference // for efficiencies
	Search
	Repeat // of leaders that are close
)

// planner is a plan in the making.
type planner struct {
	*Plan
	*fittedModel
	measured  map[string]*repeats.Configuration
	avoided   map[string]bool // by key, as is measured
	tried     []*prediction   // the best first
	untried   []*prediction
	reference float64 // the logarithm of its core-seconds; +Inf if there is none to keep to
}

// Plan answers a question. The same evidence gives the same plan.
func (e Evidence) Plan(q Question) (*Plan, error) {
	layout := e.layout(0)
	q.isUndistributed = layout.DistributesNothing
	choices, err := q.choices(e.Known, layout.Axes)
	if err != nil {
		return nil, err
	}
	p := &planner{
		Plan: &Plan{Question: q, Candidates: len(choices)}, fittedModel: e.learn(choices), reference: math.Inf(1),
	}
	p.sort(e, choices)
	fewest := slices.MinFunc(choices, func(a, b dvm.Choice) int { return a.Cores() - b.Cores() }).Cores()
	needsReference := q.LeastEfficiency > 0 && !p.takeReference(e.Known, fewest)
	p.findBest()
	p.proposeBaseline(choices)
	if needsReference && p.wanted() > 0 {
		p.proposeReference()
	}
	p.search()
	if len(p.Next) == 0 {
		p.proposeRepeats()
	}
	if len(p.Next) == 0 && len(p.untried) == 0 {
		p.Reason = Exhausted
	}
	p.Lesson = lessonOf(e.Known, p.noise)
	if q.isUndistributed {
		p.Lesson = &Lesson{Axis: NothingDistributed}
	}
	return p.Plan, nil
}

// Prefer makes a configuration the best, where fresh runs have settled that.
func (p *Plan) Prefer(c *repeats.Configuration) {
	if p.Best == nil || p.Best.Key() != c.Key() {
		p.Best = &Estimate{
			Choice: c.Choice(), Time: c.Times.Median(), Low: c.Times.Low(), High: c.Times.High(), Runs: len(c.Runs),
		}
	}
}

// sort parts the choices into those that were run and those that may be.
func (p *planner) sort(e Evidence, choices []dvm.Choice) {
	p.measured = map[string]*repeats.Configuration{}
	for _, c := range e.Known {
		p.measured[c.Key()] = c
		p.Runs += len(c.Runs)
	}
	p.avoided = map[string]bool{}
	for _, c := range e.Failed {
		p.avoided[c.Key()] = true
	}
	var failures []*prediction
	for _, c := range choices {
		switch key := c.Key(); {
		case p.measured[key] != nil:
			p.tried = append(p.tried, p.predict(c))
		case p.avoided[key]:
			failures = append(failures, p.predict(c))
		default:
			p.untried = append(p.untried, p.predict(c))
		}
	}
	if p.Runs == 0 { // try something unlike them
		for _, b := range failures {
			p.assumeRun(*b, p.noise, slices.Concat(failures, p.untried))
		}
	}
}

// standing is the logarithm of a tried choice's time. The model tempers a time that has few runs.
func (p *planner) standing(b *prediction) float64 {
	if c := p.measured[b.Key()]; len(c.Runs) >= enoughRepeats {
		return math.Log(c.Times.Median())
	}
	return b.mean
}

const enoughRepeats = 3

// takeReference reports whether some run has as few cores as any choice.
func (p *planner) takeReference(known []*repeats.Configuration, fewest int) bool {
	if len(known) == 0 {
		return false
	}
	c := slices.MinFunc(known, func(a, b *repeats.Configuration) int {
		return cmp.Or(a.Cores()-b.Cores(), repeats.ByTime(a, b))
	})
	p.reference = math.Log(c.CoreSeconds())
	return c.Cores() <= fewest || !slices.ContainsFunc(p.untried,
		func(b *prediction) bool { return b.Cores() < c.Cores() })
}

// bound returns the logarithm of the longest time with which a choice is efficient enough.
func (p *planner) bound(c dvm.Choice) float64 {
	return p.reference - math.Log(p.LeastEfficiency*float64(c.Cores()))
}

func (p *planner) findBest() {
	p.tried = slices.DeleteFunc(p.tried, func(b *prediction) bool {
		return math.Log(p.measured[b.Key()].Times.Median()) > p.bound(b.Choice)+1e-9
	})
	if len(p.tried) == 0 {
		return
	}
	standings := map[*prediction]float64{}
	for _, b := range p.tried {
		standings[b] = p.standing(b)
	}
	slices.SortStableFunc(p.tried, func(a, b *prediction) int { return cmp.Compare(standings[a], standings[b]) })
	// The model orders the repeats, but what is called the best is never slower than another.
	timeOf := func(b *prediction) float64 { return p.measured[b.Key()].Times.Median() }
	fastest := slices.MinFunc(p.tried, func(a, b *prediction) int { return cmp.Compare(timeOf(a), timeOf(b)) })
	p.tried = slices.Insert(slices.DeleteFunc(p.tried, func(b *prediction) bool { return b == fastest }), 0, fastest)
	c := p.measured[fastest.Key()]
	best := p.estimate(fastest)
	best.Time, best.Runs = c.Times.Median(), len(c.Runs)
	best.Low, best.High = min(best.Low, c.Times.Low()), max(best.High, c.Times.High())
	p.Best, p.Efficiency = &best, math.Exp(p.reference)/c.CoreSeconds()
}

func (p *planner) wanted() int { return max(p.Batch, 1) - len(p.Next) }

func (p *planner) propose(b *prediction, reason Purpose) {
	p.Next, p.Reason = append(p.Next, p.estimate(b)), cmp.Or(p.Reason, reason)
	p.untried = slices.DeleteFunc(p.untried, func(other *prediction) bool { return other == b })
	if p.wanted() > 0 {
		p.assumeRun(*b, p.noise, p.untried)
	}
}

func (p *planner) proposeReference() {
	if len(p.untried) > 0 {
		p.propose(slices.MinFunc(p.untried, func(a, b *prediction) int {
			return cmp.Or(a.Cores()-b.Cores(), cmp.Compare(a.mean, b.mean))
		}), Reference)
	}
}

// search takes the choices of the largest expected improvement. Each is assumed to come
// out as expected, so that the next is one that would teach something else.
func (p *planner) search() {
	const worthwhile = 0.002 // of the time
	best, reason := math.Inf(1), Start
	if p.Best != nil {
		best, reason = p.standing(p.tried[0]), Search
		for _, b := range p.tried {
			best = min(best, p.standing(b))
		}
	}
	// A few runs cannot show that the model is right.
	mayStop := len(p.measured) > p.axes+3
	for p.wanted() > 0 && len(p.untried) > 0 {
		var chosen *prediction
		most := math.Inf(-1)
		for _, b := range p.withinReach() {
			promise := -b.mean
			if !math.IsInf(best, 1) {
				// For the time that it takes.
				promise = b.improvement(best, p.bound(b.Choice)) / math.Exp(max(b.mean-best, 0))
			} else if len(p.avoided) > 0 {
				promise += 2 * math.Sqrt(b.variance)
			}
			if promise > most+1e-12 || chosen == nil {
				chosen, most = b, promise
			}
		}
		if most < worthwhile && mayStop && p.Best != nil && len(p.Next) == 0 {
			chosen = p.fromUntriedFamily()
		}
		if chosen == nil {
			return
		}
		if chosen.mean <= p.bound(chosen.Choice) {
			best = min(best, chosen.mean)
		}
		p.propose(chosen, reason)
	}
}

// fromUntriedFamily returns the likeliest choice on the best's cores that cuts a number of axes which no run
// on those cores has, or nil. The model may order such choices, but only a run can rule them out.
func (p *planner) fromUntriedFamily() (likeliest *prediction) {
	family := func(c dvm.Choice) int {
		return len(slices.DeleteFunc(slices.Clone(c.Grid), func(size int) bool { return size == 1 }))
	}
	isTried := map[int]bool{}
	for _, c := range p.measured {
		isTried[family(c.Choice())] = isTried[family(c.Choice())] || c.Cores() == p.Best.Cores()
	}
	for _, b := range p.untried {
		if b.Cores() == p.Best.Cores() && !isTried[family(b.Choice)] && (likeliest == nil || b.mean < likeliest.mean) {
			likeliest = b
		}
	}
	return likeliest
}

// withinReach returns the untried choices that have at least a quarter of the cores of some
// run, or all if none has. A far smaller one could take too long to be worth its lesson.
func (p *planner) withinReach() []*prediction {
	const step = 4
	fewest := int(p.mostCores)
	for _, c := range p.measured {
		fewest = min(fewest, c.Cores())
	}
	near := slices.DeleteFunc(slices.Clone(p.untried), func(b *prediction) bool { return step*b.Cores() < fewest })
	if len(near) == 0 {
		return p.untried
	}
	return near
}

// proposeRepeats asks for more runs of the leaders, if noise could have swapped them and it would matter.
func (p *planner) proposeRepeats() {
	const mostLeaders, matters = 3, 0.005
	var leaders []*prediction
	for _, b := range p.tried[min(1, len(p.tried)):min(mostLeaders, len(p.tried))] {
		gap := prediction{mean: p.standing(b), variance: b.variance + p.tried[0].variance}
		if gap.improvement(p.standing(p.tried[0]), math.Inf(1)) > matters {
			leaders = append(leaders, b)
		}
	}
	if leaders == nil {
		return
	}
	runs := func(b *prediction) int { return len(p.measured[b.Key()].Runs) }
	leaders = slices.Insert(leaders, 0, p.tried[0])
	slices.SortStableFunc(leaders, func(a, b *prediction) int { return runs(a) - runs(b) })
	for _, b := range leaders {
		if runs(b) < enoughRepeats && p.wanted() > 0 && !p.avoided[b.Key()] {
			again := p.estimate(b)
			again.Runs = runs(b)
			p.Next, p.Reason = append(p.Next, again), Repeat
		}
	}
}
