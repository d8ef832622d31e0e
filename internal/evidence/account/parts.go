package account

import (
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// partsOf returns the own times of an interval's members and, for an innermost parallel
// loop, those of the loops within it. It may use the room of an earlier result.
func (b *builder) partsOf(iv *analysis.Interval, room []analysis.Split) []analysis.Split {
	parts := slices.Grow(room[:0], len(iv.Members))
	for _, m := range iv.Members {
		parts = append(parts, m.Parts)
	}
	for _, inner := range innerLoops(iv) {
		for i, m := range inner.Members {
			addParts(&parts[positionIn(iv, inner, i)], &m.Parts)
		}
	}
	if iv.Edges.Across && isParallel(iv) && !b.areCopies(parts) {
		// In a region, ACROSS tunes itself through MPI calls that DVM records as repeated work.
		for i := range parts {
			parts[i].Messages[statfile.OpShadow] += parts[i].Repeated
			parts[i].Repeated = 0
		}
	}
	return parts
}

// areCopies reports whether a spare axis of the grid explains the repeated work of every member.
func (b *builder) areCopies(parts []analysis.Split) bool {
	copies := spreadOf(len(parts), func(i int) float64 { return 1 + parts[i].Repeated/parts[i].Useful })
	least, fitsLeast := b.UsedAxes(copies.least)
	most, fitsMost := b.UsedAxes(copies.most)
	return fitsLeast && fitsMost && least == most
}

// busy returns the time in which a rank was busy outside the operations.
func busy(s *analysis.Split) float64 { return s.Useful + s.Repeated + s.Overhead + s.Measuring }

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
		i, _ = slices.BinarySearchFunc(outer.Members, inner.Members[i].Process.Rank,
			func(o *analysis.Member, rank int) int { return o.Process.Rank - rank })
	}
	return i
}

func addParts(sum *analysis.Split, s *analysis.Split) {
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

// levelOut gives every member the mean, since a few recorded ranks are no fair sample.
func levelOut(parts []analysis.Split) {
	var sum analysis.Split
	for i := range parts {
		addParts(&sum, &parts[i])
	}
	members := float64(len(parts))
	for _, part := range []*float64{&sum.Useful, &sum.Repeated, &sum.OtherMessages, &sum.Overhead, &sum.Measuring} {
		*part /= members
	}
	for op := range statfile.Operations {
		sum.Messages[op] /= members
		sum.Runtime[op] /= members
	}
	for i := range parts {
		parts[i] = sum
	}
}
