package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// claim asks for some of the waiting.
type claim struct {
	weight, most float64
	place        *Place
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
		c.place.Charged[c.cause] += granted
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
func (r *Report) chargeWaiting() {
	root := r.Run.Root()
	pool := spreadOf(len(root.Members), func(i int) float64 { return root.Lag(root.Members[i]) }).mean
	var work, spent []claim
	for _, p := range r.Places {
		owe := func(cause Cause, lead float64) {
			if lead > 0 {
				work = append(work, claim{weight: lead, most: lead, place: p, cause: cause})
			}
		}
		owe(Imbalance, p.late)
		owe(SlowHost, p.hostLate)
		pool += p.otherWaiting
		for op, o := range p.operations {
			owe(causeOf[op], o.late)
			if o.waiting > 0 {
				pool += o.waiting
				spent = append(spent, claim{weight: o.waiting, most: o.waiting, place: p, cause: causeOf[op]})
			}
		}
	}
	pool = settle(pool, work)
	pool = settle(pool, r.unevenMessages(spent))
	pool = settle(pool, work)
	settle(pool, spent)
	for _, p := range r.Places {
		// In a pipeline, the messages themselves are the lesser part.
		if p.Charged[Pipeline] > p.Charged[Shadow] {
			p.Charged[Pipeline], p.Charged[Shadow] = p.Charged[Pipeline]+p.Charged[Shadow], 0
		} else {
			p.Charged[Pipeline], p.Charged[Shadow] = 0, p.Charged[Pipeline]+p.Charged[Shadow]
		}
	}
}

// notable reports whether a time is long enough for a look at each rank.
func (r *Report) notable(seconds float64) bool { return seconds > r.wall()/100 }

// unevenMessages returns the claims of messages on the waiting that they cause. The
// ranks at the head of a pipeline wait in the next operation, which is then its echo.
func (r *Report) unevenMessages(spent []claim) (claims []claim) {
	pipeline := statfile.None // the last notable claim, if it is one
	for _, c := range spent {
		op, _ := c.cause.Operation()
		c.most = c.place.operations[op].reach
		if r.notable(c.weight) {
			waits := c.place.waits(op)
			if pipeline != statfile.None && claims[pipeline].place.waits(statfile.OpShadow).mirrors(waits) {
				claims[pipeline].weight += c.weight
				claims[pipeline].most = max(claims[pipeline].most, claims[pipeline].weight)
				pipeline = statfile.None
				continue
			}
			pipeline = statfile.None
			if c.cause == Shadow && r.isPipeline(c.place, waits) {
				c.cause, pipeline = Pipeline, len(claims)
			}
		}
		if c.cause != Reduction {
			claims = append(claims, c)
		}
	}
	return claims
}

// isPipeline tells a pipeline from slow links: its waiting rises across the grid.
func (r *Report) isPipeline(p *Place, waits profile) bool {
	share, _ := waits.slope(r.Run.Grid)
	return share > 0.7 || p.hasAcross()
}

// hasAcross reports whether the shadow exchange calls the loop, as only ACROSS does.
func (p *Place) hasAcross() bool {
	return slices.ContainsFunc(p.Interval.Members[0].Record().Times, func(c statfile.Cell) bool {
		return c.Column == statfile.GroupDoLoop && (c.Row == statfile.GroupStartShadow || c.Row == statfile.GroupWaitShadow)
	})
}

// whereOthersWait returns the place of the most waiting among ranks that have little of work.
func (r *Report) whereOthersWait(work profile) (at *analysis.Interval) {
	var most float64
	for _, p := range r.Places {
		for op, o := range p.operations {
			if o.waiting > most && r.notable(o.waiting) && work.mirrors(p.waits(statfile.Operation(op))) {
				at, most = p.Interval, o.waiting
			}
		}
	}
	return at
}
