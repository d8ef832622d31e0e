package json

import (
	"bufio"

	"github.com/dvmstat/dvmstat/internal/files/diff"
	"github.com/dvmstat/dvmstat/statfile"
)

type difference struct {
	Rank     *int    `json:"rank"`
	Interval *int    `json:"interval"`
	Record   *string `json:"record"`
	Field    *string `json:"field"`
	A        string  `json:"a"`
	B        string  `json:"b"`
}

func newDifference(d diff.Difference) difference {
	return difference{
		Rank: unless(d.Rank, statfile.None), Interval: unless(d.Interval, statfile.None),
		Record: unlessEmpty(d.Record), Field: unlessEmpty(d.Field), A: d.A, B: d.B,
	}
}

// Diff writes how two files differ, on one line.
func Diff(w *bufio.Writer, r *diff.Result) {
	writeLine(w, struct {
		Schema          int          `json:"schema"`
		Count           int64        `json:"count"`
		Processes       int          `json:"processes"`
		First           []difference `json:"differences"`
		Storage         []difference `json:"storage"`
		AddressesDiffer bool         `json:"addresses_differ"`
	}{schema, r.Count, r.Processes, each(r.First, newDifference), each(r.Storage, newDifference), r.AddressesDiffer})
}
