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
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// SideNotes says what else than the time is different on a side.
func SideNotes(c *compare.Comparison, side int) (notes []string) {
	s := c.Sides[side]
	notes = append(notes, disturbed(s.Disturbed, Letter(side)), farOff(s.FarOff, Letter(side)))
	if side > 0 {
		notes = append(notes, hidden(s.Hidden, Letter(side)), recounts(c, side, Letter(0)))
		if !isWithinNoise(s.Change) {
			notes = append(notes, machine(s.Machine))
		}
		if shared := c.Shared(side); shared > 0 {
			notes = append(notes, fmt.Sprintf("A and %s have %s in common, and a copy cannot show whether the time "+
				"changed.",
				Letter(side), text.Count(shared, "run")))
		}
	}
	return slices.DeleteFunc(notes, isEmpty)
}

// OtherChanges says whether a version of a history does another amount of work, or ran on a slower machine.
func OtherChanges(c *compare.Comparison, side int) []string {
	const first = "the version before"
	return slices.DeleteFunc([]string{recounts(c, side, first), machine(c.Sides[side].Machine)}, isEmpty)
}

func hidden(pairs []compare.Pair, side string) string {
	var ways []string
	for _, verdict := range []stats.Verdict{stats.Slower, stats.Faster} {
		var names text.Distinct
		for _, p := range pairs {
			if p.Verdict == verdict {
				names.Add(Setup(p.Other.Setup) + " (" + text.Signed(text.Percent(p.Share)) + ")")
			}
		}
		if listed := names.List(3); listed != "" {
			ways = append(ways, verdict.String()+" on "+listed)
		}
	}
	if ways == nil {
		return ""
	}
	return side + " is " + strings.Join(ways, ", and ") + ". That is beyond noise, though the average does not show it."
}

func disturbed(runs []*account.Account, side string) string {
	if len(runs) == 0 {
		return ""
	}
	return fmt.Sprintf("Left out of %s, because the time is far from that of the other repeats: %s.", side,
		withTimes(runs))
}

func farOff(runs []*account.Account, side string) string {
	if len(runs) == 0 {
		return ""
	}
	return fmt.Sprintf("Far from the other repeats of %s, but counted, because they are more than a third: %s.", side,
		withTimes(runs))
}

func withTimes(runs []*account.Account) string {
	var names text.Distinct
	for _, run := range runs {
		names.Add(run.Name + " (" + text.Seconds(run.Time) + ")")
	}
	return names.List(3)
}

func recounts(c *compare.Comparison, side int, first string) string {
	found := c.Sides[side].Recounts
	if len(found) == 0 {
		return ""
	}
	perEntry := func(m compare.Match) float64 {
		return m.Time(side) / float64(m.Match[side].Count) / (m.Time(0) / float64(m.Match[0].Count))
	}
	m := slices.MaxFunc(found, func(a, b compare.Match) int { // the one whose entries changed by the most seconds
		return cmp.Compare(math.Abs(a.Time(side)*(1-1/perEntry(a))), math.Abs(b.Time(side)*(1-1/perEntry(b))))
	})
	before, after := m.Match[0], m.Match[side]
	sentence := fmt.Sprintf(
		"The count of iterations changed: %s is entered %s instead of %d, and each entry takes %s one in %s.",
		Moved(before, after), text.Count(after.Count, "time"), before.Count, timeAgainst(perEntry(m)-1), first)
	if len(found) > 1 {
		sentence += fmt.Sprintf(" It changed for %s too.", text.Count(len(found)-1, "other loop"))
	}
	return sentence + " So the two did different amounts of work."
}

func machine(m *compare.Machine) string {
	if m == nil {
		return ""
	}
	signed := func(share float64) string { return text.Signed(roughly(share)) }
	sentences := []string{"The machine may be the cause, and not the program."}
	if !math.IsNaN(m.Least) {
		sentences = append(sentences, fmt.Sprintf("Every loop's work changed the same way, by %s to %s, though none "+
			"changed its lines or how often it is entered; other compiler flags or another problem size would do "+
			"that too.",
			signed(m.Least), signed(m.Most)))
	}
	if m.SameHosts {
		sentences = append(sentences, "The hosts are the same ("+hosts(m.Hosts[0])+"), but may have been busier.")
	} else {
		sentences = append(sentences, "The hosts differ: "+hosts(m.Hosts[0])+", then "+hosts(m.Hosts[1])+".")
	}
	switch {
	case math.IsNaN(m.Calibration):
		sentences = append(sentences, "DVM's calibration was cut short, so it says nothing about the processor's "+
			"speed.")
	case math.Abs(m.Calibration) < account.Floor:
		sentences = append(sentences,
			"DVM's calibration took as long as before, so the processor was probably as fast as before.")
	default:
		sentences = append(sentences, "DVM's calibration changed by "+signed(m.Calibration)+".")
	}
	return strings.Join(sentences, " ")
}
