package wording

import (
	"fmt"
	"math"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Change says whether a side is faster than the first, and whether that is more than noise.
func Change(c *compare.Comparison, side int) string {
	change, name := c.Whole(side), Letter(side)
	if !text.Finite(change.Share) || !text.Finite(change.Speedup) {
		return name + " cannot be set against A: a time is zero, or not a number."
	}
	amount := text.Percent(math.Abs(change.Share)) + " more time than"
	switch {
	case math.Abs(change.Share) < 0.0005:
		amount = "as long as"
	case change.Speedup >= 10:
		amount = "1/" + strings.TrimSuffix(text.Number(change.Speedup), ".0") + " of the time of"
	case change.Share < 0:
		amount = text.Percent(-change.Share) + " less time than"
	case change.Share > 1:
		amount = text.Number(1+change.Share) + " times as long as"
	}
	return fmt.Sprintf("%s takes %s A%s.", name, amount,
		[...]string{stats.WithinNoise: ", which is within noise", stats.BeyondNoise: ", which is beyond noise"}[change.Noise])
}

// Culprits names the loops behind a change that noise does not explain. It may be empty.
func Culprits(c *compare.Comparison, side int) string {
	if change := c.Whole(side); change.Noise == stats.WithinNoise || !(math.Abs(change.Share) >= 0.01) || c.Unrelated(side) {
		return ""
	}
	var places []string
	for _, culprit := range c.Culprits(side) {
		before, after := culprit.Match.Match[0], culprit.Match.Match[side]
		name := ""
		switch {
		case before == nil:
			name = after.String() + ", only in " + Letter(side)
		case after == nil:
			name = before.String() + ", only in A"
		case before.Parent == nil:
			name = PlaceInSweep(before)
		default:
			name = Moved(before, after)
		}
		places = append(places, fmt.Sprintf("%s (%s, %s)", name, text.Signed(text.Seconds(culprit.Seconds)), culprit.Cause.Title()))
	}
	if places == nil {
		return ""
	}
	return "Mostly due to " + list(places) + "."
}

// UnknownNoise is said once if some sides have too few runs, and is otherwise empty.
func UnknownNoise(c *compare.Comparison) string {
	for side := 1; side < len(c.Sides); side++ {
		if c.Whole(side).Noise == stats.NoiseUnknown && len(c.Sides[0].Runs)+len(c.Sides[side].Runs) < 4 {
			return "Note: With single runs, noise is unknown: repeats can differ as much. Give a folder of three or more runs for each side."
		}
	}
	return ""
}

// SideWarnings says why a side may mislead.
func SideWarnings(c *compare.Comparison, side int) (warnings []string) {
	if side > 0 && c.Unrelated(side) {
		warnings = append(warnings, "it looks like a different program from A")
	}
	if doubt := doubtOf(c.Sides[side]); doubt != "" {
		warnings = append(warnings, "its runs "+doubt)
	}
	return warnings
}

// Slower is the verdict of a gate that a side has failed.
func Slower(c *compare.Comparison, side int, allowed float64) string {
	return strings.TrimSpace(fmt.Sprintf("%s is slower than %s by %s, and %s is allowed. %s",
		c.Sides[side].Label, c.Sides[0].Label, text.Percent(c.Whole(side).Share), text.Percent(allowed), Culprits(c, side)))
}
