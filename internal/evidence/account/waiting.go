package account

import (
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/statfile"
)

// claim asks for some of the waiting.
type claim struct {
	weight, most float64
	place        *tally
	cause        Cause
}

// settle shares out up to pool by weight, and returns what is left.
func settle(pool float64, claims []claim) float64 {
	var weights float64
	for _, c := range claims {
		weights += c.weight
	}
	left := pool
	for _, c := range claims {
		if !(c.weight > 0 && pool > 0) {
			continue
		}
		granted := min(pool*c.weight/weights, c.most)
		c.place.charged[c.cause] += granted
		if op, ok := c.cause.Operation(); ok {
			c.place.operations[op].caused += granted
		}
		left -= granted
	}
	return left
}

// chargeWaiting hands all the waiting back to what made ranks late.
//
// Work comes first: a place is owed as much as its busiest rank leads the mean. What
// that cannot explain was caused by messages that take some ranks longer than others,
// as in a pipeline. A reduction cannot be that cause, since all leave it together.
// Leads are measured over the whole run, and so fall short if the late rank changes;
// the work therefore gets a second round. Any rest stays where it was spent.
func (b *builder) chargeWaiting() {
	root := b.run.Root()
	pool := spreadOf(len(root.Members), func(i int) float64 { return root.Lag(root.Members[i]) }).mean
	if !b.hasRanks() {
		pool = root.Times.Idle / float64(len(root.Members))
	}
	var work, spent, outside []claim
	for _, t := range b.tallies {
		owe := func(cause Cause, lead float64) {
			if lead > 0 {
				work = append(work, claim{weight: lead, most: lead, place: t, cause: cause})
			}
		}
		if t.longest.Edges.Pipelined() && isParallel(t.longest) { // its stages differ from rank to rank
			owe(Pipeline, t.late)
		} else {
			owe(Imbalance, t.late)
		}
		owe(SlowHost, t.hostLate)
		pool += t.otherWaiting
		outside = append(outside, claim{weight: t.otherWaiting, most: t.otherWaiting, place: t, cause: Overhead})
		for op, o := range t.operations {
			owe(causeOf[op], o.late)
			if o.waiting > 0 {
				pool += o.waiting
				spent = append(spent, claim{weight: o.waiting, most: o.waiting, place: t, cause: causeOf[op]})
			}
		}
	}
	pool = settle(pool, work)
	pool = settle(pool, b.unevenMessages(spent))
	pool = settle(pool, work)
	pool = settle(pool, spent)
	settle(pool, outside)
	for _, t := range b.tallies {
		// In a pipeline, the messages themselves are the lesser part.
		if t.charged[Pipeline] > t.charged[Shadow] {
			t.charged[Pipeline], t.charged[Shadow] = t.charged[Pipeline]+t.charged[Shadow], 0
		} else {
			t.charged[Pipeline], t.charged[Shadow] = 0, t.charged[Pipeline]+t.charged[Shadow]
		}
	}
}

// notable reports whether a time is long enough for a look at each rank.
func (b *builder) notable(seconds float64) bool { return seconds > b.Time/100 }

// unevenMessages returns the claims of messages on the waiting that they cause. The
// ranks at the head of a pipeline wait in the next operation, so that waiting is the pipeline's too.
func (b *builder) unevenMessages(spent []claim) (claims []claim) {
	pipeline := statfile.None // the last notable claim, if it is one
	for _, c := range spent {
		op, _ := c.cause.Operation()
		c.most = c.place.operations[op].reach
		if b.notable(c.weight) && b.hasRanks() {
			waits := b.waits(c.place, op)
			if pipeline != statfile.None && b.waits(claims[pipeline].place, statfile.OpShadow).mirrors(waits) {
				claims[pipeline].weight += c.weight
				claims[pipeline].most = max(claims[pipeline].most, claims[pipeline].weight)
				pipeline = statfile.None
				continue
			}
			pipeline = statfile.None
			if c.cause == Shadow && b.isPipeline(c.place, waits) {
				c.cause, pipeline = Pipeline, len(claims)
			}
		}
		if c.cause != Reduction {
			claims = append(claims, c)
		}
	}
	return claims
}

// isPipeline tells a pipeline from slow links. Not every input shows ACROSS, so another
// sign is waiting that rises across the grid.
func (b *builder) isPipeline(t *tally, waits Profile) bool {
	share, _ := waits.Slope(b.run.Grid)
	return t.longest.Edges.Pipelined() || share > 0.7 && !t.longest.Edges.Overlapped()
}

// whereOthersWait returns the place of the most waiting among ranks that have little of work.
func (b *builder) whereOthersWait(work Profile) (at *outline.Node) {
	var most float64
	for _, t := range b.tallies {
		for op, o := range t.operations {
			if o.waiting > most && b.notable(o.waiting) && work.mirrors(b.waits(t, statfile.Operation(op))) {
				at, most = b.Outline[t.longest.ID], o.waiting
			}
		}
	}
	return at
}
