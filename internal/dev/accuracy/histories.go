package main

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/stats"
)

// plot is what really happens in a simulated history.
type plot struct {
	steps  []int // the versions that add a step
	fall   int   // the version that takes a step away, or 0
	drifts bool
	spike  int // the version, or 0
}

var plotNames = [...]string{
	"no change", "a spike", "a step", "two steps", "a drift", "a drift, last spike", "up and down",
}

// plotsOf puts steps and spikes anywhere but at the last version. Two steps have a level of two versions between them.
func plotsOf(random *rand.Rand, versions int) [len(plotNames)]*plot {
	within := func(from, to int) int { return from + random.IntN(to-from) }
	plots := [len(plotNames)]*plot{{}, {spike: within(1, versions-1)}, {steps: []int{within(1, versions-1)}}}
	if versions > stats.FewestOnALine {
		first := within(1, versions-3)
		plots[3] = &plot{steps: []int{first, within(first+2, versions-1)}}
		plots[4], plots[5] = &plot{drifts: true}, &plot{drifts: true, spike: versions - 1}
		plots[6] = &plot{steps: []int{first}, fall: plots[3].steps[1]}
	}
	return plots
}

func (p plot) time(version, versions int) float64 {
	const step, drift, spike = 1.3, 1.5, 1.5
	time := 1.0
	for _, at := range p.steps {
		if at <= version {
			time *= step
		}
	}
	if p.fall > 0 && p.fall <= version {
		time /= step
	}
	if p.drifts {
		time *= math.Pow(drift, float64(version)/float64(versions-1))
	}
	if p.spike > 0 && version == p.spike {
		time *= spike
	}
	return time
}

// changesAt reports whether a step would rightly be put at a version. A spike at the last one cannot be told from one.
func (p plot) changesAt(version, versions int) bool {
	return slices.Contains(p.steps, version) || version == p.spike && version == versions-1
}

// goesTheWayOf reports whether the time has a lasting change in the direction of a finding. Where it goes both
// ways, that must lie among the finding's versions.
func (p plot) goesTheWayOf(f trend.Finding) bool {
	if p.fall == 0 {
		return f.Change() > 0 && (p.steps != nil || p.drifts)
	}
	at := p.steps[0]
	if f.Change() < 0 {
		at = p.fall
	}
	return f.Old.From < at && at < f.New.To
}

// bearsOut reports whether what is said of a change is true, with the doubts that are said too.
func (p plot) bearsOut(f trend.Finding, versions int) bool {
	if f.Change() < 0 {
		p.steps = []int{p.fall}
	}
	if p.drifts && (f.IsDrift || f.IsShapeUnsure || f.First < f.Last) {
		return true
	}
	if f.IsDrift && !f.IsShapeUnsure {
		return false
	}
	if !f.IsDrift && f.First < f.Last {
		return p.changesAt(f.First, versions) && p.changesAt(f.Last, versions)
	}
	for at := f.Earliest; at <= f.Latest; at++ {
		if p.changesAt(at, versions) {
			return true
		}
	}
	return false
}

// isToldBy reports whether the changes are those of the plot, each step at its version.
func (p plot) isToldBy(changes []trend.Finding, versions int) bool {
	var steps []int
	drifts := 0
	for _, f := range changes {
		if f.IsDrift && 2*(f.Last-f.Version) >= versions-1 && (p.spike == 0 || f.Last < p.spike) {
			drifts++
		} else if f.IsDrift || f.First < f.Last {
			return false
		} else if f.Version != p.spike {
			steps = append(steps, f.Version)
		}
	}
	if p.fall > 0 {
		return slices.Equal(steps, []int{p.steps[0], p.fall})
	}
	return slices.Equal(steps, p.steps) && (drifts == 1) == p.drifts
}

// historyRates is how many simulated histories of one kind had what outcome, for each plot.
type historyRates struct {
	versions, repeats, grids int
	noise, daily             float64 // of each run, and of all runs of a version together

	tried, invented, misplaced, found, placed [len(plotNames)]int
}

var judgeHistories = sync.OnceValue(func() (all []*historyRates) {
	histories := map[int]int{1: 300, 6: 100} // by the number of grids
	random := rand.New(rand.NewPCG(1, 1))
	for _, versions := range []int{3, 5, 10, 30} {
		for _, kind := range []historyRates{
			{repeats: 1, noise: 0.01}, {repeats: 1, noise: 0.03}, {repeats: 1, noise: 0.08},
			{repeats: 3, noise: 0.01}, {repeats: 3, noise: 0.03}, {repeats: 3, noise: 0.08},
			{repeats: 3, noise: 0.02, daily: 0.04},
		} {
			for _, grids := range []int{1, 6} {
				r := kind
				r.versions, r.grids = versions, grids
				for range histories[grids] {
					r.tryPlots(random)
				}
				all = append(all, &r)
			}
		}
	}
	return all
})

func (r *historyRates) tryPlots(random *rand.Rand) {
	for kind, p := range plotsOf(random, r.versions) {
		if p == nil {
			continue
		}
		var changes []trend.Finding
		isInvented, isMisplaced := false, false
		for grid, j := range trend.Judge(r.simulate(random, *p)) {
			for _, f := range j.Findings {
				switch {
				case !f.IsBacked:
				case grid > 0 || !p.goesTheWayOf(f):
					isInvented = true
				default:
					changes, isMisplaced = append(changes, f), isMisplaced || !p.bearsOut(f, r.versions)
				}
			}
		}
		count := func(counts *[len(plotNames)]int, happened bool) {
			if happened {
				counts[kind]++
			}
		}
		count(&r.tried, true)
		count(&r.invented, isInvented)
		count(&r.misplaced, isMisplaced)
		count(&r.found, changes != nil)
		count(&r.placed, p.isToldBy(changes, r.versions))
	}
}

// simulate puts the plot on the first grid. The others do not change.
func (r *historyRates) simulate(random *rand.Rand, p plot) [][]stats.Sample {
	grids := make([][]stats.Sample, r.grids)
	for grid := range grids {
		for version := range r.versions {
			time := p.time(version, r.versions) * math.Exp(r.daily*random.NormFloat64())
			grids[grid] = append(grids[grid], stats.SampleOf(make([]int, r.repeats), func(int) float64 {
				return time * math.Exp(r.noise*random.NormFloat64())
			}))
		}
		p = plot{}
	}
	return grids
}

// worst returns the largest share that some counts have of the histories of a plot.
func (r *historyRates) worst(counts [len(plotNames)]int) (share float64) {
	for kind, count := range counts {
		share = max(share, float64(count)/float64(max(r.tried[kind], 1)))
	}
	return share
}

func printHistories(w io.Writer, all []*historyRates) {
	const firstChange = 2 // among the plots
	fmt.Fprintf(w, "| versions | runs | noise | grids | false, no change | false, worst | misplaced, worst | %s |\n",
		strings.Join(plotNames[firstChange:], " | "))
	fmt.Fprintln(w, strings.Repeat("|--:", 7+len(plotNames)-firstChange)+"|")
	for _, r := range all {
		percent := func(counts [len(plotNames)]int, kind int) float64 {
			return 100 * float64(counts[kind]) / float64(r.tried[kind])
		}
		noise := fmt.Sprintf("%.0f", 100*r.noise)
		if r.daily > 0 {
			noise += fmt.Sprintf("+%.0f", 100*r.daily)
		}
		fmt.Fprintf(w, "| %d | %d | %s | %d | %.1f | %.1f | %.1f |", r.versions, r.repeats, noise, r.grids,
			percent(r.invented, 0), 100*r.worst(r.invented), 100*r.worst(r.misplaced))
		for kind := firstChange; kind < len(plotNames); kind++ {
			if r.tried[kind] > 0 {
				fmt.Fprintf(w, " %.0f / %.0f", percent(r.found, kind), percent(r.placed, kind))
			}
			fmt.Fprint(w, " |")
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w)
}
