package wording

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

// HistoryTitle names the program, and counts its versions and steps.
func HistoryTitle(h *trend.History) string {
	name := cmp.Or(h.Versions[len(h.Versions)-1].Typical.Outline.Root().Place.File, "?")
	title := fmt.Sprintf("%s%s: %s, %s", text.Escape(name), onSetup(h), text.Count(len(h.Versions), "version"),
		text.Count(len(h.Steps), "lasting step"))
	if len(h.Drifts) > 0 {
		title += ", " + text.Count(len(h.Drifts), "drift")
	}
	return title
}

// Drift says over which versions the time moved little by little, and which loop is behind that.
func Drift(h *trend.History, d trend.Drift) string {
	each := math.Pow(d.After/d.Before, 1/float64(d.Last-d.Version)) - 1
	jump := ""
	if d.Jump > 0 {
		jump = fmt.Sprintf(" It is uneven: %s alone changes it by %s.", text.Escape(h.Versions[d.Jump].Label),
			text.Signed(text.Percent(h.Versions[d.Jump].Time/h.Versions[d.Jump-1].Time-1)))
	}
	return fmt.Sprintf("From %s to %s the time drifts, by about %s in each version. "+
		"In all it goes from %s to %s (%s).",
		text.Escape(h.Versions[d.Version].Label), text.Escape(h.Versions[d.Last].Label),
		text.Signed(text.Percent(each)), text.Seconds(d.Before), text.Seconds(d.After),
		text.Signed(text.Percent(d.Change()))) + jump + behind(d.Step)
}

func behind(s trend.Step) string {
	if s.Part == nil {
		return ""
	}
	return fmt.Sprintf(" The main cause is in %s (%s, %s).", PlaceInSweep(s.Part.Node),
		text.Signed(text.Seconds(s.Seconds)),
		s.Cause.Title())
}

// Step says where the time moved to another level, and which loop is behind that.
func Step(h *trend.History, s trend.Step) string {
	label := func(version int) string { return text.Escape(h.Versions[version].Label) }
	when := "From " + label(s.Version) + " on"
	switch {
	case s.Earliest < s.First || s.Last < s.Latest:
		when = fmt.Sprintf("At some version from %s to %s (it is unsure which)", label(s.Earliest), label(s.Latest))
	case s.First < s.Last:
		when = "Over the versions " + StepSpan(h, s)
	}
	sentence := fmt.Sprintf("%s, the time goes from %s to %s (%s).", when, text.Seconds(s.Before),
		text.Seconds(s.After), text.Signed(text.Percent(s.Change())))
	if s.First < s.Last {
		sentence += fmt.Sprintf(" The largest part of that is at %s (%s).", label(s.Version),
			text.Signed(text.Percent(h.Versions[s.Version].Time/h.Versions[s.Version-1].Time-1)))
	} else if s.Earliest == s.Latest && s.IsGradual() {
		sentence += fmt.Sprintf(" Those are the usual times before and after it: %s itself changes the time by %s, "+
			"and other versions do the rest.", label(s.Version),
			text.Signed(text.Percent(s.Comparison.Sides[1].Change.Share)))
	}
	sentence += behind(s)
	switch last := len(h.Versions) - 1; last {
	case s.First:
		sentence += " It is the last version, so later ones must still confirm it."
	case s.Last:
		sentence += " It ends at the last version, so later ones must still confirm it."
	}
	return sentence
}

// StepSpan names the versions at which a step lies, or may. It is empty if that is one.
func StepSpan(h *trend.History, s trend.Step) string {
	if s.Earliest == s.Latest {
		return ""
	}
	return text.Escape(h.Versions[s.Earliest].Label) + " to " + text.Escape(h.Versions[s.Latest].Label)
}

// StepNotes says what else changed at a step.
func StepNotes(h *trend.History, s trend.Step) []string {
	notes := OtherChanges(s.Comparison, 1)
	if s.Comparison.Unrelated(1) {
		notes = append(notes, text.Escape(h.Versions[s.Version].Label)+" looks like a different program from the "+
			"version before it.")
	}
	if change := changeOfSetup(h, s.Version); change != "" {
		notes = append(notes, "The configuration changed there, "+change+".")
	}
	return notes
}

// changeOfSetup is empty if a version has the configuration of the one before.
func changeOfSetup(h *trend.History, version int) string {
	before, after := h.Versions[version-1], h.Versions[version]
	if before.Compare(after.Setup) == 0 {
		return ""
	}
	return "from " + Setup(before.Setup) + " to " + Setup(after.Setup)
}

// changesOfSetup names those that are at no step.
func changesOfSetup(h *trend.History) []string {
	const most = 3
	var changes []string
	for at := 1; at < len(h.Versions); at++ {
		change := changeOfSetup(h, at)
		if change != "" && !slices.ContainsFunc(h.Steps, func(s trend.Step) bool { return s.Version == at }) {
			changes = append(changes, "at "+text.Escape(h.Versions[at].Label)+", "+change)
		}
	}
	if changes == nil {
		return nil
	}
	if more := len(changes) - most; more > 0 {
		changes = append(changes[:most], "and at "+text.Count(more, "more version"))
	}
	return []string{"The configuration changed " + strings.Join(changes, "; ") + ". That alone can change the time."}
}

func parting(h *trend.History) string {
	first, last := h.AroundParting()
	way := "slower"
	if last.Time < first.Time {
		way = "faster"
	}
	return fmt.Sprintf("The time goes from %s in %s to %s in %s (%s). The versions show no clear step, "+
		"but all from %s on are %s than all before them.", text.Seconds(first.Time), text.Escape(first.Label),
		text.Seconds(last.Time), text.Escape(last.Label), text.Signed(text.Percent(last.Time/first.Time-1)),
		text.Escape(h.Versions[h.Parting].Label), way)
}

func departure(h *trend.History, d trend.Departure) string {
	names := text.Escape(h.Versions[d.First].Label)
	if d.Last > d.First {
		names += " to " + text.Escape(h.Versions[d.Last].Label)
	}
	if d.First == 0 {
		return fmt.Sprintf("After %s, the time goes from %s to %s (%s). That is a step unless the earlier time "+
			"was chance: more runs of %s would show it.", names, text.Seconds(d.Time), text.Seconds(d.Level),
			text.Signed(text.Percent(d.Level/d.Time-1)), names)
	}
	return fmt.Sprintf("The versions %s take %s, against a usual %s (%s). They have too few runs to show a step.",
		names, text.Seconds(d.Time), text.Seconds(d.Level), text.Signed(text.Percent(d.Time/d.Level-1)))
}

// HistoryNotes says what is no step, what the other configurations show, and what the versions cannot show.
func HistoryNotes(h *trend.History) (notes []string) {
	if h.IsSteady() {
		notes = append(notes, noChange(h))
	}
	notes = slices.Concat(notes, signsOfChange(h), changesOfSetup(h), otherSetups(h))
	if len(h.Loops) == 1 {
		notes = append(notes, noLoops(h.Versions[0].Typical))
	}
	return notes
}

// noChange does not let times that are far apart pass for the same.
func noChange(h *trend.History) string {
	const farApart = 1.25
	sentence := "No lasting change stands out from the noise" + onSetup(h)
	if h.Latest != nil {
		return sentence + ", unless the last version begins one."
	}
	sentence += "."
	if fastest, slowest := h.Extremes(); slowest.Time > farApart*fastest.Time && h.Departures == nil {
		sentence += fmt.Sprintf(" But the times range from %s in %s to %s in %s.", text.Seconds(fastest.Time),
			text.Escape(fastest.Label), text.Seconds(slowest.Time), text.Escape(slowest.Label))
	}
	return sentence
}

// signsOfChange says what may be one, but is neither a step nor a drift.
func signsOfChange(h *trend.History) (notes []string) {
	if len(h.Disputed) > 0 {
		var labels text.Distinct
		for _, v := range h.Disputed {
			labels.Add(v.Label)
		}
		notes = append(notes, "Unsure about "+labels.List(4)+": more than a third of the runs are far from the other "+
			"repeats, so whether the time changed there, or by how much, depends on which runs count. "+
			"Repeat them on a quiet machine.")
	} else if h.Parting > 0 {
		notes = append(notes, parting(h))
	}
	const mostDepartures = 5
	for _, d := range h.Departures[:min(len(h.Departures), mostDepartures)] {
		notes = append(notes, departure(h, d))
	}
	if more := len(h.Departures) - mostDepartures; more > 0 {
		notes = append(notes, "The time leaves its level like that in "+text.Count(more, "more place")+".")
	}
	if c := h.Latest; c != nil {
		latest := fmt.Sprintf("The last version, %s, differs from the one before by %s. Only later versions "+
			"can show whether that lasts.",
			text.Escape(h.Versions[len(h.Versions)-1].Label), text.Signed(text.Percent(c.Sides[1].Change.Share)))
		notes = append(notes, strings.Join(append([]string{latest}, OtherChanges(c, 1)...), " "))
	}
	return notes
}
