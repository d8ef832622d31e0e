package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

type forecast struct {
	predict.Forecast
	program string
	truth   float64
}

type forecasts []forecast

func judgeForecasts() (all forecasts, err error) {
	truth, err := readTruth[map[int]float64]("sweeps")
	for _, name := range slices.Sorted(maps.Keys(truth)) {
		reports, err := advise("sweeps", name)
		if err != nil {
			return nil, err
		}
		programs := sweep.Of(summarize(reports), sweep.Options{Forecast: slices.Collect(maps.Keys(truth[name]))})
		for _, f := range programs[0].Series[0].Forecasts() {
			all = append(all, forecast{Forecast: f, program: name, truth: truth[name][f.Processes]})
		}
	}
	return all, err
}

func (all forecasts) totals() (medianError float64, held int, widest float64) {
	var errors []float64
	for _, f := range all {
		errors, widest = append(errors, math.Abs(f.Time/f.truth-1)), max(widest, f.High/f.Low)
		if f.Low <= f.truth && f.truth <= f.High {
			held++
		}
	}
	return stats.Median(errors), held, widest
}

func (all forecasts) print(w io.Writer) {
	fmt.Fprintln(w, "| program | processes | forecast | range | measured | error |\n|---|--:|--:|--:|--:|--:|")
	for _, f := range all {
		numbers, unit := text.SecondsRange(f.Low, f.High, f.Time)
		fmt.Fprintf(w, "| %s | %d | %s | %s %s | %s | %s |\n", f.program, f.Processes, text.Seconds(f.Time), numbers,
			unit, text.Seconds(f.truth), text.Signed(text.Percent(f.Time/f.truth-1)))
	}
	medianError, held, widest := all.totals()
	fmt.Fprintf(w, "\nThe median error is %s. %d of %d ranges hold the truth, and the widest spans a factor of %s.\n\n",
		text.Percent(medianError), held, len(all), text.Number(widest))
}

// forecastStudies predicts the best grid of each study's largest count, from a half and a quarter of it.
func forecastStudies(studies []study) (all forecasts) {
	for _, s := range studies {
		best := s.Series()[0].Best
		largest := best[len(best)-1]
		for _, most := range []int{largest.Processes / 4, largest.Processes / 2} {
			runs := slices.DeleteFunc(s.Runs(), func(run *account.Account) bool { return run.Processes > most })
			for _, f := range sweep.Of(runs,
				sweep.Options{Forecast: []int{largest.Processes}})[0].Series[0].Forecasts() {
				all = append(all,
					forecast{Forecast: f, program: fmt.Sprint(s.name, ", from ", most), truth: largest.Times.Median()})
			}
		}
	}
	return all
}
