package document

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

// Study is a sweep for an output with room to explore: it adds pictures, and what to run next.
// The command, which starts the program, may be nil.
func Study(programs []*sweep.Program, command []string, sourcesOf func(*account.Account) *source.Set) (d Document) {
	const mostPlanned = 8 // programs; a plan takes its time
	for i, p := range programs {
		s := d.winners(p, false)
		isUsersOwn := p.Record().Variant == "" // the command does not start a copy that stattune changed
		if len(p.Rows) > 1 && isUsersOwn {
			s.commands(p, predict.Evidence{Known: p.Configurations, Command: command}.Launcher())
			if command == nil {
				s.say(Note, wording.NameIsGuess)
			}
		}
		everyRowWins := len(p.Rows) == len(p.Counts)
		if everyRowWins {
			s.configurations(p)
		}
		if len(p.Rows) > 1 && !p.Weak && !p.LooksWeak && i < mostPlanned {
			e := predict.Evidence{Known: p.Configurations, Sources: sourcesOf(p.Fastest.Typical), Command: command}
			if isUsersOwn {
				s.nextRuns(e)
			}
			s.grids(p, e)
		}
		s.sideBySide(p)
		s.scalingInFull(p)
		if !everyRowWins {
			s.say(Heading, "Every configuration")
			s.configurations(p)
		}
	}
	return d
}

// GridsOfSearch is what a study adds to the story of a search, for each build that ran on several grids. It names no
// winner, and no command.
func GridsOfSearch(programs []*sweep.Program, sourcesOf func(*account.Account) *source.Set) (d Document) {
	for _, p := range programs {
		if len(p.Rows) < 2 {
			continue
		}
		s := d.section("The grids of " + wording.ProgramTitle(p))
		s.IsAside = true
		s.grids(p, predict.Evidence{Known: p.Configurations, Sources: sourcesOf(p.Fastest.Typical)})
		s.sideBySide(p)
		s.scalingInFull(p)
	}
	return d
}

func (s *Section) sideBySide(p *sweep.Program) {
	if len(p.Rows) > 1 {
		s.say(Heading, "Two configurations side by side")
		s.Blocks = append(s.Blocks, Block{Kind: SideBySide, Program: p.Program})
	}
}

// Repeats has what must be said before the advice on the repeats of one configuration, which is mostly nothing.
func Repeats(p *sweep.Program) (d Document) {
	if warnings := wording.SweepWarnings(p); warnings != nil {
		d.section(wording.ProgramTitle(p)).say(Warning, warnings...)
	}
	return d
}

// commands gives that of the best of each count. The fastest comes first, unless the problems differ.
func (s *Section) commands(p *sweep.Program, launcher launch.Launcher) {
	if p.Weak {
		s.say(Sentence, "To run the best of each number of cores, once you have set its size of the problem:")
	} else {
		s.say(Sentence, "To run the fastest:")
		s.say(Code, launcher.Line(p.Fastest.Choice()))
		if len(p.Counts) > 1 {
			s.say(Sentence, "To run the best of each other number of cores:")
		}
	}
	for _, c := range p.Counts {
		if p.Weak || c.Best != p.Fastest {
			s.say(Code, launcher.Line(c.Best.Choice()))
		}
	}
}

func (s *Section) configurations(p *sweep.Program) {
	s.show(table.Configurations(p, wording.RowCause), 0)
	s.say(Note, wording.SweepNotes(p)...)
}

func (s *Section) nextRuns(e predict.Evidence) {
	plan, err := e.Plan(predict.Question{Batch: 3})
	if err != nil { // the choices are too many, and the user has to list them for statdump plan
		return
	}
	s.say(Heading, "What to run next, on no more cores than so far")
	s.next(plan, e.Launcher())
}

// grids draws the grids of the largest counts, and folds all but the first.
func (s *Section) grids(p *sweep.Program, e predict.Evidence) {
	const mostCounts, mostGrids = 8, 32
	var winners []*repeats.Configuration
	for _, series := range p.Series {
		winners = append(winners, series.Best...)
	}
	slices.SortStableFunc(winners, func(a, b *repeats.Configuration) int { return b.Cores() - a.Cores() })
	var pictures []Block
	for _, c := range winners[:min(len(winners), mostCounts)] {
		rivals, title := e.Rivals(c.Setup, mostGrids), wording.GridsTitle(c.Setup)
		if len(rivals) < 2 {
			continue
		}
		picture := Block{Kind: Picture, Draw: func() string { return plot.Grids(title, rivals) }}
		if pictures != nil {
			picture.Text = title
		}
		pictures = append(pictures, picture)
	}
	if pictures != nil {
		s.say(Heading, "Measured and predicted, grid by grid")
		s.say(Note, "Each prediction is made without that grid's own runs. The line of a prediction shows the "+
			"expected range. "+wording.HowOftenEstimatesHold+" The line of a measurement shows the range of its "+
			"repeats.")
		s.Blocks = append(s.Blocks, pictures...)
	}
}

func (s *Section) scalingInFull(p *sweep.Program) {
	if len(p.Counts) > 1 {
		s.say(Heading, wording.ScalingTitle(p))
		for _, chart := range plot.Scaling(p) {
			s.draw(chart.Inline)
		}
		s.say(Note, wording.ForecastBars(p))
	}
	for _, series := range p.Series {
		s.scaling(p, series)
		if wording.Scaling(p, series) != nil {
			s.show(table.Loops(series), 0)
			s.say(Note, "Each time is what the loop adds to the run on that many processes, with the "+
				"waiting that it causes elsewhere.")
		}
		s.forecast(p, series)
	}
}
