package json

import (
	"bufio"
	"encoding/hex"
	"encoding/json"

	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

type spanRecord struct {
	Rank    int             `json:"rank"`
	Record  string          `json:"record"`
	Offset  int64           `json:"offset"`
	Size    int64           `json:"size"`
	Name    string          `json:"name"`
	Value   json.RawMessage `json:"value"`
	Meaning string          `json:"meaning,omitempty"`
	Hex     string          `json:"hex,omitempty"`
	Error   string          `json:"error,omitempty"`
}

// Spans returns a function that writes each span of a buffer on one line. Of the container it
// writes only a fault, as an empty span where the lines of its rank end.
func Spans(w *bufio.Writer) func(statfile.Span) {
	var last statfile.Span
	return func(s statfile.Span) {
		if !s.InBuffer() {
			if s.Fault == nil {
				return
			}
			if s.Rank != statfile.None && s.Rank != last.Rank {
				last = statfile.Span{Rank: s.Rank}
			}
			s = statfile.Span{Rank: last.Rank, Record: s.Record, Offset: last.Offset + last.Size, Fault: s.Fault}
		}
		last = s
		writeSpan(w, s)
	}
}

func writeSpan(w *bufio.Writer, s statfile.Span) {
	record := spanRecord{
		Rank: s.Rank, Record: s.Record, Offset: s.Offset, Size: s.Size, Name: s.Name, Meaning: s.Meaning,
		Hex: hex.EncodeToString(s.Bytes),
	}
	switch digits := []byte(s.Value); {
	case s.Type == layout.String:
		record.Value = marshal(s.Value)
	case json.Valid(digits): // else there is none, or it is not finite
		record.Value = digits
	}
	if s.Fault != nil {
		record.Error = s.Fault.Error()
	}
	writeLine(w, record)
}
