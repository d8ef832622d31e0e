package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
)

func compareRuns(before, after []*account.Account, allowed float64) *compare.Comparison {
	return compare.Of([]compare.Input{{Path: "a", Runs: before}, {Path: "b", Runs: after}}, allowed)
}

// gateRates is how often a gate of 5% did what, in simulations with one number of runs on each side.
type gateRates struct {
	runs                       int
	falseAlarms, unsure, found float64 // the first two without a change, the last with one of 20%
}

func judgeGate() (all []gateRates) {
	const comparisons, noise, disturbed, allowed = 2000, 0.03, 0.1, 0.05
	random := rand.New(rand.NewPCG(1, 1))
	var bare outline.Outline
	bare.Add(&outline.Node{})
	side := func(runs int, seconds float64) (accounts []*account.Account) {
		for range runs {
			time := seconds * math.Exp(noise*random.NormFloat64())
			if random.Float64() < disturbed {
				time *= 1.3 + 1.2*random.Float64()
			}
			run := &account.Account{
				Setup: account.Setup{Processes: 1, Threads: 1}, Time: time, Outline: bare,
				Figures: []account.Figures{{Time: time}}, Ranks: make([]account.Rank, 1),
			}
			binary.LittleEndian.PutUint64(run.Identity.Exact[:], random.Uint64())
			accounts = append(accounts, run)
		}
		return accounts
	}
	for _, runs := range []int{2, 3, 5} {
		outcomes := map[float64]map[compare.Outcome]float64{1: {}, 1.2: {}}
		for range comparisons {
			for _, factor := range []float64{1, 1.2} {
				ruling := compareRuns(side(runs, 1), side(runs, factor), allowed).Gate(1, allowed)
				outcomes[factor][ruling.Outcome] += 1.0 / comparisons
			}
		}
		all = append(all,
			gateRates{runs, outcomes[1][compare.Fails], outcomes[1][compare.Unsure], outcomes[1.2][compare.Fails]})
	}
	return all
}

func printGate(w io.Writer, all []gateRates) {
	fmt.Fprintln(w,
		"| runs on each side | false alarms | unsure without a change | a 20% slowdown caught |\n|--:|--:|--:|--:|")
	for _, r := range all {
		fmt.Fprintf(w, "| %d | %s | %s | %s |\n", r.runs, text.Percent(r.falseAlarms), text.Percent(r.unsure),
			text.Percent(r.found))
	}
	fmt.Fprintln(w)
}
