package terminal

import (
	"math"
	"strings"

	"github.com/dvmstat/dvmstat/statfile/analysis"
)

const (
	barWidth        = 10
	productiveGlyph = "·"
)

// lostPart is one cause. Its glyph tells it from the others without colour too.
type lostPart struct {
	name    string
	glyph   string
	style   style
	seconds float64
}

func lostParts(split analysis.Times) []lostPart {
	return []lostPart{
		{"serial", "█", yellow, split.Insufficient()},
		{"communication", "▒", blue, split.Communication},
		{"idle", "░", magenta, split.Idle},
	}
}

// bar draws total processor time, the lost parts first.
func (s Screen) bar(split analysis.Times, total float64) string {
	if !(total > 0) || math.IsInf(total, 0) || math.IsNaN(split.Unproductive()) {
		return ""
	}
	var bar string
	var sum float64
	drawn := 0
	for _, p := range lostParts(split) {
		sum += max(p.seconds, 0)
		end := int(math.Round(min(sum/total, 1) * barWidth))
		bar += s.paint(p.style, strings.Repeat(p.glyph, end-drawn))
		drawn = end
	}
	return bar + s.paint(dim, strings.Repeat(productiveGlyph, barWidth-drawn))
}

func (s Screen) barLegend() string {
	var legend []string
	for _, p := range lostParts(analysis.Times{}) {
		legend = append(legend, s.paint(p.style, p.glyph)+" "+p.name)
	}
	return strings.Join(append(legend, s.paint(dim, productiveGlyph)+" productive"), "  ")
}
