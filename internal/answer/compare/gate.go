package compare

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// Outcome is what a gate makes of a side.
type Outcome uint8

// The outcomes, the best first.
const (
	Passes Outcome = iota
	Unsure         // it may be slower than allowed
	Fails
	Unjudged // its runs are not whole, or have nothing to be set against
)

// String returns the outcome as JSON has it.
func (o Outcome) String() string { return [...]string{"passes", "unsure", "fails", "unjudged"}[o] }

// Ruling is an outcome with its reason. At most one of the reasons is set.
type Ruling struct {
	Outcome Outcome
	Allowed float64 // the share by which the side may be slower

	Flawed   *account.Account
	Crashes  bool
	Unpaired bool
	Pair     *Pair // the one configuration that fails, or may
	// AboveUsual says that the verdict is unsure, but every run is too far above the usual time of the first side.
	AboveUsual bool
}

// Gate judges whether a side is slower than the first by more than a share.
//
// It is if its change exceeds that and is beyond noise. It also is if its every run
// exceeds every run of the first by that much: that is all that single runs can show,
// and more runs of the kind must not open the gate. Nor must a few slow runs of the first side.
func (c *Comparison) Gate(side int, allowed float64) Ruling {
	r := c.rule(side, allowed)
	r.Allowed = allowed
	return r
}

func (c *Comparison) rule(side int, allowed float64) Ruling {
	s := c.Sides[side]
	for _, own := range []*Side{c.Sides[0], s} {
		if own.Typical.Flaw != "" { // it would pass for fast
			return Ruling{Outcome: Unjudged, Flawed: own.Typical}
		}
	}
	if !s.IsLikeWithLike() {
		return Ruling{Outcome: Unjudged, Unpaired: true}
	}
	exceeds := func(change stats.Change) bool { return change.Share > allowed && change.Verdict == stats.Slower }
	apart := !slices.ContainsFunc(s.Pairs, func(p Pair) bool {
		return p.Other.Times.Low() <= (1+allowed)*p.First.Times.High()
	})
	if exceeds(s.Change) || apart {
		return Ruling{Outcome: Fails}
	}
	if s.Change.IsDisputed() && s.Change.Leaning == stats.Slower && s.isAboveUsual(allowed) {
		return Ruling{Outcome: Fails, AboveUsual: true}
	}
	if i := slices.IndexFunc(s.Pairs, func(p Pair) bool { return p.Low > allowed }); i >= 0 {
		return Ruling{Outcome: Fails, Pair: &s.Pairs[i]}
	}
	switch {
	case s.Crashed >= len(s.All.Runs):
		return Ruling{Outcome: Unjudged, Crashes: true}
	case s.Crashed > 0:
		return Ruling{Outcome: Unsure, Crashes: true}
	case s.Unpaired[0] != nil:
		return Ruling{Outcome: Unsure, Unpaired: true}
	case !(s.Change.High <= allowed) && c.Shared(side) < len(s.All.Runs):
		return Ruling{Outcome: Unsure}
	}
	mayFail := func(p Pair) bool { return exceeds(p.Change) || p.IsDisputed() && p.High > allowed }
	if i := slices.IndexFunc(s.Pairs, mayFail); i >= 0 && c.Shared(side) < len(s.All.Runs) {
		return Ruling{Outcome: Unsure, Pair: &s.Pairs[i]}
	}
	return Ruling{Outcome: Passes}
}

// isAboveUsual reports whether the first side has few runs, and every run exceeds their usual time by a share.
func (s *Side) isAboveUsual(share float64) bool {
	const few = 5 // among more, chance seldom disturbs over a third
	return !slices.ContainsFunc(s.Pairs, func(p Pair) bool {
		return len(p.First.Times) > few || p.Other.Times.Low() <= (1+share)*p.usual
	})
}
