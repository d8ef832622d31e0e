package predict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/cost"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
)

// prior is what the causes in the runs so far, and the directives, say of other
// configurations. Each kind of cost is scaled by its own law from where it was measured.
type prior struct {
	Settings
	layout    source.Layout
	mostCores float64

	work     float64   // on one core
	tilt     []float64 // by axis: the share that uneven work adds when it is cut finely
	edges    float64   // seconds for a unit of layout.Edges
	pipeline float64   // seconds for each dependent axis that is cut
	rest     float64
}

func newPrior(known []*repeats.Configuration, layout source.Layout, axes, mostCores int, s Settings) *prior {
	p := &prior{Settings: s, layout: layout, mostCores: float64(mostCores), work: 1, tilt: make([]float64, axes)}
	if len(known) == 0 {
		return p
	}
	hasAcross := slices.ContainsFunc(known[0].Pooled.Places,
		func(place *account.Place) bool { return place.Edges.Across })
	if hasAcross && layout.Dependent == nil { // any axis may be the one
		for axis := range axes {
			p.layout.Dependent = append(p.layout.Dependent, axis)
		}
	}
	var works, edges, pipelines, rests []float64
	tilts := make([][]float64, axes)
	for _, c := range known {
		choice, costs := c.Choice(), sortCosts(c.Pooled)
		works = append(works, costs.work/p.share(choice))
		rests = append(rests, costs.rest)
		if faces := layout.Edges(choice.Grid); faces > 0 {
			edges = append(edges, costs.edges/faces)
		}
		if cut := p.cutDependences(choice); cut > 0 {
			pipelines = append(pipelines, costs.pipeline/cut)
		}
		for axis := range tilts {
			if size := choice.Size(axis); size > 1 && c.Pooled.FillsGrid() {
				tilts[axis] = append(tilts[axis], tiltOf(c.Pooled, axis)/cost.TiltShown(size))
			}
		}
	}
	p.work, p.edges, p.pipeline, p.rest = medianOr0(works), medianOr0(edges), medianOr0(pipelines), medianOr0(rests)
	for axis := range tilts {
		p.tilt[axis] = medianOr0(tilts[axis])
	}
	return p
}

func medianOr0(values []float64) float64 {
	if values == nil {
		return 0
	}
	return stats.Median(values)
}

// sortedCosts are a run's seconds by the law that they follow.
type sortedCosts struct{ work, edges, pipeline, rest float64 }

func sortCosts(a *account.Account) (s sortedCosts) {
	if a.ByRecorder {
		return sortedCosts{work: a.Time}
	}
	for _, p := range a.Places {
		exchanges := p.Costs[account.Shadow] + p.Costs[account.Pipeline]
		if p.Edges.Across {
			s.pipeline += exchanges
		} else {
			s.edges += exchanges
		}
		s.work += p.Costs[account.Useful] + p.Costs[account.IdleThreads] + p.Costs[account.Grid]
	}
	s.rest = max(a.Time-s.work-s.edges-s.pipeline-a.Total()[account.Imbalance], 0)
	s.work = max(s.work, a.Time/100)
	return s
}

// tiltOf returns by what share the busiest slice along an axis passes the mean, beyond what noise makes.
func tiltOf(a *account.Account, axis int) float64 {
	const noise = 0.08
	work := make(account.Profile, a.Grid[axis])
	for _, p := range a.Places {
		if p.Profiles == nil || p.Edges.Across || floats.HasNaN(p.Profiles.Useful) {
			continue
		}
		for rank, seconds := range p.Profiles.Useful {
			work[dvm.Coordinate(a.Grid, rank, axis)] += seconds
		}
	}
	if share := work.Lead() * float64(len(work)) / floats.Sum(work); share > noise {
		return share
	}
	return 0
}

func (p *prior) cutDependences(c dvm.Choice) (count float64) {
	for _, axis := range p.layout.Dependent {
		count += float64(min(c.Size(axis)-1, 1))
	}
	return count
}

// share returns how much of the work falls to a core. Cores that crowd a machine slow each other.
func (p *prior) share(c dvm.Choice) float64 {
	return cost.CoreShare(float64(c.Cores()), p.mostCores, p.Crowding)
}

// at returns the logarithm of a time.
func (p *prior) at(c dvm.Choice) float64 {
	work := p.work * p.share(c)
	for axis, tilt := range p.tilt {
		work *= 1 + tilt*cost.TiltShown(c.Size(axis))
	}
	faces, cut := p.layout.Edges(c.Grid), p.cutDependences(c)
	work *= cost.Unmeasured(p.relativeEdges(c), cut)
	return math.Log(work + p.edges*faces + p.pipeline*cut + p.rest)
}

// relativeEdges returns a logarithm of a grid's edges that does not depend on the unit of the extents.
func (p *prior) relativeEdges(c dvm.Choice) float64 {
	volume := 1.0
	for _, extent := range p.layout.Extents {
		if !math.IsInf(extent, 0) {
			volume *= math.Pow(extent, 1/float64(len(p.layout.Extents)))
		}
	}
	return math.Log1p(p.layout.Edges(c.Grid) * volume * float64(c.Processes()))
}
