package predict

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// proposeBaseline asks for the run that a user would make with no search, unless it has been made:
// gains are stated against it. That is the squarest grid of the most processes, or the one that the
// user named.
func (p *planner) proposeBaseline(choices []dvm.Choice) {
	own := slices.DeleteFunc(slices.Clone(choices), func(c dvm.Choice) bool { return c.Threads != p.UsualThreads })
	usual := slices.MinFunc(choices, byUsualness)
	if len(own) > 0 {
		usual = slices.MinFunc(own, byUsualness)
	} else if p.isUndistributed && p.Space.Candidates == nil {
		usual = slices.MaxFunc(choices, func(a, b dvm.Choice) int { return a.Threads - b.Threads })
	}
	isBaseline := func(c dvm.Choice) bool { return byUsualness(c, usual) == 0 }
	if p.From != nil {
		isBaseline = p.isFrom
	}
	var best *prediction
	for _, b := range p.untried {
		if isBaseline(b.Choice) && (best == nil || b.mean < best.mean) {
			best = b
		}
	}
	isMade := slices.ContainsFunc(choices, func(c dvm.Choice) bool {
		return isBaseline(c) && (p.measured[c.Key()] != nil || p.avoided[c.Key()])
	})
	switch {
	case best == nil || isMade:
	case p.Runs == 0:
		p.propose(best, Start)
	default:
		p.propose(best, Baseline)
	}
}

func byUsualness(a, b dvm.Choice) int {
	return cmp.Or(b.Processes()-a.Processes(), a.Threads-b.Threads, cmp.Compare(oblongness(a), oblongness(b)))
}

// oblongness is least for the squarest grid, and the same whatever the order of the axes.
func oblongness(c dvm.Choice) (sum float64) {
	for _, size := range slices.Sorted(slices.Values(c.Grid)) {
		sum += math.Pow(math.Log(float64(size)), 2)
	}
	return sum
}
