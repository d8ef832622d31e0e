package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Setup says what a run was given: "4x2 with 2 threads and 8 GPUs".
func Setup(s account.Setup) string { return text.Grid(s.Grid) + withResources(s) }

// withResources is what follows a grid for its threads and GPUs, if it has any to name.
func withResources(s account.Setup) string {
	var with []string
	if s.Threads > 1 {
		with = append(with, text.Count(s.Threads, "thread"))
	}
	if s.Devices > 0 {
		with = append(with, text.Count(s.Devices, "GPU"))
	}
	if with == nil {
		return ""
	}
	return " with " + list(with)
}

// ProgramTitle names a program, and counts its runs.
func ProgramTitle(p *sweep.Program) string {
	runs := 0
	for _, c := range p.Rows {
		runs += len(c.Runs)
	}
	return fmt.Sprintf("%s: %s in %s", text.Escape(p.Name), text.Count(runs, "run"),
		text.Count(len(p.Rows), "configuration"))
}

// Choices says which configuration to run.
func Choices(p *sweep.Program) (choices []string) {
	if len(p.Rows) == 1 {
		return nil
	}
	if !p.Weak {
		choices = append(choices, fastest(p))
	}
	threshold := roughly(p.LeastEfficiency)
	switch best := p.Efficient; {
	case len(p.Counts) == 1 && !p.HasBaseline:
	case best == nil || best.Configuration == p.Reference:
		choices = append(choices, "No configuration with more cores than the reference keeps "+threshold+
			" scaling efficiency.")
	default:
		choices = append(choices,
			fmt.Sprintf("The largest that is still efficient (a scaling efficiency of %s or more): "+
				"%s, %s on %s at %s.",
				threshold,
				Setup(best.Setup), text.Seconds(best.Times.Median()), text.Count(best.Cores(), "core"),
				roughly(best.Efficiency)))
	}
	return choices
}

func fastest(p *sweep.Program) string {
	best := p.Fastest
	sentence := fmt.Sprintf("Fastest: %s, %s", Setup(best.Setup), text.Seconds(best.Times.Median()))
	if best.LabelIsOneRun && len(best.Runs) > 1 {
		sentence += fmt.Sprintf(" (the median of %s and %d more)", text.Escape(best.Label), len(best.Runs)-1)
	} else if best.Label != text.Grid(best.Grid) {
		sentence += " (" + text.Escape(best.Label) + ")"
	}
	if doubtOf(best.Repeats) != "" {
		return sentence + ". Do not rely on it: those runs may not be repeats."
	}
	var rivals text.Distinct
	for _, c := range p.Ties(func(r *sweep.Row) bool { return r.NearFastest }) {
		rivals.Add(Setup(c.Setup))
	}
	if len(rivals.Names) > 0 {
		return sentence + ". Within the noise, it is as good as " + rivals.List(4) + "."
	}
	return sentence + "."
}

// RowCause names the largest loss of a configuration, if it has one.
func RowCause(r *sweep.Row) string {
	switch {
	case r.WorkGrows:
		return "growing work"
	case r.Cause == account.Useful:
		return ""
	}
	return r.Cause.Title()
}

// Why names the loop and the cause through which the worst of a count loses the most.
// If another cause costs nearly as much, it names the two causes.
func Why(c *sweep.Count) string {
	switch {
	case c.Best == c.Worst:
		return ""
	case !c.Differs && c.Worst.NearBest:
		return "may be noise"
	case !c.Differs:
		return "more runs are needed to tell"
	case len(c.Why) == 0:
		return "many small costs"
	}
	const nearly = 2.0 / 3
	var others account.Costs
	for _, d := range c.Why {
		others[d.Cause] += d.Seconds
	}
	main := c.Why[0].Cause
	seconds := others[main]
	others[main] = 0
	if second := others.Largest(); others[second] > nearly*seconds {
		return main.Title() + " and " + second.Title()
	}
	return difference(c.Why[0])
}

func difference(d repeats.Difference) string {
	if d.Place.Parent == nil && len(d.Place.Children) == 0 {
		return d.Cause.Title()
	}
	if d.Place.Parent == nil {
		return d.Cause.Title() + " outside loops"
	}
	return fmt.Sprintf("%s at %s:%d", d.Cause.Title(), d.Place.File(), d.Place.Line)
}

// UsefulWork says where the program's own work grows or shrinks against the reference,
// which no single run can show.
func UsefulWork(p *sweep.Program) (sentences []string) {
	rows := slices.DeleteFunc(slices.Clone(p.Rows), func(r *sweep.Row) bool {
		return r.Devices != p.Reference.Devices || !text.Finite(r.Work)
	})
	if len(rows) == 0 || p.LooksWeak && !p.Weak {
		return nil
	}
	byWork := func(a, b *sweep.Row) int { return cmp.Compare(a.Work, b.Work) }
	whose, reference := "of all cores together", Setup(p.Reference.Setup)
	if p.Weak {
		whose = "of a core"
	}
	if most := slices.MaxFunc(rows, byWork); most.Work > sweep.NotableWork {
		sentence := fmt.Sprintf("Useful work grows: on %s, that %s is %s times that on %s", Setup(most.Setup), whose,
			text.Number(most.Work), reference)
		if best := p.Counts[len(p.Counts)-1].Best; best != most && best.Configuration != p.Reference &&
			!p.Weak && slices.Contains(rows, best) {
			sentence += fmt.Sprintf(", against %s on %s", text.Number(best.Work), Setup(best.Setup))
		}
		sentences = append(sentences,
			sentence+". Short inner loops, or cores that share memory, can cause that. DVM counts that time as "+
				"productive.")
	}
	if least := slices.MinFunc(rows, byWork); least.Work < 1/sweep.NotableWork {
		sentences = append(sentences, fmt.Sprintf(
			"Useful work shrinks: on %s, that %s is %s times that on %s, as when the data comes to fit the cache.",
			Setup(least.Setup), whose, text.Number(least.Work), reference))
	}
	return sentences
}

// SweepNotes explains a program's table, and says what its runs cannot show.
func SweepNotes(p *sweep.Program) (notes []string) {
	measures := "Scaling efficiency is the speed-up over the growth in cores. Both are"
	if p.Weak {
		measures = "Weak scaling: scaling efficiency is the reference's time over each time, and speed-up is " +
			"that × the growth in cores. Both are"
	}
	reference := Setup(p.Reference.Setup)
	if p.HasBaseline {
		reference = "the baseline " + text.Escape(p.Reference.Label)
	}
	if p.HasReference() {
		notes = append(notes, fmt.Sprintf("%s against %s (%s on %s).", measures,
			reference, text.Seconds(p.Reference.Times.Median()), text.Count(p.Reference.Cores(), "core")))
	}
	if singles := p.Singles(); singles > 0 && len(p.Rows) > 1 {
		notes = append(notes, fmt.Sprintf("Noise is unknown for the %s with one run; three of each would show it.",
			text.Count(singles, "configuration")))
	}
	if slices.ContainsFunc(p.Rows, func(c *sweep.Row) bool { return c.Devices > 0 }) {
		notes = append(notes, "Scaling efficiency and core-seconds do not count GPUs.")
	}
	if !slices.ContainsFunc(p.Rows, func(c *sweep.Row) bool { return len(c.Typical.Figures) > 1 }) {
		notes = append(notes, noLoops(p.Fastest.Typical))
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
	if p.LooksStrong && p.Weak {
		warnings = slices.Insert(warnings, 0, "the work of a process shrinks as processes are added, so the problem "+
			"seems to have a fixed size; with --weak these speed-ups and scaling efficiencies are then wrong, so "+
			"leave it out")
	}
	if p.LooksWeak && !p.Weak {
		warnings = slices.Insert(warnings, 0,
			"the work of a process hardly shrinks as processes are added; if the problem grows "+
				"with them, these speed-ups and scaling efficiencies mislead, and --weak gives the right ones")
	}
	return warnings
}

func doubtOf(r *repeats.Repeats) string { return doubtWith(r, "use statdump compare") }

// doubtWith says why some runs may be no repeats. It takes what to do about two groups of times.
func doubtWith(r *repeats.Repeats, remedy string) string {
	switch d := r.Doubt(); {
	case d.Setups > 0:
		return fmt.Sprintf("are not repeats, but %d different configurations; statdump sweep lists each", d.Setups)
	case d.Programs > 0:
		return fmt.Sprintf("are not repeats, but %d different programs or versions", d.Programs)
	case d.Least != nil:
		names := text.Differing([]string{d.Most.Name, d.Least.Name})
		return text.Escape(fmt.Sprintf("may be different problem sizes, not repeats: %s does %s times the "+
			"work of %s; if so, give each size by itself", names[0], text.Number(d.Factor), names[1]))
	case d.Levels != nil:
		fast, slow := d.Levels[0], d.Levels[1]
		paths, example := []string{text.CommonPath(repeats.Names(fast.Runs)),
			text.CommonPath(repeats.Names(slow.Runs))}, ""
		if paths[0] == paths[1] {
			paths, example = []string{fast.Typical.Name, slow.Typical.Name}, "such as "
		}
		names := text.Differing(paths)
		return text.Escape(fmt.Sprintf("are not repeats: %d take about %s (%s) and %d about %s (%s). If something was "+
			"changed between them, %s", len(fast.Runs), text.Seconds(fast.Times.Median()), example+names[0],
			len(slow.Runs), text.Seconds(slow.Times.Median()), example+names[1], remedy))
	case d.Counts:
		return "may be different problem sizes, not repeats: they enter their loops different numbers of times"
	}
	return ""
}

// GridsTitle heads the grids that have the processes, threads and GPUs of a setup.
func GridsTitle(s account.Setup) string {
	return "The grids of " + text.Count(s.Processes, "process") + withResources(s)
}

// ScalingTitle heads the charts against cores.
func ScalingTitle(p *sweep.Program) string {
	if p.Weak {
		return "Weak scaling"
	}
	return "Scaling"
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
	return title + " per process"
}

// Scaling says which loops stop scaling, if the series can show that.
func Scaling(p *sweep.Program, s *sweep.Series) (sentences []string) {
	const most = 3
	largest := s.Best[len(s.Best)-1].Processes
	var worst []string
	if l := s.Worst(); l != nil {
		worst = []string{fmt.Sprintf("%s scales worst, with a scaling efficiency of %s on %d processes.",
			capitalIfWords(PlaceInSweep(l.Place)), text.Percent(l.Scaling), largest)}
	}
	if p.Weak {
		for _, d := range s.Growth[:min(len(s.Growth), most)] {
			sentences = append(sentences, fmt.Sprintf("From %d to %d processes, %s adds %s.", s.Best[0].Processes,
				largest, difference(d), text.Seconds(d.Seconds)))
		}
		return append(sentences, worst...)
	}
	for _, l := range s.Limits[:min(len(s.Limits), most)] {
		sentences = append(sentences, loopLimit(s, l))
	}
	if len(sentences) == 0 && len(s.Best) > 1 {
		sentences = append(sentences,
			fmt.Sprintf("Nothing that takes 5%% of the run stops scaling up to %d processes.", largest))
	}
	return append(sentences, worst...)
}

func loopLimit(s *sweep.Series, l sweep.Limit) string {
	place := PlaceInSweep(l.Place)
	sentence := fmt.Sprintf("%s stops scaling from %s, %s.", capitalIfWords(place), text.Count(l.From, "process"),
		through(l.Cause))
	if place == wholeProgram {
		return sentence
	}
	return sentence + fmt.Sprintf(" That part is %s of the run on %d.", roughly(l.Share),
		s.Best[len(s.Best)-1].Processes)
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
