package terminal

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Intervals shows some intervals in full: figures, ranks, operations, threads and devices.
func (s Screen) Intervals(run *analysis.Run, intervals []*analysis.Interval) {
	s.introduce(run)
	nodes, mislabelled := account.OutlineOf(run), account.Mislabelled(run)
	for _, iv := range intervals {
		s.heading(fmt.Sprintf("Interval %d: %s", iv.ID, iv.String()))
		if iv.Parent != nil {
			s.wrap(plain, "within ", wording.Path(nodes, nodes[iv.Parent.ID]))
		}
		s.wrap(plain, "", fmt.Sprintf("Entered %s, on %s", text.Count(iv.Count, "time"), wording.Members(run, iv)))
		s.headline(iv)
		s.wrap(plain, "", wording.Factors(iv))
		if !iv.Shared {
			s.wrap(dim, "", wording.Unshared)
		}
		s.section(table.Figures(run, iv))
		s.section(table.Ranks(run, iv))
		operations := table.Operations(run, iv)
		s.section(operations)
		if last := wording.LastToReductions(iv); last != "" {
			s.wrap(plain, "", last)
		}
		if marks := wording.StampMarks(run); marks != "" && len(operations.Rows) > 0 {
			s.wrap(dim, "", marks)
		}
		s.section(table.Groups(iv))
		s.section(table.Processes(iv))
		s.section(table.Threads(run, iv))
		s.section(table.DeviceLosses(iv, mislabelled))
		for _, t := range table.Devices(iv, mislabelled) {
			s.section(t)
		}
	}
}
