package wording

import (
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

// setupOf names the configurations that a history follows.
func setupOf(h *trend.History) string {
	var names text.Distinct
	isNamed := map[string]bool{} // 4 and 4x1 are one
	for _, v := range h.Versions {
		if !isNamed[v.Key()] {
			names.Add(Setup(v.Setup))
		}
		isNamed[v.Key()] = true
	}
	return names.List(3)
}

// onSetup is empty unless the versions have other configurations than those that a history follows.
func onSetup(h *trend.History) string {
	if len(h.Others)+len(h.Lone) == 0 {
		return ""
	}
	return " on " + setupOf(h)
}

// missing names the versions that a history has no runs of.
func missing(h *trend.History) []string {
	if h.Missing == nil {
		return nil
	}
	var labels text.Distinct
	for _, label := range h.Missing {
		labels.Add(label)
	}
	return []string{"There are no runs on " + setupOf(h) + " in " + labels.List(4) +
		", so a change there can show only in a later version."}
}

// otherSetups accounts for each configuration that a history does not follow itself.
func otherSetups(h *trend.History) (notes []string) {
	const mostNames = 8
	var steady, lone text.Distinct
	for _, other := range h.Others {
		name := setupOf(other)
		if other.Missing != nil {
			name += fmt.Sprintf(" (in %d of the versions, up to %s)", len(other.Versions),
				text.Escape(other.Versions[len(other.Versions)-1].Label))
		}
		if other.IsSteady() {
			steady.Add(name)
		} else {
			notes = append(notes, "On "+name+": "+strings.Join(findingsOf(other), " "))
		}
	}
	for _, c := range h.Lone {
		lone.Add(Setup(c.Setup))
	}
	if steady.Names != nil {
		notes = append(notes, "No lasting change stands out on "+steady.List(mostNames)+".")
	}
	if lone.Names != nil {
		notes = append(notes, "Left out, since no two versions have it: "+lone.List(mostNames)+".")
	}
	return notes
}

// findingsOf gives all that is or may be a change in a history.
func findingsOf(h *trend.History) (sentences []string) {
	for _, d := range h.Drifts {
		sentences = append(sentences, Drift(h, d))
	}
	for _, s := range h.Steps {
		sentences = append(sentences, Step(h, s))
	}
	return append(sentences, signsOfChange(h)...)
}
