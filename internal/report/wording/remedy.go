package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Fix is one in words.
type Fix struct {
	advice.Fix
	Words string // without the lines of its edit
}

// Text returns the fix with its lines.
func (f Fix) Text() string { return strings.Join(append([]string{f.Words}, f.Edit...), "\n") }

// Remedy returns all that can be done, and what cannot, as one text.
func (a Advice) Remedy() string {
	var parts []string
	for _, f := range a.Fixes {
		parts = append(parts, strings.ReplaceAll(f.Text(), "\n", " "))
	}
	return strings.Join(strings.Fields(strings.Join(append(parts, a.Limits, a.Pointer), " ")), " ")
}

func fixesOf(r *advice.Report, it advice.Item) (all []Fix) {
	for i, f := range it.Fixes {
		words, lead := fixWords(r, it, f)
		if i > 0 {
			words = "Or: " + strings.ToLower(words[:1]) + words[1:]
		}
		if len(it.Fixes) > 1 && text.Finite(f.Gain) {
			words += " That should save about " + text.Seconds(f.Gain) + "."
		}
		if f.Edit != nil {
			words += " " + lead
		}
		all = append(all, Fix{Fix: f, Words: words})
	}
	return all
}

// fixWords returns what to do, and what leads on to the lines of an edit.
func fixWords(r *advice.Report, it advice.Item, f advice.Fix) (words, lead string) {
	inC := dvm.LanguageOf(it.Largest.Source) == dvm.C
	keyword := func(word string) string {
		if inC {
			return strings.ReplaceAll(strings.ToLower(word), "_block", "block")
		}
		return word
	}
	unseen := func(condition string) string {
		if f.Unseen {
			return " " + condition
		}
		return ""
	}
	if f.Grid != nil {
		return "Run on the grid " + text.Join(f.Grid, "x") + whyGrid(r, f), ""
	}
	switch f.Action {
	case advice.SetWeights:
		return "Give the blocks other widths through weights in usr.par, with no edit; statdump balance prints them. " +
			"In the source, " + keyword("WGT_BLOCK") + " would do that for one array." +
			unseen("That needs arrays distributed by "+keyword("BLOCK")+", and the same ranks late in every step."), ""
	case advice.LeaveHosts:
		return "Run on other hosts in place of " + hosts(it.Hosts) + ", and have those checked.", ""
	case advice.TimeLess:
		return "If it was compiled with -e4, use -e1 or -e3; keep " + keyword("INTERVAL") +
			" directives out of inner loops.", ""
	case advice.Parallelize:
		return "If the iterations of that code are independent, share them out with a " + keyword("PARALLEL") +
			" directive.", ""
	case advice.MapAllAxes:
		return "Check that the loop's " + keyword("ON") +
			" clause has a distributed index for every axis that the grid cuts.", ""
	case advice.JoinReductions:
		return fmt.Sprintf("If only the total over the loop at line %d is needed, let one parallel loop "+
			"cover all of it, "+
			"and reduce once.", f.Line), ""
	case advice.DeferReduction:
		return "If the next loop does not need the result, defer the reduction with a REDUCTION_GROUP." +
				unseen("That does not compile in a region."),
			"Declare the group, name it in the loop, start it after the loop, and wait before the result is used:"
	case advice.OverlapEdges:
		return "Overlap the exchange with the loop's inner points, through SHADOW_START and SHADOW_WAIT." +
				unseen("That does not compile in a region."),
			"Declare the group, start it just before the loop, and let the loop wait for it:"
	case advice.SetStages:
		return "Try " + keyword("STAGE") + " with a few numbers of steps." +
				unseen("That needs "+keyword("ACROSS")+", and a loop of the nest that the grid does not cut."),
			"For a start:"
	case advice.FetchOnce:
		if f.Unseen {
			return "If the loop around these accesses does not change the remote data, fetch all of it " +
				"once, before that loop.", ""
		}
		return fmt.Sprintf("The loop at line %d does not assign to %s, so copy what it reads into an "+
			"ordinary array once, "+
			"before it, and read the copy.", f.Line, f.Name), "The copying needs:"
	case advice.Prefetch:
		return fmt.Sprintf("The loop at line %d does not assign to %s, so fetch its elements together, ahead of it.",
				f.Line, f.Name),
			"Declare a group, prefetch it just before that loop, and name it in the access:"
	case advice.KeepDistribution:
		if text.Finite(f.Gain) {
			return fmt.Sprintf("Keep one distribution through the loop at line %d: its parallel loops suit any.",
				f.Line), ""
		}
		return "Keep one distribution throughout, unless a loop needs a dimension uncut.", ""
	case advice.AddRegion:
		return "Put the parallel loops that are outside regions in a " + keyword("REGION") + ", with " +
				keyword("GET_ACTUAL") +
				" where the host reads their results." +
				unseen("Loops with groups of shadows or reductions do not compile there."),
			fmt.Sprintf("Around the nest at line %d:", f.Line)
	case advice.KeepOnDevices:
		return "Keep data on the GPUs: give " + keyword("ACTUAL") + " and " + keyword("GET_ACTUAL") +
			" only the sections that the host really writes and reads.", ""
	}
	return plainFixes[f.Action], ""
}

var plainFixes = map[advice.Action]string{
	advice.CheckNetwork:   "Check the network: the messages take over ten times as long as packing them.",
	advice.ThreadAllLoops: "Compile with -Opl, which gives threads to the loops outside regions, with no edit.",
	advice.FewerThreads:   "Use more processes and fewer threads (DVMH_NUM_THREADS).",
	advice.ShareSlots:     "Share the work more evenly among the slots.",
	advice.RecordMore:     "Record that time as an interval, to see what it is.",
	advice.WaitLess:       "Wait less often, or let other work go on meanwhile.",
	advice.EvenTasks: "No timed parallel loop holds this work: even out the tasks, or share what only " +
		"some ranks run.",
	advice.WriteLess: "If some of what is read or written is not needed, leave that out.",
	advice.FuseLoops: "Fuse short loops that do not depend on each other, so that each entry does more work.",
	advice.SpareDevices: "Make fewer reductions on the GPUs, and keep one order of indexes so that arrays " +
		"need no reorganizing.",
	advice.ReuseBuffers: "Page locking is paid for each buffer, so allocate arrays once and use them again.",
}

func whyGrid(r *advice.Report, f advice.Fix) string {
	switch f.Action {
	case advice.MeasuredGrid:
		return ", the fastest of your runs on as many cores."
	case advice.EvenGrid:
		return ", which cuts only where the work is even."
	case advice.SpareDependence:
		return ", which cuts no dimension that a loop's iterations depend on."
	case advice.CutOneAxis:
		return ", which cuts only one dimension, so that the ranks can work in stages."
	case advice.UseAllAxes:
		return ", which cuts only the dimensions that the arrays are distributed over."
	}
	if f.Unseen {
		return ", which spares the contiguous dimension if the arrays are distributed over all of theirs."
	}
	return ", whose shadow edges are smaller or lie better in memory."
}

var obstacles = map[advice.Obstacle]string{
	advice.GridUnknown:     "Only runs can tell whether another grid is better; statdump plan chooses them.",
	advice.GridIsBest:      "None of your other grids on as many cores was clearly faster.",
	advice.AlreadyOverlaps: "The program already overlaps this exchange with work.",
	advice.AllAxesDepend:   "The program's loops depend on every distributed dimension, so no grid spares them.",
	advice.DependenceUncut: "The grid already leaves the dimension that this loop depends on uncut.",
	advice.ChangesEachStep: "Each step changes the array that it fetches from, so fetching earlier would " +
		"change the result.",
	advice.PaidOnce:     "It is paid once, so a longer run would hide it.",
	advice.UnknownSlots: "The slots' names are in dvm pa of the version that wrote the file.",
}

// limits says why the fixes that one would expect do not apply.
func limits(r *advice.Report, it advice.Item) string {
	var sentences []string
	if len(it.Fixes) == 0 && !slices.Contains(it.Obstacles, advice.GridUnknown) {
		sentences = append(sentences, "Nothing simple would help.")
	}
	for _, o := range it.Obstacles {
		if o == advice.NoWeights {
			sentences = append(sentences, "Weights are not advised: "+WhyNoWeights(r.Balance())+".")
		} else {
			sentences = append(sentences, obstacles[o])
		}
	}
	return strings.Join(sentences, " ")
}
