package analysis

import (
	"slices"

	"github.com/dvmstat/dvmstat/statfile"
)

// dealt is the stamps of one process in the order of time, before their series have columns.
type dealt struct {
	eventFacts
	packedStamps
	began []float64 // for each entry to a wait, series after series
	log   *callLog
}

// finish ends the dealer's use.
func (d *dealer) finish() (out dealt) {
	defer dealers.Put(d)
	out.eventFacts, out.log, d.log = d.eventFacts, d.log, nil
	out.orphans = d.open > 0
	if out.log != nil && out.stepBack > 0 {
		out.log.holdClock()
	}
	out.series = make([]series, 0, len(d.piles))
	steps, waits := 0, 0
	for slot, place := range d.slots {
		if place == 0 {
			continue
		}
		p, kind := &d.piles[place-1], statfile.Kind(slot%kinds)
		out.series = append(out.series,
			series{first: p.earliest, index: int32(slot / kinds), count: p.count, kind: kind, keeps: p.keeps})
		if !p.keeps {
			continue
		}
		slices.Reverse(p.leaps)
		out.leaps = append(out.leaps, p.leaps...)
		p.nextStep, p.nextWait = steps+1, waits // the step to a first stamp is 0
		steps += int(p.count)
		if traitsOf[kind].role == entersWait {
			waits += int(p.count)
		}
	}
	out.steps, out.began = make([]int32, steps), make([]float64, waits)
	d.gather(out.steps, out.began)
	d.steps.release()
	d.waits.release()
	return out
}

// gather puts the steps and the starts of each pile together, in the order of time.
func (d *dealer) gather(steps []int32, began []float64) {
	for i := d.steps.last(); i >= 0; i-- {
		s := d.steps.at(i)
		p := &d.piles[s.pile]
		steps[p.nextStep] = s.size
		p.nextStep++
	}
	for i := d.waits.last(); i >= 0; i-- {
		w := d.waits.at(i)
		p := &d.piles[w.pile]
		began[p.nextWait] = w.began
		p.nextWait++
	}
}
