package terminal

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Comparison sets each side against the first. Unless all is set, it shortens long lists.
func (s Screen) Comparison(c *sweep.Comparison, all bool) {
	s.table(table.Sides(c), unstyled)
	for i, side := range c.Sides {
		for _, w := range slices.Concat(wording.SideWarnings(c, i), side.Typical.Warnings) {
			s.warnings([]string{wording.Letter(i) + ": " + w})
		}
	}
	if note := wording.UnknownNoise(c); note != "" {
		s.wrap(dim, "Note: ", note)
	}
	marked := false
	for side := 1; side < len(c.Sides); side++ {
		s.heading(wording.Change(c, side))
		if culprits := wording.Culprits(c, side); culprits != "" {
			s.wrap(plain, "", culprits)
		}
		for position, t := range table.Pair(c, side) {
			if !all {
				t.Shorten([...]int{12, 5, 5}[position])
			}
			if len(c.Matches) > 1 {
				s.section(t)
				marked = marked || t.HasMarks()
			}
		}
	}
	if marked {
		s.wrap(dim, "", table.PairLegend)
	}
}
