package wording

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Outdated says why the account of a search, or of --verify, may not hold for the user's program. It may be empty.
func Outdated(s *load.Search) string {
	const lead = "This is about an earlier build: "
	switch {
	case s.Changed != nil:
		return lead + "your copy of " + text.Escape((&text.Distinct{Names: s.Changed}).List(3)) + " has changed since."
	case s.IsEarlier:
		return lead + "stattune has since been given other files, commands or settings."
	}
	return ""
}

// Unfinished says what the result of a search lacks. It may be empty.
func Unfinished(c *ask.Course) string {
	const again = " The same command line continues it."
	switch {
	case c.Summary == nil && c.IsEarlier:
		return "This search has no summary: it did not finish, or a later one took its place."
	case c.Summary == nil:
		return "This search has not finished, so no gain is confirmed, and no change is ready to use." + again
	case c.Later > 0:
		return fmt.Sprintf("The search went on after this summary, for %s, and has not finished.%s",
			text.Count(c.Later, "more run"), again)
	}
	return ""
}

// Leading names the best of a search that has no summary.
func Leading(c *ask.Course) string {
	if c.Leader.Runs == 0 {
		return "No run has a time that counts."
	}
	return fmt.Sprintf("Best so far: %s, %s in %s.", Built(c.Leader.Candidate), text.Seconds(c.Leader.Seconds),
		text.Count(c.Leader.Runs, "run"))
}

// PassedOver says so if the course of a search ends on another than its winner. It may be empty.
func PassedOver(c *ask.Course) string {
	if c.Winner == nil || c.Leader.Runs == 0 || c.Leader.Key() == c.Winner.Key() {
		return ""
	}
	return fmt.Sprintf("The best time here is that of %s, but the search recommends %s. A time alone does not win: "+
		"its results must agree, and its gain must be confirmed.", Built(c.Leader.Candidate), Built(*c.Winner))
}

// Built is Candidate for a page: it has no probes and no folders.
func Built(c store.Candidate) string {
	c.Variant = c.Variant.Without(edit.Probes)
	return text.WithoutFolders(Candidate(c))
}

var trialPurposes = map[store.Purpose]string{
	store.Baseline: "the baseline", store.Repeat: "a repeat", store.Control: "a control, after failures",
	store.Reference: "a reference on one core", store.Proof: "the proof", store.Probe: "a check of the arrays",
	store.Found: "left by an earlier job",
}

// Trying says why a trial was made.
func Trying(t ask.Step) string {
	if t.ClockRate != 0 {
		return "other clocks, to see which numbers are times"
	}
	changes := slices.DeleteFunc(slices.Clone(t.Variant), func(c edit.Change) bool {
		return !slices.Contains(t.Trying, c.Name())
	})
	if len(t.Trying) == 0 {
		changes = t.Adds
	}
	title := text.WithoutFolders(text.Escape(changes.Title()))
	if t.Step == store.OfThreads {
		title = "more threads"
	}
	return cmp.Or(trialPurposes[t.Purpose], title, text.Escape(strings.Join(t.Trying, ", ")), "a grid")
}

// Ending says what a trial showed, unless that is just its time.
func Ending(s ask.Step) string {
	words := ""
	switch {
	case s.Arrays != nil && s.Arrays.Verdict == store.Same:
		words = "the arrays agree"
	case s.Arrays != nil:
		words = text.Escape(s.Arrays.Reason)
	case s.Stopped:
		words = "stopped at the first difference in the arrays"
	case s.Outcome == store.Probed:
	case s.Outcome == store.Pending:
		words = "has not ended"
	case s.Outcome == store.Slower:
		words = "was ended, as it could not win"
	case s.Outcome != store.Good:
		words = text.Escape(s.Describe())
	case s.Wrong && s.Variant.IsSerial(): // the parallel one is more likely to be wrong
		words = "does not count: another trial shows that it and the parallel build compute different results"
	case s.Wrong:
		words = "does not count: another trial shows that it computes something else"
	case !s.IsTimed():
		words = "its statistics cannot be used"
	case s.Asked != nil && s.Asked.Threads != s.Threads:
		words = fmt.Sprintf("asked for %s, and got %d", text.Count(s.Asked.Threads, "thread"), s.Threads)
	}
	return text.WithoutFolders(words)
}

// Relative writes the paths in a search's working folder, and in its results, as seen from the first.
func Relative(s *load.Search, words string) string {
	for _, pair := range [][2]string{{s.Results, s.FormerName()}, {s.Working, "."}} {
		if filepath.Dir(pair[0]) == pair[0] {
			continue
		}
		path := regexp.MustCompile(regexp.QuoteMeta(Lines(pair[0])) + `($|[/\s'":;,])`)
		words = path.ReplaceAllString(words, strings.ReplaceAll(Lines(pair[1]), "$", "$$")+"$1")
	}
	return words
}

// Renamed gives the paths in a folder of results the name that it has now. They must be Relative.
func Renamed(s *load.Search, words string) string {
	if s.Name() == s.FormerName() {
		return words
	}
	former := regexp.MustCompile(`(^|[\s=<'])(\./)?` + regexp.QuoteMeta(Lines(s.FormerName())) + `/`)
	return former.ReplaceAllStringFunc(words, func(found string) string {
		before := former.FindStringSubmatch(found)[1]
		if before == "'" { // within quotes already
			return before + strings.ReplaceAll(Lines(s.Name()), "'", `'\''`) + "/"
		}
		return before + inShell(s.Name()) + "/"
	})
}

var (
	driver       = text.Pattern(`'/[^']*/bin/dvm_drv'|/\S*/bin/dvm_drv`)
	pathVariable = text.Pattern(`\w+=('[^']*/[^']*'|[^\s']*/\S*) `)
)

// Portable returns a command for another machine. One that starts DVM's driver, because the dvm script would
// override its variables, starts that script, and lacks the script's paths.
func Portable(line string) string {
	at := driver().FindStringIndex(line)
	if at == nil || strings.Contains(line, "\n") {
		return line
	}
	return pathVariable().ReplaceAllString(line[:at[0]], "") + "dvm" + line[at[1]:] +
		"   # your dvm script must not set the DVMH_ variables itself"
}

// NameIsGuess goes with commands for a program whose own command is not known.
const NameIsGuess = "The program's name in the commands is a guess. Put your own executable and its arguments there."

// FromFile returns the end of a command that reads a file in the results of a search.
func FromFile(s *load.Search, name string) string { return " < " + inShell(s.Name()+"/"+name) }

// TouchCommand returns one that makes a build compile some sources again.
func TouchCommand(names []string) string {
	command := "touch -c"
	for _, name := range names {
		command += " " + inShell(name)
	}
	return command + "   # makes the build compile again"
}
