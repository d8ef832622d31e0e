package balance

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile"
)

// model predicts how long a run's loops take with other cuts. Ranks wait for each other
// only between phases, so each phase lasts as long as its slowest rank.
type model struct {
	grid     []int
	had      dvm.Weights
	phases   []field   // their work at the usual pace
	slowness []float64 // by rank; it stays with the rank when the cuts move
}

func newModel(a *account.Account, had dvm.Weights) *model {
	m := &model{grid: a.Grid, had: had, slowness: slownessOf(a)}
	for _, work := range phasesOf(a) {
		floats.Div(work, m.slowness)
		m.phases = append(m.phases, field{cuts: cutsOf(had), work: work}.refined())
	}
	return m
}

// phasesOf sums each rank's work in the places that follow each other with no exchange between.
func phasesOf(a *account.Account) (phases [][]float64) {
	const most = 12
	var last *account.Place
	for _, p := range a.Places {
		if p.Profiles == nil || floats.HasNaN(p.Profiles.Useful) {
			continue
		}
		work := slices.Clone(p.Profiles.Useful)
		if p.Edges.Pipelined() { // how it is staged makes ranks differ, not their share of the data
			work = slices.Repeat([]float64{floats.Sum(work) / float64(len(work))}, len(work))
		}
		joins := last != nil && p.Node.Parent == last.Node.Parent && !calls(last, statfile.OpReduction) &&
			!calls(p, statfile.OpShadow) && !calls(p, statfile.OpRemote)
		if joins || len(phases) == most {
			floats.Add(phases[len(phases)-1], work)
		} else {
			phases = append(phases, work)
		}
		last = p
	}
	return phases
}

func calls(p *account.Place, op statfile.Operation) bool {
	return p.Operations != nil && p.Operations[op].Calls > 0
}

// slownessOf returns how many times longer each rank takes for the same work.
func slownessOf(a *account.Account) []float64 {
	slowness := make([]float64, len(a.Ranks))
	for i, rank := range a.Ranks {
		slowness[i] = cmp.Or(a.SlowHosts[rank.Host], 1)
	}
	if len(a.SlowHosts) > 0 || a.LongLoops >= 2 {
		return slowness
	}
	// With no second loop to compare, a slow host shows as two flat levels that part between hosts.
	const flat = 1.15
	total := make(account.Profile, len(a.Ranks))
	for _, work := range phasesOf(a) {
		floats.Add(total, work)
	}
	leaders, _ := total.Leaders()
	if _, filled := a.HostsOf(leaders); !filled || 2*len(leaders) > len(total) {
		return slowness
	}
	var high, low []float64
	for rank, work := range total {
		if _, leads := slices.BinarySearch(leaders, rank); leads {
			high = append(high, work)
		} else {
			low = append(low, work)
		}
	}
	if slices.Max(high) < flat*stats.Median(high) && slices.Max(low) < flat*stats.Median(low) &&
		slices.Min(low) > stats.Median(low)/flat {
		for _, rank := range leaders {
			slowness[rank] = stats.Median(high) / stats.Median(low)
		}
	}
	return slowness
}

// times returns each rank's in each phase.
func (m *model) times(w dvm.Weights) (phases [][]float64) {
	var r recutter
	cuts := cutsOf(w)
	for _, f := range m.phases {
		times := slices.Clone(r.recut(f, cuts))
		floats.Mul(times, m.slowness)
		phases = append(phases, times)
	}
	return phases
}

func duration(phases [][]float64) (seconds float64) {
	for _, times := range phases {
		seconds += floats.Max(times)
	}
	return seconds
}

// gain returns what other weights save, which may be those of another grid.
func (m *model) gain(w dvm.Weights) float64 { return duration(m.times(m.had)) - duration(m.times(w)) }

// unevenness returns what perfect balance would save.
func (m *model) unevenness() (seconds float64) {
	for _, times := range m.times(m.had) {
		seconds += account.Profile(times).Lead()
	}
	return seconds
}

// best narrows the slices whose slower ranks take long, and widens the others, until they agree.
func (m *model) best() (w dvm.Weights) {
	const rounds, widest = 24, 100
	for _, widths := range m.had {
		w = append(w, slices.Clone(widths))
	}
	var r recutter
	for range rounds {
		for axis, widths := range w[:min(len(w), dvm.FortranAxes)] {
			if len(widths) < 2 {
				continue
			}
			loads := m.loads(&r, w, axis)
			mean := floats.Sum(loads) / float64(len(loads))
			for i, load := range loads {
				widths[i] *= math.Sqrt(mean / max(load, mean/4)) // half the way
			}
			least := max(floats.Min(widths), floats.Max(widths)/widest)
			for i := range widths {
				widths[i] = max(math.Round(1000*widths[i]/least)/1000, 1)
			}
		}
	}
	return w
}

// loads returns for each slice about the time of its slowest ranks. A power mean stands
// in for the largest, which would follow the noise of a single rank.
func (m *model) loads(r *recutter, w dvm.Weights, axis int) []float64 {
	cuts := cutsOf(w)
	loads, powers := make([]float64, len(w[axis])), make([]float64, len(w[axis]))
	for _, f := range m.phases {
		clear(powers)
		for rank, work := range r.recut(f, cuts) {
			powers[dvm.Coordinate(m.grid, rank, axis)] += sixteenthPower(work * m.slowness[rank])
		}
		for i, power := range powers {
			loads[i] += math.Sqrt(math.Sqrt(math.Sqrt(math.Sqrt(power))))
		}
	}
	return loads
}

func sixteenthPower(v float64) float64 {
	for range 4 {
		v *= v
	}
	return float64(v) // or it would be fused with the addition on some hosts
}
