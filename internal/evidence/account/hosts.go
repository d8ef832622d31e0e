package account

import (
	"maps"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// pace is how long each host took for something, against the median host.
type pace map[string]float64

func paceOf(members []*analysis.Member, seconds func(*analysis.Member) float64) pace {
	means, counts := pace{}, map[string]float64{}
	for _, m := range members {
		means[m.Process.Host] += seconds(m)
		counts[m.Process.Host]++
	}
	for host := range means {
		means[host] /= counts[host]
	}
	usual := lowerMedian(slices.Collect(maps.Values(means)))
	if len(means) < 2 || !(usual > 0) {
		return nil
	}
	for host := range means {
		means[host] /= usual
	}
	return means
}

func lowerMedian(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

func ownWork(m *analysis.Member) float64 { return m.Own.Execution - m.Own.Communication }

// slower is the least factor that counts as slow: equal hosts differ by a few percent.
const slower = 1.1

// isCalibrated reports whether DVM's calibration ran in full. It then takes about half a second.
func isCalibrated(run *analysis.Run) bool { return run.Processes[0].Calibration > 0.05 }

// findSlowHosts looks for hosts that are slow in the run as a whole, and in most of
// its measures too. Uneven work can fill a host as well, but only in its own loop.
// The measures are the other loops, and the runtime's calibration at start-up.
func findSlowHosts(run *analysis.Run, o outline.Outline) (slow map[string]float64, loops int) {
	root := run.Root()
	overall := paceOf(root.Members, func(m *analysis.Member) float64 {
		return m.Times.UserCPU + m.Times.InsufficientUser
	})
	if overall == nil || run.Lacks.Has(analysis.LacksRanks) {
		return nil, 0
	}
	measures := loopPaces(run, o)
	loops = len(measures)
	if isCalibrated(run) {
		calibration := func(m *analysis.Member) float64 { return m.Process.Calibration }
		measures = append(measures, paceOf(root.Members, calibration))
	}
	slow = map[string]float64{}
	for host, factor := range overall {
		agree := 0
		for _, w := range measures {
			if w[host]-1 > (factor-1)/3 {
				agree++
			}
		}
		if factor > slower && agree >= 2 && 3*agree >= 2*len(measures) {
			slow[host] = factor
		}
	}
	return slow, loops
}

// loopPaces has a pace for each place that all ranks ran, and that is long enough to time.
func loopPaces(run *analysis.Run, o outline.Outline) (paces []pace) {
	root, seen := run.Root(), map[outline.Place]bool{}
	long := root.Total() / 200
	for _, iv := range run.Intervals {
		place, nested := o[iv.ID].Place, iv.Parent != nil && isParallel(iv.Parent)
		place.IsRoot = false // start-up and the first loop are one measure
		if len(iv.Members) < len(root.Members) || !(iv.Total() > long) || seen[place] || nested {
			continue
		}
		if own := iv.Own(); own.Execution-own.Communication > long {
			seen[place], paces = true, append(paces, paceOf(iv.Members, ownWork))
		}
	}
	return paces
}
