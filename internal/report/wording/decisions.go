package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Tried says what one change is.
func Tried(c edit.Change) string {
	switch c.Kind {
	case edit.Stage:
		return fmt.Sprintf("Pipelines of %s steps (%s; in usr.par).", c.Settings[0].List(), c.Name())
	case edit.Weights:
		return "Weights in usr.par, which give the blocks other widths."
	case edit.Flag:
		return "The compiler's flag " + text.Escape(c.Name()) + "."
	case edit.Compiler:
		return "The flags " + c.Name() + ", added to " + c.Additions[0].Name + "."
	case edit.Serial:
		return "The serial build (-s), which ignores all directives."
	case edit.UserPatch:
		return "Your patch " + text.Escape(c.Names[0]) + "."
	case edit.Try:
		return "Your choice " + text.Escape(c.Name()) + "."
	}
	return EditPlace(c) + ": " + Edit(c)
}

// TriedAll says what each change of a decision is.
func TriedAll(d search.Decision) (all []string) {
	for _, c := range d.Changes {
		all = append(all, Tried(c))
	}
	if d.IsOfSerial {
		all[0] = strings.TrimSuffix(all[0], ".") + " for the serial build."
	}
	if all == nil {
		return []string{fmt.Sprintf("Fewer processes, with %d threads each.", d.Threads)}
	}
	return all
}

// WhyDecided says what the runs showed of some changes.
func WhyDecided(d search.Decision) string {
	it := "it"
	if len(d.Changes.Only(edit.Compiler)) > 0 {
		it = "them"
	} else if len(d.Changes) > 1 {
		it = fmt.Sprintf("these %d edits", len(d.Changes))
	}
	times := ""
	if d.Before > 0 && d.After > 0 {
		run, other := "A run", "without"
		if d.IsOfSerial {
			run = "The serial build"
		}
		if len(d.Replaced) > 0 {
			other = "with " + text.Escape(d.Replaced.Title()) + " in its place"
		}
		times = fmt.Sprintf("%s took %s with %s, and %s %s", run, text.Seconds(d.After), it, text.Seconds(d.Before),
			other)
		if len(d.Changes.Only(edit.Weights)) > 0 && d.Trial != nil { // the best before them may have another grid
			times = fmt.Sprintf("On the grid %s a run took %s with them, against %s for the best until then",
				text.Join(d.Trial.Grid, "x"), text.Seconds(d.After), text.Seconds(d.Before))
		}
		if d.Changes.IsSerial() { // the parallel one has all the changes that were kept later
			times = fmt.Sprintf("It took %s, against %s for the best parallel run", text.Seconds(d.After),
				text.Seconds(d.Before))
		}
	}
	switch {
	case d.Verdict == search.Wrong:
		return "It changes what the program computes: " + text.Escape(d.Arrays.Reason) + "."
	case d.Verdict == search.Unchecked:
		return fmt.Sprintf("It could not be checked: the program prints and writes no result, and %s. With --check "+
			"COMMAND, your own command judges each run.",
			text.Escape(cmp.Or(d.Arrays.Reason, "no probes could be used")))
	case d.Verdict == search.Slower && d.Trial != nil && d.Trial.Outcome == store.Slower:
		return fmt.Sprintf("Trial %d %s.", d.Trial.Number, d.Trial.Describe())
	case d.Verdict == search.Broken && d.Trial.Asked != nil:
		return fmt.Sprintf("Trial %d did not get the threads that it asked for.", d.Trial.Number)
	case d.Verdict == search.Broken:
		return fmt.Sprintf("Trial %d %s.", d.Trial.Number, text.Escape(d.Trial.Describe()))
	case d.Verdict == search.NotTried && d.Trial != nil && !d.Trial.Started.IsZero():
		return "Its run shows nothing: " + text.Escape(d.Trial.Reason) + "."
	case d.Verdict == search.NotTried && d.Trial != nil:
		return "The build gave the same executable with " + it + " as without, so there was nothing to try."
	case d.Verdict == search.NotTried:
		return "No runs were left to try " + it + "."
	case d.Verdict == search.Surpassed:
		return "Another choice was faster."
	case d.Verdict == search.Unproved:
		return "No gain was confirmed by fresh runs."
	case times == "":
		return "No runs were left to time " + it + " separately."
	case d.Verdict == search.NoGain || d.Verdict == search.NoSlower:
		return times + ", which is within the noise."
	}
	return times + "."
}

// Remaining says what still costs the most in the best runs.
func Remaining(a search.Account) string {
	it := a.LargestLoss()
	lead := "The largest remaining loss is "
	if a.Best.Variant.IsSerial() {
		lead = "In the parallel build, the largest loss is "
	}
	if unmeasured := runtimeCalls(a.Remaining.UnmeasuredCode()); it == nil && unmeasured != "" {
		return unmeasured
	}
	if it == nil && (a.Best.Variant.IsSerial() || a.HasNoDirectives) {
		return ""
	}
	if it == nil && a.Remaining.IsTooShort {
		return "These runs are too short to say what still costs time; try a larger problem."
	}
	if it == nil {
		return "No loss in the best runs costs 5% of their time."
	}
	words, _, _ := strings.Cut(claim(a.Remaining.Time, *it), ", and a fix")
	if it.Interval != nil {
		words = placeName(it.Interval) + ": " + words
	}
	words = lead + strings.TrimSuffix(words, ".") + "."
	if len(it.Code) > 0 {
		words += " " + cmp.Or(runtimeCalls(it.Code), "The likeliest place is "+codePlace(it.Code[0])+".")
	}
	if slices.ContainsFunc(it.Code, func(code program.SerialCode) bool { return code.Task == program.Printing }) {
		words += " Unformatted output is several times as fast."
	}
	return words
}

// Delivered says where the best is, and leads on to its command.
func Delivered(a search.Account) string {
	switch {
	case a.Delivery == nil:
		return "To run it:"
	case a.Delivery.Edited != nil:
		return fmt.Sprintf("%s The copy %s is not as it was timed, since these files there have changed: %s. Move it "+
			"away to get a new one from the next call. To run it as it is:", Unchanged(a.Safety),
			text.Escape(a.Delivery.Folder), text.Escape((&text.Distinct{Names: a.Delivery.Edited}).List(3)))
	case len(a.Best.Variant.Without(edit.SourceKinds...).Without(edit.UserPatch)) == len(a.Best.Variant):
		return Unchanged(a.Safety) + " " + text.Escape(a.Delivery.Folder) + " is a ready copy. To run it:"
	}
	return fmt.Sprintf("%s The edits are in %s, and %s is a ready copy with all changes. To run it:",
		Unchanged(a.Safety), text.Escape(a.Delivery.Patch), text.Escape(a.Delivery.Folder))
}

// BestCommand returns the line that runs the best.
func BestCommand(a search.Account) string {
	if a.Delivery == nil {
		return a.Command
	}
	return a.Delivery.Shell + " " + inShell(a.Delivery.Folder+"/run.sh") + "   # " + a.Command
}

// Warnings says what is wrong with the program, its bugs first.
func Warnings(a search.Account) (all []string) {
	for _, bug := range a.Bugs() {
		all = append(all, fmt.Sprintf("%s: the program has a bug. %s %s", BugPlace(bug), Bug(bug), BugFix(bug)))
	}
	return slices.Concat(all, resultWarnings(a.Result), ForeignChanges(a.Safety))
}
