// Package sweep says which of the configurations that were run is best, and how a
// program scales. It gives facts; package wording makes sentences of them.
package sweep

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Program is the verdict on the runs of one program.
type Program struct {
	*repeats.Program
	Options
	Rows              []*Row // like Configurations
	Fastest, Cheapest *Row
	Efficient         *Row     // the best of the largest count that keeps LeastEfficiency; may be nil
	Counts            []*Count // by rising cores

	Reference   *repeats.Configuration // for speed-ups: the baseline, or else the fastest with the fewest cores
	HasBaseline bool
	Series      []*Series
	Noise       stats.Noise
	LooksWeak   bool // the problem seems to grow with the cores
	LooksStrong bool // it seems to stay the same
}

// Row is a configuration among the others.
type Row struct {
	*repeats.Configuration
	Speedup, Efficiency float64 // against the reference; the second is per core
	// Work is its useful work over the reference's: of all cores together or, in weak scaling, of each.
	Work float64
	// Cause is that of its largest loss, or account.Useful for none. With WorkGrows, the
	// growth of its useful work costs more than that.
	Cause     account.Cause
	WorkGrows bool

	BestOfCount bool
	// It ties with the fastest, the cheapest or the best of its count, which it is not.
	NearFastest, NearCheapest, NearBest bool
}

// CauseKey returns the row's cause as programs read it, or "" for none.
func (r *Row) CauseKey() string {
	if r.WorkGrows {
		return "work_growth"
	}
	return r.Cause.String()
}

// Options are the questions beyond the table.
type Options struct {
	Baseline        []*account.Account // the reference for the program that they are runs of, or for the only one
	Forecast        []int              // numbers of processes
	Weak            bool               // the problem grows with the cores
	Cores           int                // the most that a configuration may have; 0 for any
	LeastEfficiency float64
	Ahead           bool // without those, forecast twice and four times the largest count of each series
	// Settled returns a configuration's account with the causes that advice gives it. It may be nil.
	Settled func(*repeats.Configuration) *account.Account
}

// UsualEfficiency is the least that counts as efficient, unless the user names another.
const UsualEfficiency = 0.7

// Of judges each program among some runs, which must have no Flaw.
func Of(runs []*account.Account, o Options) (all []*Program) {
	o.LeastEfficiency = cmp.Or(o.LeastEfficiency, UsualEfficiency)
	programs := repeats.Group(runs)
	for _, group := range programs {
		p, baseline := &Program{Program: group, Options: o, Noise: repeats.NoiseOf(group.Configurations...)}, o.Baseline
		if len(programs) > 1 && len(baseline) > 0 && len(repeats.ByProgram(append(group.Runs()[:1], baseline[0]))) > 1 {
			baseline = nil
		}
		for _, c := range group.Configurations {
			if o.Settled != nil {
				c.Settle(o.Settled(c))
			}
		}
		p.rank(baseline)
		p.findBestOfCounts()
		for _, s := range group.Series() {
			p.Series, p.LooksWeak = append(p.Series, newSeries(s, o)), p.LooksWeak || s.LooksWeak()
			p.LooksStrong = p.LooksStrong || s.LooksStrong()
		}
		all = append(all, p)
	}
	return all
}

func (p *Program) rank(baseline []*account.Account) {
	p.Reference = slices.MinFunc(p.Configurations, func(a, b *repeats.Configuration) int {
		return cmp.Or(a.Cores()-b.Cores(), a.Devices-b.Devices, repeats.ByTime(a, b))
	})
	p.HasBaseline = len(baseline) > 0
	if p.HasBaseline {
		p.Reference = repeats.NewConfiguration(baseline)
		p.Reference.Label = text.CommonPath(repeats.Names(baseline))
	}
	for _, c := range p.Configurations {
		p.Rows = append(p.Rows, p.newRow(c))
	}
	p.Fastest = slices.MinFunc(p.Rows, byTime)
	p.Cheapest = slices.MinFunc(p.Rows, func(a, b *Row) int { return cmp.Compare(a.CoreSeconds(), b.CoreSeconds()) })
	costs := func(c *Row) stats.Sample { return c.Times.Scaled(float64(c.Cores())) }
	for _, c := range p.Rows {
		c.NearFastest = c != p.Fastest && p.ties(p.Fastest.Times, c.Times)
		c.NearCheapest = c != p.Cheapest && p.ties(costs(p.Cheapest), costs(c))
	}
}

func (p *Program) newRow(c *repeats.Configuration) *Row {
	reference, growth := p.Reference.Times.Median(), float64(c.Cores())/float64(p.Reference.Cores())
	r := &Row{Configuration: c, Speedup: reference / c.Times.Median(), Cause: c.Settled().Leading()}
	r.Efficiency = account.Scaling(reference, p.Reference.Cores(), c.Times.Median(), c.Cores())
	useful, ideal := c.Pooled.Total()[account.Useful], p.Reference.Pooled.Total()[account.Useful]/growth
	if p.Weak {
		r.Efficiency, r.Speedup, ideal = r.Speedup, r.Speedup*growth, ideal*growth
	}
	r.Work = useful / ideal
	largest := 0.0
	if r.Cause != account.Useful { // over all places, like the growth
		largest = c.Settled().Total()[r.Cause]
	}
	r.WorkGrows = r.Work > NotableWork && useful-ideal > max(largest, account.Floor*c.Times.Median()) &&
		c.Devices == p.Reference.Devices
	return r
}

// NotableWork is the least factor between useful works that noise does not make.
const NotableWork = 1.2

// NearShare is the most by which a time may exceed the best, and still tie with it.
const NearShare = 0.15

// ties reports whether there is evidence that a time is about that of the best: it is
// close, noise could have swapped the two, and the runs rule out that it is much slower.
func (p *Program) ties(best, other stats.Sample) bool {
	const far = 0.5
	change := stats.Test{Noise: p.Noise}.Of(best, other)
	return change.Measured && !change.Differs() && other.Median() <= (1+NearShare)*best.Median() && change.High < far
}

// Ties returns the rows of which near reports true, the nearest first.
func (p *Program) Ties(near func(*Row) bool) []*Row {
	rows := slices.DeleteFunc(slices.Clone(p.Rows), func(r *Row) bool { return !near(r) })
	slices.SortStableFunc(rows, byTime)
	return rows
}

func byTime(a, b *Row) int { return repeats.ByTime(a.Configuration, b.Configuration) }

// Singles returns how many configurations have one run, and so an unknown noise.
func (p *Program) Singles() (count int) {
	for _, c := range p.Configurations {
		if len(c.Runs) == 1 {
			count++
		}
	}
	return count
}

// HasReference reports whether speed-ups mean anything: a lone configuration is its own reference.
func (p *Program) HasReference() bool { return len(p.Rows) > 1 || p.HasBaseline }
