package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verify"
)

func referenceOf(r *verify.Report) string {
	if r.Reference == verify.Serial {
		return "the serial program"
	}
	return "the run on one process"
}

// Verified answers whether a parallel program computes what the serial one does.
func Verified(r *verify.Report) string {
	switch {
	case r.Verdict == store.Same && mistakesInSource(r) != nil:
		return "Same in these runs only: they agree with " + referenceOf(r) + ", but the source shows a mistake " +
			"that may change the result of another run."
	case r.Verdict == store.Same && r.Computed != nil:
		return "Same in these runs only: they agree with " + referenceOf(r) + ", but a loop may read an element " +
			"that another process holds. That could change the result of a longer run, or of another input."
	case r.Verdict == store.Same && r.Unset != nil:
		return "Same, if distributed arrays begin with zeros: the parallel program then computes what " +
			referenceOf(r) + " does."
	case r.Verdict == store.Same && r.Entries == 0:
		return "Same output: on this input, the parallel program prints and writes what " + referenceOf(r) + " does. " +
			"No probe was reached, so its arrays were not compared."
	case r.Verdict == store.Same:
		return "Same: on this input, the parallel program computes what " + referenceOf(r) + " does."
	case r.Verdict == store.Different:
		return "Differs: " + whatDiffers(r, r.First)
	case r.First != nil:
		return "Unknown: " + whyUnknown(r, r.First)
	case r.Stray() != nil:
		return "Unknown: all that was compared agrees, but probes cannot see where a value is stored."
	case r.IsBlind():
		return "Unknown: no probe was reached, and the program prints no result and writes no file, so nothing was " +
			"compared."
	}
	return "Unknown: no run had more than one process. Does the command pass {grid} on to dvm run?"
}

func gridOf(f *verify.Finding) string { return "the grid " + Choice(f.Trial.Choice) }

func loopAt(l *probe.Loop) string { return "the loop at " + text.Escape(l.Place()) }

// lastProbe says how far a run came.
func lastProbe(f *verify.Finding) string {
	switch {
	case f.Loop == nil:
		return "before it reached any probe"
	case f.IsInside:
		return fmt.Sprintf("in entry %d of %s", f.Pass, loopAt(f.Loop))
	}
	return fmt.Sprintf("after entry %d of %s, and before the next loop with a probe", f.Pass, loopAt(f.Loop))
}

func whatDiffers(r *verify.Report, f *verify.Finding) string {
	on, reference, d := "on "+gridOf(f), referenceOf(r), f.Difference
	switch f.Kind {
	case verify.InValues:
		return fmt.Sprintf("%s first goes wrong in %s, at entry %d of that loop.", text.Escape(f.Variable()),
			loopAt(f.Loop), f.Pass)
	case verify.InPath:
		goesOn := "has ended"
		if d.Other != nil {
			goesOn = "goes on with " + loopAt(d.Other)
		}
		if d.Loop == nil {
			return fmt.Sprintf("%s the program ends %s, where %s %s.", on, lastProbe(f), reference, goesOn)
		}
		return fmt.Sprintf("%s the program makes entry %d of %s, where %s %s. All values before that agree, so look "+
			"at the condition that leads there.", on, f.Pass, loopAt(f.Loop), reference, goesOn)
	case verify.InOutput:
		return fmt.Sprintf("%s, %s.", on, text.Escape(f.Output.Describe("in "+reference)))
	case verify.Refused:
		return "your --check command refused the result " + on + "."
	case verify.Hang:
		return fmt.Sprintf("%s the program hangs %s.", on, lastProbe(f))
	}
	return fmt.Sprintf("%s the program fails %s.", on, lastProbe(f))
}

func whyUnknown(r *verify.Report, f *verify.Finding) string {
	switch f.Kind {
	case verify.NoReference:
		return fmt.Sprintf("even on one process the program fails, %s, so there is nothing to compare with.",
			lastProbe(f))
	case verify.Unsteady:
		return fmt.Sprintf("two runs of %s differ from each other, first %s. It may use random numbers or a clock, or "+
			"read a variable that it never set.", referenceOf(r), lastProbe(f))
	case verify.BadGrid:
		return "DVM refused each grid before the first loop. Name one that suits the program with --from GRID."
	case verify.Rounding:
		return fmt.Sprintf("%s differs by %.1g of its size after %s. The order of a sum in a loop without probes may "+
			"explain that.", text.Escape(f.Variable()), f.Difference.Gap, loopAt(f.Loop))
	}
	return fmt.Sprintf("the run on %s could not be followed to its end with probes.", gridOf(f))
}

// Finding gives the details of the first thing that went wrong.
func Finding(r *verify.Report) []string {
	f := r.First
	switch {
	case f == nil:
		return nil
	case f.Kind == verify.InValues:
		return []string{valuesOf(r, f)}
	case f.Kind == verify.InOutput && r.Entries > 0:
		return []string{"The values that the loops with probes write all agree."}
	case f.Kind == verify.InOutput:
		return nil
	case f.Difference != nil:
		return nil
	case f.Trial.Reason == "" || f.Kind == verify.Hang:
		return []string{"Its output is in " + text.Escape(f.Trial.Log) + "."}
	}
	return []string{fmt.Sprintf("In that run, %s. Its output is in %s.", text.Escape(f.Trial.Reason),
		text.Escape(f.Trial.Log))}
}

func valuesOf(r *verify.Report, f *verify.Finding) string {
	d, on := f.Difference, gridOf(f)
	what := "the absolute values that the loop writes sum to"
	if d.Value.Kind == probe.Sum || d.Value.Kind == probe.Product {
		what = "its value is"
	} else if d.Value.Kind == probe.Terms {
		what = "the absolute values of its terms sum to"
	} else if d.Value.Kind != probe.Array {
		what = "its absolute value is"
	}
	found, expected := fmt.Sprintf("%.12g", d.Found), fmt.Sprintf("%.12g", d.Expected)
	switch {
	case d.First != d.Last:
		return fmt.Sprintf("On %s, the difference begins at that entry or a little earlier.", on)
	case !text.Finite(d.Found):
		return fmt.Sprintf("On %s, a value there is infinite or not a number.", on)
	case found == expected:
		return fmt.Sprintf("On %s, the values have the same sizes as in %s, but other signs or places.", on,
			referenceOf(r))
	}
	return fmt.Sprintf("On %s, %s %s; in %s, %s.", on, what, found, referenceOf(r), expected)
}

// GridsVerified says on which grids the program does and does not differ.
func GridsVerified(r *verify.Report) (all []string) {
	for _, group := range []struct {
		store.Agreement
		words string
	}{{store.Different, "it differs"}, {store.Same, "it agrees"}, {store.Unknown, "that is unknown"}} {
		var names []string
		for _, run := range r.Runs {
			if run.Verdict == group.Agreement && run.Refusal == "" {
				names = append(names, Choice(run.Choice))
			}
		}
		if names != nil {
			all = append(all, "The grids on which "+group.words+": "+strings.Join(names, "; ")+".")
		}
	}
	for _, run := range r.Runs {
		if run.Refusal != "" {
			all = append(all, fmt.Sprintf("DVM refused the grid %s before the first loop: %s.", Choice(run.Choice),
				text.Escape(run.Refusal)))
		}
	}
	var pairs []string
	for _, p := range r.Uncut {
		if p[0] == p[1] {
			pairs = append(pairs, fmt.Sprint("axis ", p[0]+1))
		} else {
			pairs = append(pairs, fmt.Sprintf("axes %d and %d together", p[0]+1, p[1]+1))
		}
	}
	if pairs != nil {
		all = append(all, "No run cut "+strings.Join(pairs, ", or ")+", so a mistake such as a missing corner may be "+
			"unseen. A larger --cores cuts more axes at once.")
	}
	return all
}

var mistakes = map[probe.MistakeKind]string{
	probe.NoRenewal: "The loop reads neighbouring elements of %s, and their edges are not renewed since they " +
		"were written.",
	probe.NarrowRenewal: "The loop reads further into the edges of %s than they are renewed.",
	probe.NoCorner:      "The loop reads diagonal neighbours of %s, and its renewal lacks the corner.",
	probe.NoAcross:      "The loop reads elements of %s that other iterations write, which needs across.",
	probe.NoReduction:   "The loop accumulates in %s, and has no such reduction clause.",
	probe.NoPrivate: "Each iteration needs its own %s, which the directive does not declare private. A private " +
		"variable begins with no value, so move into the loop any assignment before it that the loop needs.",
}

// Mistake says what a correction mends, and what its runs showed.
func Mistake(c *verify.Correction) string {
	var all []string
	for _, m := range c.Mistakes {
		sentence := fmt.Sprintf(mistakes[m.Kind], text.Escape(m.Variable))
		if m.Declared != "" {
			sentence = fmt.Sprintf("The reduction clause has the operation %s for %s, but the loop needs %s.",
				text.Escape(m.Declared), text.Escape(m.Variable), m.Needed)
		}
		all = append(all, sentence)
	}
	return strings.Join(all, " ") + " With this change the difference was gone, on each grid that had it:"
}

// StillDiffers names what goes wrong later even with a correction, or is empty.
func StillDiffers(r *verify.Report) string {
	if r.Correction.Next == nil {
		return ""
	}
	return "Verify again after it, since another difference then shows: " + whatDiffers(r, r.Correction.Next)
}

// ApplyCommand returns the one that applies the diff in a file.
func ApplyCommand(path string) string { return "patch -p1 < " + inShell(path) }

// Unset tells of elements that are read before they are set. It may be empty.
func Unset(r *verify.Report) string {
	f := r.Unset
	if f == nil {
		return ""
	}
	return fmt.Sprintf("The program reads elements of a distributed array that it never set, and they reach %s in "+
		"%s. DVM leaves any values there, even in a static array. Set them in a parallel loop, or put "+
		"DisArrayFill=1; in usr.par.",
		text.Escape(f.Variable()), loopAt(f.Loop))
}

// InSource names the mistakes and the risks that the source shows, whether or not a run did.
func InSource(r *verify.Report) []string {
	all := mistakesInSource(r)
	if r.Computed == nil {
		return all
	}
	return append(all, "Check "+readsAt(r.Computed)+". Such a subscript is not the parallel loop's own index plus a "+
		"constant, on a distributed axis. If it can reach beyond the renewed edge, as a periodic wrap does, the "+
		"element needs remote_access: shadow_renew does not fetch it. Runs may agree while those elements are still 0.")
}

// readsAt names the first few of some reads, with their lines.
func readsAt(reads []program.Access) string {
	const named = 5
	var places []string
	for _, a := range reads {
		element := strings.Join(strings.Fields(a.Expr.Source()), " ")
		place := fmt.Sprintf("%s at %s:%d", element, a.Expr.File.Name, a.Expr.Line())
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return (&text.Distinct{Names: places}).List(named)
}

// mistakesInSource leaves out a corrected loop.
func mistakesInSource(r *verify.Report) (all []string) {
	isOpen := func(d *syntax.Directive) bool { return r.Correction == nil || r.First.Loop.Directive != d }
	for _, b := range r.Stale {
		if isOpen(b.Directive) {
			all = append(all, fmt.Sprintf("The loop at %s lacks a renewal. %s %s", BugPlace(b), Bug(b), BugFix(b)))
		}
	}
	for _, l := range r.Loops {
		if names := l.Races(); names != nil && isOpen(l.Directive) {
			all = append(all, fmt.Sprintf("The threads of %s all write %s, which its directive declares neither "+
				"private nor a reduction. That is a race, so a run with threads may go wrong at any time.", loopAt(l),
				text.Escape(strings.Join(names, ", "))))
		}
		if names := l.Unordered(); names != nil && isOpen(l.Directive) {
			all = append(all, fmt.Sprintf("The iterations of %s read elements of %s that others write, and its "+
				"directive has no across. That is a race, so a run with threads may go wrong at any time.", loopAt(l),
				text.Escape(strings.Join(names, ", "))))
		}
	}
	return all
}

func hasProcesses(c dvm.Choice) bool { return c.Processes() > 1 }

// Unseen names the mistakes that the source suggests, and that a loop's own probe cannot show.
func Unseen(r *verify.Report) (all []string) {
	const most = 3
	if reads := r.SerialCauses(); reads != nil {
		all = append(all, "The likely cause: code outside parallel loops reads "+readsAt(reads)+" without "+
			"remote_access. Only the process that holds such an element has its value. Put a remote_access "+
			"directive for the element before its statement, or make the code a parallel loop.")
	}
	if f := r.First; r.Verdict == store.Different && f.Kind == verify.InValues {
		sources := f.Loop.UnprobedSources(r.Loops, f.Pass)
		for _, l := range sources[:min(len(sources), most)] {
			all = append(all, fmt.Sprintf("The mistake may lie earlier: %s has no probe, and may write what %s reads.",
				loopAt(l), loopAt(f.Loop)))
		}
	}
	if r.Correction != nil || r.Verdict == store.Same {
		return all
	}
	if l := r.Stray(); l != nil {
		all = append(all, fmt.Sprintf("A likely mistake: %s assigns %s, which is not the element that its directive "+
			"maps it on. Next to a cut, another process holds that element, and may never get the value.", loopAt(l),
			text.Escape(l.Stray)))
	}
	var named []string
	for _, l := range r.Loops {
		if l.Undistributed != "" && r.DiffersOn(hasProcesses) && len(all) < most &&
			!slices.Contains(named, l.Undistributed) {
			named = append(named, l.Undistributed)
			all = append(all, fmt.Sprintf("A possible cause: %s writes %s, which is not distributed. Each process "+
				"then has only what its own iterations wrote.", loopAt(l), text.Escape(l.Undistributed)))
		}
	}
	return all
}

// Unconfirmed says where to look if values or the output differ, and no correction is known. It may be empty.
func Unconfirmed(r *verify.Report) string {
	if r.First != nil && r.First.Kind == verify.InOutput {
		return IfNoResult(r.First.Output)
	}
	if r.Correction != nil || r.Verdict != store.Different || r.First == r.Unset || r.First.Kind != verify.InValues {
		return ""
	}
	if r.First.Difference.IsSmall(false) {
		return "None of the usual corrections removes the difference. It begins very small, so it may only be " +
			"rounding, if your compiler's flags let it reorder operations."
	}
	if r.DiffersOn(func(c dvm.Choice) bool { return c.Cores() == 1 }) {
		return "It differs even on one core, so no edge is to blame, and none of the usual corrections helps. Look " +
			"at the other clauses of this directive, and at values that the loop reads and that were never set."
	}
	if !r.DiffersOn(hasProcesses) {
		return "It differs only with threads, so no edge is to blame, and none of the usual corrections helps. Look " +
			"for a variable or an element that one iteration writes and another uses."
	}
	return "None of the usual corrections of its directive removes the difference. Look at what this loop reads: " +
		"an element that another process holds, a value that an earlier iteration wrote, or one that was never set."
}

var probeObstacles = map[probe.Obstacle]string{
	probe.NotRead:      "it was not understood",
	probe.Layout:       "no statement can be put before and after it",
	probe.InTasks:      "the program has tasks, whose processes run different loops",
	probe.OwnParts:     "the program uses MPI itself to give each process its part",
	probe.OnEdges:      "shadow_compute makes its iterations depend on the grid",
	probe.InGroup:      "the program seems to use a result of its group before REDUCTION_WAIT",
	probe.NoValues:     "it writes nothing that a probe can sum",
	probe.NotCompiling: "it did not compile with one",
	probe.Names:        "a variable has the name of a function that a probe calls, such as sum or size",
	probe.Disturbing:   "the program failed with probes, and not without",
	probe.NotLinked:    "the build did not take probes into the executable",
}

// Obstacle says why a loop has no probe.
func Obstacle(o probe.Obstacle) string { return probeObstacles[o] }

var references = map[verify.Basis]string{
	verify.SerialNotBuilt:  "the serial build does not compile",
	verify.SerialFails:     "the serial build fails when it runs",
	verify.SerialRoundsOff: "the compiler rounds the serial build differently",
}

// Checked says what a verification has compared, and what not.
func Checked(r *verify.Report) (all []string) {
	const named = 8
	all = append(all, fmt.Sprintf("%d of %s had probes.", r.Probed(), text.Count(len(r.Loops), "parallel loop")))
	if r.Entries > 0 {
		all[0] += fmt.Sprintf(" They were passed %s in %s.", text.Count(r.Entries, "time"), referenceOf(r))
	}
	if why := references[r.Reference]; why != "" {
		all = append(all, "The reference is the parallel build on one process, since "+why+".")
	}
	for _, l := range r.Loops {
		if l.Obstacle != "" {
			all = append(all, fmt.Sprintf("No probe at %s: %s.", text.Escape(l.Place()), probeObstacles[l.Obstacle]))
		} else if slices.ContainsFunc(r.Idle, func(idle *probe.Loop) bool { return idle.Place() == l.Place() }) {
			all = append(all, "This input never enters "+loopAt(l)+".")
		} else if l.Unchecked != nil {
			all = append(all, fmt.Sprintf("No probe for %s in %s.", text.Escape(strings.Join(l.Unchecked, ", ")),
				loopAt(l)))
		}
	}
	if r.HasRegions {
		all = append(all, "No run used a GPU, so the actual and get_actual directives were not checked.")
	}
	if r.IsByCheck {
		all = append(all, "Your --check command judged the output.")
	} else if r.Compared != nil {
		all = append(all, "Also compared: "+(&text.Distinct{Names: r.Compared}).List(named)+".")
	}
	for _, exception := range excepted(r.Exceptions) {
		all = append(all, "Not compared: "+exception)
	}
	return all
}
