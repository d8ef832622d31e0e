package document

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Comparison sets each side against the first.
func Comparison(c *compare.Comparison) (d Document) {
	head := d.section("")
	head.show(table.Sides(c), 0)
	for i, side := range c.Sides {
		for _, w := range slices.Concat(wording.SideWarnings(c, i), side.Typical.Warnings) {
			head.say(Warning, wording.Letter(i)+": "+text.Escape(w))
		}
	}
	head.say(Note, wording.SideNotes(c, 0)...)
	head.say(Note, wording.UnknownNoise(c))
	for side := 1; side < len(c.Sides); side++ {
		verdict, sequel := wording.Conclusion(c, side)
		s := d.section(verdict)
		s.say(Sentence, sequel)
		s.sayWith(Sentence, wording.Culprits(c, side), linksToCulprits(c, side))
		s.say(Sentence, wording.SideNotes(c, side)...)
		if len(c.Sides[side].Pairs) > 1 {
			s.show(table.Pairs(c, side), 12)
		}
		if len(c.Matches) > 1 {
			for position, t := range table.Pair(c, side) {
				s.show(t, [...]int{12, 5, 5}[position])
			}
		}
	}
	return d
}

// linksToCulprits lead to each loop on a side, or on the first if only that has it.
func linksToCulprits(c *compare.Comparison, side int) (links []Link) {
	for _, culprit := range c.Sides[side].Culprits {
		owner := side
		if culprit.Match.Match[side] == nil {
			owner = 0
		}
		to := table.Link{Run: c.Sides[owner].Typical, Interval: culprit.Match.Match[owner].ID}
		links = append(links, Link{Words: wording.Culprit(culprit, side), To: to})
	}
	return links
}
