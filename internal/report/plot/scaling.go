package plot

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// measure is what a chart shows against cores.
type measure struct {
	name string
	axis Axis
	of   func(p *sweep.Program, seconds, cores float64) float64
}

var (
	byTime = measure{
		"time", Axis{Log: 10, Format: text.Seconds},
		func(_ *sweep.Program, seconds, _ float64) float64 { return seconds },
	}

	bySpeedup = measure{"speed-up", Axis{Log: 10, Format: func(v float64) string { return fmt.Sprintf("%.4g×", v) }},
		func(p *sweep.Program, seconds, cores float64) float64 {
			return idealTime(p, cores) / seconds * cores / float64(p.Reference.Cores())
		}}

	byEfficiency = measure{"scaling efficiency",
		Axis{Format: func(v float64) string { return fmt.Sprintf("%.0f%%", 100*v) }},
		func(p *sweep.Program, seconds, cores float64) float64 { return idealTime(p, cores) / seconds }}
)

func idealTime(p *sweep.Program, cores float64) float64 {
	if p.Weak {
		return p.Reference.Times.Median()
	}
	return p.Reference.CoreSeconds() / cores
}

func (m measure) mark(p *sweep.Program, cores int, seconds, low, high float64, title string) Mark {
	x := float64(cores)
	a, b := m.of(p, low, x), m.of(p, high, x)
	return Mark{
		X: x, Y: m.of(p, seconds, x), Low: min(a, b), High: max(a, b), Title: title + ": " + text.Seconds(seconds),
	}
}

func (m measure) markOf(p *sweep.Program, c *repeats.Configuration) Mark {
	return m.mark(p, c.Cores(), c.Times.Median(), c.Times.Low(), c.Times.High(), wording.Setup(c.Setup))
}

func (m measure) chart(title string) Chart {
	x := Axis{Title: "cores (processes × threads), logarithmic; bars span the repeats", Log: 2}
	x.Format = func(v float64) string { return fmt.Sprintf("%.0f", v) }
	return Chart{Title: title + ": " + m.name, X: x, Y: m.axis}
}

func (m measure) ideal(p *sweep.Program, curves []Curve) Curve {
	c := Curve{Name: "ideal", Colour: ink, Line: Dashed}
	var cores []float64
	for _, curve := range curves {
		for _, mark := range curve.Marks {
			cores = append(cores, mark.X)
		}
	}
	for _, x := range []float64{slices.Min(cores), slices.Max(cores)} {
		c.Marks = append(c.Marks, Mark{X: x, Y: m.of(p, idealTime(p, x), x)})
	}
	return c
}

// Scaling returns the time, the speed-up and the efficiency of a program against its cores.
func Scaling(p *sweep.Program) (charts []Chart) {
	for _, m := range []measure{byTime, bySpeedup, byEfficiency} {
		var slower, ahead, best []Curve
		for i, s := range p.Series {
			others, forecast, fastest := m.curves(p, s, colour(i))
			slower, ahead, best = append(slower, others), append(ahead, forecast), append(best, fastest)
		}
		chart, curves := m.chart(text.Escape(p.Name)), slices.Concat(slower, ahead, best) // the winners on top
		chart.Curves = append([]Curve{m.ideal(p, curves)}, curves...)
		charts = append(charts, chart)
	}
	return charts
}

func (m measure) curves(p *sweep.Program, s *sweep.Series, colour string) (slower, ahead, best Curve) {
	slower = Curve{Name: "a slower grid", Colour: colour, Dots: Hollow}
	ahead = Curve{Name: "forecast", Colour: colour, Line: Dotted}
	best = Curve{Name: text.Count(s.Threads, "thread"), Colour: colour, Line: Solid, Dots: Filled}
	if s.DevicesEach > 0 {
		best.Name += ", " + text.Count(s.DevicesEach, "GPU")
	}
	for _, c := range s.All {
		mark := m.markOf(p, c)
		if slices.Contains(s.Best, c) {
			best.Marks = append(best.Marks, mark)
		} else { // beside the winner, and without bars, so as not to hide it
			slower.Marks = append(slower.Marks, Mark{X: mark.X * 1.09, Y: mark.Y, Title: mark.Title})
		}
	}
	for _, f := range s.Forecasts() {
		mark, last := m.mark(p, f.Processes*s.Threads, f.Time, f.Low, f.High, "forecast"), best.Marks[len(best.Marks)-1]
		if mark.X > last.X && !slices.ContainsFunc(ahead.Marks, func(other Mark) bool { return other.X == last.X }) {
			ahead.Marks = append(ahead.Marks, Mark{X: last.X, Y: last.Y})
		}
		ahead.Marks = append(ahead.Marks, mark)
	}
	return slower, ahead, best
}

// Together returns the same of several programs, each with the best of every count.
func Together(programs []*sweep.Program) (charts []Chart) {
	for _, m := range []measure{byTime, bySpeedup, byEfficiency} {
		chart := m.chart(text.Count(len(programs), "program"))
		for i, p := range programs {
			c := Curve{Name: text.Escape(p.Name), Colour: colour(i), Line: Solid, Dots: Filled}
			for _, count := range p.Counts {
				c.Marks = append(c.Marks, m.markOf(p, count.Best.Configuration))
			}
			chart.Curves = append(chart.Curves, c)
		}
		charts = append(charts, chart)
	}
	return charts
}

// Document returns a file with the charts of every program, after those of all together.
func Document(programs []*sweep.Program) string {
	var rows [][]Chart
	if len(programs) > 1 {
		rows = append(rows, Together(programs))
	}
	for _, p := range programs {
		rows = append(rows, Scaling(p))
	}
	return File(wording.ForecastBars(programs...), rows...)
}
