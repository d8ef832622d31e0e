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
	if len(h.Steps)+len(h.Drifts) == 0 && len(h.Unsure) > 0 {
		title += ", " + text.Count(len(h.Unsure), "unsure change")
	}
	return title
}

// Drift says over which versions the time moved little by little, and which loop is behind that.
func Drift(h *trend.History, d trend.Step) string {
	each := math.Pow(d.After/d.Before, 1/float64(d.Last-d.Version)) - 1
	doubt := ""
	if d.IsShapeUnsure {
		doubt = " It is unsure whether the change is gradual: a step or two would fit the times too."
	}
	return fmt.Sprintf("From %s to %s the time drifts, by about %s in each version. "+
		"In all it goes from %s to %s (%s).",
		text.Escape(h.Versions[d.Version].Label), text.Escape(h.Versions[d.Last].Label),
		text.Signed(text.Percent(each)), text.Seconds(d.Before), text.Seconds(d.After),
		text.Signed(text.Percent(d.Change()))) + behind(d) + doubt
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
	case s.First < s.Last:
		when = "Over the versions " + label(s.First) + " to " + label(s.Last)
	case s.Earliest < s.Latest:
		when = "At one or more of the versions " + StepSpan(h, s) + " (it is unsure which)"
	}
	sentence := fmt.Sprintf("%s, the time goes from %s to %s (%s).", when, text.Seconds(s.Before),
		text.Seconds(s.After), text.Signed(text.Percent(s.Change())))
	if s.Earliest < s.Latest {
		largest := "likeliest place"
		if s.First < s.Last {
			largest = "largest part of that"
		}
		sentence += fmt.Sprintf(" The %s is at %s (%s).", largest, label(s.Version),
			text.Signed(text.Percent(h.Versions[s.Version].Time/h.Versions[s.Version-1].Time-1)))
		if s.First < s.Last && (s.Earliest < s.First || s.Last < s.Latest) {
			sentence += " It is unsure which others from " + StepSpan(h, s) + " have a part."
		}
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
	in := func(seconds float64, r trend.Stretch) string {
		if r.To-r.From == 1 {
			return text.Seconds(seconds) + " in " + text.Escape(h.Versions[r.From].Label)
		}
		return text.Seconds(seconds) + " in " + text.Escape(h.Versions[r.From].Label) + " to " +
			text.Escape(h.Versions[r.To-1].Label)
	}
	if s.IsDrift {
		s.Before, s.After = h.Versions[s.Version].Time, h.Versions[s.Last].Time
		s.Old, s.New = trend.Stretch{From: s.Version, To: s.Version + 1}, trend.Stretch{From: s.Last, To: s.Last + 1}
	}
	sentence := fmt.Sprintf("Unsure: the time is about %s, and %s (%s).", in(s.Before, s.Old), in(s.After, s.New),
		text.Signed(text.Percent(s.Change())))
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
	notes = slices.Concat(notes, signsOfChange(h), spikes(h), strangers(h, slices.Concat(h.Unsure, h.Spikes)...),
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
	if fastest, slowest := h.Extremes(); slowest.Time > farApart*fastest.Time && h.Spikes == nil {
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
	const most = 5
	for _, s := range h.Unsure[:min(len(h.Unsure), most)] {
		notes = append(notes, unsure(h, s))
	}
	if more := len(h.Unsure) - most; more > 0 {
		notes = append(notes, "The time may change in "+text.Count(more, "more place")+".")
	}
	return notes
}

func spikes(h *trend.History) []string {
	if h.Spikes == nil {
		return nil
	}
	var names text.Distinct
	for _, s := range h.Spikes {
		v := h.Versions[s.Version]
		names.Add(v.Label + " (" + text.Seconds(v.Time) + ")")
	}
	return []string{"Left out as outliers, since their times do not hold: " + names.List(5) + "."}
}
