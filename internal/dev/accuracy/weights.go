package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// weighing is a program whose work is known, the weights of its stored runs, and ours.
type weighing struct {
	Grid          []int
	Before, After float64
	Weights       dvm.Weights
	Slow          struct {
		Ranks  []int
		Factor float64
	}

	name   string
	answer *balance.Answer
}

// knownWork has each program's work at a point of the unit square, as in its source.
var knownWork = map[string]func(x, y float64) float64{
	"ramp":     func(_, y float64) float64 { return 1 + math.Floor(10*y) },
	"corner":   func(x, y float64) float64 { return 1 + math.Floor(16*x*y) },
	"hill":     func(x, y float64) float64 { return 1 + math.Floor(160*x*(1-x)*y*(1-y)) },
	"diagonal": func(x, y float64) float64 { return 1 + math.Floor(10*math.Pow(1-math.Abs(x-y), 6)) },
	"tilt":     func(x, y float64) float64 { return 1 + math.Floor(14*x*(1-y)) },
	"slow":     func(_, _ float64) float64 { return 4 },
	"even":     func(_, _ float64) float64 { return 4 },
}

func judgeWeights() (all []*weighing, err error) {
	truth, err := readTruth[*weighing]("balance")
	for _, name := range slices.Sorted(maps.Keys(truth)) {
		f, err := read(testdata("balance", name, "before"), testdata("balance", name))
		if err != nil {
			return nil, err
		}
		truth[name].name, truth[name].answer = name, balance.Of(repeats.New(f.runs...), nil, f.sources)
		all = append(all, truth[name])
	}
	return all, err
}

// unevenness returns the busiest rank's known work over the mean.
func (c *weighing) unevenness(w dvm.Weights) float64 {
	const points = 600
	work, rows, columns := make([]float64, dvm.Size(c.Grid)), w.Cuts(0), w.Cuts(1)
	for i := range points * points {
		x, y := (float64(i/points)+0.5)/points, (float64(i%points)+0.5)/points
		rank := (sort.SearchFloat64s(rows, x)-1)*c.Grid[1] + sort.SearchFloat64s(columns, y) - 1
		work[rank] += knownWork[c.name](x, y)
	}
	mean := floats.Sum(work) / float64(len(work))
	for _, rank := range c.Slow.Ranks {
		work[rank] *= c.Slow.Factor
	}
	return floats.Max(work) / mean
}

func printWeights(w io.Writer, all []*weighing) {
	fmt.Fprintln(w,
		"| program | no weights | stored weights | ours | gain predicted | gain of the stored |\n"+
			"|---|--:|--:|--:|--:|--:|")
	for _, c := range all {
		gain := "declined"
		if c.answer.Declined == balance.Helps {
			gain = text.Percent(c.answer.Gain / c.Before)
		}
		fmt.Fprintf(w, "| %s | %.2f | %.2f | %.2f | %s | %s |\n", c.name, c.unevenness(dvm.EvenWeights(c.Grid)),
			c.unevenness(c.Weights),
			c.unevenness(c.answer.Weights), gain, text.Percent(1-c.After/c.Before))
	}
	fmt.Fprintln(w)
}
