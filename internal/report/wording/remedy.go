package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

// Fix is one in words.
type Fix struct {
	advice.Fix
	Words   string
	Command string // that prints it as a diff, if one does
}

// Text returns the fix with its command.
func (f Fix) Text() string {
	if f.Command == "" {
		return f.Words
	}
	return f.Words + " " + f.HowToPatch()
}

// HowToPatch names the command that prints the fix as a diff.
func (f Fix) HowToPatch() string { return "To get the diff, run" + BeforeCommand + f.Command }

// HowToPatchInPlace does so without the path of the sources.
func HowToPatchInPlace() string {
	return "To get the diff, go to the folder of the sources and run" + BeforeCommand + PatchCommand(".")
}

// BeforeCommand parts a sentence from the command that ends it, which must stay on one line.
const BeforeCommand = ":\n"

// Remedy returns all that can be done, and what cannot, as one text.
func (a Advice) Remedy() string {
	var parts []string
	for _, f := range a.Fixes {
		parts = append(parts, f.Text())
	}
	return strings.Join(strings.Fields(strings.Join(append(parts, a.Limits, a.Pointer), " ")), " ")
}

func fixesOf(r *advice.Report, it advice.Item) (all []Fix) {
	for i, f := range it.Fixes {
		shown := Fix{Fix: f, Words: fixWords(r, it, f)}
		if f.Action == advice.Patch {
			shown.Command = PatchCommand(r.Sources.Model().Top)
			if r.Record.Origin != "" { // its sources may be those that the search kept
				shown.Command = PatchCommand(".")
			}
		} else if i > 0 {
			shown.Words = "Or: " + strings.ToLower(shown.Words[:1]) + shown.Words[1:]
		}
		if len(it.Fixes) > 1 && text.Finite(f.Gain) {
			shown.Words += " That should save about " + text.Seconds(f.Gain) + "."
		}
		all = append(all, shown)
	}
	return all
}

func fixWords(r *advice.Report, it advice.Item, f advice.Fix) string {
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
	if f.Grid != nil && f.Action != advice.OneProcess {
		return "Run on the grid " + text.Join(f.Grid, "x") + whyGrid(r, f)
	}
	switch f.Action {
	case advice.Patch:
		return EditPlace(f.Change) + ": " + Edit(f.Change)
	case advice.RenewEdges:
		return BugFix(it.Bug)
	case advice.ParallelizeAccesses, advice.WriteUnformatted, advice.ReadUnformatted:
		return serialCodeFix(f, inC)
	case advice.OneProcess:
		if it.Finding == advice.NoDirectives {
			return "Until then, run it on one process."
		}
		return "Run one process with threads, on one node. The program's name is a guess here" + BeforeCommand +
			launch.Usual(r.Outline.Root().Source).Line(dvm.Choice{Grid: f.Grid, Threads: r.Cores()})
	case advice.SetWeights:
		return "Give the blocks other widths through weights in usr.par, with no edit; statdump balance prints them. " +
			"In the source, " + keyword("WGT_BLOCK") + " would do that for one array." +
			unseen("That needs arrays distributed by "+keyword("BLOCK")+", and the same ranks late in every step.")
	case advice.LeaveHosts:
		return "Run on other hosts in place of " + hosts(it.Hosts) + ", and ask your administrator to check those."
	case advice.TimeOuterLoops:
		return "This build times every loop, as -e4 does. Compile with -e1 or -e3 in its place, which time only the " +
			"parallel loops and those around them." + unseen("That helps if the time goes in collecting statistics.")
	case advice.MarkLess:
		return "Keep " + keyword("INTERVAL") + " directives out of inner loops."
	case advice.Parallelize:
		if f.Unseen && it.Rival == account.Overhead {
			return "If there is a long loop outside the parallel ones, and its iterations are independent, share " +
				"them out with a " + keyword("PARALLEL") + " directive."
		}
		return "If the iterations of that code are independent, share them out with a " + keyword("PARALLEL") +
			" directive."
	case advice.MapAllAxes:
		return "Check that the loop's " + keyword("ON") +
			" clause has a distributed index for every axis that the grid cuts."
	case advice.JoinReductions:
		return fmt.Sprintf("If no pass of the loop at line %d needs the result of an earlier pass, let one parallel "+
			"loop cover all of it, and reduce once. Where each pass begins its own sum, keep those sums apart: give "+
			"each an element of an array, and reduce that array.", f.Line)
	case advice.SetStages:
		return "Try a pipeline of 4 to 16 steps: set AcrossGroupNumber=8; in your copy of usr.par. " +
			"stattune finds the best number." +
			unseen("That needs "+keyword("ACROSS")+", and a loop of the nest that the grid does not cut.")
	case advice.FetchOnce:
		if f.Unseen {
			return "If the loop around these accesses does not change the remote data, fetch all of it " +
				"once, before that loop."
		}
		return fmt.Sprintf("The loop at line %d does not change %s. So copy what it reads into an ordinary array "+
			"once, before the loop, and read the copy.", f.Line, text.Escape(f.Name))
	case advice.AddRegion:
		return "Put the parallel loops that are outside regions in a " + keyword("REGION") + ". List the scalars and " +
			"work arrays that they assign in " + keyword("PRIVATE") + ", and use " + keyword("GET_ACTUAL") +
			" before the host reads their results." +
			unseen("Loops with groups of shadows or reductions do not compile there.")
	case advice.KeepOnDevices:
		return "Keep data on the GPUs: give " + keyword("ACTUAL") + " and " + keyword("GET_ACTUAL") +
			" only the sections that the host really writes and reads."
	}
	return plainFixes[f.Action]
}

var plainFixes = map[advice.Action]string{
	advice.CheckNetwork: "Check the network: sending the messages takes over ten times as long as packing them.",
	advice.NoRegions: "Try compiling with -noH, which treats regions as plain code, with no threads and no GPU. " +
		"It can also be slower, so compare the times; stattune --build does that.",
	advice.TimeNoLoops: "Timing its loops costs the program this much. Once you have measured them, compile it " +
		"without the -e flag.",
	advice.FewerThreads: "Use more processes and fewer threads (DVMH_NUM_THREADS).",
	advice.ShareSlots:   "Share the work more evenly among the slots.",
	advice.RecordMore:   "Record that time as an interval, to see what it is.",
	advice.WaitLess:     "Wait less often, or do other work while waiting.",
	advice.EvenTasks: "This work is not in a timed parallel loop. Make the tasks equally long, or share the work " +
		"that only some ranks do.",
	advice.WriteLess: "If some of what is read or written is not needed, leave that out.",
	advice.SpareDevices: "Make fewer reductions on the GPUs, and keep one order of indexes so that arrays " +
		"need no reorganizing.",
	advice.ReuseBuffers: "Each new buffer must be locked in memory, so allocate arrays once and use them again.",
}

func whyGrid(r *advice.Report, f advice.Fix) string {
	switch f.Action {
	case advice.MeasuredGrid:
		return ", the fastest of your runs on as many cores."
	case advice.EvenGrid:
		return ", on which the work should be shared more evenly."
	case advice.SpareDependence:
		return ", which cuts no dimension that a loop's iterations depend on."
	case advice.CutOneAxis:
		return ", which cuts only one dimension, so that the ranks can work in stages."
	case advice.UseAllAxes:
		return ", which cuts only the dimensions that the arrays are distributed over."
	}
	if f.Unseen {
		return ", which does not cut the dimension that is contiguous in memory, if all dimensions are distributed."
	}
	return ", whose shadow edges are smaller or lie better in memory."
}

var obstacles = map[advice.Obstacle]string{
	advice.GridUnknown:     "Only runs can tell whether another grid is better; statdump plan chooses them.",
	advice.GridIsBest:      "None of your other grids on as many cores was clearly faster.",
	advice.AlreadyOverlaps: "The program already overlaps this exchange with work.",
	advice.AllAxesDepend:   "The program's loops depend on every distributed dimension, so every grid has a pipeline.",
	advice.MayChange:       "Fetching earlier is not proved safe: the loop has code that may change the array.",
	advice.MayNeedDistribution: "Removing a redistribution can change the result, if a loop reads neighbours along " +
		"a dimension that is then cut. So no edit is offered.",
	advice.LoopsTooShort: "The loops are too short for this many processes; with a larger problem this cost stays " +
		"the same.",
	advice.DependenceUncut: "The grid already leaves the dimension that this loop depends on uncut.",
	advice.ChangesEachStep: "Each step changes the array that it fetches from, so fetching earlier would " +
		"change the result.",
	advice.EdgesAreCopied: "Each exchange must copy the edges between the GPUs, so only smaller edges or " +
		"fewer exchanges would save this.",
	advice.FetchesOthers: "Each pass of the loop fetches other elements, so one fetch before it would not serve. " +
		"See whether the program needs all of them in every step.",
	advice.WasTried:     "The search has already tried what usually helps here; see its trials.",
	advice.PaidOnce:     "This happens only once, so it matters less in a longer run.",
	advice.UnknownSlots: "The slots' names are in dvm pa of the version that wrote the file.",
}

// limits says why the fixes that one would expect do not apply.
func limits(r *advice.Report, it advice.Item) string {
	var sentences []string
	if len(it.Fixes) == 0 && !slices.Contains(it.Obstacles, advice.GridUnknown) &&
		!slices.Contains(it.Obstacles, advice.WasTried) {
		sentences = append(sentences, "No safe fix is known.")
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
