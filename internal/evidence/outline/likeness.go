package outline

import (
	"math"
	"slices"
)

const (
	leastAlike  = 0.45 // to be paired at all
	surelyAlike = 0.8
	// RivalReach is how many siblings on each side of an interval Doubtful looks at.
	RivalReach = 64
)

// likeness is 1 for intervals that differ in their lines at most, and 0 or less for
// those that cannot be the same.
func likeness(a, b *Node) float64 {
	if a.Type != b.Type || a.Expr != b.Expr {
		return 0
	}
	var used, differing float64
	for op := range a.Uses {
		if a.Uses[op] || b.Uses[op] {
			used++
		}
		if a.Uses[op] != b.Uses[op] {
			differing++
		}
	}
	unlike := 0.45 * differing / max(used, 1)
	if extentA, extentB := float64(a.extent()), float64(b.extent()); extentA != extentB && haveEnds(a, b) {
		unlike += 0.05 + 0.4*math.Abs(extentA-extentB)/max(math.Abs(extentA), math.Abs(extentB))
	}
	if len(a.Children) > 0 && len(b.Children) > 0 {
		unlike /= 2 // an edit of any child changes both, so they say less
	} else if len(a.Children) != len(b.Children) {
		unlike += 0.15
	}
	if a.Count != b.Count && a.Count*b.Parent.Count != b.Count*a.Parent.Count {
		unlike += 0.15
	}
	if a.Source != b.Source {
		unlike += 0.1
	}
	return 1 - unlike
}

func (n *Node) extent() int64 { return n.EndLine - n.Line }

func haveEnds(a, b *Node) bool { return a.EndLine != 0 && b.EndLine != 0 }

// EndAlike reports whether two intervals end on one line, for all that is recorded.
func EndAlike(a, b *Node) bool { return a.EndLine == b.EndLine || !haveEnds(a, b) }

// Alike reports whether two intervals, neither of them a root, look like the same code.
func Alike(a, b *Node) bool { return likeness(a, b) >= surelyAlike }

// Doubtful reports whether two paired intervals may not be the same code: they differ
// in much, or a loop came or went that fits as well. Either may be nil.
func Doubtful(a, b *Node) bool {
	if a == nil || b == nil || a.Parent == nil {
		return false
	}
	return DoubtfulAmong(a, b, len(b.Parent.Children)-len(a.Parent.Children))
}

// DoubtfulAmong is Doubtful for nodes whose parents list only the siblings within
// RivalReach. It takes how many more siblings b has than a.
func DoubtfulAmong(a, b *Node, surplus int) bool {
	alike := likeness(a, b)
	switch {
	case a.Site == b.Site && EndAlike(a, b) && alike > surelyAlike:
		return false
	case alike < surelyAlike:
		return true
	case surplus < 0:
		a, b = b, a
	}
	siblings := b.Parent.Children
	at, _ := slices.BinarySearchFunc(siblings, b.ID, func(n *Node, id int) int { return n.ID - id })
	near := siblings[max(at-RivalReach, 0):min(at+RivalReach+1, len(siblings))]
	return surplus != 0 && slices.ContainsFunc(near, func(n *Node) bool { return n != b && likeness(a, n) >= alike })
}

// SameExtent reports whether two intervals span as many lines, for all that is recorded.
func SameExtent(a, b *Node) bool { return a.extent() == b.extent() || !haveEnds(a, b) }
