package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verdict"
)

var exceptionReasons = map[result.Reason]string{
	result.Clocked:  "a number there comes from a clock, as a run with other clocks has shown",
	result.Checksum: "it is the checksum of the program, or of a file that was compared itself",
	result.Unsteady: "those bytes change even on one core, as times or bytes that are never set do",
	result.Chosen:   "a clock decides some words there",
	result.Periodic: "a clock decides when it is written",
	result.Time:     "a number there follows the runs' times",
	result.Rate:     "a number there is a rate: it rises as the time falls",
	result.Timer:    "a number there behaves as the timer of a part of the run does",
	result.Varies:   "a number there differs between repeats, so it only had to stay near those",
	result.Words:    "some words there differ between repeats",
	result.Setting:  "a number there is that of the processes or threads, or your own choice",
	result.Clock:    "it tells when or where the run was made",
	result.Single: "a number there differs by more than 1e-9, but no more than a sum in single precision or a " +
		"residual may. If it is neither, this is a fault, and --tolerance 1e-9 finds it in any number above 1e-12",
	result.Counter: "a number there grows from each run to the next, as a clock or the number of a job does",
	result.Each:    "it is repeated no more often than the processes explain, so its count may differ",
	result.Progress: "a clock decides when it is printed, so it was compared only where two runs surely report the " +
		"same step",
	result.Name:   "another run has other numbers in it",
	result.Memory: "a number there varies between repeats, as the memory in use does",
}

// Compared says which parts of the results were compared. It is empty if none was.
func Compared(c verdict.Coverage) string {
	const named = 8
	switch {
	case c.IsByCheck:
		return "Your --check command judged each run. Nothing else was compared."
	case c.Compared == nil:
		return ""
	}
	claim := fmt.Sprintf("Compared in full with trial %d (%s): %s.", c.Reference.Number,
		Candidate(c.Reference.Candidate), (&text.Distinct{Names: c.Compared}).List(named))
	if slices.ContainsFunc(c.Exceptions, func(e result.Exception) bool { return e.Reason == result.Progress }) {
		claim += " Runs print their progress at other steps, so a result that stands only in those lines may " +
			"not have been checked at all. Print it once more at the program's end."
	}
	if !c.HasValues {
		claim += " The only numbers that were checked are short whole ones, which may be sizes and no result."
	}
	return claim
}

// Arrays says what probes showed of the best's arrays. It is empty if none were needed.
func Arrays(r *search.Result) string {
	c := r.Arrays
	switch {
	case c == nil || r.Best.Key() == r.Baseline.Key():
		return ""
	case c.Verdict != store.Same:
		return "The arrays were not compared, since " + text.Escape(cmp.Or(c.Reason, "no probes could be used")) + "."
	case c.ByLastValues:
		return fmt.Sprintf("The last values of the arrays are those of the baseline, by probes in %d of %s.", c.Probed,
			text.Count(c.Loops, "parallel loop"))
	}
	claim := fmt.Sprintf("The arrays are those of the baseline after every pass of %d of %s.", c.Probed,
		text.Count(c.Loops, "parallel loop"))
	if len(r.Best.Variant.Only(edit.Compiler)) > 0 {
		claim += " Without probes the compiler may use vector instructions, whose last digits can differ."
	}
	return claim
}

var anyNumber = text.Pattern(`[-+\s\d.]+`)

// byColumn joins the exceptions of lines that have the same words.
func byColumn(exceptions []result.Exception) (joined []result.Exception) {
	positions := map[result.Exception]int{}
	for _, e := range exceptions {
		key := result.Exception{Part: e.Part, Reason: e.Reason, Text: anyNumber().ReplaceAllString(e.Text, " ")}
		if i, isKnown := positions[key]; isKnown && e.Text != "" {
			joined[i].IsColumn = true
			continue
		}
		positions[key], joined = len(joined), append(joined, e)
	}
	return joined
}

// reasonOf names the numbers of an exception if its line has others too.
func reasonOf(e result.Exception) string {
	const most = 4
	numbers, subject := strings.Split(e.Numbers, ", "), "each of "
	if e.Numbers == "" || len(numbers) >= len(someDigits().FindAllString(e.Text, -1)) {
		return exceptionReasons[e.Reason]
	}
	if len(numbers) == 1 {
		subject = "the number "
	}
	subject += (&text.Distinct{Names: numbers}).List(most)
	return strings.Replace(exceptionReasons[e.Reason], "a number there", subject, 1)
}

var someDigits = text.Pattern(`\d[\d.]*([eEdD][-+]?\d+)?`)

func excepted(exceptions []result.Exception) (all []string) {
	const most = 6
	exceptions = byColumn(exceptions)
	rank := map[result.Reason]int{result.Single: -1, result.Varies: -1} // these are about results
	slices.SortStableFunc(exceptions, func(a, b result.Exception) int { return rank[a.Reason] - rank[b.Reason] })
	for _, e := range exceptions[:min(len(exceptions), most)] {
		place := capital(placeOf(e))
		if e.Reason == result.Name {
			all = append(all, place+": another run calls that file "+text.Escape(e.Text)+".")
			continue
		}
		if e.Text != "" {
			place += fmt.Sprintf(", %q", e.Text)
		}
		if e.IsColumn && e.Text == "" {
			place += ", and others"
		} else if e.IsColumn {
			place += ", and lines like it"
		}
		all = append(all, place+": "+reasonOf(e)+".")
	}
	return append(all, briefly(exceptions[min(len(exceptions), most):])...)
}

// briefly gives one sentence to all exceptions with the same reason.
func briefly(exceptions []result.Exception) (all []string) {
	const most = 100
	places := map[result.Reason]*text.Distinct{}
	for _, e := range exceptions {
		places[e.Reason] = cmp.Or(places[e.Reason], &text.Distinct{})
		places[e.Reason].Add(placeOf(e))
	}
	for _, reason := range slices.Sorted(maps.Keys(places)) {
		all = append(all, fmt.Sprintf("Also %s: %s.", places[reason].List(most), exceptionReasons[reason]))
	}
	return all
}

func placeOf(e result.Exception) string {
	switch {
	case e.Reason == result.Name:
		return "the name of " + text.Escape(e.Part)
	case e.Reason == result.Periodic:
		return "the file " + text.Escape(e.Part)
	case e.Text == "":
		return fmt.Sprintf("byte %d of %s", e.Line, text.Escape(e.Part))
	}
	return fmt.Sprintf("line %d of %s", e.Line, text.Escape(e.Part))
}

// LeftOut says what was not compared, and why.
func LeftOut(a search.Account) []string {
	all := excepted(a.Coverage.Exceptions)
	if c := a.Coverage; c.IsDoubtful && c.Reference.Cores() > 1 {
		all = append(all, "Such a number differs by over 1% between repeats, and no run on one core was made. Unless "+
			"your program draws random numbers, its threads may disturb each other.")
	}
	if a.Ignored != nil {
		all = append(all, "What you told it to ignore: "+text.Escape(strings.Join(a.Ignored, ", "))+".")
	}
	const most = 5
	written := slices.DeleteFunc(slices.Clone(a.Safety.Strays), func(s store.Stray) bool { return s.Earlier != "" })
	for _, s := range written[:min(len(written), most)] {
		all = append(all, fmt.Sprintf("%s, which %s names. It lies outside the copies, and held nothing of yours, so "+
			"the trials wrote there. Give it a relative path to have it compared.", text.Escape(s.Path),
			text.Escape(s.Place)))
	}
	if len(written) > most {
		all = append(all, text.Count(len(written)-most, "more file")+" outside the copies.")
	}
	return all
}

// Unchanged says what was checked of the user's files.
func Unchanged(s store.Safety) string {
	checked := text.Count(s.Inside, "file") + " in this folder"
	if s.Outside > 0 {
		checked += fmt.Sprintf(", and %d outside it that your files name", s.Outside)
	}
	sentence := "Your files are unchanged (checked after each build and run: " + checked + ")."
	if slices.ContainsFunc(s.Strays, func(stray store.Stray) bool { return stray.Earlier != "" }) {
		sentence = "The files in this folder are unchanged."
	}
	if s.ReadByFullPath != nil {
		sentence += " The program reads " + text.Escape((&text.Distinct{Names: s.ReadByFullPath}).List(3)) +
			" by a full path. Trials gave it their changed copy, but in best it would read your own file, so " +
			"make that path relative, or run it in your own folder."
	}
	if s.HasOpenJobs {
		return sentence + " A job may still be in the queue, and nothing will be checked after it."
	}
	return sentence
}

// ForeignChanges tells of the files outside the working folder that changed during a search.
func ForeignChanges(s store.Safety) (all []string) {
	const most = 5
	for _, stray := range s.Strays {
		if stray.Earlier != "" && len(all) < most {
			all = append(all, fmt.Sprintf("%s changed during the search. It was left as it is, since another job or a "+
				"launcher may need it so. Its earlier content is in %s.", text.Escape(stray.Path),
				text.Escape(stray.Earlier)))
		}
	}
	return all
}

// resultWarnings says what is wrong with the program's results, or that nothing is known of them.
func resultWarnings(r *search.Result) (all []string) {
	if t := r.DependsOnGrid(); t != nil {
		reference, right := r.Coverage.Reference,
			"Only runs that agree with the first run count, and that one may be wrong too"
		if reference.Cores() == 1 {
			right = "Only runs that agree with the run on one core count"
		}
		claim := "The program's result depends on the grid, which is usually a bug."
		if patches := t.Variant.Only(edit.UserPatch); len(patches) > 0 {
			claim = "With " + text.Escape(patches.Title()) + ", the result depends on the grid, which is usually a bug."
		}
		if t.Difference.IsTiny() {
			claim = "The program's result depends on the grid, but the first difference is very small. That is " +
				"only rounding if the number is what is left of far larger ones, as an error or a variance is."
		} else if solverWords().MatchString(t.Difference.Found) {
			claim += " In a solver such as conjugate gradients, though, rounding alone changes the count of " +
				"iterations and the residuals. Leave out those lines then, so that only the answer is compared."
		} else if r.Coverage.Sums == result.SingleSums {
			claim += " It also has a sum in single precision, though, which rounding alone can move by several " +
				"percent if it has millions of terms. Give that variable double precision to be sure."
		}
		if t.Key() == reference.Key() {
			claim = "The program's result differs between runs that are the same."
		}
		all = append(all, fmt.Sprintf("%s On %s, %s. %s. %s", claim, Choice(t.Choice),
			text.Escape(t.Difference.Describe(fmt.Sprint("in trial ", reference.Number))), right,
			IfNoResult(t.Difference)))
	}
	if c := r.Arrays; c != nil && c.IsOfGrid {
		all = append(all, "What the program computes depends on the grid, which is usually a bug: "+
			text.Escape(c.Reason)+".")
	}
	if Compared(r.Coverage) == "" && (r.Arrays == nil || r.Arrays.Verdict == store.Unknown) {
		all = append(all, "The results of the runs were not compared, since they print no numbers but times, and "+
			"write no file. Only their words had to agree. With --check COMMAND, your own command judges each run.")
	}
	return all
}

var solverWords = text.Pattern(`(?i)iter|resid(u|\b)|converg|итерац|невязк`)

// WhereWrong leads on to the command that finds the loop at fault. It is empty unless results differ between grids.
func WhereWrong(r *search.Result) string {
	if r.DependsOnGrid() == nil && (r.Arrays == nil || !r.Arrays.IsOfGrid) {
		return ""
	}
	return "To find the first loop that goes wrong, and its likely mistake:"
}

// IfNoResult says what to do if a difference is no fault.
func IfNoResult(d *result.Difference) string {
	flag := "this line is not a result, leave it out with --ignore REGEXP"
	if d.Part != "" && d.Part != result.Errors {
		flag = "this file is not a result, leave it out with --ignore-file " + inShell(d.Part)
	}
	if d.Kind == result.InBinary && d.Found == "" { // no number is known there
		return "If " + flag + "; if it is only rounding, judge the file with --check COMMAND."
	}
	return "If " + flag + "; if it is only rounding, allow more with --tolerance."
}
