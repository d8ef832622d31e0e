package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

// forecast gives the time on one count, its range, and what will dominate it.
func forecast(f predict.Forecast) string {
	numbers, unit := text.SecondsRange(f.Low, f.High, f.Time)
	sentence := fmt.Sprintf("On %s: about %s (%s %s).", text.Count(f.Processes, "process"), text.Seconds(f.Time),
		numbers, unit)
	if f.Grid != nil {
		sentence = strings.TrimSuffix(sentence, ".") + ", likely on the grid " + text.Join(f.Grid, "x") + "."
	}
	var parts []string
	for _, loss := range f.Dominant {
		part := roughly(loss.Share) + " " + loss.Cause.Title()
		if loss.Place.Parent != nil || len(loss.Place.Children) > 0 {
			part += " in " + PlaceInSweep(loss.Place)
		}
		parts = append(parts, part)
	}
	if parts != nil {
		sentence += " Mostly " + list(parts) + "."
	}
	return sentence
}

// Outlook gives the forecasts, and says how far more processes pay, how well the method did, and what it declines.
func Outlook(s *sweep.Series) (sentences []string) {
	o := s.Outlook
	for _, f := range o.Forecasts {
		sentences = append(sentences, forecast(f))
	}
	if len(o.Forecasts) > 0 {
		sentences = append(sentences, HowOftenForecastsHold, limit(s), checks(o))
	}
	for _, refusal := range o.Declined {
		sentences = append(sentences, fmt.Sprintf("No forecast for %s: %s.",
			list(strings.Fields(text.Join(refusal.Processes, " "))), WhyDeclined(s, refusal.Reason)))
	}
	return sentences
}

// ForecastBars stands beside the charts of some programs. It is empty unless they show a forecast.
func ForecastBars(programs ...*sweep.Program) string {
	for _, p := range programs {
		if slices.ContainsFunc(p.Series, func(s *sweep.Series) bool { return s.Forecasts() != nil }) {
			return "The bar of a forecast shows its range. " + HowOftenForecastsHold
		}
	}
	return ""
}

// HowOftenForecastsHold stands beside their ranges. docs/accuracy.md has the method; measure again after a change to
// the ranges.
const HowOftenForecastsHold = "On programs that the method was not fitted to, such a range held the measured time " +
	"8 times in 10 in one test, and 14 times in 20 in another."

// limit says how far more processes pay, and whether that was measured.
func limit(s *sweep.Series) string {
	o, gain := s.Outlook, roughly(predict.LeastGain)
	measured := fmt.Sprintf("More processes made it faster, up to the %d that were run. ",
		s.Best[len(s.Best)-1].Processes)
	switch {
	case o.IsLimitMeasured:
		return fmt.Sprintf("In the runs on more than %s, doubling the number saved less than %s.",
			text.Count(o.PaysUntil, "process"), gain)
	case o.PaysUntil > 0:
		return measured +
			fmt.Sprintf("Doubling %d may save less than %s, but that is only a prediction: a run on %d processes "+
				"would show it.",
				o.PaysUntil, gain, 2*o.PaysUntil)
	}
	return measured +
		fmt.Sprintf("The prediction is that each doubling saves %s or more, up to %d processes. These runs allow no "+
			"prediction beyond that.",
			gain, o.Horizon)
}

func checks(o *predict.Outlook) string {
	var misses []string
	for _, c := range o.Checks {
		misses = append(misses,
			fmt.Sprintf("by %s from the runs up to %d", text.Signed(text.Percent(c.Error())), c.From))
	}
	return fmt.Sprintf("The same method missed the time measured on %d processes %s.", o.Checks[0].Processes,
		list(misses))
}

// WhyDeclined gives the reason for making no forecast.
func WhyDeclined(s *sweep.Series, reason predict.Reason) string {
	switch reason {
	case predict.Measured:
		return "the table has the measured time"
	case predict.TooFewCounts:
		return fmt.Sprintf("it needs runs on %d different numbers of processes, and there are runs on only %d",
			predict.LeastCounts, len(s.Best))
	case predict.TooFar:
		return fmt.Sprintf("that is too far from the runs, which allow predictions from %d to %d processes",
			s.Best[0].Processes,
			s.Outlook.Horizon)
	case predict.WorkGrows:
		if s.IsWeak {
			return "forecasts are made only for a problem of fixed size, and this one grows with the cores"
		}
		return "the work of a process hardly shrinks as processes are added, so these may be different problem sizes"
	}
	return fmt.Sprintf("the runs follow no trend, and the method missed the largest measured count by %s",
		text.Signed(text.Percent(s.Outlook.Checks[0].Error())))
}
