package source

import (
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Row is a line of a listing, or a stretch that is folded away.
type Row struct {
	Line      int64 // the first one
	Text      string
	Folded    int                  // lines
	Intervals []*analysis.Interval // that begin here
}

// Time returns the wall time of the row's intervals, and their efficiency. One that
// lies within another of the row is not counted again. The root merely begins at the
// first statement, so it gives way to an interval there.
func (r Row) Time() (seconds, efficiency float64) {
	var productive, total float64
	for _, iv := range r.Intervals {
		if len(r.Intervals) == 1 || iv.Level == 1 ||
			iv.Level > 1 && (iv.Parent.Line != iv.Line || iv.Parent.Source != iv.Source) {
			seconds, productive, total = seconds+iv.Times.Execution, productive+iv.Times.Productive(), total+iv.Total()
		}
	}
	return seconds, productive / total
}

// Listing returns the file's lines. Unless all is set, it keeps only the surroundings
// of the marked lines and of intervals that take a hundredth of the run, and the
// first own lines of those that take a twentieth themselves.
func (f *File) Listing(run *analysis.Run, o outline.Outline, marked []int64, all bool) (rows []Row) {
	const context, longestBody = 1, 30
	begins, shown, root := map[int64][]*analysis.Interval{}, map[int64]bool{}, run.Root()
	show := func(lines ...int64) {
		for _, line := range lines {
			for number := line - context; number <= line+context; number++ {
				shown[number] = true
			}
		}
	}
	show(marked...)
	for _, iv := range run.Intervals {
		if iv.Source == f.Name {
			begins[iv.Line] = append(begins[iv.Line], iv)
		}
	}
	for line, intervals := range begins {
		var whole, own float64
		for _, iv := range intervals {
			whole, own = whole+iv.Times.Execution, own+iv.Own().Execution
		}
		if whole >= root.Times.Execution/100 {
			show(line)
		}
		if own >= root.Total()/20 {
			body := f.OwnLines(o[intervals[len(intervals)-1].ID])
			show(body[:min(len(body), longestBody)]...)
		}
	}
	for number := int64(1); number <= int64(len(f.Lines)); number++ {
		// To fold a single line would save nothing.
		switch last := len(rows) - 1; {
		case all || shown[number] || shown[number-1] && shown[number+1]:
			rows = append(rows, Row{Line: number, Text: f.line(number), Intervals: begins[number]})
		case last >= 0 && rows[last].Folded > 0:
			rows[last].Folded++
		default:
			rows = append(rows, Row{Line: number, Folded: 1})
		}
	}
	return rows
}
