package repeats

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
)

// Series is a program's configurations with one number of threads, and of GPUs, a process.
type Series struct {
	Threads, DevicesEach int
	All                  []*Configuration
	Best                 []*Configuration // the fastest grid for each number of processes, rising
}

// Series returns the program's, in the order of its configurations.
func (p *Program) Series() (all []*Series) {
	var s *Series
	for _, c := range p.Configurations {
		if s == nil || s.Threads != c.Threads || s.DevicesEach != c.DevicesEach() {
			s = &Series{Threads: c.Threads, DevicesEach: c.DevicesEach()}
			all = append(all, s)
		}
		s.All = append(s.All, c)
		if last := len(s.Best) - 1; last < 0 || s.Best[last].Processes != c.Processes {
			s.Best = append(s.Best, c)
		} else if ByTime(c, s.Best[last]) < 0 {
			s.Best[last] = c
		}
	}
	return all
}

// Ledger has the costs of the same places in several configurations.
type Ledger struct {
	Places []*outline.Node
	Costs  [][]account.Costs // by configuration, then like Places
}

// LineUp returns the ledger of some configurations. If their builds time different
// loops, the program as a whole is the only place that they have in common.
func LineUp(configurations ...*Configuration) Ledger {
	return lineUp(configurations, (*Configuration).Settled)
}

// LineUpRecorded is LineUp with the causes as the runs record them, whatever the source shows.
func LineUpRecorded(configurations ...*Configuration) Ledger {
	return lineUp(configurations, func(c *Configuration) *account.Account { return c.Pooled })
}

func lineUp(configurations []*Configuration, accountOf func(*Configuration) *account.Account) (l Ledger) {
	index := map[outline.Place]int{}
	for _, c := range configurations {
		for _, p := range c.Pooled.Places {
			if _, known := index[p.Node.Place]; !known {
				index[p.Node.Place], l.Places = len(l.Places), append(l.Places, c.Pooled.Outline[p.First])
			}
		}
	}
	whole := slices.ContainsFunc(configurations, func(c *Configuration) bool {
		return 10*len(c.Pooled.Places) < 9*len(l.Places)
	})
	if whole {
		root := *l.Places[0]
		root.Children = nil
		l.Places = []*outline.Node{&root}
		clear(index)
	}
	for _, c := range configurations {
		costs := make([]account.Costs, len(l.Places))
		for _, p := range accountOf(c).Places {
			costs[index[p.Node.Place]].Add(p.Costs)
		}
		l.Costs = append(l.Costs, costs)
	}
	return l
}

// Difference is what one cause in one place costs more in one configuration than in another.
type Difference struct {
	Place   *outline.Node
	Cause   account.Cause
	Seconds float64
}

// Differences returns those that explain a tenth or more of why a configuration is slower than another.
// The first is the largest of the cause that grows the most over all places. The others follow by size.
func Differences(faster, slower *Configuration) (all []Difference) {
	l, gap := LineUp(faster, slower), slower.Times.Median()-faster.Times.Median()
	var byCause account.Costs
	for i, place := range l.Places {
		for cause := range account.Useful + 1 {
			seconds := l.Costs[1][i][cause] - l.Costs[0][i][cause]
			byCause[cause] += seconds
			if seconds > max(gap/10, 0) {
				all = append(all, Difference{Place: place, Cause: cause, Seconds: seconds})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Difference) int { return cmp.Compare(b.Seconds, a.Seconds) })
	if i := slices.IndexFunc(all, func(d Difference) bool { return d.Cause == byCause.Largest() }); i > 0 {
		return slices.Concat(all[i:i+1], all[:i], all[i+1:])
	}
	return all
}

// LooksWeak reports whether the work of a process hardly shrinks as processes are added,
// as when the problem grows with them.
func (s *Series) LooksWeak() bool {
	first, last := s.Best[0], s.Best[len(s.Best)-1]
	work := func(c *Configuration) float64 { return c.Pooled.Total()[account.Useful] }
	growth := float64(last.Processes) / float64(first.Processes)
	return growth >= 2 && work(last) > last.Times.Median()/4 && work(last)/work(first) > math.Pow(growth, -0.25)
}

// LooksStrong reports whether the work of a process shrinks as it does for a problem of a fixed size.
func (s *Series) LooksStrong() bool {
	first, last := s.Best[0], s.Best[len(s.Best)-1]
	work := func(c *Configuration) float64 { return c.Pooled.Total()[account.Useful] }
	growth := float64(last.Processes) / float64(first.Processes)
	return growth >= 2 && work(last)/work(first) < math.Pow(growth, -0.5)
}
