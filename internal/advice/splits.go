package advice

import (
	"iter"
	"slices"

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
			for position := range most {
				for i, iv := range batch {
					if position < len(iv.Members) {
						splits[i*ranks+position] = iv.Members[position].Split()
					}
				}
			}
			for i, iv := range batch {
				own := splits[i*ranks:][:len(iv.Members)]
				if addInnerLoops(own, iv); !yield(iv, own) {
					return
				}
			}
		}
	}
}

func addInnerLoops(splits []analysis.Split, iv *analysis.Interval) {
	for _, inner := range innerLoops(iv) {
		for i, m := range among(iv, inner) {
			addSplit(&splits[i], m.Split())
		}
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

// among ranges over the members of inner, with their positions in outer.
func among(outer, inner *analysis.Interval) iter.Seq2[int, *analysis.Member] {
	return func(yield func(int, *analysis.Member) bool) {
		for _, m := range inner.Members {
			i, _ := slices.BinarySearchFunc(outer.Members, m.Process.Rank, func(o *analysis.Member, rank int) int { return o.Process.Rank - rank })
			if !yield(i, m) {
				return
			}
		}
	}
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
