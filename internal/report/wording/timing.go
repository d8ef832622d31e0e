package wording

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/files/ingest"
	"github.com/dvmstat/dvmstat/statfile"
)

// untimed says how to time the loops and the threads that a run does not.
func untimed(r *advice.Report) []string {
	return slices.DeleteFunc([]string{untimedLoops(r), untimedThreads(r)}, isEmpty)
}

func untimedLoops(r *advice.Report) string {
	flags := missingFlags(r)
	if flags == "" || r.IsTooShort || r.Flaw != "" { // a run that stopped may not have reached its loops
		return ""
	}
	const regions = "In C, a loop inside a region is not timed by itself. With -noH it is, but that build has no " +
		"threads and no GPU, so use it only for measuring. "
	all, words := flags, ""
	switch {
	case strings.HasPrefix(flags, "-noH"):
		all, words = "-noH -e1", regions
	case len(r.Outline) == 1:
		words = "The file has a single interval, so it cannot show which loop loses time. " + threadFlag(r)
	default:
		flags, all = "-e3", "-e3"
		words = "No parallel loop is timed by itself. The flag -e3 keeps your own intervals too. "
	}
	if ingest.Form(r.Form) == ingest.Report {
		words += "If dvm pa was given -l, first make the report without it. "
	}
	if command := compileCommand(r, all); command != "" {
		return words + "To time each parallel loop, add " + flags + " to the compiler's flags, as in" + BeforeCommand +
			command
	}
	return words + "To time each parallel loop, add " + flags + " to the command that compiles the program."
}

func untimedThreads(r *advice.Report) string {
	if r.ThreadUse.Timed || r.ThreadUse.Count < 2 || r.Header.Generation == statfile.Classic {
		return ""
	}
	threads := fmt.Sprintf("The %d threads of a process are not timed. ", r.ThreadUse.Count)
	switch p := r.Sources.Program(); {
	case p != nil && !p.Uses("region") && p.IsWhole():
		return threads + "The source has no region, and only loops in regions use threads."
	case !r.Language().IsFortran():
		return threads + "Only DVM's Fortran can time them."
	}
	return threads + "To time them in regions, compile with -emp."
}

func threadFlag(r *advice.Report) string {
	p := r.Sources.Program()
	if !r.Language().IsFortran() || r.Header.Generation == statfile.Classic || p != nil && !p.Uses("region") ||
		r.ThreadUse.Timed || r.ThreadUse.Count > 1 {
		return ""
	}
	return "The flag -emp also times the threads in regions. "
}

// missingFlags returns those that the build lacks for each parallel loop to have an interval. It may be empty.
func missingFlags(r *advice.Report) string {
	switch hidden := r.Language() == dvm.C && !r.Record.HasNoRegions && hidesRegionLoops(r); {
	case hidden && r.TimesLoops():
		return "-noH"
	case hidden:
		return "-noH -e1"
	case r.TimesLoops():
		return ""
	}
	if p := r.Sources.Program(); p != nil && p.IsWhole() && !p.Uses("parallel") {
		return ""
	}
	return "-e1"
}

// hidesRegionLoops reports whether a C program has loops in regions with no interval, or may have.
func hidesRegionLoops(r *advice.Report) bool {
	p := r.Sources.Program()
	if p == nil || !p.IsWhole() && !p.Uses("region") {
		return !r.HasLoops || r.UntimedLoopEntries() > 0
	}
	return p.Uses("region") && !r.TimesRegionLoops()
}

// compileCommand returns the one that builds the program with some flags. A wrong one may build another
// program without a word, so it is empty unless the program is one file that needs nothing else.
func compileCommand(r *advice.Report, flags string) string {
	file := r.Sources.Alone()
	if file == "" || r.Record.Origin != "" { // a search has the user's own command, with flags that this would lack
		return ""
	}
	compiler := "f"
	if r.Language() == dvm.C {
		compiler = "c"
	}
	main := path.Base(strings.ReplaceAll(r.Outline.Root().Source, `\`, "/"))
	return fmt.Sprintf("dvm %s %s -o %s %s", compiler, flags, inShell(strings.TrimSuffix(main, path.Ext(main))),
		inShell(file))
}

// noLoops is for runs that all have a single interval, such as this one.
func noLoops(run *account.Account) string {
	const single = "These runs have a single interval, so no loop can be named."
	switch {
	case run.ByRecorder:
		return single
	case run.Language() == dvm.C:
		return single + " To time each parallel loop, compile with -noH -e1. That build has no threads and no GPU, " +
			"so use it only for measuring."
	}
	return single + " Compile with -e1 to time each parallel loop."
}
