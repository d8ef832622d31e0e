package record

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/recording/ledger"
	"github.com/dvmstat/dvmstat/statfile"
)

// caller finds an interval without the cost of naming its file and line.
type caller struct {
	parent, pc uintptr
	expr       int64
}

// findCaller is Ledger.Find for the code at pc.
func (s *Slot) findCaller(pc uintptr, expr int64) (int, error) {
	key := caller{parent: uintptr(s.ledger.Current()), pc: pc, expr: expr}
	if index, known := s.byCaller[key]; known {
		return index, nil
	}
	at, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	index, err := s.ledger.Find(ledger.Site{Source: at.File, Line: int64(at.Line), Expr: expr})
	if err == nil {
		s.byCaller[key], s.files[at.File] = index, true
	}
	return index, err
}

// shortenSources names each of the callers' files by its base name or, where two
// have the same, by as many of its folders as tell them apart.
func shortenSources(processes []*statfile.Process, files map[string]bool) {
	namesakes, names := map[string][]string{}, map[string]string{}
	for file := range files {
		namesakes[path.Base(file)] = append(namesakes[path.Base(file)], file)
	}
	for file := range files {
		name := path.Base(file)
		shares := func(other string) bool { return other != file && strings.HasSuffix("/"+other, "/"+name) }
		for name != file && slices.ContainsFunc(namesakes[path.Base(file)], shares) {
			name = file[strings.LastIndexByte(file[:len(file)-len(name)-1], '/')+1:]
		}
		names[file] = name
	}
	for _, p := range processes {
		for i := range p.Intervals {
			p.Intervals[i].Source = cmp.Or(names[p.Intervals[i].Source], p.Intervals[i].Source)
		}
	}
}
