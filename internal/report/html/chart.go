package html

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/label"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// The plot's edges, within the drawing that page.html gives it.
const plotLeft, plotRight, plotTop, plotBottom = 80, 440, 20, 200

// chart is a figure against the number of processes, whose axis is logarithmic.
type chart struct {
	Term           string
	Points         []mark
	XTicks, YTicks []mark
	Line, Ideal    string // as the points of an SVG polyline
}

type mark struct {
	X, Y        int
	Label, Note string
}

func newChart(term string, runs []*analysis.Run, value func(run int) float64, ideal func(processes float64) float64, format func(float64) string) chart {
	c := chart{Term: term}
	processes := func(run int) float64 { return float64(len(runs[run].Processes)) }
	var order []int
	fewest, most, top := math.Inf(1), 0.0, 0.0
	for i := range runs {
		if v := value(i); v >= 0 && v < 1e12 {
			order, fewest, most = append(order, i), min(fewest, processes(i)), max(most, processes(i))
			top = max(top, v, ideal(processes(i)))
		}
	}
	if len(order) == 0 {
		return c
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(processes(a), processes(b)) })
	step := roundStep(top / 4)
	top = step * math.Ceil(top/step)
	x := func(n float64) int {
		if most == fewest {
			return (plotLeft + plotRight) / 2
		}
		return plotLeft + int(math.Round((plotRight-plotLeft)*math.Log(n/fewest)/math.Log(most/fewest)))
	}
	y := func(v float64) int { return plotBottom - int(math.Round((plotBottom-plotTop)*v/top)) }

	for i := 0.0; i*step < top*1.001; i++ {
		c.YTicks = append(c.YTicks, mark{Y: y(i * step), Label: format(i * step)})
	}
	for _, i := range order {
		n, v := processes(i), value(i)
		c.Points = append(c.Points, mark{x(n), y(v), label.Letter(i), fmt.Sprintf("%s on %s", format(v), text.Count(int(n), "process"))})
		if last := len(c.XTicks) - 1; last < 0 || x(n) > c.XTicks[last].X+30 {
			c.XTicks = append(c.XTicks, mark{X: x(n), Label: strconv.Itoa(int(n))})
		}
		if most > fewest {
			c.Line += fmt.Sprint(x(n), ",", y(v), " ")
		}
	}
	const pieces = 24
	for i := range pieces + 1 {
		n := fewest * math.Pow(most/fewest, float64(i)/pieces)
		c.Ideal += fmt.Sprint(plotLeft+(plotRight-plotLeft)*i/pieces, ",", y(ideal(n)), " ")
	}
	return c
}

// roundStep returns the first of 1, 2, 2.5 and 5 times a power of ten that is at least least.
func roundStep(least float64) float64 {
	for power := 1e-7; ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 2.5 * power, 5 * power} {
			if step >= least*0.999 {
				return step
			}
		}
	}
}
