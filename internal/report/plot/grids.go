package plot

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Grids draws the measured and the predicted times of some grids, a row for each.
func Grids(title string, rivals []predict.Rival) string {
	const rowHeight, margin = 18, 12
	measured := Curve{Name: "measured", Colour: colour(0), Dots: Filled}
	predicted := Curve{Name: "predicted", Colour: colour(1), Dots: Hollow}
	var times []float64
	for _, r := range rivals {
		times = append(times, r.High)
		if r.Measured != nil {
			times = append(times, r.Measured.Times.High())
		}
	}
	end := float64(top + rowHeight*len(rivals))
	d := &drawing{x: Axis{Format: text.Seconds}.over(times, left+margin, right)}
	d.begin(title)
	for _, v := range d.x.ticks(60) {
		fmt.Fprintf(d, gridLine, d.x.at(v), float64(top), fmt.Sprint("V", end))
		d.text(d.x.at(v), end+17, "middle", d.x.label(v))
	}
	for i, r := range rivals {
		y, name := top+rowHeight*(float64(i)+0.5), text.Grid(r.Grid)
		d.text(left+margin-6, y+4, "end", shortened(name, 11))
		if text.Finite(r.Time) {
			d.span(predicted, Mark{X: r.Time, Y: y + 3, Low: r.Low, High: r.High, Title: name})
		}
		if c := r.Measured; c != nil {
			d.span(measured, Mark{X: c.Times.Median(), Y: y - 2, Low: c.Times.Low(), High: c.Times.High(), Title: name})
		}
	}
	d.explain(measured, top+6)
	d.explain(predicted, top+25)
	return inline(title, int(end)+30, d.String()+"</g>")
}

// span draws a mark whose range lies across, and whose Y is a coordinate.
func (d *drawing) span(c Curve, m Mark) {
	fmt.Fprintf(d, `<path d="M%.1f %.1fH%.1f" stroke="%s"/>`, d.x.at(m.Low), m.Y, d.x.at(m.High), c.Colour)
	d.dot(c, d.x.at(m.X), m.Y, m.Title+", "+c.Name+": "+text.Seconds(m.X))
}
