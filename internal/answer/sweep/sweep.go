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
	Rows              []*Row // like Configurations
	Fastest, Cheapest *Row
	Reference         *repeats.Configuration // for speed-ups: the baseline, or else the fastest with the fewest cores
	HasBaseline       bool
	Series            []*Series
}

// Row is a configuration among the others.
type Row struct {
	*repeats.Configuration
	Speedup, Efficiency float64 // against the reference; the second is per core
	// Noise cannot tell it from the fastest, or the cheapest, which it is not.
	NearFastest, NearCheapest bool
}

// Options are the questions beyond the table.
type Options struct {
	Baseline []*account.Account // the reference for the program that they are runs of, or for the only one
	Forecast []int              // numbers of processes
	Ahead    bool               // without those, forecast twice and four times the largest count of each series
}

// Of judges each program among some runs, which must have no Flaw.
func Of(runs []*account.Account, o Options) (all []*Program) {
	programs := repeats.Group(runs)
	for _, group := range programs {
		p, baseline := &Program{Program: group}, o.Baseline
		if len(programs) > 1 && len(baseline) > 0 && len(repeats.ByProgram(append(group.Runs()[:1], baseline[0]))) > 1 {
			baseline = nil
		}
		p.rank(baseline)
		for _, s := range group.Series() {
			p.Series = append(p.Series, newSeries(s, o))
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
		reference, own := p.Reference.Times.Median(), c.Times.Median()
		efficiency := account.Scaling(reference, p.Reference.Cores(), own, c.Cores())
		p.Rows = append(p.Rows, &Row{Configuration: c, Speedup: reference / own, Efficiency: efficiency})
	}
	p.Fastest = slices.MinFunc(p.Rows, func(a, b *Row) int { return repeats.ByTime(a.Configuration, b.Configuration) })
	p.Cheapest = slices.MinFunc(p.Rows, func(a, b *Row) int { return cmp.Compare(a.CoreSeconds(), b.CoreSeconds()) })
	costs := func(c *Row) stats.Sample { return c.Times.Scaled(float64(c.Cores())) }
	for _, c := range p.Rows {
		c.NearFastest = c != p.Fastest && stats.Differs(c.Times, p.Fastest.Times) == stats.WithinNoise
		c.NearCheapest = c != p.Cheapest && stats.Differs(costs(c), costs(p.Cheapest)) == stats.WithinNoise
	}
}

// Singles returns how many configurations have one run, and so an unknown noise.
func (p *Program) Singles() (count int) {
	for _, c := range p.Configurations {
		if len(c.Runs) == 1 {
			count++
		}
	}
	return count
}
