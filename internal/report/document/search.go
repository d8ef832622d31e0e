package document

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Searches tells the story of a folder of stattune's: the winner of its latest search, how to use that, and how the
// search went; then what --verify found, and the earlier searches. It takes the advice that is shown on the winner.
// That and verified may be nil.
func Searches(courses []*ask.Course, verified *load.Search, shown *advice.Report) (d Document) {
	if len(courses) > 0 {
		c := courses[0]
		s := d.section("The result of the search")
		if verified != nil && c.IsOfProgram(verified) && !slices.ContainsFunc(stored(verified), isVerdict) {
			finding := "could not show that this program is right"
			differs := func(b Block) bool { return strings.HasPrefix(b.Text, "Differs") }
			if slices.ContainsFunc(stored(verified), differs) {
				finding = "found that this program does not compute what the serial one does"
			}
			s.say(Warning, "stattune --verify "+finding+". Its findings are below.")
		}
		s.result(c, shown)
		if c.Origin != "" {
			d.section("The course of the search").course(c)
		}
	}
	if verified != nil {
		s := d.section("Is the program right? " + wording.Lines(verified.Summary.Title))
		switch {
		case len(courses) == 0, verified.Changed != nil:
			s.say(Warning, wording.Outdated(verified))
		case !courses[0].IsOfProgram(verified):
			s.say(Warning, "These runs had other files, commands or settings than the search.")
		case verified.Origin != courses[0].Origin:
			s.say(Note, "These runs had the sources of the search, but other commands, settings or input files.")
		}
		blocks := stored(verified)
		if i := slices.IndexFunc(blocks, func(b Block) bool { return b.Kind != Warning }); i >= 0 {
			blocks[i].Kind = Verdict // a terminal shows only a good one as that
		}
		s.Blocks = append(s.Blocks, blocks...)
	}
	for _, c := range courses[min(len(courses), 1):] {
		s := d.section("An earlier search, of another build: " + text.Count(len(c.Steps), "trial"))
		s.IsAside = true
		s.result(c, nil)
		for i, b := range s.Blocks {
			if isVerdict(b) { // the page has one winner
				s.Blocks[i].Kind, s.Blocks[i].Text = Sentence, strings.Replace(b.Text, "Best so far", "Its best", 1)
			}
		}
		s.say(Heading, "Its course")
		s.course(c)
	}
	return d
}

func isVerdict(b Block) bool { return b.Kind == Verdict }

// stored returns the blocks of a summary, without the folders of the user's machine that they can spare.
func stored(from *load.Search) []Block {
	s := &Section{}
	for _, p := range from.Summary.Paragraphs {
		kind, words := Kind(max(slices.Index(storedKinds, p.Kind), 0)), wording.Lines(p.Text)
		if kind != Diff {
			words = wording.Renamed(from, wording.Relative(from, words))
		}
		if kind != Diff && kind != Code {
			words = text.WithoutFolders(words)
		}
		s.say(kind, words)
	}
	return s.Blocks
}

var aboutBestsLoss = text.Pattern(`^(The largest remaining loss|No loss in the best runs|These runs are too short)`)

// result has the summary, with the way to use its winner after the gain. The largest loss is that of the advice
// that is shown, which may know more or less than the search did.
func (s *Section) result(c *ask.Course, shown *advice.Report) {
	s.say(Warning, wording.Outdated(c.Search), wording.Unfinished(c))
	if c.Summary == nil {
		s.say(Verdict, wording.Leading(c))
		return
	}
	blocks, command := stored(c.Search), ""
	if last := len(blocks) - 1; last > 0 && blocks[last].Kind == Code { // Tuned ends with a sentence and a command
		blocks, command = blocks[:last-1], blocks[last].Text
	}
	for i, b := range blocks {
		if shown != nil && c.Winner != nil && aboutBestsLoss().MatchString(b.Text) {
			blocks[i].Text = wording.Remaining(search.Account{Result: &search.Result{}, Remaining: shown})
		}
	}
	lead := slices.IndexFunc(blocks, func(b Block) bool { return b.Kind == Heading })
	if lead < 0 {
		lead = len(blocks)
	}
	s.Blocks = append(s.Blocks, blocks[:lead]...)
	s.recipe(c, command)
	s.Blocks = append(s.Blocks, blocks[lead:]...)
}

func (s *Section) course(c *ask.Course) {
	if c.Leader.Runs > 0 {
		s.draw(plot.Course(c).Inline)
	}
	t := table.New("", table.Count.Columns("trial"), table.Name.Columns("what it tried", "run"),
		table.Seconds.Columns("time", "best so far"), table.Name.Columns("remark"))
	for _, step := range c.Steps {
		time := table.Words("")
		switch {
		case step.IsTimed():
			time = table.Of(step.Account.Time)
		case step.Outcome == store.Slower:
			time = table.Cell{Value: step.Bound, Words: "over " + text.Seconds(step.Bound)}
		case step.Purpose == store.Probe:
			time = table.Words("not timed")
		}
		row := t.Add(table.Of(step.Number), table.Words(wording.Trying(step)),
			table.Words(wording.Built(step.Candidate)), time, table.OfIf(step.Leader.Runs > 0, step.Leader.Seconds),
			table.Words(wording.Ending(step)))
		row.Wins, row.Link.Run = step.Wins, step.Account
	}
	t.DropBlankColumns()
	s.show(t, 0)
	s.say(Sentence, wording.PassedOver(c))
	if c.Leader.Runs > 0 {
		s.say(Note, "The best so far goes by the median of repeats, so it can rise again. It only steers the search: "+
			"a gain is stated from the fresh runs of the proof alone.")
	}
}
