package terminal

import (
	"github.com/dvmstat/dvmstat/internal/label"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Comparison sets each run against the first. Unless all is set, it shortens long lists.
func (s Screen) Comparison(runs []*analysis.Run, all bool) {
	s.table(table.Runs(runs), unstyled)
	for i, run := range runs {
		for _, w := range run.Warnings {
			s.warnings([]string{label.Letter(i) + ": " + w})
		}
	}
	for i := 1; i < len(runs); i++ {
		for position, t := range table.Pair(runs[0], runs[i], label.Letter(i)) {
			if !all {
				t.Shorten([...]int{12, 5, 5}[position])
			}
			s.section(t)
		}
	}
}
