package advice

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// slowHosts has, for each slow host, how many times longer it takes for the same work.
type slowHosts struct{ factors map[string]float64 }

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

// findSlowHosts looks for hosts that are slow in the run as a whole, and in most of
// its witnesses too. Uneven work can fill a host as well, but only in its own loop.
// The witnesses are the other loops, and the runtime's calibration at start-up.
func findSlowHosts(run *analysis.Run) slowHosts {
	root := run.Root()
	overall := paceOf(root.Members, func(m *analysis.Member) float64 { return m.Times.UserCPU + m.Times.InsufficientUser })
	if !slices.ContainsFunc(slices.Collect(maps.Values(overall)), func(factor float64) bool { return factor > slower }) {
		return slowHosts{}
	}
	witnesses := loopPaces(run)
	const realCalibration = 0.05 // seconds; it takes about ten times that unless it is cut short
	if root.Members[0].Process.Calibration > realCalibration {
		witnesses = append(witnesses, paceOf(root.Members, func(m *analysis.Member) float64 { return m.Process.Calibration }))
	}
	slow := slowHosts{factors: map[string]float64{}}
	for host, factor := range overall {
		agree := 0
		for _, w := range witnesses {
			if w[host]-1 > (factor-1)/3 {
				agree++
			}
		}
		if factor > slower && agree >= 2 && 3*agree >= 2*len(witnesses) {
			slow.factors[host] = factor
		}
	}
	return slow
}

// loopPaces has a pace for each line that all ranks ran, and that is long enough to time.
func loopPaces(run *analysis.Run) (paces []pace) {
	root, seen := run.Root(), map[string]bool{}
	for _, iv := range run.Intervals {
		own, line := iv.Own(), fmt.Sprint(iv.Source, ":", iv.Line)
		nested := iv.Parent != nil && isParallel(iv.Parent)
		if len(iv.Members) == len(root.Members) && own.Execution-own.Communication > root.Total()/200 && !seen[line] && !nested {
			seen[line], paces = true, append(paces, paceOf(iv.Members, ownWork))
		}
	}
	return paces
}

// hostsOf returns the hosts of some ranks, and whether those are all of their ranks
// while other hosts remain.
func (r *Report) hostsOf(ranks []int) (hosts []string, filled bool) {
	var names text.Distinct
	for _, rank := range ranks {
		names.Add(r.Run.Root().Member(rank).Process.Host)
	}
	onThem := r.ranksOn(names.Names)
	return names.Names, len(onThem) == len(ranks) && len(ranks) > 0 && len(ranks) < len(r.Run.Processes)
}

func (r *Report) ranksOn(hosts []string) (ranks []int) {
	sorted := slices.Sorted(slices.Values(hosts))
	for _, p := range r.Run.Processes {
		if _, found := slices.BinarySearch(sorted, p.Host); found {
			ranks = append(ranks, p.Rank)
		}
	}
	return ranks
}
