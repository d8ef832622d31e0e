package wording

import (
	"fmt"
	"math"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/outline"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Advice is an item of advice in words.
type Advice struct {
	advice.Item
	Place    string // empty where no one place is to blame
	Claim    string // the cause, and what mending it saves
	Evidence string
	Remedy   string
	Pointer  string             // to the lines in question, if the source is at hand
	Quotes   []source.Statement // from the file of Item.Largest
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
	Run      *analysis.Run // the typical one, in full
	Sources  *source.Set   // nil if they were not looked for
	Advice   []Advice
	Verdicts []Verdict
	Notes    []string
}

// Diagnose puts a report into words. The sources may be nil.
func Diagnose(r *advice.Report, run *analysis.Run, sources *source.Set) *Diagnosis {
	d := &Diagnosis{Report: r, Run: run, Sources: sources, Verdicts: verdicts(r), Notes: notes(r, sources)}
	for _, it := range r.Items {
		a := Advice{Item: it, Claim: claim(r.Time, it), Evidence: evidence(r, it), Remedy: remedy(r, it)}
		if it.Interval != nil {
			a.Place = placeName(it.Interval)
		}
		if file := sources.Of(it.Largest.Source); file != nil {
			a.quote(file)
		}
		d.Advice = append(d.Advice, a)
	}
	return d
}

// NoAdvice is what to say if there is none.
func (d *Diagnosis) NoAdvice() string {
	switch {
	case !d.Judged:
		return "No advice: the run's times are zero, or not numbers."
	case d.Lacks.Has(analysis.LacksRanks | analysis.LacksDevices):
		return "No advice: what is recorded shows no cause that costs 5% of the run, but it is too little to clear it."
	case len(d.Run.Processes) == 1 && d.DeviceUse.Count == 0 && !d.ThreadUse.Timed:
		return "Nothing to mend: no cause that this file can show costs 5% of the run."
	}
	return "The run looks healthy: no cause that this file can show costs 5% of it."
}

// placeName leaves out the expression, since an item is about all the intervals of a line.
func placeName(iv *outline.Node) string {
	if iv.Parent == nil {
		return iv.String() + " (the program outside its intervals)"
	}
	return iv.LineName()
}

func claim(wall float64, it advice.Item) string {
	amount := fmt.Sprintf("%s of %s (%s)", text.Seconds(it.Size()), text.Seconds(wall), roughly(it.Size()/wall))
	title := it.Cause.Title()
	if it.Cause == account.GPUOther && math.IsNaN(it.Gain) {
		title = "unknown GPU work"
	}
	if it.Rival != it.Cause {
		title += ", or " + it.Rival.Title()
	}
	if math.IsNaN(it.Gain) {
		return fmt.Sprintf("%s, for %s. The file cannot tell how much of that can be saved.", title, amount)
	}
	return fmt.Sprintf("%s. Mending it saves about %s.", title, amount)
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

var statementOf = map[account.Cause]source.Kind{
	account.Redistribution: source.Redistribution, account.Remote: source.RemoteAccess, account.IO: source.InputOutput,
	account.Shadow: source.Shadow, account.Pipeline: source.Shadow, account.Reduction: source.Reduction, account.GPUCopies: source.Actual,
}

// quote points at the statement that an item is about, or else at the lines that hold it.
func (a *Advice) quote(file *source.File) {
	const most = 3
	iv, kind := a.Largest, statementOf[a.Cause]
	whole := iv.Parent == nil && len(iv.Children) == 0
	if a.Interval == nil && !whole || a.Cause == account.Grid || a.Cause == account.SlowHost {
		return
	}
	if iv.Type == statfile.TypeParallel {
		a.Quotes = []source.Statement{file.Head(iv)}
		return
	}
	if kind != nil {
		a.Quotes = file.Statements(iv, kind)
	}
	own := file.OwnLines(iv)
	switch {
	case len(a.Quotes) > most:
		a.Pointer = fmt.Sprintf("These are the first of %d such statements:", len(a.Quotes))
		a.Quotes = a.Quotes[:most]
	case len(a.Quotes) > 0 || whole:
	case len(own) > 0:
		numbers := make([]int, len(own))
		for i, line := range own {
			numbers[i] = int(line)
		}
		a.Pointer = fmt.Sprintf("Look at %s, outside the intervals within it, and at what they call.", text.Numbered("line", numbers))
		if iv.Parent != nil {
			a.Quotes = []source.Statement{file.Head(iv)}
		}
	}
}

// Marks returns the advice that belongs under each line of a file, as positions in Advice.
func (d *Diagnosis) Marks(file *source.File) map[int64][]int {
	marks := map[int64][]int{}
	for i, a := range d.Advice {
		if a.Largest.Source != file.Name {
			continue
		}
		for _, q := range a.Quotes {
			marks[q.Line] = append(marks[q.Line], i)
		}
		if len(a.Quotes) == 0 && a.Interval != nil {
			marks[a.Interval.Line] = append(marks[a.Interval.Line], i)
		}
	}
	return marks
}
