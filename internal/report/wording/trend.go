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
	passing, unsure := len(h.Spikes), len(h.Jumps)
	for _, s := range h.Unsure {
		if s.IsTakenBack {
			passing++
		} else {
			unsure++
		}
	}
	if h.Changes() == nil && passing > 0 {
		title += ", " + text.Count(passing, "passing change")
	}
	if h.Changes() == nil && unsure > 0 {
		title += ", " + text.Count(unsure, "unsure change")
	}
	return title
}

// span names some versions in a row, and the spikes among them.
func span(h *trend.History, first, last int) string {
	if first == last {
		return text.Escape(h.Versions[first].Label)
	}
	var spikes text.Distinct
	for at := first; at <= last; at++ {
		if h.IsSpike(at) {
			spikes.Add(h.Versions[at].Label)
		}
	}
	words := text.Escape(h.Versions[first].Label) + " to " + text.Escape(h.Versions[last].Label)
	if spikes.Names != nil {
		words += " (without " + spikes.List(3) + ")"
	}
	return words
}

// Drift says over which versions the time moved little by little, and which loop is behind that.
func Drift(h *trend.History, d trend.Step) string {
	each := math.Pow(d.After/d.Before, 1/float64(d.Last-d.Version)) - 1
	doubt := ""
	if d.IsShapeUnsure {
		doubt = " It is unsure whether the change is gradual: a step or two would fit the times too."
	}
	return fmt.Sprintf("From %s the time drifts, by about %s in each version. "+
		"In all it goes from %s to %s (%s).",
		span(h, d.Version, d.Last),
		text.Signed(text.Percent(each)), text.Seconds(d.Before), text.Seconds(d.After),
		text.Signed(text.Percent(d.Change()))) + behind(d) + doubt
}

func behind(s trend.Step) string {
	if s.Part == nil {
		return ""
	}
	sentence := fmt.Sprintf(" The main cause is in %s (%s, %s).", PlaceInSweep(s.Part.Node),
		text.Signed(text.Seconds(s.Seconds)), s.Cause.Title())
	if s.Seconds/(s.After-s.Before) > 1.1 {
		sentence += " The rest of the run moves the other way."
	}
	return sentence
}

// Step says where the time moved to another level, and which loop is behind that.
func Step(h *trend.History, s trend.Step) string {
	label := func(version int) string { return text.Escape(h.Versions[version].Label) }
	when := "From " + label(s.Version) + " on"
	switch {
	case s.First < s.Last:
		when = "Over the versions " + span(h, s.First, s.Last)
	case s.Earliest < s.Latest:
		when = "At one or more of the versions " + StepSpan(h, s) + " (it is unsure which)"
	}
	sentence := fmt.Sprintf("%s, the time goes from %s to %s (%s).", when, text.Seconds(s.Before),
		text.Seconds(s.After), text.Signed(text.Percent(s.Change())))
	if s.First < s.Last {
		part := text.Signed(text.Percent(h.Versions[s.Version].Time/h.Versions[s.Base].Time - 1))
		if s.Base < s.Version-1 {
			part += " against " + label(s.Base)
		}
		sentence += fmt.Sprintf(" The largest part of that is at %s (%s).", label(s.Version), part)
		if s.Earliest < s.First || s.Last < s.Latest {
			sentence += " It is unsure which others from " + StepSpan(h, s) + " have a part."
		}
	} else if s.Earliest < s.Latest {
		sentence += " The likeliest place is at " + label(s.Version) + "."
	}
	sentence += behind(s)
	if s.IsShapeUnsure {
		sentence += " It is unsure whether the change is sudden: a drift would fit the times too."
	}
	if s.Old.To == 1 && len(h.Versions) > 2 {
		sentence += " Only the first version shows the earlier time."
	}
	switch last := len(h.Versions) - 1; last {
	case s.First:
		sentence += " It is the last version, so later ones must still confirm it."
	case s.New.From:
		sentence += " Only the last version shows the new time, so later ones must still confirm it."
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
	notes := append(OtherChanges(s.Comparison, 1), strangers(h, s)...)
	if change := changeOfSetup(h, s.Version); change != "" {
		notes = append(notes, "The configuration changed there, "+change+".")
	}
	return notes
}

// strangers names the versions of some changes that look like another program.
func strangers(h *trend.History, changes ...trend.Step) (notes []string) {
	for _, s := range changes {
		if s.Comparison != nil && s.Comparison.Unrelated(1) {
			notes = append(notes, text.Escape(h.Versions[s.Version].Label)+" looks like a different program from the "+
				"version before it.")
		}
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

// unsure gives the plain times of what may be a change.
func unsure(h *trend.History, s trend.Step) string {
	times := fmt.Sprintf("is about %s in %s, and %s in %s (%s).", text.Seconds(s.Before),
		span(h, s.Old.From, s.Old.To-1), text.Seconds(s.After), span(h, s.New.From, s.New.To-1),
		text.Signed(text.Percent(s.Change())))
	if s.IsTakenBack {
		return "A passing change: the time " + times + " That does not hold for the next version."
	}
	sentence := "Unsure: the time " + times
	if s.IsDrift || s.First < len(h.Versions)-1 {
		return sentence + " That is too little evidence of a lasting change. More runs or more versions can settle it."
	}
	sentence += " That is the last version: only more runs and later versions can show whether the change lasts."
	return strings.Join(append([]string{sentence}, OtherChanges(s.Comparison, 1)...), " ")
}

// HistoryNotes says what is no step, what the other configurations show, and what the versions cannot show.
func HistoryNotes(h *trend.History) (notes []string) {
	if h.IsSteady() {
		notes = append(notes, noChange(h))
	}
	notes = slices.Concat(notes, signsOfChange(h), strangers(h, slices.Concat(h.Unsure, h.Spikes)...),
		changesOfSetup(h), missing(h), otherSetups(h))
	if len(h.Loops) == 1 {
		notes = append(notes, noLoops(h.Versions[0].Typical))
	}
	return notes
}

// noChange does not let times that are far apart pass for the same.
func noChange(h *trend.History) string {
	const farApart = 1.25
	sentence := "No lasting change stands out from the noise" + onSetup(h) + "."
	if fastest, slowest := h.Extremes(); slowest.Time > farApart*fastest.Time {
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
	}
	for _, s := range h.Unsure[max(len(h.Unsure)-mostChanges, 0):] {
		notes = append(notes, unsure(h, s))
	}
	if more := len(h.Unsure) - mostChanges; more > 0 {
		notes = append(notes, "The time may change in "+text.Count(more, "earlier place")+".")
	}
	if h.Spikes != nil {
		notes = append(notes, "Passing changes, whose times count in no level: "+
			largest(h, h.Spikes, func(s trend.Step) string {
				return text.Seconds(s.After) + ", between " + text.Seconds(s.Before) + " and " +
					text.Seconds(h.Versions[s.Version+1].Time)
			})+".")
	}
	if h.Jumps != nil {
		notes = append(notes, "These versions differ from the one before, but it is unsure whether that lasts: "+
			largest(h, h.Jumps, func(s trend.Step) string {
				return text.Seconds(s.Before) + " to " + text.Seconds(s.After) + ", " +
					text.Signed(text.Percent(s.Change()))
			})+".")
	}
	return notes
}

// mostChanges is how many of a kind are named, where none is known to last.
const mostChanges = 12

// largest lists the versions of some changes with their figures, the largest first.
func largest(h *trend.History, changes []trend.Step, figures func(trend.Step) string) string {
	size := func(s trend.Step) float64 { return math.Abs(math.Log1p(s.Change())) }
	bySize := func(a, b trend.Step) int { return cmp.Compare(size(b), size(a)) }
	var names text.Distinct
	for _, s := range slices.SortedStableFunc(slices.Values(changes), bySize) {
		names.Add(h.Versions[s.Version].Label + " (" + figures(s) + ")")
	}
	return names.List(mostChanges)
}
