package plot

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Course returns the time of each trial of a search, and the best so far. Failures stand above all times.
func Course(c *ask.Course) Chart {
	const above = 1.4
	chart := Chart{Title: "The time of each trial", X: Axis{Title: "trial"}, Y: Axis{Log: 10, Format: text.Seconds}}
	best := Curve{Name: "the best so far", Colour: ink, Line: Solid}
	others := Curve{Name: "a run", Colour: colour(0), Dots: Filled}
	wins := Curve{Name: "a run of the winner", Colour: colour(2), Dots: Filled}
	ended := Curve{Name: "slower than this", Colour: colour(4), Dots: Arrows}
	failed := Curve{Name: "no time that counts", Colour: colour(1), Dots: Crosses}
	if c.Summary == nil {
		wins.Name = "a run of the best"
	}
	longest := 0.0
	for i, s := range c.Steps {
		chart.X.Names = append(chart.X.Names, fmt.Sprint(s.Number))
		mark := Mark{X: float64(i), Title: fmt.Sprintf("%d: %s", s.Number, wording.Built(s.Candidate))}
		switch {
		case s.IsTimed():
			mark.Y, mark.Title = s.Account.Time, mark.Title+", "+text.Seconds(s.Account.Time)
			if s.Wins {
				wins.Marks = append(wins.Marks, mark)
			} else {
				others.Marks = append(others.Marks, mark)
			}
		case s.Outcome == store.Slower:
			mark.Y = s.Bound
			ended.Marks = append(ended.Marks, mark)
		case s.Purpose != store.Probe && s.Outcome != store.NoEffect && !s.IsOpen():
			failed.Marks = append(failed.Marks, mark)
		}
		longest = max(longest, mark.Y)
		if s.Leader.Runs == 0 {
			continue
		}
		if last := len(best.Marks) - 1; last >= 0 {
			best.Marks = append(best.Marks, Mark{X: mark.X, Y: best.Marks[last].Y})
		}
		best.Marks = append(best.Marks, Mark{X: mark.X, Y: s.Leader.Seconds})
	}
	for i := range failed.Marks {
		failed.Marks[i].Y = above * longest
	}
	chart.Curves = []Curve{best, others, wins, ended, failed}
	return chart
}
