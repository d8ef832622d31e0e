package statfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/tree"
)

// Join makes one run of processes that were recorded apart. It says in each interval
// how many of them have it, and gives each its part of the entries and calls, as the
// runtime does. Intervals are the same if their parents, sources, lines, types and
// expressions are. The result shares the rest of its data with the arguments.
func Join(processes ...*Process) ([]*Process, error) {
	var c census
	for rank, p := range processes {
		if p == nil {
			return nil, &Error{Rank: rank, Offset: None, Err: errors.New("the process is missing")}
		}
		if i := tree.FirstOrphan(len(p.Intervals), func(i int) int { return p.Intervals[i].Parent }); i != tree.None {
			return nil, &Error{
				Rank: rank, Offset: None, Err: fmt.Errorf("the parent of interval %d is not an earlier interval", i),
			}
		}
		c.add(p)
	}
	joined := make([]*Process, len(processes))
	for rank, p := range processes {
		joined[rank] = c.share(p, func(*Interval, int64) bool { return true })
		joined[rank].Rank = rank
	}
	return joined, nil
}

// census counts the processes that have each interval.
type census struct {
	matcher tree.Matcher[site]
	having  map[int]int64
}

type site struct {
	source     string
	line, expr int64
	kind       IntervalType
}

func (c *census) numbers(p *Process) []int {
	return c.matcher.Match(len(p.Intervals), func(i int) (int, site) {
		iv := &p.Intervals[i]
		return iv.Parent, site{source: iv.Source, line: iv.Line, expr: iv.Expr, kind: iv.Type}
	})
}

func (c *census) add(p *Process) {
	if c.having == nil {
		c.having = map[int]int64{}
	}
	for _, number := range c.numbers(p) {
		c.having[number]++
	}
}

// share returns a copy of p in which the chosen intervals are shared among all the processes that have them.
func (c *census) share(p *Process, chosen func(iv *Interval, having int64) bool) *Process {
	own := *p
	own.Intervals = slices.Clone(p.Intervals)
	for i, number := range c.numbers(p) {
		iv, having := &own.Intervals[i], c.having[number]
		if having == 0 || !chosen(iv, having) {
			continue
		}
		weight := float64(max(iv.Processors, 1)) / float64(having)
		iv.Processors, iv.Entries, iv.Times = having, iv.Entries*weight, slices.Clone(iv.Times)
		for cell := range iv.Times {
			iv.Times[cell].Calls *= weight
		}
	}
	return &own
}
