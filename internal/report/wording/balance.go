package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// WhyNoWeights gives the reason for declining, or "" if there are weights.
func WhyNoWeights(a *balance.Answer) string {
	gain := roughly(a.Gain / a.Time)
	switch a.Declined {
	case balance.NoBlocks:
		return "the run has no blocks that DVM shares among processes"
	case balance.NoRanks:
		return "they need the work of every rank, which the input does not have"
	case balance.Even:
		return "the best would save only " + gain + " of the run"
	case balance.Noise:
		if a.Runs == 1 {
			return "they would save " + gain + ", and in one run that can be noise; give a folder of repeats"
		}
		return "the ranks that are late differ from run to run, so this is noise"
	case balance.Shape:
		return "the work is uneven, but the best widths for the blocks would remove less than a quarter of that"
	case balance.Drifts:
		return "the loop's bounds move from step to step, so widths that even out the total make single " +
			"steps more uneven"
	case balance.MayDrift:
		return "the loop fetches remote data, as an elimination does, whose work moves from step to step; " +
			"--source would show whether it does"
	case balance.OtherFormats:
		return "they act on BLOCK, and this loop's array has another format; change the weights in its directive"
	case balance.Language:
		return "Fortran and C read different statements, and the name of the run's source shows neither"
	}
	return ""
}

// BalanceTitle names the runs.
func BalanceTitle(a *balance.Answer) string {
	return fmt.Sprintf("%s on the grid %s: %s of %s", text.Escape(cmp.Or(a.Outline.Root().Place.File, "?")),
		text.Join(a.Grid, "x"), text.Count(a.Runs, "run"), text.Seconds(a.Time))
}

// BalanceVerdict says what the weights should save, or why there are none.
func BalanceVerdict(a *balance.Answer) string {
	if a.Declined != balance.Helps {
		return "No weights: " + WhyNoWeights(a) + "."
	}
	return fmt.Sprintf("These weights should save about %s (%s). The busiest rank's work falls from %s to %s.",
		text.Seconds(a.Gain), roughly(a.Gain/a.Time), text.Seconds(slices.Max(a.Before)),
		text.Seconds(slices.Max(a.After)))
}

// BalanceNotes says what the weights rest on. With hadFile, those that the run had are known.
func BalanceNotes(a *balance.Answer, hadFile bool) (notes []string) {
	if a.Declined != balance.Helps {
		return nil
	}
	if a.SlowRanks != nil {
		notes = append(notes, capital(ranks(a.SlowRanks))+
			" seem to be on slow hosts, so the weights hold only while the ranks lie as they did.")
	}
	switch {
	case hadFile:
	case a.Account.Weights != nil:
		notes = append(notes, "They start from the weights that the run had, as its record or the usr.par beside it "+
			"shows.")
	default:
		notes = append(notes, "This assumes that the run had blocks of equal size. If it had weights, these are "+
			"wrong: "+
			"put its usr.par beside it, or give that to statdump balance with --par.")
	}
	if a.WeightsLanguage() != dvm.C {
		notes = append(notes, "If you compile with -Opl2, these statements stop the program with an error. "+
			"statdump balance --opl2 gives the right ones.")
	}
	return append(notes, "They are for this grid alone, and act on every array that is distributed by BLOCK.")
}

// WhereWeightsGo says what to do with the statements.
const WhereWeightsGo = "Put these statements at the end of usr.par in the run's folder. If there is none, " +
	dvm.WhereParametersAre + "."

// Statements returns the lines of usr.par that set the weights.
func Statements(a *balance.Answer) (lines []string) {
	const perLine = 8
	for _, s := range a.Weights.Settings(a.WeightsLanguage()) {
		var rows []string
		for values := range slices.Chunk(s.Values, perLine) {
			rows = append(rows, dvm.Setting{Values: values}.List())
		}
		lines = append(lines, strings.Split(s.Name+"="+strings.Join(rows, ",\n  ")+";", "\n")...)
	}
	return lines
}
