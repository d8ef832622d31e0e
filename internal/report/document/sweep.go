package document

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Sweep says of each program which configuration to run, what stops it from scaling,
// and any forecast. With bestOnly, it leaves out the table of all configurations.
func Sweep(programs []*sweep.Program, bestOnly bool) (d Document) {
	for _, p := range programs {
		s := d.section(wording.ProgramTitle(p))
		s.say(Warning, wording.SweepWarnings(p)...)
		s.say(Verdict, wording.Choices(p)...)
		if len(p.Rows) > len(p.Counts) || bestOnly {
			s.show(table.BestOfCounts(p), 0)
		}
		s.say(Sentence, wording.UsefulWork(p)...)
		if !bestOnly {
			s.show(table.Configurations(p), 0)
		}
		s.say(Note, wording.SweepNotes(p)...)
		if slices.ContainsFunc(p.Rows, func(c *sweep.Row) bool { return c.Cores() != p.Rows[0].Cores() }) {
			for _, chart := range plot.Scaling(p) {
				s.draw(chart.Inline)
			}
		}
		for _, series := range p.Series {
			s.series(p, series)
		}
	}
	return d
}

func (s *Section) series(p *sweep.Program, series *sweep.Series) {
	if scaling := wording.Scaling(p, series); scaling != nil {
		s.say(Heading, wording.SeriesTitle("Scaling by loop", p, series))
		s.say(Point, scaling...)
		s.extra(func() {
			s.show(table.Loops(series), 0)
			s.say(Note, "Each time is what the loop adds to the run on that many processes, with the waiting that it causes elsewhere.")
		})
	}
	if series.Outlook != nil {
		s.say(Heading, wording.SeriesTitle("Forecast", p, series))
		s.say(Point, wording.Outlook(series)...)
	}
}
