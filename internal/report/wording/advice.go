package wording

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Advice is an item of advice in words.
type Advice struct {
	advice.Item
	Place    string // empty where no one place is to blame
	Claim    string // the cause, its cost, and what a fix saves
	Evidence string
	Fixes    []Fix
	Limits   string // why other fixes do not apply
	Pointer  string // to the lines in question, if the source is available
	Quotes   []Quote
	Lines    []int64 // of the file of Item.Largest, to look at; nil if the source shows none in particular
}

// Quote is a line of the source.
type Quote struct {
	source.Quote
	OtherFile string // empty for the file of Item.Largest
}

// String returns the line after its number.
func (q Quote) String() string {
	if q.OtherFile == "" {
		return fmt.Sprintf("%d: %s", q.Line, q.Text)
	}
	return fmt.Sprintf("%s:%d: %s", text.Escape(q.OtherFile), q.Line, q.Text)
}

// Title returns the place and the claim as one sentence.
func (a Advice) Title() string {
	if a.Place == "" {
		return capital(a.Claim)
	}
	return a.Place + ": " + a.Claim
}

// Diagnosis is all that is said of one run.
type Diagnosis struct {
	*advice.Report
	Run *analysis.Run // the typical one, in full; nil where only the advice is wanted
	// Shown is the account of that one run. Its figures are shares of its own time, and not of the repeats' median.
	Shown    *account.Account
	Where    string // takes the place of what the file says ran where, if that is misleading
	Scope    string // which runs the advice is about, unless it is one
	Advice   []Advice
	Verdicts []Verdict
	Notes    []string
}

// Diagnose puts a report into words.
func Diagnose(r *advice.Report, run *analysis.Run) *Diagnosis {
	d := &Diagnosis{Report: r, Run: run, Shown: accountOf(run, r.Given()), Scope: scope(r), Notes: notes(r)}
	d.Verdicts = verdicts(d.Shown)
	if r.Sources != nil && len(r.Sources.Problems) > 0 && !r.ByRecorder {
		d.Notes = append(d.Notes, SourceProblem(r.Sources))
	}
	for _, it := range r.Items {
		a := Advice{
			Item: it, Claim: claim(r.Time, it), Evidence: evidence(r, it), Fixes: fixesOf(r, it), Limits: limits(r, it),
		}
		if it.Interval != nil {
			a.Place = placeName(it.Interval)
		}
		if code := it.Culprit(); code != nil {
			a.Place = codePlace(*code)
		}
		if it.Finding == advice.StaleEdges {
			a.Place = BugPlace(it.Bug)
		}
		if file := r.Sources.Of(it.Largest.Source); file != nil {
			a.quote(file)
			for _, q := range a.Quotes {
				if q.OtherFile == "" {
					a.Lines = append(a.Lines, q.Line)
				}
			}
		}
		d.Advice = append(d.Advice, a)
	}
	return d
}

// accountOf finds a run among its repeats. If it is nil, the typical one stands for it.
func accountOf(run *analysis.Run, among *repeats.Repeats) *account.Account {
	for _, a := range among.Runs {
		if run != nil && a.Name == run.Name && a.Time == run.Root().Times.Execution {
			return a
		}
	}
	return among.Typical
}

func scope(r *advice.Report) (words string) {
	if r.Study != nil && len(r.Study.Configurations) > 1 && r.Study.Fastest().Repeats == r.Given() {
		words = fmt.Sprintf("This is the fastest of %d configurations; statdump sweep shows them all. ",
			len(r.Study.Configurations))
	}
	if r.Mixed != nil {
		words += fmt.Sprintf("These runs %s. The advice is for those that take %s.", doubtOf(r.Mixed),
			text.Seconds(r.Repeats.Times.Median()))
	} else if times := r.Repeats.Times; len(times) > 1 {
		numbers, unit := text.SecondsRange(times.Low(), times.High(), times.Median())
		words += fmt.Sprintf("The advice holds for the %d runs (%s %s). The other figures are of the typical run.",
			len(times), numbers, unit)
	}
	return strings.TrimSpace(words)
}

// AllNotes returns the notes, after the scope if there is one.
func (d *Diagnosis) AllNotes() []string {
	if d.Scope == "" {
		return d.Notes
	}
	return append([]string{d.Scope}, d.Notes...)
}

// NoAdvice is what to say if there is none.
func (d *Diagnosis) NoAdvice() string {
	switch {
	case !d.Judged:
		return "No advice: the run's times are zero, or not numbers."
	case d.IsSequential():
		return onlySequential
	case d.IsTooShort:
		return "This run is too short to judge: start-up and noise outweigh its work. Run a larger problem, or " +
			"more steps, for at least a second."
	case d.Lacks.Has(analysis.LacksRanks | analysis.LacksDevices):
		return "No advice: what is recorded shows no cause that costs 5% of the run, but this input records too " +
			"little to rule one out."
	}
	const noLoss = "No loss that this file can show costs 5% of the run. The useful work itself may still be slow"
	if d.HasNoEdits {
		return noLoss + ", but no safe edit is known for this source."
	}
	return noLoss + ": statdump patch looks for that in the source."
}

// placeName leaves out the expression, since an item is about all the intervals of a line.
func placeName(iv *outline.Node) string {
	switch {
	case iv.Parent != nil:
		return iv.LineName()
	case len(iv.Children) > 0:
		return iv.String() + " (the program outside its intervals)"
	}
	return iv.String() + " (the whole program)"
}

func claim(wall float64, it advice.Item) string {
	title := it.Cause.Title()
	switch it.Finding {
	case advice.StaleEdges:
		return "the program has a bug: it reads shadow edges that were never renewed."
	case advice.SlowCode:
		return fmt.Sprintf("code that an edit can make faster. Its work takes %s of %s (%s).", text.Seconds(it.Seconds),
			text.Seconds(wall), roughly(it.Seconds/wall))
	case advice.NothingDistributed:
		title = "no array is distributed, so every process does all the work"
	case advice.NoDirectives:
		title = "the program has no DVM directives, so every process does all the work"
	}
	if slices.Contains(it.Obstacles, advice.UnknownSlots) {
		title = "unknown GPU work"
	}
	if it.Rival != it.Cause {
		title += ", or " + it.Rival.Title()
	}
	cost := text.Seconds(it.Seconds)
	if it.Low < it.High {
		numbers, _ := text.SecondsRange(it.Low, it.High, it.Seconds)
		cost += " (" + numbers + ")"
	}
	words := fmt.Sprintf("%s. It costs %s of %s (%s)", title, cost, text.Seconds(wall), roughly(it.Seconds/wall))
	if text.Finite(it.Gain) {
		return words + ", and a fix should save about " + text.Seconds(it.Gain) + "."
	}
	return words + "."
}

func roughly(share float64) string {
	if !(math.Abs(share) >= 0.01) {
		return text.Percent(share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Sentence makes one of a message.
func Sentence(message string) string { return capital(message) + "." }

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

// list joins "a, b and c".
func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// ranks names a few ranks one by one, and many as ranges.
func ranks(numbers []int) string {
	if len(numbers) < 2 || len(numbers) > 4 {
		return text.Ranks(numbers)
	}
	return "ranks " + list(strings.Fields(text.Join(numbers, " ")))
}

func hosts(names []string) string {
	all := text.Distinct{Names: names}
	return all.List(3)
}

// clausesOf has those of the directives that each cause can be traced to.
var clausesOf = map[account.Cause][]string{
	account.Redistribution: {"redistribute", "realign"}, account.Remote: {"remote_access", "prefetch"},
	account.Shadow: {"shadow_renew", "shadow_start", "shadow_wait", "across"}, account.Pipeline: {"across"},
	account.Reduction: {"reduction", "reduction_start", "reduction_wait"}, account.Imbalance: {"parallel"},
	account.GPUCopies: {"actual", "get_actual"},
}

// quote points at the statements that an item is about.
func (a *Advice) quote(file *source.File) {
	const most = 3
	iv := a.Largest
	whole := iv.Parent == nil && len(iv.Children) == 0
	var statements []*syntax.Stmt
	switch own := file.Own(iv); {
	case a.Finding == advice.StaleEdges:
		statements = []*syntax.Stmt{a.Bug.Directive.Stmt}
	case len(a.Code) > 0 && a.Cause != account.Remote:
		for _, code := range a.Code {
			q := Quote{Quote: source.FirstLine(code.Stmt)}
			if code.File != file.Tree() {
				q.OtherFile = code.File.Name
			}
			a.Quotes = append(a.Quotes, q)
		}
	case a.Interval == nil && !whole, !a.Cause.HasPlace(), a.IsAllRepeated():
	case iv.Type == statfile.TypeParallel:
		statements = own[:min(len(own), 1)]
	case a.Cause == account.Serial:
		statements, _ = file.SerialWork(iv)
	default:
		statements = slices.DeleteFunc(slices.Clone(own), func(s *syntax.Stmt) bool {
			return !s.Directive.Has(clausesOf[a.Subject()]...) && (a.Cause != account.IO || !program.IsTransfer(s))
		})
	}
	for _, q := range file.Quotes(statements) {
		a.Quotes = append(a.Quotes, Quote{Quote: q})
	}
	if len(a.Quotes) > most {
		a.Pointer = fmt.Sprintf("These are the first of %d such statements:", len(a.Quotes))
		a.Quotes = a.Quotes[:most]
	}
	if len(a.Quotes) == 0 && len(statements) > 0 {
		a.Pointer = fmt.Sprintf("Look at %s:%d.", text.Escape(statements[0].File.Name), statements[0].Line())
	}
}

// Marks returns the advice that belongs under each line of a file, as positions in Advice.
func (d *Diagnosis) Marks(file *source.File) map[int64][]int {
	marks := map[int64][]int{}
	for i, a := range d.Advice {
		if a.Largest.Source != file.Name {
			continue
		}
		lines := a.Lines
		if len(lines) == 0 && a.Interval != nil {
			lines = []int64{a.Interval.Line}
		}
		for _, line := range lines {
			marks[line] = append(marks[line], i)
		}
	}
	return marks
}
