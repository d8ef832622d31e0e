package search

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// The winner of a search is the fastest of many noisy runs, so its time there is too good. And the
// baseline's may be too bad: it ran first, with cold caches. The proof runs both afresh and in turns,
// so that a drift of the machine falls on both alike. Only those runs count for the gain.

// Proof is what fresh runs show of a candidate against the baseline.
type Proof struct {
	Candidate     store.Candidate
	Before, After stats.Sample
	Change        stats.Change
}

// Holds reports whether the runs show a gain beyond noise. The proof may be nil.
func (p *Proof) Holds() bool { return p != nil && p.Change.Verdict == stats.Faster }

// looks returns after how many pairs the proof looks at its runs. It ends at the first look that shows a gain, or
// that rules out one worth having. Each look has its share of the risk of a false claim.
func (s *searcher) looks() []int {
	if s.LeastGain == 0 {
		return []int{3, 8}
	}
	return []int{2, 3, 5, 8, 12}
}

// prove confirms the winner. If that turns out to give a wrong result, it goes on to the next best.
func (s *searcher) prove() {
	for s.Question.LeastEfficiency == 0 {
		baseline, winner := s.baseline(), s.winner()
		if baseline == nil || winner == nil || winner.Key() == baseline.Key() || s.dependsOnGrid() {
			return
		}
		s.result.Proof = s.confirm(baseline.Candidate, winner.Candidate)
		if s.find(winner.Candidate, anyTrial) != nil && s.find(baseline.Candidate, anyTrial) != nil {
			return
		}
		s.result.Proof = nil
		s.checkWinner()
	}
}

// best returns the best parallel run of the search: with its changes, or else of the unchanged program. It may be nil.
func (s *searcher) best() *measured {
	if best := s.bestOf(s.lead); best != nil {
		return best
	}
	return s.bestOf(nil)
}

// winner returns that, or the serial build if it is faster.
func (s *searcher) winner() *measured {
	best, serial := s.best(), s.bestSerial()
	if serial != nil && (best == nil || serial.times().Median() < best.times().Median()) {
		return serial
	}
	return best
}

// confirm returns nil if there are no runs left for even one pair.
func (s *searcher) confirm(baseline, winner store.Candidate) *Proof {
	sides := [2]store.Candidate{baseline, winner}
	isSound := func() bool { return s.find(baseline, anyTrial) != nil && s.find(winner, anyTrial) != nil }
	for {
		fresh := s.freshRuns()
		var counts [2]int
		for i, side := range sides {
			counts[i] = len(s.where(func(t *store.Trial) bool {
				return fresh(t) && t.IsRun() && t.Key() == side.Key()
			}))
		}
		next, needed := 0, 2
		if counts[0] > counts[1] {
			next, needed = 1, 1
		}
		if !isSound() {
			s.checkClocks()
		}
		if counts[next] >= slices.Max(s.looks()) || s.roomLeaving(0) < needed || !isSound() {
			break
		}
		if next == 0 && slices.Contains(s.looks(), counts[0]) {
			s.drain()
			if p := s.judge(sides, fresh); p.Holds() || p != nil && s.isFutile(baseline, p) {
				break
			}
		}
		s.submit(store.Request{Candidate: sides[next], Purpose: store.Proof})
		s.checkLauncher()
	}
	s.drain()
	return s.judge(sides, s.freshRuns())
}

// isFutile reports whether more pairs are unlikely to confirm a gain worth having: the interval rules one out, or
// would still be much wider than the gain after all of them. A few unlucky pairs do not outweigh a large gain in the
// search.
func (s *searcher) isFutile(baseline store.Candidate, p *Proof) bool {
	const leastPairs, hope, large = 3, 0.5, 0.1
	before, after := s.find(baseline, isSearch), s.find(p.Candidate, isSearch)
	wasLarge := before != nil && after != nil && after.times().Median() < (1-large)*before.times().Median()
	pairs := float64(len(p.After))
	if s.LeastGain == 0 || wasLarge {
		return false
	}
	most := min(float64(slices.Max(s.looks())), pairs+float64(s.roomLeaving(0)/2))
	finalReach := (p.Change.High - p.Change.Low) / 2 * math.Sqrt(pairs/most)
	return -p.Change.Low < s.LeastGain || pairs >= leastPairs && -p.Change.Share < hope*finalReach
}

// freshRuns returns a test of whether a trial belongs to the proof that came after the last step of the search.
func (s *searcher) freshRuns() func(t *store.Trial) bool {
	last := 0
	for _, t := range s.Lab.Trials() {
		if t.IsRun() && !slices.Contains([]store.Purpose{store.Proof, store.Control, store.Probe}, t.Purpose) {
			last = t.Number
		}
	}
	return func(t *store.Trial) bool { return t.Purpose == store.Proof && t.Number > last }
}

func (s *searcher) judge(sides [2]store.Candidate, fresh func(t *store.Trial) bool) *Proof {
	before, after := s.find(sides[0], fresh), s.find(sides[1], fresh)
	if before == nil || after == nil {
		return nil
	}
	p := &Proof{Candidate: sides[1], Before: before.times(), After: after.times()}
	test := stats.Test{Noise: s.noise(anyTrial), Tolerance: stats.UsualTolerance}
	if pairs := len(p.After); 2*s.looks()[0] < s.proofRuns() || pairs > 2 {
		test.Among = min(len(s.looks()), pairs, 3) // the later looks share most of their runs
	}
	p.Change = test.Of(p.Before, p.After)
	if len(p.After) < 2 { // one pair cannot show its own noise
		p.Change.Verdict = stats.Unsure
	}
	return p
}
