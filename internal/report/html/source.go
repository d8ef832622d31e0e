package html

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

type sourceData struct {
	Path string      `json:"path"` // as the run has it, since where it was found is nobody else's business
	Rows []sourceRow `json:"rows"`
}

type sourceRow struct {
	Line     int64    `json:"line"`
	Text     string   `json:"text,omitempty"`
	Folded   int      `json:"folded,omitempty"`
	Figures  []string `json:"figures,omitempty"`  // time, share and efficiency
	Interval *int     `json:"interval,omitempty"` // the longest that begins here
	Advice   []string `json:"advice,omitempty"`
}

// newSources has each file whole or, if that is too long, folded, or else null.
func newSources(d *wording.Diagnosis, room budget) (all []json.RawMessage) {
	if d.Sources == nil {
		return nil
	}
	for i, file := range d.Sources.Files {
		share := room / budget(min(len(d.Sources.Files)-i, 2)) // leaves some for the others
		data := spend(&share, newSource(d, file, true))
		if data == nil {
			data = spend(&share, newSource(d, file, false))
		}
		all, room = append(all, data), room-budget(len(data))
	}
	return all
}

func newSource(d *wording.Diagnosis, file *source.File, whole bool) sourceData {
	data, marks := sourceData{Path: clip(text.Escape(file.Name))}, d.Marks(file)
	for _, row := range file.Listing(d.Run, d.Outline, slices.Collect(maps.Keys(marks)), whole) {
		out := sourceRow{Line: row.Line, Text: clipSentence(row.Text), Folded: row.Folded}
		if len(row.Intervals) > 0 {
			seconds, efficiency := row.Time()
			out.Figures = []string{
				text.Seconds(seconds), text.Percent(seconds / d.Run.Root().Times.Execution), text.Percent(efficiency),
			}
			out.Interval = &slices.MaxFunc(row.Intervals, func(a, b *analysis.Interval) int {
				return cmp.Or(min(a.Level, 1)-min(b.Level, 1), cmp.Compare(a.Times.Execution, b.Times.Execution))
			}).ID
		}
		for _, i := range marks[row.Line] {
			out.Advice = append(out.Advice, fmt.Sprintf("%d. %s", i+1, d.Advice[i].Claim))
		}
		data.Rows = append(data.Rows, out)
	}
	return data
}
