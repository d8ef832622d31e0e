package record

import (
	"path"
	"runtime"

	"github.com/dvmstat/dvmstat/internal/ledger"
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
	index, err := s.ledger.Find(ledger.Site{Source: path.Base(at.File), Line: int64(at.Line), Expr: expr})
	if err == nil {
		s.byCaller[key] = index
	}
	return index, err
}
