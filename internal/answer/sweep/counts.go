package sweep

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Count is the configurations with one number of cores, and of GPUs.
type Count struct {
	Rows        []*Row // the fastest first
	Best, Worst *Row
	Differs     bool                 // the two do, beyond noise
	Why         []repeats.Difference // what the worst has more than the best, the main cause first
}

// Saves returns the share of the worst's time that the best saves.
func (c *Count) Saves() float64 { return 1 - c.Best.Times.Median()/c.Worst.Times.Median() }

func (p *Program) findBestOfCounts() {
	byCount := func(a, b *Row) int { return cmp.Or(a.Cores()-b.Cores(), a.Devices-b.Devices) }
	for _, r := range slices.SortedStableFunc(slices.Values(p.Rows),
		func(a, b *Row) int { return cmp.Or(byCount(a, b), byTime(a, b)) }) {
		if len(p.Counts) == 0 || byCount(p.Counts[len(p.Counts)-1].Best, r) != 0 {
			p.Counts, r.BestOfCount = append(p.Counts, &Count{Best: r}), true
		}
		c := p.Counts[len(p.Counts)-1]
		c.Rows, c.Worst = append(c.Rows, r), r
		r.NearBest = r != c.Best && p.ties(c.Best.Times, r.Times)
	}
	for _, c := range p.Counts {
		// The best and the worst are the extremes of many, and so differ more than most by chance.
		change := stats.Test{Noise: p.Noise, Among: len(c.Rows) - 1}.Of(c.Best.Times, c.Worst.Times)
		c.Differs = c.Best != c.Worst && (change.Differs() || !change.Measured)
		if c.Differs {
			c.Why = repeats.Differences(c.Best.Configuration, c.Worst.Configuration)
		}
		if c.Best.Efficiency >= p.LeastEfficiency {
			p.Efficient = c.Best
		}
	}
}
