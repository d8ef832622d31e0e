package html

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/label"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// comparison sets every run against the first.
type comparison struct {
	Runs   tableData
	Charts []chart
	Pairs  []pair
}

type pair struct {
	Letter, Name string
	Tables       []tableData
}

func newComparison(runs []*analysis.Run) *comparison {
	c := &comparison{Runs: newTable(table.Runs(runs))}
	mostRows := min(max(200/len(runs), 1), 15)
	for i := 1; i < len(runs); i++ {
		p := pair{Letter: label.Letter(i), Name: clip(text.Escape(runs[i].Name))}
		for _, t := range table.Pair(runs[0], runs[i], p.Letter) {
			if t.Shorten(mostRows); len(t.Rows) > 0 {
				p.Tables = append(p.Tables, newTable(t))
			}
		}
		c.Pairs = append(c.Pairs, p)
	}

	whole := table.Roots(runs)
	first := float64(len(runs[0].Processes))
	c.Charts = []chart{
		newChart("speed-up", runs, whole.Speedup, func(processes float64) float64 { return processes / first },
			func(v float64) string { return fmt.Sprintf("%.4g×", v) }),
		newChart("efficiency", runs, func(i int) float64 { return whole[i].Efficiency() }, func(float64) float64 { return 1 },
			func(v float64) string { return fmt.Sprintf("%.3g%%", 100*v) }),
	}
	return c
}
