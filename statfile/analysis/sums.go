package analysis

import (
	"math"
	"slices"
)

// addChildrenToParents completes the last interval first, since children follow
// their parents, but adds the children of each in stored order.
func addChildrenToParents(parts []part) {
	// 0 ends a list: the root is nobody's child.
	firstChild, nextSibling := make([]int, len(parts)), make([]int, len(parts))
	for i, p := range slices.Backward(parts) {
		for child := firstChild[i]; child != 0; child = nextSibling[child] {
			p.Times.addMeasured(&parts[child].Times)
			addOperations(&p.Operations, &parts[child].Operations)
		}
		for op := range p.Operations {
			p.Times.Synchronization += p.Operations[op].Synchronization
			p.Times.Variation += p.Operations[op].Variation
			p.Times.Overlap += p.Operations[op].Overlap
		}
		if parent := p.Record().Parent; i > 0 {
			nextSibling[i], firstChild[parent] = firstChild[parent], i
		}
	}
}

// settleSharing must run before children are added to their parents.
func (iv *Interval) settleSharing(missing int) {
	sharing := iv.Members[0].Record().Processors
	absent := sharing - int64(len(iv.Members))
	iv.Shared = absent >= 0 && absent <= int64(missing) &&
		!slices.ContainsFunc(iv.Members, func(m *Member) bool { return m.Record().Processors != sharing })
	if !iv.Shared || absent == 0 {
		return
	}
	iv.Missing = int(absent)
	for _, m := range iv.Members {
		for op := range m.Operations {
			m.Operations[op].Calls *= iv.shareOfMissing()
		}
	}
}

// shareOfMissing returns the factor that turns the members' shares into the whole.
func (iv *Interval) shareOfMissing() float64 {
	return float64(len(iv.Members)+iv.Missing) / float64(len(iv.Members))
}

func (iv *Interval) sumMembers() {
	slowest := iv.largest(func(t *Times) float64 { return t.Execution })
	busiest := iv.largest(func(t *Times) float64 { return t.SystemCPU + t.UserCPU })
	var entries float64
	for _, m := range iv.Members {
		if t := &m.Times; iv.Shared {
			t.Idle = slowest - t.Execution
			t.Imbalance = max(busiest-t.SystemCPU-t.UserCPU, 0)
			t.Lost = t.Unproductive()
		}
		iv.Times.add(&m.Times)
		addOperations(&iv.Operations, &m.Operations)
		entries += m.Record().Entries
	}
	iv.Times.Execution, iv.Count = slowest, wholeCount(entries*iv.shareOfMissing())
}

// Count returns Calls as a whole number. It is meant for an Interval's operations.
func (o OperationTimes) Count() int64 { return wholeCount(o.Calls) }

// wholeCount rounds a sum of shares up, but not for its rounding residue.
func wholeCount(shares float64) int64 {
	const largest = 1 << 62
	if math.IsNaN(shares) {
		return 0
	}
	return int64(max(-largest, min(math.Ceil(shares*(1-1e-9)), largest)))
}
