// Package plot draws charts as SVG.
package plot

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	width, height            = 640, 360
	left, right, top, bottom = 70, 470, 34, 310
)

// The colours are Okabe and Ito's, which colour-blind readers can tell apart.
var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"}

// ink is the colour of the text, which a page may change.
const ink = "currentColor"

func colour(i int) string { return colours[i%len(colours)] }

// Chart is curves over two axes. Its words must be escaped for a terminal; it escapes them for SVG.
type Chart struct {
	Title  string
	X, Y   Axis
	Curves []Curve // later ones are drawn over earlier ones
}

// Curve is marks of one kind.
type Curve struct {
	Name   string // in the legend, unless it is empty
	Colour string
	Line   Line
	Dots   Dots
	Marks  []Mark
}

// Line is the dashes of what joins the marks.
type Line string

// The lines.
const (
	NoLine Line = ""
	Solid  Line = "none"
	Dashed Line = "6 4"
	Dotted Line = "2 3"
)

// Dots is how the marks themselves are drawn.
type Dots uint8

// The dots.
const (
	NoDots Dots = iota
	Filled
	Hollow
	Crosses
	Arrows // that point up, for a value that is known only to be larger
)

// Mark is a value. It has a range if Low is below High.
type Mark struct {
	X, Y, Low, High float64
	Title           string
}

// Inline returns the chart for a page. Its text and grid take the page's colour.
func (c Chart) Inline() string { return inline(c.Title, height, c.draw()) }

func inline(title string, height int, content string) string {
	d := &drawing{}
	fmt.Fprintf(d, `<svg viewBox="0 0 %d %d" role="img" aria-label="`, width, height)
	xml.EscapeText(d, []byte(shortened(title, 90)))
	return d.String() + `">` + content + "</svg>"
}

// File returns rows of charts as one document, with any note below them.
func File(note string, rows ...[]Chart) string {
	const noteHeight = 24
	foot, whole := &drawing{}, len(rows)*height
	if note != "" {
		whole += noteHeight
		foot.WriteString(usualText)
		foot.text(left, float64(whole-noteHeight/3), "start", note)
		foot.WriteString("</g>\n")
	}
	columns := len(slices.MaxFunc(rows, func(a, b []Chart) int { return len(a) - len(b) }))
	var b strings.Builder
	fmt.Fprintf(&b,
		`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
			`color="#1b1f24">`+"\n", columns*width, whole)
	b.WriteString(`<rect width="100%" height="100%" fill="#ffffff"/>` + "\n")
	for row, charts := range rows {
		for column, c := range charts {
			fmt.Fprintf(&b, `<g transform="translate(%d %d)">%s</g>`+"\n", column*width, row*height, c.draw())
		}
	}
	return b.String() + foot.String() + "</svg>\n"
}

type drawing struct {
	strings.Builder
	x, y scale
}

func (c Chart) draw() string {
	var xs, ys []float64
	for _, curve := range c.Curves {
		for _, m := range curve.Marks {
			xs, ys = append(xs, m.X), append(ys, m.Y)
			if m.Low < m.High {
				ys = append(ys, m.Low, m.High)
			}
		}
	}
	d := &drawing{x: c.X.over(xs, left, right), y: c.Y.over(ys, bottom, top)}
	d.begin(c.Title)
	d.grid()
	legend, named := top+6.0, map[string]bool{"": true}
	for _, curve := range c.Curves {
		d.curve(curve)
		if !named[curve.Name] && len(curve.Marks) > 0 && legend < bottom {
			d.explain(curve, legend)
			legend, named[curve.Name] = legend+19, true
		}
	}
	return d.String() + "</g>"
}

const usualText = `<g font-family="sans-serif" font-size="12" fill="currentColor">`

// begin opens the group that holds a chart.
func (d *drawing) begin(title string) {
	d.WriteString(usualText)
	d.text(left, top-14, "start", shortened(title, 84))
}

func shortened(name string, most int) string {
	if runes := []rune(name); len(runes) > most {
		return "…" + string(runes[len(runes)-most+1:])
	}
	return name
}

func (d *drawing) text(x, y float64, anchor, words string) {
	fmt.Fprintf(d, `<text x="%.0f" y="%.0f" text-anchor="%s">`, x, y, anchor)
	xml.EscapeText(d, []byte(words))
	d.WriteString("</text>")
}

const gridLine = `<path d="M%.1f %.1f%s" stroke="currentColor" stroke-opacity="0.15"/>`

func (d *drawing) grid() {
	const letter = 7
	room := 36.0
	for _, name := range d.x.Names {
		room = max(room, float64(letter*(1+min(utf8.RuneCountInString(name), 12))))
	}
	for _, v := range d.x.ticks(room) {
		fmt.Fprintf(d, gridLine, d.x.at(v), float64(top), fmt.Sprint("V", bottom))
		d.text(d.x.at(v), bottom+17, "middle", d.x.label(v))
	}
	for _, v := range d.y.ticks(22) {
		fmt.Fprintf(d, gridLine, float64(left), d.y.at(v), fmt.Sprint("H", right))
		d.text(left-6, d.y.at(v)+4, "end", d.y.label(v))
	}
	d.text((left+right)/2, bottom+37, "middle", d.x.Title)
}

func (d *drawing) curve(c Curve) {
	if c.Line != NoLine && len(c.Marks) > 1 {
		fmt.Fprintf(d, `<polyline fill="none" stroke="%s" stroke-width="1.5" stroke-dasharray="%s" points="`,
			c.Colour, c.Line)
		for _, m := range c.Marks {
			fmt.Fprintf(d, "%.1f,%.1f ", d.x.at(m.X), d.y.at(m.Y))
		}
		d.WriteString(`"/>`)
	}
	for _, m := range c.Marks {
		x := d.x.at(m.X)
		if m.Low < m.High {
			fmt.Fprintf(d, `<path d="M%.1f %.1fh6h-3V%.1fh-3h6" fill="none" stroke="%s"/>`, x-3, d.y.at(m.Low),
				d.y.at(m.High), c.Colour)
		}
		d.dot(c, x, d.y.at(m.Y), m.Title)
	}
}

func (d *drawing) dot(c Curve, x, y float64, title string) {
	if c.Dots == NoDots {
		return
	}
	tag, look := "circle", fmt.Sprintf(`cx="%.1f" cy="%.1f" `, x, y)
	switch c.Dots {
	case Hollow:
		look += `r="3" fill="none" stroke-opacity="0.6"`
	case Crosses:
		tag, look = "path", fmt.Sprintf(`d="M%.1f %.1fm-4-4l8 8m0-8l-8 8" stroke-width="2"`, x, y)
	case Arrows:
		tag, look = "path", fmt.Sprintf(`d="M%.1f %.1fm-4 0h8l-4-8z" fill="%s"`, x, y, c.Colour)
	default:
		look += fmt.Sprintf(`r="4" fill="%s"`, c.Colour)
	}
	fmt.Fprintf(d, `<%s %s stroke="%s"><title>`, tag, look, c.Colour)
	xml.EscapeText(d, []byte(shortened(title, 90)))
	d.WriteString("</title></" + tag + ">")
}

func (d *drawing) explain(c Curve, y float64) {
	const x = right + 14
	if c.Line != NoLine {
		fmt.Fprintf(d, `<path d="M%d %.0fh22" stroke="%s" stroke-width="2" stroke-dasharray="%s"/>`, x, y,
			c.Colour, c.Line)
	}
	d.dot(c, x+11, y, c.Name)
	d.text(x+28, y+4, "start", shortened(c.Name, 19))
}
