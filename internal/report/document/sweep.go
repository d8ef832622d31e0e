package document

import (
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Sweep says of each program which configuration to run, what stops it from scaling,
// and any forecast. With bestOnly, it leaves out the table of all configurations.
func Sweep(programs []*sweep.Program, bestOnly bool) (d Document) {
	for _, p := range programs {
		s := d.winners(p, bestOnly)
		if !bestOnly {
			s.show(table.Configurations(p, (*sweep.Row).CauseKey), 0)
		}
		s.say(Note, wording.SweepNotes(p)...)
		for _, series := range p.Series {
			s.scaling(p, series)
			s.forecast(p, series)
		}
	}
	return d
}

// winners opens the section of a program. Unless always is set, it has no table of them if all are.
func (d *Document) winners(p *sweep.Program, always bool) *Section {
	s := d.section(wording.ProgramTitle(p))
	s.say(Warning, wording.SweepWarnings(p)...)
	s.say(Verdict, wording.Choices(p)...)
	if len(p.Rows) > len(p.Counts) || always {
		s.show(table.BestOfCounts(p), 0)
	}
	s.say(Sentence, wording.UsefulWork(p)...)
	return s
}

func (s *Section) scaling(p *sweep.Program, series *sweep.Series) {
	if sentences := wording.Scaling(p, series); sentences != nil {
		s.say(Heading, wording.SeriesTitle("Scaling by loop", p, series))
		s.say(Point, sentences...)
	}
}

func (s *Section) forecast(p *sweep.Program, series *sweep.Series) {
	if series.Outlook != nil {
		title := wording.SeriesTitle("Forecast", p, series)
		s.Blocks = append(s.Blocks, Block{Kind: Heading, Text: title, InCaption: true})
		for _, sentence := range wording.Outlook(series) {
			s.Blocks = append(s.Blocks, Block{Kind: Point, Text: sentence, InCaption: true})
		}
	}
}
