package html

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// overview is the top of a run's page, which needs no script.
type overview struct {
	Where, Total string
	Name         string // as a word of a command line
	Warnings     []string
	Notes        []paragraph
	Advice       []item
	NoAdvice     string
	MoreAdvice   int
	Verdicts     []verdict
	Figures      []headlineFigure
	Parts        []part
	Findings     []finding
}

// link leads to a state of the scripts'. They add the run to its address.
type link struct{ Address, Words string }

func linkTo(iv *analysis.Interval, f figure, words string) link {
	return link{Address: "#" + url.Values{"interval": {fmt.Sprint(iv.ID)}, "figure": {f.name}}.Encode(), Words: words}
}

type item struct {
	Title            link
	Evidence, Limits string
	Quotes           []string
	Fixes            []fix
}

// paragraph is words that are escaped already, and the command that they end in, if any.
type paragraph struct{ Words, Command string }

// longestCode is the most bytes of lines to copy. A part of them would be worse than none.
const longestCode = 8000

func newParagraph(sentences string) paragraph {
	words, command, hasCommand := strings.Cut(sentences, wording.BeforeCommand)
	switch {
	case !hasCommand:
		return paragraph{Words: clipSentence(words)}
	case len(command) > longestCode:
		return paragraph{Words: clipSentence(words) + " the command that statdump --all prints."}
	}
	return paragraph{Words: clipSentence(words) + ":", Command: wording.Portable(command)}
}

type fix struct {
	paragraph
	Code    string
	ToPatch paragraph // how to get the Code, if it is a diff
	Picture template.HTML
}

type verdict struct {
	Words string
	Most  *link
}

type headlineFigure struct{ Term, Over, Value string }

// part is one piece of the stacked bar.
type part struct {
	Term, Seconds, Share string
	Width                string // in percent
}

type finding struct {
	Place                link
	Loss, Worst, Repeats string
}

// newOverview takes the IDs of the intervals that the page has.
func newOverview(d *wording.Diagnosis, shown []int) overview {
	run, root, items := d.Run, d.Run.Root(), shownAdvice(d)
	o := overview{
		Where: clipSentence(cmp.Or(d.Where, wording.Where(run))), Warnings: clipSentences(run.Warnings),
		Name: inCommand(run), NoAdvice: d.NoAdvice(), MoreAdvice: len(d.Advice) - len(items), Figures: headline(root),
		Total: fmt.Sprintf("%s × %s = %s", text.Count(len(root.Members), "process"),
			text.Seconds(root.Times.Execution), text.Seconds(root.Total())),
		Parts: []part{
			newPart("serial", root.Times.Insufficient(), root),
			newPart("communication", root.Times.Communication, root),
			newPart("idle", root.Times.Idle, root), newPart("productive", root.Times.Productive(), root),
		},
	}
	notes := slices.Clone(d.AllNotes())
	if d.Sources == nil && !d.ByRecorder && len(items) > 0 {
		note := "The source is not on this page. With --source DIR it shows the lines that the advice is about."
		if d.Record.Origin == "" {
			note += " It then checks each fix against them, and may find that none is safe."
		}
		notes = append(notes, note)
	}
	for _, words := range notes {
		o.Notes = append(o.Notes, newParagraph(words))
	}
	for i := range items {
		o.Advice = append(o.Advice, newItem(d, i))
	}
	for _, v := range d.Verdicts {
		out := verdict{Words: v.Words}
		if f, iv := busiest(run, v); iv != nil && slices.Contains(shown, iv.ID) {
			words := "See the ranks."
			if iv.Parent != nil {
				words = "Busiest in " + clip(iv.String()) + "."
			}
			out.Most = new(linkTo(iv, f, words))
		}
		o.Verdicts = append(o.Verdicts, out)
	}
	for _, f := range wording.TopFindings(run) {
		if slices.Contains(shown, f.Interval.ID) {
			place := linkTo(f.Interval, figureOf(f.Cause), clip(f.Interval.String()))
			o.Findings = append(o.Findings, finding{
				Place: place, Loss: wording.Loss(run, f), Worst: clipSentence(wording.Worst(f)),
				Repeats: wording.Repeats(f),
			})
		}
	}
	return o
}

func newItem(d *wording.Diagnosis, position int) item {
	a := d.Advice[position]
	a.Place = clip(a.Place)
	it := item{
		Title:    link{Address: fmt.Sprint("#advice=", position), Words: a.Title()},
		Evidence: clipSentence(a.Evidence + " " + a.Pointer), Limits: clipSentence(a.Limits),
	}
	for _, q := range a.Quotes {
		it.Quotes = append(it.Quotes, clip(q.String()))
	}
	for i, f := range a.Fixes {
		shown := newFix(d, f, !slices.ContainsFunc(d.Advice[:position], offersWeights))
		if i < len(a.Edits())-1 { // the edits come first, and share one command
			shown.ToPatch = paragraph{}
		}
		it.Fixes = append(it.Fixes, shown)
	}
	return it
}

func offersWeights(a wording.Advice) bool {
	return slices.ContainsFunc(a.Fixes, func(f wording.Fix) bool { return f.Action == advice.SetWeights })
}

// newFix is told whether to show weights, since one set of them serves every item.
func newFix(d *wording.Diagnosis, f wording.Fix, withWeights bool) fix {
	const mostRanks = 512
	shown := fix{paragraph: newParagraph(f.Words), Code: wording.Lines(f.Diff)}
	switch {
	case f.Command == "":
	case d.Record.Origin != "", // its sources are those that the search kept, and may not be shown
		filepath.IsAbs(d.Sources.Model().Top): // where they lie is nobody else's business
		shown.ToPatch = newParagraph(wording.HowToPatchInPlace())
	default:
		shown.ToPatch = newParagraph(f.HowToPatch())
	}
	if f.Action == advice.SetWeights && withWeights && d.Processes <= mostRanks {
		shown.Words += " " + strings.Join(append(wording.BalanceNotes(d.Balance(), false), wording.WhereWeightsGo), " ")
		shown.Code = strings.Join(wording.Statements(d.Balance()), "\n")
		shown.Picture = template.HTML(plot.Blocks(d.Balance()))
	}
	if len(shown.Code) > longestCode {
		shown.Code = ""
	}
	return shown
}

func headline(root *analysis.Interval) []headlineFigure {
	figures := []headlineFigure{
		{Term: "wall time", Value: text.Seconds(root.Times.Execution)},
		{Term: "efficiency", Value: text.Percent(root.Efficiency())},
	}
	if len(root.Members) == 1 {
		return figures
	}
	lost := headlineFigure{
		Term: "lost", Over: fmt.Sprintf(", summed over %d ranks", len(root.Members)),
		Value: text.Seconds(root.Times.Unproductive()),
	}
	return append(figures, lost, headlineFigure{Term: "load balance", Value: text.Percent(root.LoadBalance())})
}

func newPart(term string, seconds float64, root *analysis.Interval) part {
	share := seconds / root.Total()
	width := min(max(share, 0), 1)
	if math.IsNaN(width) {
		width = 0
	}
	return part{term, text.Seconds(seconds), text.Percent(share), fmt.Sprintf("%.2f", 100*width)}
}
