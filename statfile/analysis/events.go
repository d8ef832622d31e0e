package analysis

import (
	"math"
	"math/bits"
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// pairedKinds counts the odd kinds, which are paired across members: entering and
// leaving blocking calls and waits.
const pairedKinds = 20

var noStart = math.Inf(-1)

// series holds the times of one member's events of one kind in one interval.
type series struct {
	kind   statfile.Kind
	times  []float64
	starts []float64 // for entering a wait: when its start returned, or noStart
}

func entersWait(k statfile.Kind) bool { return k.Form() == statfile.FormWait && !k.IsReturn() }

// eventSorter holds scratch space.
type eventSorter struct {
	slots   []int // by interval and kind: first a count, then the index of the series
	started [statfile.Operations]startTimes
}

// startTimes holds when the latest start returned, by handle. The latest of all
// stays out of the map, since its wait usually comes next.
type startTimes struct {
	latest  statfile.Event
	earlier map[uint64]float64
}

func (s *startTimes) reset() {
	if clear(s.earlier); s.earlier == nil {
		s.earlier = map[uint64]float64{}
	}
	s.latest = statfile.Event{}
}

func (s *startTimes) add(e *statfile.Event) {
	if s.latest.Kind != 0 && s.latest.Handle != e.Handle {
		s.earlier[s.latest.Handle] = s.latest.Time
	}
	s.latest = *e
}

func (s *startTimes) find(handle uint64) (time float64, found bool) {
	if s.latest.Kind != 0 && s.latest.Handle == handle {
		return s.latest.Time, true
	}
	time, found = s.earlier[handle]
	return time, found
}

// sort fills in the series of one process, and returns its waits without a start.
func (s *eventSorter) sort(events []statfile.Event, parts []part) (orphans int) {
	if len(events) == 0 {
		return 0
	}
	slot := func(e *statfile.Event) *int { return &s.slots[e.Interval*pairedKinds+int(e.Kind/2)] }
	s.slots = append(s.slots[:0], make([]int, len(parts)*pairedKinds)...)
	stamps, kinds := 0, 0
	for i := range events {
		if e := &events[i]; e.Kind%2 == 1 {
			if *slot(e)++; *slot(e) == 1 {
				kinds++
			}
			if stamps++; entersWait(e.Kind) {
				stamps++
			}
		}
	}
	all := s.allot(parts, make([]series, 0, kinds), make([]float64, stamps))

	for op := range s.started {
		s.started[op].reset()
	}
	for i := range events {
		e := &events[i]
		if e.Kind%2 == 0 {
			if e.Kind.Form() == statfile.FormStart && e.Kind.IsReturn() {
				s.started[e.Kind.Operation()].add(e)
			}
			continue
		}
		into := &all[*slot(e)]
		into.times = append(into.times, e.Time)
		if entersWait(e.Kind) {
			start, found := s.started[e.Kind.Operation()].find(e.Handle)
			if !found {
				start = noStart
				orphans++
			}
			into.starts = append(into.starts, start)
		}
	}
	return orphans
}

// allot cuts empty series of the counted lengths out of stamps.
func (s *eventSorter) allot(parts []part, all []series, stamps []float64) []series {
	cut := func(n int) (empty []float64) {
		empty, stamps = stamps[:0:n], stamps[n:]
		return empty
	}
	for i := range parts {
		first, slots := len(all), s.slots[i*pairedKinds:][:pairedKinds]
		for half, count := range slots {
			if count == 0 {
				continue
			}
			next := series{kind: statfile.Kind(2*half + 1), times: cut(count)}
			if entersWait(next.kind) {
				next.starts = cut(count)
			}
			slots[half], all = len(all), append(all, next)
		}
		parts[i].series = all[first:]
	}
	return all
}

// pairer holds scratch space.
type pairer struct {
	series          []series
	latest, scratch []float64
}

// pair adds synchronization, variation and overlap to the members of one
// interval. It reports whether they all had the same numbers of events.
func (p *pairer) pair(members []*part) (equal bool) {
	var kinds uint64
	for _, m := range members {
		for _, s := range m.series {
			kinds |= 1 << s.kind
		}
	}
	equal = true
	for ; kinds != 0; kinds &= kinds - 1 {
		kind := statfile.Kind(bits.TrailingZeros64(kinds))
		fewest, most := p.gather(members, kind)
		equal = equal && fewest == most

		p.findLatest(fewest, func(s *series) []float64 { return s.times })
		for i, m := range members {
			sum := &m.Operations[kind.Operation()].Synchronization
			if kind.IsReturn() {
				sum = &m.Operations[kind.Operation()].Variation
			}
			total, own := *sum, p.series[i].times
			for k, latest := range p.latest {
				total += latest - own[k]
			}
			*sum = total
		}
		if !entersWait(kind) {
			continue
		}
		p.findLatest(fewest, func(s *series) []float64 { return s.starts })
		for i, m := range members {
			sum, own := m.Operations[kind.Operation()].Overlap, p.series[i].times
			for k, latest := range p.latest {
				if latest != noStart {
					sum += positive(own[k] - latest)
				}
			}
			m.Operations[kind.Operation()].Overlap = sum
		}
	}
	return equal
}

// gather picks each member's series of one kind, and returns the extremes of their lengths.
func (p *pairer) gather(members []*part, kind statfile.Kind) (fewest, most int) {
	p.series, fewest = p.series[:0], math.MaxInt
	for _, m := range members {
		var found series
		if i := slices.IndexFunc(m.series, func(s series) bool { return s.kind == kind }); i >= 0 {
			found = m.series[i]
		}
		p.series = append(p.series, found)
		fewest, most = min(fewest, len(found.times)), max(most, len(found.times))
	}
	return fewest, most
}

func (p *pairer) findLatest(count int, times func(*series) []float64) {
	if p.latest = times(&p.series[0])[:count]; len(p.series) > 1 {
		p.scratch = append(p.scratch[:0], p.latest...)
		p.latest = p.scratch
	}
	for i := 1; i < len(p.series); i++ {
		for k, t := range times(&p.series[i])[:count] {
			p.latest[k] = max(p.latest[k], t)
		}
	}
}
