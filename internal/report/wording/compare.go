package wording

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Conclusion gives the verdict on a side, and any sentence that must follow it. A gate may fail a side that is not
// surely slower, and then its ruling comes first.
func Conclusion(c *compare.Comparison, side int) (verdict, sequel string) {
	s := c.Sides[side]
	if s.Ruling != nil && s.Ruling.Outcome == compare.Fails && s.Change.Verdict != stats.Slower {
		opening := "Over all runs, "
		if s.Ruling.AboveUsual {
			opening = "If those slow runs are counted too, "
		}
		return "Fails the gate: " + ruling(c, side), changeOf(c, side, opening)
	}
	return changeOf(c, side, capital(s.Change.Verdict.String())+": "), moreRuns(s.Change)
}

// changeOf gives a side's change after some opening words, and the interval for it.
func changeOf(c *compare.Comparison, side int, opening string) string {
	s, name := c.Sides[side], Letter(side)
	change := s.Change
	if !text.Finite(change.Share) || !text.Finite(change.Low) {
		return name + " cannot be compared with A: a time is zero, or not a number."
	}
	over := ""
	if len(s.Pairs) > 1 {
		over = " on average over " + text.Count(len(s.Pairs), "configuration")
	}
	noise, details := "", Interval(change)
	switch {
	case change.IsDisputed():
		noise = ", but the verdict depends on which runs count"
	case change.Measured && change.Differs():
		noise = ", which is beyond noise"
	case s.Hidden != nil:
		byShare := func(a, b compare.Pair) int { return cmp.Compare(a.Share, b.Share) }
		noise, details = ", but they disagree", fmt.Sprintf("their changes range from %s to %s",
			text.Signed(text.Percent(slices.MinFunc(s.Pairs, byShare).Share)),
			text.Signed(text.Percent(slices.MaxFunc(s.Pairs, byShare).Share)))
	case isWithinNoise(change):
		noise = ", which is within noise"
	case change.Measured:
		noise = ", but the runs are too few or too far apart to be sure"
	}
	return fmt.Sprintf("%s%s takes %s A%s%s (%s).", opening, name, timeAgainst(change.Share), over, noise, details)
}

func isWithinNoise(change stats.Change) bool {
	const mostForNoise = 1.25 // a larger factor is not to be dismissed, however wide its interval
	return change.Measured && !change.Differs() && math.Abs(math.Log1p(change.Share)) <= math.Log(mostForNoise)
}

// Interval gives that of a change: "-3.1% to +12.0%".
func Interval(change stats.Change) string {
	return text.Signed(text.Percent(change.Low)) + " to " + text.Signed(text.Percent(change.High))
}

// moreRuns says what would settle an unsure verdict. It is empty for any other.
func moreRuns(change stats.Change) string {
	if change.Verdict != stats.Unsure || change.IsMixed() || !text.Finite(change.Low) {
		return ""
	}
	return settling(change, change.MoreRuns())
}

func settling(change stats.Change, runs int) string {
	switch {
	case runs == stats.MostRuns:
		return "Even many more runs would not decide it."
	case change.IsDisputed():
		return fmt.Sprintf("More than a third of a side's repeats are far from its others. If another job disturbed "+
			"them, about %s on each side would decide it. If such times come again, the program itself may be the "+
			"cause.", text.Count(runs, "more run"))
	}
	return fmt.Sprintf("About %s on each side would decide it.", text.Count(runs, "more run"))
}

// Culprits names the loops behind a change that noise does not explain. It may be empty.
func Culprits(c *compare.Comparison, side int) string {
	if change := c.Sides[side].Change; change.Measured && !change.Differs() || !(math.Abs(change.Share) >= 0.01) {
		return ""
	}
	return culprits(c, side)
}

// Culprit names a place that explains some of a side's change.
func Culprit(culprit compare.Culprit, side int) string {
	before, after := culprit.Match.Match[0], culprit.Match.Match[side]
	switch {
	case before == nil:
		return after.String() + ", only in " + Letter(side)
	case after == nil:
		return before.String() + ", only in A"
	case before.Parent == nil:
		return PlaceInSweep(before)
	}
	return Moved(before, after)
}

func culprits(c *compare.Comparison, side int) string {
	var places []string
	for _, culprit := range c.Sides[side].Culprits {
		places = append(places, fmt.Sprintf("%s (%s, %s)", Culprit(culprit, side),
			text.Signed(text.Seconds(culprit.Seconds)), culprit.Cause.Title()))
	}
	switch {
	case places == nil || c.Unrelated(side):
		return ""
	case len(c.Sides[side].Pairs) > 1:
		return "On " + Setup(c.Sides[side].Typical.Setup) + ", mostly due to " + list(places) + "."
	}
	return "Mostly due to " + list(places) + "."
}

// UnknownNoise is said once if there are too few runs, and is otherwise empty.
func UnknownNoise(c *compare.Comparison) string {
	if len(c.Sides) < 2 || c.Sides[1].Change.Measured {
		return ""
	}
	return "Note: With so few runs, the noise is unknown, and the interval assumes a typical amount of it. " +
		"Give a folder of three or more runs for each side."
}

// SideWarnings says why a side may mislead.
func SideWarnings(c *compare.Comparison, side int) (warnings []string) {
	s := c.Sides[side]
	if side > 0 && c.Unrelated(side) {
		warnings = append(warnings, "it looks like a different program from A")
	}
	if i := slices.IndexFunc(s.Program.Configurations,
		func(own *repeats.Configuration) bool { return doubtOf(own.Repeats) != "" }); i >= 0 {
		doubt := doubtWith(s.Program.Configurations[i].Repeats, "give each group as a side of its own")
		warnings = append(warnings, "its runs "+doubt)
	}
	if s.Crashed > 0 {
		warnings = append(warnings, crashes(s))
	}
	if !s.IsLikeWithLike() {
		return append(warnings, "it has no configuration in common with A, so the fastest of each are compared")
	}
	for i, owner := range []string{"A", "it"} {
		if names := setupsOf(s.Unpaired[i]); names != "" {
			warnings = append(warnings, "left out what only "+owner+" has: "+names)
		}
	}
	return warnings
}

func crashes(s *compare.Side) string {
	return fmt.Sprintf("%d of its %d runs crashed or are damaged", s.Crashed, s.Crashed+len(s.All.Runs))
}

func setupsOf(configurations []*repeats.Configuration) string {
	var names text.Distinct
	for _, c := range configurations {
		names.Add(Setup(c.Setup))
	}
	return names.List(4)
}

// Gate says why a side, which has a ruling, has not simply passed.
func Gate(c *compare.Comparison, side int) string {
	s, sentences := c.Sides[side], []string{ruling(c, side)}
	if s.Ruling.Outcome == compare.Fails && !s.Ruling.AboveUsual {
		sentences = append(sentences, culprits(c, side), machine(s.Machine))
	}
	return strings.Join(slices.DeleteFunc(sentences, isEmpty), " ")
}

func ruling(c *compare.Comparison, side int) string {
	s, first := c.Sides[side], c.Sides[0].Label
	r, allowed := s.Ruling, s.Ruling.Allowed
	name, change := s.Label, s.Change
	if r.Pair != nil {
		name, change = name+" on "+Setup(r.Pair.Other.Setup), r.Pair.Change
	}
	opening := map[compare.Outcome]string{compare.Unjudged: name +
		" cannot be judged: ", compare.Unsure: "unsure about " + name + ": "}[r.Outcome]
	switch {
	case r.Flawed != nil:
		return r.Flawed.Name + " cannot be judged: " + r.Flawed.Flaw
	case r.Crashes:
		return opening + crashes(s)
	case r.Unpaired:
		return opening + "it has no runs on " + setupsOf(s.Unpaired[0])
	case r.AboveUsual:
		return fmt.Sprintf("every run of %s is slower than the usual time of %s by more than the %s that is allowed, "+
			"though some runs of %s are much slower than its others. Six runs on each side would show whether those "+
			"were disturbed.", name, first, text.Percent(allowed), first)
	case r.Outcome == compare.Unsure:
		return fmt.Sprintf("%sagainst %s its time changes by %s, and %s is allowed. %s",
			opening, first, Interval(change), text.Percent(allowed), settling(change, change.MoreRunsToClear()))
	}
	return fmt.Sprintf("%s is slower than %s by %s, and %s is allowed.", name, first, text.Percent(change.Share),
		text.Percent(allowed))
}

func isEmpty(words string) bool { return words == "" }

// timeAgainst says how long something takes, given the share by which it exceeds what is named next.
func timeAgainst(share float64) string {
	switch speedup := 1 / (1 + share); {
	case math.Abs(share) < 0.0005:
		return "as long as"
	case speedup >= 10:
		return "1/" + strings.TrimSuffix(text.Number(speedup), ".0") + " of the time of"
	case share < 0:
		return text.Percent(-share) + " less time than"
	case share > 1:
		return text.Number(1+share) + " times as long as"
	}
	return text.Percent(share) + " more time than"
}
