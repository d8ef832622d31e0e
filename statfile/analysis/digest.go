package analysis

import (
	"sync"

	"github.com/dvmstat/dvmstat/statfile"
)

// digest is what the analysis makes of one process by itself, and so on any goroutine.
type digest struct {
	process  *statfile.Process // a copy without events
	parts    []part            // nil until it is measured
	events   int
	oddities valueFacts
	dealt

	isTooLong bool // for the memory limit, so its events were passed over
}

func newDigest(p *statfile.Process, events int) *digest {
	d := &digest{process: new(*p), events: events}
	d.process.Events = nil
	return d
}

func (d *digest) measure(g statfile.Generation) {
	members := make([]Member, len(d.process.Intervals))
	d.parts = make([]part, len(members))
	for i := range members {
		m := &members[i]
		m.Process, m.Index = d.process, i
		m.measure(g)
		m.Parts = m.Split()
		d.parts[i].Member, d.parts[i].edges = m, edgesOf(m.Record().Times)
	}
	measureLosses(d.parts)
	d.oddities = inspect(d.process)
}

// digester is the statfile.EventSink that makes digests while a file is decoded.
type digester struct {
	needs     needs
	maxMemory int64

	mutex  sync.Mutex
	byRank map[int]*digest
	taken  int // ranks
}

// Open implements statfile.EventSink.
func (g *digester) Open(h statfile.Header, p *statfile.Process, count int) func([]statfile.Event) {
	const mostAhead = 64 // more than are ever decoded at once
	d, left := newDigest(p, count), count
	d.isTooLong = 2*g.needs.logMemory(count) > g.maxMemory
	if d.isTooLong {
		g.put(d)
		return func([]statfile.Event) {}
	}
	if int64(len(p.Intervals))*memberMemory < g.maxMemory/mostAhead { // a larger one must be counted first
		d.measure(h.Generation)
	}
	dealer := newDealer(len(p.Intervals), count, g.needs)
	take := func(block []statfile.Event) {
		dealer.deal(block)
		left -= len(block)
		if left == 0 {
			d.dealt = dealer.finish()
			g.put(d)
		}
	}
	if count == 0 {
		take(nil)
	}
	return take
}

func (g *digester) put(d *digest) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.byRank[d.process.Rank] = d
}

// take returns the digest of a process, and drops those of damaged ones before it.
func (g *digester) take(p *statfile.Process) *digest {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	d := g.byRank[p.Rank]
	for ; g.taken <= p.Rank; g.taken++ {
		delete(g.byRank, g.taken)
	}
	return d
}
