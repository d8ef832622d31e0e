package json

import (
	"bufio"
	"math"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Balance writes the weights. If they are declined, they are null.
func Balance(w *bufio.Writer, a *balance.Answer) {
	out := struct {
		Schema     int         `json:"schema"`
		Grid       []int       `json:"grid"`
		Runs       int         `json:"runs"`
		Time       number      `json:"time"`
		Weights    [][]float64 `json:"weights"`
		Gain       number      `json:"gain"`
		Declined   *string     `json:"declined"`
		Statements []string    `json:"statements"`
	}{
		Schema: schema, Grid: list(a.Grid), Runs: a.Runs, Time: number(a.Time), Gain: number(math.NaN()),
		Declined: unlessEmpty(wording.WhyNoWeights(a)), Statements: []string{},
	}
	if a.Declined == balance.Helps {
		out.Weights, out.Gain, out.Statements = a.Weights, number(a.Gain), wording.Statements(a)
	}
	writeLine(w, out)
}
