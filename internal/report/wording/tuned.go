package wording

import (
	"fmt"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// TunedTitle counts the runs of a search.
func TunedTitle(r *search.Result) string {
	title := text.Count(r.Trials, "run") + " made"
	if len(r.Uncounted) > 0 {
		title += fmt.Sprintf(", and %s without a time that counts", text.Count(len(r.Uncounted), "trial"))
	}
	return title
}

// Candidate names a configuration with its changes.
func Candidate(c store.Candidate) string {
	if len(c.Variant) == 0 {
		return Choice(c.Choice)
	}
	if rest := c.Variant.Without(edit.Serial); c.Variant.IsSerial() && len(rest) == 0 {
		return "the serial build"
	} else if c.Variant.IsSerial() {
		return "the serial build with " + text.Escape(rest.Title())
	}
	return Choice(c.Choice) + " with " + text.Escape(c.Variant.Title())
}

// NoDirectives is what a search says of a program that has none.
const NoDirectives = "The program has no DVM directive, so every process would do all of its work. " +
	"It is run on one process only."

// Winner names the answer of a search.
func Winner(r *search.Result) string {
	if r.Plan.LeastEfficiency > 0 || r.Plan.Best == nil {
		return Best(r.Plan)
	}
	name := Candidate(r.Best)
	if r.Best.Key() == r.Baseline.Key() && r.Replaced == nil {
		name += ", the baseline"
	}
	return fmt.Sprintf("Best so far: %s, %s in %s.", name, text.Seconds(r.Plan.Best.Time),
		text.Count(r.Plan.Best.Runs, "run"))
}

// Gain says what the fresh runs show of the winner against the baseline.
func Gain(r *search.Result) string {
	switch {
	case r.Plan.LeastEfficiency > 0:
		return ""
	case r.Replaced != nil:
		return fmt.Sprintf("The baseline (%s) does not count, so %s takes its place. %s", Choice(r.Replaced.Choice),
			Choice(r.Baseline.Choice), gainOver(Choice(r.Baseline.Choice), r))
	}
	return gainOver("the baseline ("+Choice(r.Baseline.Choice)+")", r)
}

func gainOver(baseline string, r *search.Result) string {
	p := r.Proof
	switch {
	case r.Arrays != nil && r.Arrays.IsOfGrid:
		return "No other grid is recommended until the program computes the same on each."
	case p == nil && r.Unproved == nil:
		return "Nothing that was tried is faster than " + baseline + "."
	case p == nil:
		return fmt.Sprintf("In the search, %s seemed faster than %s, but no runs were left to confirm that. "+
			"The same command with a larger --runs or --time makes them.", Candidate(*r.Unproved), baseline)
	}
	runs := fmt.Sprintf("In %s of each, taken in turns, ", text.Count(len(p.After), "fresh run"))
	times := fmt.Sprintf("%s took %s and %s took %s", baseline, text.Seconds(p.Before.Median()), Candidate(p.Candidate),
		text.Seconds(p.After.Median()))
	interval := fmt.Sprintf("95%% interval: %s to %s", text.Number(1/(1+p.Change.High)),
		text.Number(1/(1+p.Change.Low)))
	switch {
	case len(p.After) < 2:
		return fmt.Sprintf("No gain is confirmed, since one run of each cannot show the noise: %s.", times)
	case !p.Holds():
		return fmt.Sprintf("No gain is confirmed. %s%s (speed-up, %s).", runs, times, interval)
	}
	speedup := p.Before.Median() / p.After.Median() // Change.Share leaves out disturbed runs; its interval holds both
	return fmt.Sprintf("%s%s. That is %s times as fast (%s), and saves %s of the time.", runs, times,
		text.Number(speedup), interval, roughly(min(1-1/speedup, 0.99)))
}

// AgainstSerial sets the best parallel run against the serial build, if that has a time.
func AgainstSerial(r *search.Result) string {
	s := r.Serial
	switch {
	case s == nil:
		return ""
	case r.Best.Variant.IsSerial() && s.Seconds >= 0.95*s.Parallel:
		return fmt.Sprintf("The best parallel run (%s) took %s in the search, so it may be as good.",
			Choice(s.Choice),
			text.Seconds(s.Parallel))
	case r.Best.Variant.IsSerial():
		return fmt.Sprintf("At this size the directives cost more than they give: the best parallel run (%s) took %s, "+
			"and the serial build takes %s on one core. A larger problem may change that.", Choice(s.Choice),
			text.Seconds(s.Parallel), text.Seconds(s.Seconds))
	case s.IsBound && s.Seconds > s.Parallel:
		return fmt.Sprintf("That is more than %s times as fast as the serial build, which was ended after %s.",
			text.Number(s.Seconds/s.Parallel), text.Seconds(s.Seconds)) + serialLacks(r)
	case s.IsBound:
		return ""
	case math.Abs(s.Seconds/s.Parallel-1) < 0.05:
		return fmt.Sprintf("The serial build took %s on one core, which is about the same.", text.Seconds(s.Seconds))
	case s.Seconds < s.Parallel:
		return fmt.Sprintf("The serial build took %s on one core, so at this size the directives may cost more "+
			"than they give.", text.Seconds(s.Seconds))
	}
	return fmt.Sprintf("The serial build took %s, so the best run is %s times as fast as that.",
		text.Seconds(s.Seconds), text.Number(s.Seconds/s.Parallel)) + serialLacks(r)
}

// serialLacks names the changes of the best that might speed up the serial build too, but were not tried on it.
func serialLacks(r *search.Result) string {
	lacking := r.Best.Variant.Only(edit.Compiler, edit.Try, edit.Inline, edit.Order)
	for _, t := range r.All {
		if t.Variant.IsSerial() {
			had := t.Variant.Names()
			lacking = slices.DeleteFunc(lacking, func(c edit.Change) bool { return slices.Contains(had, c.Name()) })
		}
	}
	if len(lacking) == 0 {
		return ""
	}
	return " The serial build was not tried with " + text.Escape(lacking.Title()) +
		", so that is not the gain of running in parallel."
}

// Cost says how much machine time a search took.
func Cost(r *search.Result) string {
	return fmt.Sprintf("The runs of this search took as long as %s runs of the baseline.", text.Number(r.Cost))
}

// WhyStopped says why a search made no more runs.
func WhyStopped(r *search.Result) string {
	lackedRuns := slices.ContainsFunc(r.Decisions, func(d search.Decision) bool {
		return d.Verdict == search.NotTried && d.Trial == nil
	})
	switch {
	case r.IsOutOfTime:
		return "The time is used up. The same command continues the search."
	case lackedRuns && r.Spare > 1:
		return "The other runs were set aside to confirm a gain. The same command with a larger --runs continues the " +
			"search."
	case lackedRuns || r.Unproved != nil && r.Proof == nil:
		return "The runs are used up. The same command with a larger --runs continues the search."
	case r.HasNoDirectives || r.Best.Variant.IsSerial() || r.Unproved != nil:
		return ""
	case r.IsSettled:
		return "No other grid promises a gain that is worth its run."
	case len(r.Plan.Next) == 0:
		return Purpose(r.Plan)
	case len(r.Best.Variant) > 0:
		return ""
	}
	return "More runs might find a faster grid. The same command with a larger --runs continues the search."
}

// Uncounted says why a trial has no time that counts.
func Uncounted(t *store.Trial) string {
	return fmt.Sprintf("Trial %d, on %s, %s.", t.Number, Candidate(t.Candidate), text.Escape(t.Describe()))
}
