package wording

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/base/text"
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
	return Choice(c.Choice) + " with " + text.Escape(c.Variant.Title())
}

// Gain says what the fresh runs show of the winner against the baseline.
func Gain(r *search.Result) string {
	p, baseline := r.Proof, "the baseline ("+Choice(r.Baseline.Choice)+")"
	switch {
	case r.Plan.LeastEfficiency > 0:
		return ""
	case p == nil && !r.IsUnconfirmed:
		return "Nothing that was tried is faster than " + baseline + "."
	case p == nil:
		return "No gain over " + baseline + " is stated, since no runs were left to confirm one. " +
			"The same command with a larger --runs or --time makes them."
	}
	runs := fmt.Sprintf("In %s of each, taken in turns, ", text.Count(len(p.After), "fresh run"))
	times := fmt.Sprintf("%s took %s and %s took %s", baseline, text.Seconds(p.Before.Median()), Candidate(p.Candidate),
		text.Seconds(p.After.Median()))
	interval := fmt.Sprintf("95%% interval: %s to %s", text.Number(1/(1+p.Change.High)),
		text.Number(1/(1+p.Change.Low)))
	if !p.Holds() {
		return fmt.Sprintf("No gain is confirmed. %s%s (speed-up, %s).", runs, times, interval)
	}
	return fmt.Sprintf("%s%s. That is %s times as fast (%s), and saves %s of the time.", runs, times,
		text.Number(1/(1+p.Change.Share)), interval, roughly(-p.Change.Share))
}

// WhyStopped says why a search made no more runs.
func WhyStopped(r *search.Result) string {
	switch {
	case r.IsOutOfTime:
		return "The time is used up. The same command continues the search."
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
