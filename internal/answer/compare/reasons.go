package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
)

// Culprit is a place that explains some of a change.
type Culprit struct {
	Match
	Seconds float64       // by which its cost grew, with the waiting that it causes
	Cause   account.Cause // that changed the most
}

// TimesLoops reports whether both a side and the first time their loops.
func (c *Comparison) TimesLoops(side int) bool {
	return min(len(c.Sides[0].Typical.Places), len(c.Sides[side].Typical.Places)) > 1
}

// culprits returns the few places that explain most of a side's change, the largest first.
func (c *Comparison) culprits(side int) (culprits []Culprit) {
	const most, leastShare = 3, 0.15
	if !c.TimesLoops(side) {
		return nil
	}
	whole := c.Matches[0].Against(side).Seconds
	direction := math.Copysign(1, whole)
	for _, m := range c.Matches {
		change := m.CostChange(side)
		for cause := range change {
			change[cause] *= direction
		}
		if change.Sum() > leastShare*math.Abs(whole) {
			culprits = append(culprits, Culprit{Match: m, Seconds: direction * change.Sum(), Cause: change.Largest()})
		}
	}
	slices.SortStableFunc(culprits, func(a, b Culprit) int {
		return cmp.Compare(direction*b.Seconds, direction*a.Seconds)
	})
	return culprits[:min(len(culprits), most)]
}

// recounts returns the notable intervals whose counts differ, the longest first. Those
// within one that each rank runs alone count once for each rank, and are left out.
func (c *Comparison) recounts(side int) (found []Match) {
	const tolerance = 1.05
	for _, m := range c.Matches[1:] {
		before, after := m.Match[0], m.Match[side]
		if before == nil || after == nil || before.Parent.IsParallel() || m.Time(0) < account.Floor*c.Sides[0].Time {
			continue
		}
		if float64(max(before.Count, after.Count)) > tolerance*float64(min(before.Count, after.Count)) {
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Compare(b.Time(0), a.Time(0)) })
	return found
}

// Machine is a sign that a change is none of the program's.
type Machine struct {
	Least, Most float64 // the shares by which the loops' own work changed; NaN if they are no sign
	SameHosts   bool
	Hosts       [2][]string
	Calibration float64 // the share by which DVM's took longer; NaN if it was cut short
}

// machine looks for two signs. An edit changes the loops that it touches, but a slower
// machine changes all. And DVM times a loop of its own at the start of each run.
func (c *Comparison) machine(side int) *Machine {
	const least, alike = 0.02, 1.6
	first, s := c.Sides[0], c.Sides[side]
	whole := s.Time/first.Time - 1
	if !(math.Abs(whole) >= account.Floor) || s.Change.Verdict == stats.Same || s.Recounts != nil ||
		first.Typical.Compare(s.Typical.Setup) != 0 {
		return nil
	}
	m := &Machine{Least: math.NaN(), Most: math.NaN(), Hosts: [2][]string{hostsOf(first), hostsOf(s)}}
	m.SameHosts, m.Calibration = slices.Equal(m.Hosts[0], m.Hosts[1]), calibrationOf(s)/calibrationOf(first)-1
	factors := c.workFactors(side)
	direction := math.Copysign(1, whole)
	if len(factors) > 1 && factors.High() < alike*factors.Low() &&
		min(direction*(factors.Low()-1), direction*(factors.High()-1)) > least {
		m.Least, m.Most = factors.Low()-1, factors.High()-1
	}
	if math.IsNaN(m.Least) && !(direction*m.Calibration > max(math.Abs(whole)/2, 2*account.Floor)) {
		return nil
	}
	return m
}

// workFactors returns how many times longer the useful work of each notable loop takes.
// It returns none if such a loop came, went, or changed its extent.
func (c *Comparison) workFactors(side int) (factors stats.Sample) {
	for _, m := range c.Matches[1:] {
		var work [2]float64
		for i, own := range []*Repeated{m.Sides[0], m.Sides[side]} {
			if own != nil {
				work[i] = own.Costs[account.Useful]
			}
		}
		if work[0] < account.Floor*c.Sides[0].Time && work[1] < account.Floor*c.Sides[side].Time {
			continue
		}
		before, after := m.Match[0], m.Match[side]
		if before == nil || after == nil || !outline.SameExtent(before, after) {
			return nil
		}
		factors = append(factors, work[1]/work[0])
	}
	slices.Sort(factors)
	return factors
}

func hostsOf(s *Side) []string {
	hosts := map[string]bool{}
	for _, run := range s.Runs {
		for _, rank := range run.Ranks {
			hosts[rank.Host] = true
		}
	}
	return slices.Sorted(maps.Keys(hosts))
}

func calibrationOf(s *Side) float64 {
	return stats.SampleOf(s.steady.Runs, func(run *account.Account) float64 {
		return stats.SampleOf(run.Ranks, func(r account.Rank) float64 { return r.Calibration }).Median()
	}).Median()
}
