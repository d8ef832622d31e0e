package advice

import (
	"iter"
	"slices"
	"sync"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// allSplits ranges over the own times of each interval's members and, for an innermost
// parallel loop, those of the loops within it. It works through a batch of intervals
// rank by rank, as their records lie in memory, which is several times as fast.
func allSplits(intervals []*analysis.Interval) iter.Seq2[*analysis.Interval, []analysis.Split] {
	const longestBatch, mostMembers = 32, 1 << 13
	return func(yield func(*analysis.Interval, []analysis.Split) bool) {
		ranks := 1
		for _, iv := range intervals {
			ranks = max(ranks, len(iv.Members))
		}
		size := min(max(mostMembers/ranks, 1), longestBatch, len(intervals))
		splits := make([]analysis.Split, size*ranks)
		for batch := range slices.Chunk(intervals, size) {
			most := 0
			for _, iv := range batch {
				most = max(most, len(iv.Members))
			}
			eachPosition(most, func(position int) {
				for i, iv := range batch {
					if position < len(iv.Members) {
						splits[i*ranks+position] = iv.Members[position].Split()
					}
				}
			})
			for i, iv := range batch {
				own := splits[i*ranks:][:len(iv.Members)]
				addInnerLoops(own, iv)
				if !yield(iv, own) {
					return
				}
			}
		}
	}
}

func addInnerLoops(splits []analysis.Split, iv *analysis.Interval) {
	for _, inner := range innerLoops(iv) {
		eachPosition(len(inner.Members), func(i int) { addSplit(&splits[positionIn(iv, inner, i)], inner.Members[i].Split()) })
	}
}

// innerLoops returns all that lies within a parallel loop, unless that holds another.
func innerLoops(iv *analysis.Interval) []*analysis.Interval {
	if !isParallel(iv) {
		return nil
	}
	inner := slices.Clone(iv.Children)
	for i := 0; i < len(inner); i++ {
		if isParallel(inner[i]) {
			return nil
		}
		inner = append(inner, inner[i].Children...)
	}
	return inner
}

// positionIn returns where the i-th member of inner stands among those of outer.
func positionIn(outer, inner *analysis.Interval, i int) int {
	if len(inner.Members) < len(outer.Members) {
		i, _ = slices.BinarySearchFunc(outer.Members, inner.Members[i].Process.Rank, func(o *analysis.Member, rank int) int { return o.Process.Rank - rank })
	}
	return i
}

// eachPosition shares many members among the cores, as most of the time goes in waiting for memory.
func eachPosition(members int, visit func(position int)) {
	const fewestEach = 256
	parts := min(parallel.Workers(), max(members/fewestEach, 1))
	visitPart := func(part int) {
		for position := part * members / parts; position < (part+1)*members/parts; position++ {
			visit(position)
		}
	}
	var others sync.WaitGroup
	for part := 1; part < parts; part++ {
		others.Go(func() { visitPart(part) })
	}
	visitPart(0)
	others.Wait()
}

func addSplit(sum *analysis.Split, s analysis.Split) {
	sum.Useful += s.Useful
	sum.Repeated += s.Repeated
	sum.OtherMessages += s.OtherMessages
	sum.Overhead += s.Overhead
	sum.Measuring += s.Measuring
	for op := range statfile.Operations {
		sum.Messages[op] += s.Messages[op]
		sum.Runtime[op] += s.Runtime[op]
	}
}
