package timeline

import (
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// DVM stamps the return from the start of an asynchronous call, but not the entry. A
// reduction does its waiting in there, so the stamps alone show who left last, and not
// who came last. The matrix has each rank's time in the starts of an interval, though.
// An estimate is the mean of that, ending at the return, or as much of it as fits after
// the stamp before.
type estimator struct {
	rank     int
	previous analysis.Call
	means    map[*analysis.Interval]*[statfile.Operations]float64
}

// before takes every call in turn, and returns the start that led to it, if there is one.
func (e *estimator) before(c analysis.Call) (start analysis.Call, some bool) {
	previous := e.previous
	e.previous = c
	if c.Kind.Form() != statfile.FormStart {
		return start, false
	}
	earliest := previous.Begin
	if previous.Kind.Form() != statfile.FormStart && previous.End <= c.Begin {
		earliest = previous.End
	}
	start = analysis.Call{
		Kind: c.Kind, Interval: c.Interval, Begin: max(c.Begin-e.meansIn(c.Interval)[c.Kind.Operation()], earliest),
		End: c.Begin,
	}
	return start, previous.Interval != nil && start.Begin < start.End
}

func (e *estimator) meansIn(iv *analysis.Interval) *[statfile.Operations]float64 {
	if means := e.means[iv]; means != nil {
		return means
	}
	means, record := new([statfile.Operations]float64), iv.Member(e.rank).Record()
	for op, group := range map[statfile.Operation]statfile.Group{
		statfile.OpReduction: statfile.GroupStartReduction, statfile.OpShadow: statfile.GroupStartShadow,
	} {
		var seconds, shares float64
		for _, c := range record.Times {
			if c.Row == group {
				seconds += c.Productive + c.Lost
			} else if c.Column == group {
				shares += c.Calls
			}
		}
		if mean := seconds / shares / float64(record.Processors); text.Finite(mean) {
			means[op] = mean
		}
	}
	e.means[iv] = means
	return means
}
