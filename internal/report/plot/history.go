package plot

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// History returns the time of each version, what the largest loops add to it, and the steps.
func History(h *trend.History) Chart {
	const mostLoops, mostDots = 4, 80
	chart := Chart{Title: wording.HistoryTitle(h), X: Axis{Title: "version"}, Y: Axis{Format: text.Seconds}}
	whole := Curve{Name: "the whole run", Colour: ink, Line: Solid}
	steps := Curve{Name: "a lasting step", Colour: colour(1), Dots: Filled}
	marks, sums := map[*trend.Loop][]Mark{}, map[*trend.Loop]float64{}
	names := map[*trend.Loop]string{} // as the latest version has each, or as a verdict names it
	for i, v := range h.Versions {
		label := text.Escape(v.Label)
		mark := Mark{X: float64(i), Y: v.Time, Title: label + ": " + text.Seconds(v.Time)}
		if len(h.Versions) <= mostDots {
			mark.Low, mark.High, whole.Dots = v.Times.Low(), v.Times.High(), Hollow
		}
		chart.X.Names, whole.Marks = append(chart.X.Names, label), append(whole.Marks, mark)
		for _, part := range v.Parts[1:] {
			marks[part.Loop] = append(marks[part.Loop], Mark{X: float64(i), Y: part.Costs.Sum()})
			names[part.Loop] = wording.PlaceInSweep(part.Node)
			sums[part.Loop] += part.Costs.Sum() / v.Time / float64(len(h.Versions))
		}
	}
	for _, s := range h.Steps {
		if s.Part != nil {
			names[s.Part.Loop] = wording.PlaceInSweep(s.Part.Node)
		}
		steps.Marks = append(steps.Marks,
			Mark{X: float64(s.Version), Y: h.Versions[s.Version].Time, Title: whole.Marks[s.Version].Title})
	}
	loops := slices.SortedStableFunc(slices.Values(h.Loops[1:]), func(a, b *trend.Loop) int {
		return cmp.Compare(sums[b], sums[a])
	})
	for i, loop := range loops[:min(len(loops), mostLoops)] {
		if sums[loop] > 0.01 {
			chart.Curves = append(chart.Curves,
				Curve{Name: names[loop], Colour: colour(2 + i), Line: Solid, Marks: marks[loop]})
		}
	}
	chart.Curves = append(chart.Curves, whole, steps)
	return chart
}
