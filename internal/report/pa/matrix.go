package pa

import (
	"slices"
	"strconv"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// matrixSums is what one -m prints: by process, then like its Intervals.
type matrixSums [][]statfile.Matrix

// sum works out what -m prints, children included. Each result is a
// matrix with one column, and a row for each printed line.
func (m matrix) sum(run *analysis.Run) (all matrixSums) {
	for _, p := range run.Processes {
		sums := make([]statfile.Matrix, len(p.Intervals))
		for i := range slices.Backward(p.Intervals) {
			iv := &p.Intervals[i]
			for _, c := range iv.Times {
				if line, counts := m.lineOf(c); counts {
					c.Row, c.Column = line, 0
					sums[i].Add(c)
				}
			}
			if i > 0 {
				for _, c := range sums[i] {
					sums[iv.Parent].Add(c)
				}
			}
		}
		all = append(all, sums)
	}
	return all
}

// lineOf returns the printed line that a cell belongs to, if it does.
func (m matrix) lineOf(c statfile.Cell) (statfile.Group, bool) {
	along, across := c.Row, c.Column
	if m.columns {
		along, across = across, along
	}
	if m.only == nil {
		return along, true
	}
	return across, along == *m.only
}

func (r *report) matrix(iv *analysis.Interval, all matrixSums) {
	line := func(name string, width int, c statfile.Cell) {
		r.left(name, width).text(" ").
			figure(c.Calls).text(" ").figure(c.Productive).text(" ").figure(c.Lost).text(" \n")
	}
	groups := r.run.Generation.Groups()
	for i, p := range r.run.Processes {
		var sums statfile.Matrix
		if m := iv.Member(p.Rank); m != nil {
			sums = all[i][m.Index]
		}
		r.left(" Nproc= "+strconv.Itoa(p.Rank+1), labelWidth+1).
			right("CALL COUNT", r.width).text(" ").right("PRODUCT TIME", r.width).text(" ").
			right("LOST TIME", r.width).text("\n")
		var total statfile.Cell
		for _, group := range groups {
			c, width := sums.At(group, 0), labelWidth
			if group > statfile.GroupStatistics && group < statfile.GroupSystem {
				width = 0 // the original does not pad the names that DVMH added
			}
			line(group.String(), width, c)
			total.Calls += c.Calls
			total.Productive += c.Productive
			total.Lost += c.Lost
		}
		line("      Total:", labelWidth, total)
	}
}
