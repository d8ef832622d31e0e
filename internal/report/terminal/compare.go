package terminal

import "github.com/dvmstat/dvmstat/internal/describe"

// Comparison sets each run against the first. Unless all is set, it shortens long lists.
func (s Screen) Comparison(runs []describe.NamedRun, all bool) {
	s.table(describe.RunTable(runs), unstyled)
	for i, run := range runs {
		for _, w := range run.Warnings {
			s.warnings([]string{describe.Letter(i) + ": " + w})
		}
	}
	for i := 1; i < len(runs); i++ {
		for position, t := range describe.PairTables(runs[0], runs[i], describe.Letter(i)) {
			if !all {
				t.Shorten([...]int{12, 5, 5}[position])
			}
			s.section(t)
		}
	}
}
