package wording

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// PlanTitle counts the runs and the candidates.
func PlanTitle(p *predict.Plan) string {
	return fmt.Sprintf("%s so far, and %s to choose from", text.Count(p.Runs, "run"),
		text.Count(p.Candidates, "configuration"))
}

// Choice names one with all its axes.
func Choice(c dvm.Choice) string { return Setup(account.SetupOf(c)) }

// Best names the best configuration so far.
func Best(p *predict.Plan) string {
	switch {
	case p.Best == nil && p.Runs == 0:
		return ""
	case p.Best == nil && p.LeastEfficiency > 0:
		return "No run among the candidates keeps " + roughly(p.LeastEfficiency) + " scaling efficiency yet."
	case p.Best == nil:
		return "None of the runs so far is among the candidates."
	}
	best := fmt.Sprintf("Best so far: %s, %s in %s", Choice(p.Best.Choice), text.Seconds(p.Best.Time),
		text.Count(p.Best.Runs, "run"))
	if p.LeastEfficiency > 0 {
		return fmt.Sprintf("%s, at %s scaling efficiency (%s is asked).", best, roughly(p.Efficiency),
			roughly(p.LeastEfficiency))
	}
	return best + "."
}

// Purpose says what the next runs are for, or why there are none.
func Purpose(p *predict.Plan) string {
	return [...]string{
		predict.Done:      "More runs are unlikely to find a faster one.",
		predict.Exhausted: "Every candidate has been tried, so more runs are unlikely to find a faster one.",
		predict.Start:     "Start with:",
		predict.Baseline:  "Gains are measured against the baseline, which has no run yet, so run next:",
		predict.Reference: "Scaling efficiency needs a run on the fewest cores, so run next:",
		predict.Search:    "Run next:",
		predict.Repeat:    "The fastest ones are so close that noise may decide their order, so repeat:",
	}[p.Reason]
}

// Estimate gives a configuration with its predicted time.
func Estimate(e predict.Estimate) string {
	if !text.Finite(e.Time) {
		return Choice(e.Choice) + ", whose time is unknown before any run"
	}
	numbers, unit := text.SecondsRange(e.Low, e.High, e.Time)
	return fmt.Sprintf("%s: about %s (%s %s)", Choice(e.Choice), text.Seconds(e.Time), numbers, unit)
}

// HowOftenEstimatesHold stands beside their ranges. docs/accuracy.md has the figures.
const HowOftenEstimatesHold = "In plans, such a range held the measured time about 6 times in 7, on the programs " +
	"that the method was developed with."

// Lesson says what the runs have shown, if anything.
func Lesson(l *predict.Lesson) string {
	switch {
	case l == nil:
		return ""
	case l.Axis == predict.NothingDistributed:
		return "The program distributes no array, so every process would do all the work. Only threads can share it."
	case l.Axis == predict.EnoughCores:
		return fmt.Sprintf("It gets no faster with more than %s: %s takes %s, which is within 5%% of the best.",
			text.Count(l.Slower.Cores(), "core"), Setup(l.Slower.Setup), text.Seconds(l.Slower.Times.Median()))
	case l.Faster == l.Slower && l.Why == nil:
		return ""
	}
	why := ""
	if d := l.Why; d != nil && (d.Cause != account.Useful || d.Place.Parent != nil) {
		why = d.Cause.Title()
		if d.Cause == account.Useful {
			why = "slower useful work"
		}
		if d.Place.Parent != nil {
			why += fmt.Sprintf(" at line %d of %s", d.Place.Line, d.Place.File())
		}
	}
	if l.Faster == l.Slower {
		return fmt.Sprintf("On %s, %s of the time goes to %s.", Setup(l.Faster.Setup),
			roughly(l.Why.Seconds/l.Faster.Times.Median()), why)
	}
	claim, known := map[int]string{
		predict.MoreThreads: "Threads are slower than processes", predict.MoreCores: "More cores make it slower",
		predict.FewerCores: "More cores make it faster", predict.Nothing: "The configuration matters",
	}[l.Axis]
	if !known {
		claim = fmt.Sprintf("More processes along axis %d make it slower", l.Axis+1)
	}
	if why != "" && l.Axis != predict.FewerCores {
		claim += ", because of " + why
	}
	return fmt.Sprintf("%s: %s takes %s times as long as %s.", claim, Setup(l.Slower.Setup),
		text.Number(l.Slower.Times.Median()/l.Faster.Times.Median()), Setup(l.Faster.Setup))
}
