package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/outline"
)

// Setup says what a run was given: "4x2 with 2 threads and 8 GPUs".
func Setup(s account.Setup) string {
	var with []string
	if s.Threads > 1 {
		with = append(with, text.Count(s.Threads, "thread"))
	}
	if s.Devices > 0 {
		with = append(with, text.Count(s.Devices, "GPU"))
	}
	if with == nil {
		return text.Grid(s.Grid)
	}
	return text.Grid(s.Grid) + " with " + list(with)
}

// ProgramTitle names a program, and counts its runs.
func ProgramTitle(p *sweep.Program) string {
	runs := 0
	for _, c := range p.Rows {
		runs += len(c.Runs)
	}
	return fmt.Sprintf("%s: %s in %s", text.Escape(p.Name), text.Count(runs, "run"), text.Count(len(p.Rows), "configuration"))
}

// Choices says which configuration to run.
func Choices(p *sweep.Program) []string {
	if len(p.Rows) == 1 {
		return nil
	}
	choice := func(title string, best *sweep.Row, figure string, near func(*sweep.Row) bool) string {
		sentence := fmt.Sprintf("%s: %s, %s", title, Setup(best.Setup), figure)
		if best.LabelIsOneRun && len(best.Runs) > 1 {
			sentence += fmt.Sprintf(" (the median of %s and %d more)", text.Escape(best.Label), len(best.Runs)-1)
		} else if best.Label != text.Grid(best.Grid) {
			sentence += " (" + text.Escape(best.Label) + ")"
		}
		if doubtOf(best.Repeats) != "" {
			return sentence + ". Do not rely on it: those runs may not be repeats."
		}
		var rivals text.Distinct
		for _, c := range p.Rows {
			if near(c) {
				rivals.Add(Setup(c.Setup))
			}
		}
		if len(rivals.Names) > 0 {
			return sentence + ". Noise cannot tell it from " + rivals.List(4) + "."
		}
		return sentence + "."
	}
	return []string{
		choice("Fastest", p.Fastest, text.Seconds(p.Fastest.Times.Median()), func(c *sweep.Row) bool { return c.NearFastest }),
		choice("Cheapest", p.Cheapest, text.Number(p.Cheapest.CoreSeconds())+" core-seconds", func(c *sweep.Row) bool { return c.NearCheapest }),
	}
}

// SweepNotes explains a program's table, and says what its runs cannot show.
func SweepNotes(p *sweep.Program) (notes []string) {
	reference := Setup(p.Reference.Setup)
	if p.HasBaseline {
		reference = "the baseline " + text.Escape(p.Reference.Label)
	}
	notes = append(notes, fmt.Sprintf("Speed-up and efficiency per core are against %s (%s on %s).",
		reference, text.Seconds(p.Reference.Times.Median()), text.Count(p.Reference.Cores(), "core")))
	if singles := p.Singles(); singles > 0 && len(p.Rows) > 1 {
		notes = append(notes, fmt.Sprintf("Noise is unknown for the %s with one run; three of each would show it.", text.Count(singles, "configuration")))
	}
	if slices.ContainsFunc(p.Rows, func(c *sweep.Row) bool { return c.Devices > 0 }) {
		notes = append(notes, "Efficiency and core-seconds do not count GPUs.")
	}
	if !slices.ContainsFunc(p.Rows, func(c *sweep.Row) bool { return len(c.Typical.Figures) > 1 }) {
		notes = append(notes, "These runs have a single interval, so no loop can be named. Compile with -e1 to time each parallel loop.")
	}
	return notes
}

// SweepWarnings says where a program's runs may be no repeats.
func SweepWarnings(p *sweep.Program) (warnings []string) {
	const most = 3
	for _, c := range p.Rows {
		if doubt := doubtOf(c.Repeats); doubt != "" {
			warnings = append(warnings, "the runs on "+Setup(c.Setup)+" "+doubt)
		}
	}
	if len(warnings) > most+1 {
		warnings = append(warnings[:most], fmt.Sprintf("so may those of %d more configurations", len(warnings)-most))
	}
	return warnings
}

func doubtOf(r *repeats.Repeats) string {
	switch d := r.Doubt(); {
	case d.Setups > 0:
		return fmt.Sprintf("are no repeats, but %d different configurations; statdump sweep sets those apart", d.Setups)
	case d.Programs > 0:
		return fmt.Sprintf("are no repeats, but %d different programs or versions", d.Programs)
	case d.Least != nil:
		names := text.Differing([]string{d.Most.Name, d.Least.Name})
		return text.Escape(fmt.Sprintf("may be different problem sizes, not repeats: %s does %s times the work of %s; if so, give each size by itself", names[0], text.Number(d.Factor), names[1]))
	case d.Counts:
		return "may be different problem sizes, not repeats: they enter their loops different numbers of times"
	}
	return ""
}

// SeriesTitle heads a topic of a series, and names the series if its program has others.
func SeriesTitle(topic string, p *sweep.Program, s *sweep.Series) string {
	if len(p.Series) == 1 {
		return topic
	}
	title := topic + " with " + text.Count(s.Threads, "thread")
	if s.DevicesEach > 0 {
		title += " and " + text.Count(s.DevicesEach, "GPU")
	}
	return title + " a process"
}

// Scaling says which loops stop scaling, if the series can show that.
func Scaling(s *sweep.Series) (sentences []string) {
	const most = 3
	largest := s.Best[len(s.Best)-1].Processes
	for _, l := range s.Limits[:min(len(s.Limits), most)] {
		sentences = append(sentences, fmt.Sprintf("%s stops scaling from %s, %s. It is %s of the run on %d.",
			capitalIfWords(PlaceInSweep(l.Place)), text.Count(l.From, "process"), through(l.Cause), roughly(l.Share), largest))
	}
	if len(sentences) == 0 && len(s.Best) > 1 {
		sentences = append(sentences, fmt.Sprintf("Nothing that takes 5%% of the run stops scaling up to %d processes.", largest))
	}
	return sentences
}

const wholeProgram = "the program"

// PlaceInSweep names a place that may be all there is.
func PlaceInSweep(iv *outline.Node) string {
	switch {
	case iv.Parent != nil:
		return iv.LineName()
	case len(iv.Children) > 0:
		return wholeProgram + " outside its intervals"
	}
	return wholeProgram
}

func capitalIfWords(place string) string {
	if strings.HasPrefix(place, wholeProgram) {
		return capital(place)
	}
	return place
}

func through(cause account.Cause) string {
	if cause == account.Useful {
		return "as its own work does not shrink"
	}
	return "through " + cause.Title()
}
