package html

import (
	"fmt"
	"math"

	"github.com/dvmstat/dvmstat/internal/label"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// overview is the top of a run's page, which needs no script.
type overview struct {
	Letter, Name, Where, Total string
	Warnings                   []string
	Figures                    []headlineFigure
	Parts                      []part
	Findings                   []finding
	NoFindings                 string
}

type headlineFigure struct{ Term, Value string }

// part is one piece of the stacked bar.
type part struct {
	Term, Seconds, Share string
	Width                string // in percent
}

type finding struct {
	Interval                    int
	Label, Loss, Worst, Repeats string
}

func newOverview(position int, run *analysis.Run) overview {
	const longestSentence = 1200
	root := run.Root()
	split := root.Times
	o := overview{
		Letter: label.Letter(position), Name: clip(text.Escape(run.Name)), Where: clipTo(wording.Where(run), longestSentence),
		Total:      fmt.Sprintf("%s × %s = %s", text.Count(len(root.Members), "process"), text.Seconds(root.Times.Execution), text.Seconds(root.Total())),
		NoFindings: wording.NoFindings,
		Figures: []headlineFigure{
			{"efficiency", text.Percent(root.Efficiency())},
			{"time", text.Seconds(root.Times.Execution)},
			{"lost", text.Seconds(split.Unproductive())},
			{"load balance", text.Percent(root.LoadBalance())},
			{"communication efficiency", text.Percent(root.CommunicationEfficiency())},
		},
		Parts: []part{
			newPart("productive", split.Productive(), root), newPart("serial", split.Insufficient(), root),
			newPart("communication", split.Communication, root), newPart("idle", split.Idle, root),
		},
	}
	if t := root.Times; t.GPUProductive+t.GPULost > 0 {
		o.Figures = append(o.Figures, headlineFigure{"GPU, productive", text.Seconds(t.GPUProductive)}, headlineFigure{"GPU, lost", text.Seconds(t.GPULost)})
	}
	for _, w := range run.Warnings {
		o.Warnings = append(o.Warnings, clipTo(text.Escape(w), longestSentence))
	}
	for _, f := range wording.TopFindings(run) {
		o.Findings = append(o.Findings, finding{f.Interval.ID, clip(f.Interval.String()), wording.Loss(run, f),
			clipTo(wording.Worst(f), longestSentence), wording.Repeats(f)})
	}
	return o
}

func newPart(term string, seconds float64, root *analysis.Interval) part {
	share := seconds / root.Total()
	width := min(max(share, 0), 1)
	if math.IsNaN(width) {
		width = 0
	}
	return part{term, text.Seconds(seconds), text.Percent(share), fmt.Sprintf("%.2f", 100*width)}
}
