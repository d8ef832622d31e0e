// Package plot draws a program's scaling as SVG, on logarithmic axes.
package plot

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

const (
	width, height            = 640, 360
	left, right, top, bottom = 70, 470, 34, 310
)

// Kind is what a plot shows against cores.
type Kind int

// The kinds.
const (
	Time Kind = iota
	Speedup
)

// The colours are Okabe and Ito's, which colour-blind readers can tell apart.
var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"}

// Document returns a file with both plots of every program.
func Document(programs []*sweep.Program) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" color="#1b1f24">`+"\n", 2*width, height*len(programs))
	b.WriteString(`<rect width="100%" height="100%" fill="#ffffff"/>` + "\n")
	for row, p := range programs {
		for _, kind := range []Kind{Time, Speedup} {
			fmt.Fprintf(&b, `<g transform="translate(%d %d)">%s</g>`+"\n", int(kind)*width, row*height, draw(p, kind))
		}
	}
	return b.String() + "</svg>\n"
}

// Inline returns one plot for a page. Its text and grid take the page's colour.
func Inline(p *sweep.Program, kind Kind) string {
	return fmt.Sprintf(`<svg viewBox="0 0 %d %d" role="img" aria-label="A plot of the table's figures">%s</svg>`, width, height, draw(p, kind))
}

// mark is a time with its range.
type mark struct {
	cores, time, low, high float64
	title                  string
}

func markOf(c *repeats.Configuration) mark {
	return mark{cores: float64(c.Cores()), time: c.Times.Median(), low: c.Times.Low(), high: c.Times.High(), title: text.Grid(c.Grid)}
}

// curve is a series: its fastest grids, its other ones, and its forecasts.
type curve struct{ best, others, ahead []mark }

func curveOf(s *sweep.Series) (c curve) {
	for _, configuration := range s.All {
		if slices.Contains(s.Best, configuration) {
			c.best = append(c.best, markOf(configuration))
		} else {
			c.others = append(c.others, markOf(configuration))
		}
	}
	for _, f := range s.Forecasts() {
		c.ahead = append(c.ahead, mark{cores: float64(f.Processes * s.Threads), time: f.Time, low: f.Low, high: f.High, title: "forecast"})
	}
	return c
}

type drawing struct {
	strings.Builder
	x, y  axis
	value func(seconds float64) float64
}

func draw(p *sweep.Program, kind Kind) string {
	d, reference := &drawing{value: func(seconds float64) float64 { return seconds }}, markOf(p.Reference)
	title, format := "time", text.Seconds
	if kind == Speedup {
		title, format = "speed-up", func(v float64) string { return fmt.Sprintf("%.4g×", v) }
		d.value = func(seconds float64) float64 { return reference.time / seconds }
	}
	ideal := func(cores float64) mark { return mark{cores: cores, time: reference.time * reference.cores / cores} }
	var curves []curve
	var xs, ys []float64
	for _, s := range p.Series {
		c := curveOf(s)
		for _, m := range slices.Concat(c.best, c.others, c.ahead) {
			xs, ys = append(xs, m.cores), append(ys, d.value(m.low), d.value(m.high), d.value(ideal(m.cores).time))
		}
		curves = append(curves, c)
	}
	d.x, d.y = newAxis(xs, left, right), newAxis(ys, bottom, top)

	d.WriteString(`<g font-family="sans-serif" font-size="12" fill="currentColor">`)
	d.text(left, top-14, "start", shortened(text.Escape(p.Name))+": "+title)
	d.grid(format)
	d.line([]mark{ideal(slices.Min(xs)), ideal(slices.Max(xs))}, "currentColor", "6 4")
	legend := top + 6.0
	explain := func(sample, words string) {
		if legend < bottom {
			fmt.Fprintf(d, `<g transform="translate(%d %.0f)">%s</g>`, right+14, legend, sample)
			d.text(right+42, legend+4, "start", words)
		}
		legend += 19
	}
	stroke := func(colour, dashes string) string {
		return fmt.Sprintf(`<path d="M0 0h22" stroke="%s" stroke-width="2" stroke-dasharray="%s"/>`, colour, dashes)
	}
	explain(stroke("currentColor", "6 4"), "ideal")
	for i, c := range curves {
		colour, name := colours[i%len(colours)], text.Count(p.Series[i].Threads, "thread")
		if each := p.Series[i].DevicesEach; each > 0 {
			name += ", " + text.Count(each, "GPU")
		}
		d.curve(c, colour)
		explain(stroke(colour, "none"), name)
	}
	if slices.ContainsFunc(curves, func(c curve) bool { return c.others != nil }) {
		explain(`<circle cx="11" r="3.5" fill="none" stroke="currentColor"/>`, "a slower grid")
	}
	if slices.ContainsFunc(curves, func(c curve) bool { return c.ahead != nil }) {
		explain(stroke("currentColor", "2 3"), "forecast")
	}
	explain(`<path d="M11 -6v12M8 -6h6M8 6h6" stroke="currentColor"/>`, "range")
	return d.String() + "</g>"
}

func shortened(name string) string {
	const most = 70
	if runes := []rune(name); len(runes) > most {
		return "…" + string(runes[len(runes)-most:])
	}
	return name
}

func (d *drawing) text(x, y float64, anchor, words string) {
	fmt.Fprintf(d, `<text x="%.0f" y="%.0f" text-anchor="%s">`, x, y, anchor)
	xml.EscapeText(d, []byte(words))
	d.WriteString("</text>")
}

func (d *drawing) grid(format func(float64) string) {
	const line = `<path d="M%.1f %.1f%s" stroke="currentColor" stroke-opacity="0.15"/>`
	for _, cores := range d.x.ticks(2, []float64{1}, 36) {
		if cores >= 1 {
			fmt.Fprintf(d, line, d.x.at(cores), float64(top), fmt.Sprint("V", bottom))
			d.text(d.x.at(cores), bottom+17, "middle", fmt.Sprintf("%.0f", cores))
		}
	}
	multiples := []float64{1, 2, 5}
	if d.y.high < 4*d.y.low {
		multiples = []float64{1, 1.5, 2, 3, 4, 5, 7}
	}
	for _, v := range d.y.ticks(10, multiples, 22) {
		fmt.Fprintf(d, line, float64(left), d.y.at(v), fmt.Sprint("H", right))
		d.text(left-6, d.y.at(v)+4, "end", format(v))
	}
	d.text((left+right)/2, bottom+37, "middle", "cores (processes × threads); both axes are logarithmic")
}

func (d *drawing) line(marks []mark, colour, dashes string) {
	fmt.Fprintf(d, `<polyline fill="none" stroke="%s" stroke-width="1.5" stroke-dasharray="%s" points="`, colour, dashes)
	for _, m := range marks {
		fmt.Fprintf(d, "%.1f,%.1f ", d.x.at(m.cores), d.y.at(d.value(m.time)))
	}
	d.WriteString(`"/>`)
}

func (d *drawing) curve(c curve, colour string) {
	d.line(c.best, colour, "none")
	last := c.best[len(c.best)-1]
	if beyond := slices.IndexFunc(c.ahead, func(m mark) bool { return m.cores > last.cores }); beyond >= 0 {
		d.line(append([]mark{last}, c.ahead[beyond:]...), colour, "2 3")
	}
	for i, m := range slices.Concat(c.best, c.others, c.ahead) {
		x, fill := d.x.at(m.cores), colour
		if i >= len(c.best) {
			fill = "none"
		}
		if m.low < m.high {
			fmt.Fprintf(d, `<path d="M%.1f %.1fh6h-3V%.1fh-3h6" fill="none" stroke="%s"/>`, x-3, d.y.at(d.value(m.low)), d.y.at(d.value(m.high)), colour)
		}
		if i < len(c.best)+len(c.others) {
			fmt.Fprintf(d, `<circle cx="%.1f" cy="%.1f" r="3.5" fill="%s" stroke="%s"><title>%s: %s</title></circle>`, x, d.y.at(d.value(m.time)), fill, colour, m.title, text.Seconds(m.time))
		}
	}
}
