package terminal

import (
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Sweep shows each program's configurations, what stops it from scaling, and any forecast.
func (s Screen) Sweep(all *sweep.Sweep) {
	for i, p := range all.Programs {
		if i > 0 {
			s.line("")
		}
		s.wrap(bold, "", wording.ProgramTitle(p))
		s.warnings(wording.SweepWarnings(p))
		for _, choice := range wording.Choices(p) {
			s.wrap(good, "", choice)
		}
		t := table.Configurations(p)
		s.section(t)
		if t.HasMarks() {
			s.wrap(dim, "", table.ConfigurationsLegend)
		}
		for _, note := range wording.SweepNotes(p) {
			s.wrap(dim, "", note)
		}
		for _, series := range p.Series {
			s.series(p, series)
		}
	}
}

func (s Screen) series(p *sweep.Program, series *sweep.Series) {
	for i, sentence := range wording.Scaling(series) {
		if i == 0 {
			s.heading(wording.SeriesTitle("Scaling", p, series))
		}
		s.wrap(plain, "  ", sentence)
	}
	if series.Outlook == nil {
		return
	}
	s.heading(wording.SeriesTitle("Forecast", p, series))
	for _, sentence := range wording.Outlook(series) {
		s.wrap(plain, "  ", sentence)
	}
}
