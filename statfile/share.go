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
	joined := make([]*Process, len(processes))
	for rank, p := range processes {
		if p == nil {
			return nil, &Error{Rank: rank, Offset: None, Err: errors.New("the process is missing")}
		}
		if i := tree.FirstOrphan(len(p.Intervals), func(i int) int { return p.Intervals[i].Parent }); i != tree.None {
			return nil, &Error{
				Rank: rank, Offset: None, Err: fmt.Errorf("the parent of interval %d is not an earlier interval", i),
			}
		}
		own := *p
		own.Rank, own.Intervals = rank, slices.Clone(p.Intervals)
		joined[rank] = &own
	}
	reshare(joined, func(*Interval, int64) bool { return true })
	return joined, nil
}

// reshare shares the chosen intervals among all the processes that have them.
func reshare(processes []*Process, chosen func(iv *Interval, having int64) bool) {
	type site struct {
		source     string
		line, expr int64
		kind       IntervalType
	}
	var matcher tree.Matcher[site]
	numbers, having := make([][]int, len(processes)), map[int]int64{}
	for rank, p := range processes {
		numbers[rank] = matcher.Match(len(p.Intervals), func(i int) (int, site) {
			iv := &p.Intervals[i]
			return iv.Parent, site{source: iv.Source, line: iv.Line, expr: iv.Expr, kind: iv.Type}
		})
		for _, number := range numbers[rank] {
			having[number]++
		}
	}
	for rank, p := range processes {
		for i, number := range numbers[rank] {
			iv := &p.Intervals[i]
			if !chosen(iv, having[number]) {
				continue
			}
			weight := float64(max(iv.Processors, 1)) / float64(having[number])
			iv.Processors, iv.Entries, iv.Times = having[number], iv.Entries*weight, slices.Clone(iv.Times)
			for c := range iv.Times {
				iv.Times[c].Calls *= weight
			}
		}
	}
}
