package document

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Tuned ends a search: with its gain, what was kept and rejected, what did not count, and the best command line.
func Tuned(a search.Account) (d Document) {
	s := d.section(wording.TunedTitle(a.Result))
	s.say(Warning, wording.Warnings(a)...)
	if lead := wording.WhereWrong(a.Result); lead != "" {
		s.say(Sentence, lead)
		s.say(Code, a.Verify)
	}
	s.say(Verdict, wording.Winner(a.Result))
	s.say(Sentence, wording.Gain(a.Result), wording.AgainstSerial(a.Result))
	if a.HasNoDirectives {
		s.say(Sentence, wording.NoDirectives)
	}
	for _, heading := range []string{kept, rejected, notTried} {
		s.decisions(heading, slices.DeleteFunc(slices.Clone(a.Decisions),
			func(d search.Decision) bool { return headingOf(d) != heading }))
	}
	s.uncounted(slices.DeleteFunc(slices.Clone(a.Uncounted), func(t *store.Trial) bool { return t.Trying != nil }))
	if compared, arrays := wording.Compared(a.Coverage), wording.Arrays(a.Result); compared+arrays != "" {
		s.say(Heading, "Results")
		s.say(Point, compared, arrays)
	}
	if left := wording.LeftOut(a); left != nil {
		s.say(Heading, "Left out of the comparison")
		s.say(Point, left...)
	}
	s.say(Heading, "Next")
	if l := a.Plan.Lesson; l != nil && (l.Faster != l.Slower || l.Why == nil) { // else it is the largest loss again
		s.say(Sentence, wording.Lesson(l))
	}
	s.say(Sentence, wording.Remaining(a), wording.WhyStopped(a.Result), wording.Cost(a.Result))
	if a.Plan.Best != nil {
		s.say(Sentence, wording.Delivered(a))
		s.say(Code, wording.BestCommand(a))
	}
	return d
}

// The headings of the decisions of a search.
const kept, rejected, notTried = "Kept", "Rejected", "Not tried"

func headingOf(d search.Decision) string {
	switch {
	case d.Verdict.IsKept():
		return kept
	case d.Verdict == search.NotTried:
		return notTried
	}
	return rejected
}

func (s *Section) decisions(heading string, all []search.Decision) {
	for _, d := range all {
		s.say(Heading, heading)
		changes := wording.TriedAll(d)
		if len(changes) == 1 {
			s.say(Point, changes[0]+" "+wording.WhyDecided(d))
		} else {
			s.say(Point, append(changes, wording.WhyDecided(d))...)
		}
		heading = ""
	}
}

func (s *Section) uncounted(trials []*store.Trial) {
	const most = 10
	if len(trials) > 0 {
		s.say(Heading, "Trials that do not count")
	}
	for _, t := range trials[:min(len(trials), most)] {
		s.say(Point, wording.Uncounted(t))
	}
	if len(trials) > most {
		s.say(Point, fmt.Sprintf("%d more trials do not count; --json lists them all.", len(trials)-most))
	}
}

// storedKinds names the kinds of block that a summary holds.
var storedKinds = []string{
	Sentence: "sentence", Verdict: "verdict", Point: "point", Warning: "warning", Note: "note",
	Heading: "heading", Code: "code", Diff: "diff",
}

// Summary returns a section of Tuned as its folder stores it.
func (s *Section) Summary() store.Summary {
	summary := store.Summary{Title: s.Title}
	for _, b := range s.Blocks {
		summary.Paragraphs = append(summary.Paragraphs, store.Paragraph{Kind: storedKinds[b.Kind], Text: b.Text})
	}
	return summary
}
