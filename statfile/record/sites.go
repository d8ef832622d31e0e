package record

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// site is what makes an interval the same one.
type site struct {
	parent     int
	source     string
	line, expr int64
}

// caller finds an interval without the cost of naming its file and line.
type caller struct {
	parent, pc uintptr
	expr       int64
}

// findCaller is find for the code at pc.
func (s *Slot) findCaller(pc uintptr, expr int64) (int, error) {
	key := caller{uintptr(s.current()), pc, expr}
	index, known := s.byCaller[key]
	var err error
	if !known {
		at, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		if index, err = s.find(site{s.current(), path.Base(at.File), int64(at.Line), expr}); err == nil {
			s.byCaller[key] = index
		}
	}
	return index, err
}

// find returns the index of an interval, which it adds if it is new.
func (s *Slot) find(at site) (int, error) {
	if index, known := s.bySite[at]; known {
		return index, nil
	}
	if len(s.intervals) == maxIntervals {
		return 0, fmt.Errorf("it has %d different intervals; the time of further ones counts for their parent", maxIntervals)
	}
	if err := checkName(at.source); err != nil {
		return 0, err
	}
	s.bySite[at], s.intervals = len(s.intervals), append(s.intervals, interval{site: at})
	return len(s.intervals) - 1, nil
}

func checkName(name string) error {
	if len(name) > maxName || strings.ContainsRune(name, 0) {
		return fmt.Errorf("the name %.40q holds a NUL or more than %d bytes", name, maxName)
	}
	return nil
}
