package search

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// submit starts a trial, and waits until the queue has a free place again.
func (s *searcher) submit(r store.Request) {
	if s.err != nil {
		return
	}
	r.Step = s.step
	s.Observer.Starting(s.used()+1, r)
	s.err = s.Lab.Submit(s.ctx, r)
	s.awaitAllBut(max(s.Queue, 1) - 1)
}

func (s *searcher) awaitAllBut(count int) {
	s.report()
	for s.err == nil && len(s.Lab.Awaited()) > count {
		s.err = s.Lab.Collect(s.ctx)
		s.report()
	}
}

// drain waits for all jobs.
func (s *searcher) drain() { s.awaitAllBut(0) }

// run makes one trial, and looks into what went wrong with it.
func (s *searcher) run(r store.Request) {
	s.submit(r)
	s.drain()
	s.lookIntoTrouble()
}

func (s *searcher) report() {
	for _, t := range s.Lab.Trials() {
		if t.Outcome != store.Pending && t.Outcome != store.Excused && s.reported[t] != t.Outcome {
			s.reported[t] = t.Outcome
			s.Observer.Ended(t)
		}
	}
}

// measured is a candidate with its good trials.
type measured struct {
	store.Candidate
	trials []*store.Trial
}

func (m *measured) times() stats.Sample {
	return stats.SampleOf(m.trials, func(t *store.Trial) float64 { return t.Account.Time })
}

// measure groups the good trials that pass a test, in the order of their first runs. It leaves out
// a candidate that has given a wrong result even once.
func (s *searcher) measure(passes func(t *store.Trial) bool) (all []*measured) {
	byKey, wrong := map[string]*measured{}, map[string]bool{}
	for _, t := range s.Lab.Trials() {
		if t.Outcome == store.Differs {
			wrong[t.Key()] = true
		}
		if t.Outcome != store.Good || !passes(t) || s.isTooLarge(t) {
			continue
		}
		key := t.Key()
		if byKey[key] == nil {
			byKey[key] = &measured{Candidate: t.Candidate}
			all = append(all, byKey[key])
		}
		byKey[key].trials = append(byKey[key].trials, t)
	}
	return slices.DeleteFunc(all, func(m *measured) bool { return wrong[m.Key()] })
}

// isTooLarge reports whether a trial of an earlier call had more cores than this one allows.
func (s *searcher) isTooLarge(t *store.Trial) bool {
	q := s.Question
	isNamed := q.Candidates != nil && q.Allows(t.Choice) || q.From != nil && slices.Equal(q.From.Grid, t.Grid)
	return t.Number <= s.earlier && t.Asked == nil && q.Cores > 0 && t.Cores() > q.Cores && !isNamed
}

// isSearch reports whether a trial may guide the search. Those of a proof must not, or they would prove less.
func isSearch(t *store.Trial) bool { return t.Purpose != store.Proof && t.Purpose != store.Probe }

func anyTrial(*store.Trial) bool { return true }

// find returns the good trials of a candidate that pass a test, or nil.
func (s *searcher) find(c store.Candidate, passes func(t *store.Trial) bool) *measured {
	key := c.Key()
	if all := s.measure(func(t *store.Trial) bool { return passes(t) && t.Key() == key }); len(all) > 0 {
		return all[0]
	}
	return nil
}

// noise pools the scatter of all repeats. Those of the proof were made at another time, and stand apart.
func (s *searcher) noise(passes func(t *store.Trial) bool) stats.Noise {
	var samples []stats.Sample
	for _, ofSearch := range []bool{true, false} {
		for _, m := range s.measure(func(t *store.Trial) bool { return isSearch(t) == ofSearch && passes(t) }) {
			samples = append(samples, m.times())
		}
	}
	return stats.NoiseOf(samples...)
}
