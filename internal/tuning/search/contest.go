package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// A contest sets a candidate with some changes against the best so far. It takes one run if the
// difference is clear, and otherwise up to three pairs. It only steers the search: the gain that is stated
// comes from the proof. Its trials carry its name, so a search that is begun again finds them.

// Decision is what became of some changes.
type Decision struct {
	Changes store.Variant
	Threads int // that it tried, if it has no changes
	Verdict Verdict
	// The median seconds without and with them, on the grid where they were tried. They are 0 without a run that
	// counts.
	Before, After float64
	IsOfSerial    bool          // they were tried on the serial build
	Replaced      store.Variant // the changes that the runs without them had in their place
	Arrays        *store.Check  // if that decided
	Trial         *store.Trial  // the last with them, or nil
}

// Verdict is why changes were kept or not.
type Verdict string

// The verdicts.
const (
	Faster    Verdict = "faster"
	NoSlower  Verdict = "no_slower" // enough for a safe edit
	NoGain    Verdict = "no_gain"
	Slower    Verdict = "slower"
	Broken    Verdict = "failed"    // its Trial says how
	Wrong     Verdict = "differs"   // its Arrays say where
	Unchecked Verdict = "unchecked" // neither its arrays nor its output could be compared
	Surpassed Verdict = "surpassed" // by another value
	Unproved  Verdict = "unproved"  // the fresh runs showed no gain of the whole
	NotTried  Verdict = "not_tried" // no runs were left or, with a Trial, the executable stayed the same
)

// IsKept reports whether the changes are in the result.
func (v Verdict) IsKept() bool { return v == Faster || v == NoSlower }

// contest returns the decision on a challenger. A change
// that must pay is kept only if it is faster, and any other unless it is slower.
func (s *searcher) contest(name []string, holder *measured, challenger store.Candidate, mustPay bool) Decision {
	const mostPairs = 3
	isOwn := func(t *store.Trial) bool {
		return t.Outcome != store.Excused && slices.Equal(t.Trying, name) && t.Variant.Key() == challenger.Variant.Key()
	}
	r := store.Request{Candidate: challenger, Purpose: store.Search, Trying: name, Against: holder.trials[0].Number,
		Bound: s.bound(holder)}
	for {
		own := s.where(isOwn)
		// A slow start may have ended a run, and the user's own patch is worth a second.
		if s.step == store.OfPatches && len(own) > 0 && own[0].Outcome == store.Slower && (len(own) > 1 ||
			s.room() > 0) {
			own = own[1:]
		}
		if len(own) == 0 && s.room() == 0 {
			return Decision{Verdict: NotTried}
		}
		if len(own) == 0 {
			s.run(r)
			continue
		}
		r = own[0].Request
		d, against, isClear := s.weigh(own, mustPay)
		if isClear || len(own) >= mostPairs || s.room() < 2 || s.hasMovedOn(own[len(own)-1]) {
			return d
		}
		s.submit(store.Request{Candidate: against, Purpose: store.Repeat})
		s.run(r)
	}
}

// hasMovedOn reports whether an earlier call has begun another step since a trial.
func (s *searcher) hasMovedOn(since *store.Trial) bool {
	return slices.ContainsFunc(s.Lab.Trials(), func(t *store.Trial) bool {
		return t.Number > since.Number && t.IsRun() && (t.Purpose == store.Search || t.Purpose == store.Proof ||
			t.Purpose == store.Probe && t.ClockRate == 0)
	})
}

// weigh judges a contest by the trials up to its last one, and reports whether more would change little.
func (s *searcher) weigh(own []*store.Trial, mustPay bool) (d Decision, holder store.Candidate, isClear bool) {
	const least, clear, likely = 0.03, 2.0, 1.0 // a share of the time, and numbers of standard errors
	last := own[len(own)-1]
	d = Decision{Verdict: Broken, Trial: last}
	if i := slices.IndexFunc(own, func(t *store.Trial) bool {
		return t.Outcome != store.Good || t.Asked != nil
	}); i >= 0 {
		d.Trial = own[i]
		d.Verdict = cmp.Or(map[store.Outcome]Verdict{store.NoEffect: NotTried, store.Slower: Slower}[d.Trial.Outcome],
			Broken)
		return d, holder, true
	}
	for _, t := range s.where(func(t *store.Trial) bool { return t.Number == last.Against }) {
		holder = t.Candidate
	}
	until := func(t *store.Trial) bool { return isSearch(t) && t.Number <= last.Number }
	before, after := s.find(holder, until), s.find(last.Candidate, until)
	if before == nil || after == nil {
		return d, holder, true
	}
	d.Before, d.After = before.times().Median(), after.times().Median()
	gain := math.Log(d.Before / d.After)
	doubt := s.deviation(until, d.Before) * math.Sqrt(1/float64(len(before.trials))+1/float64(len(after.trials)))
	switch {
	case gain > max(least, likely*doubt):
		d.Verdict = Faster
	case gain < -max(least, likely*doubt):
		d.Verdict = Slower
	case mustPay:
		d.Verdict = NoGain
	default:
		d.Verdict = NoSlower
	}
	if mustPay {
		return d, holder, gain > clear*doubt || gain < least/2
	}
	return d, holder, gain > -least || gain < -clear*doubt
}

// deviation returns the noise of one run.
func (s *searcher) deviation(passes func(t *store.Trial) bool, seconds float64) float64 {
	if noise := s.noise(passes); noise.Measured() {
		return max(noise.Deviation(), stats.UsualNoise/3)
	}
	return stats.AssumedNoise(seconds)
}

// try holds a contest for some changes on the best configuration so far, and notes the decision.
func (s *searcher) try(changes store.Variant, mustPay bool) Decision {
	d := Decision{Verdict: NotTried}
	if holder := s.best(); holder != nil {
		challenger := store.Candidate{Choice: holder.Choice, Variant: s.lead.With(changes...)}
		d = s.contest(changes.Names(), holder, challenger, mustPay)
		d.Replaced = lacking(holder.Variant, challenger.Variant)
	}
	if d.Verdict.IsKept() {
		s.lead = s.lead.With(changes...)
	}
	d.Changes = changes
	return d
}

func (s *searcher) decide(d Decision) { s.result.Decisions = append(s.result.Decisions, d) }

// isIn reports whether a candidate has what the decision was about.
func (d Decision) isIn(c store.Candidate) bool {
	if d.Changes == nil {
		return d.Threads == c.Threads
	}
	isOtherBuild := len(d.Changes.Only(edit.Compiler, edit.Try)) > 0 && d.IsOfSerial != c.Variant.IsSerial()
	return !isOtherBuild && slices.Contains(c.Variant.Names(), d.Changes[0].Name())
}

// closeDecisions makes the verdicts agree with what is in the result.
func (s *searcher) closeDecisions() {
	best := s.result.Best
	for i := range s.result.Decisions {
		d := &s.result.Decisions[i]
		isInBest := d.isIn(best)
		// The parallel runs have gone on since.
		if d.Changes.IsSerial() && d.After > 0 && d.Arrays == nil && s.result.Serial != nil {
			d.Before, d.After, d.Verdict = s.result.Serial.Parallel, s.result.Serial.Seconds, Faster
			if d.After >= d.Before {
				d.Verdict = map[bool]Verdict{false: Slower, true: NoSlower}[isInBest]
			}
		}
		switch {
		case d.Verdict == NoGain && d.Changes == nil && isInBest: // of two that tie, either may be the best
			d.Verdict = NoSlower
		case !d.Verdict.IsKept(), isInBest:
		case s.result.Unproved != nil, s.dependsOnGrid():
			d.Verdict = Unproved
		default:
			d.Verdict = Surpassed
		}
	}
	s.result.Decisions = slices.DeleteFunc(s.result.Decisions, func(d Decision) bool { // the other build has kept them
		return d.Verdict == Surpassed && d.Changes != nil && len(lacking(d.Changes, best.Variant)) == 0
	})
}
