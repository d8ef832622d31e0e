// Package pprof writes a run as a profile whose stacks are its intervals.
package pprof

import (
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"math"

	"github.com/google/pprof/profile"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

const (
	deepestStack = 128
	mostSeconds  = 9e9
)

// Write writes a sample for each interval and rank, with the interval's own times.
// Idle time goes to the root, so that every total equals the run's sum over ranks.
func Write(w io.Writer, run *analysis.Run) error {
	if total := run.Root().Total(); total >= mostSeconds && !math.IsInf(total, 0) {
		return errors.New("the run's times are too large for a profile's 64-bit nanoseconds")
	}
	p := &profile.Profile{DefaultSampleType: "execution"}
	for _, name := range []string{"execution", "productive", "lost", "communication"} {
		p.SampleType = append(p.SampleType, &profile.ValueType{Type: name, Unit: "nanoseconds"})
	}
	// The flags tell pprof that there is no binary to look names up in.
	p.Mapping = []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}}
	ranks := map[int]map[string][]int64{}
	for _, process := range run.Processes {
		ranks[process.Rank] = map[string][]int64{"rank": {int64(process.Rank)}}
	}
	rankUnit := map[string][]string{"rank": {"rank"}} // without a unit, rank 0 is lost

	nodes := account.OutlineOf(run)
	for _, iv := range run.Intervals {
		id := uint64(iv.ID + 1)
		function := &profile.Function{ID: id, Name: iv.String(), Filename: nodes[iv.ID].File(), StartLine: iv.Line}
		p.Function = append(p.Function, function)
		p.Location = append(p.Location, &profile.Location{ID: id, Mapping: p.Mapping[0], Line: []profile.Line{{Function: function, Line: iv.Line}}})
		var stack []*profile.Location
		for _, ancestor := range nodes.Ancestry(nodes[iv.ID], deepestStack) {
			stack = append(stack, p.Location[ancestor.ID])
		}
		if run.Lacks.Has(analysis.LacksRanks) {
			own := iv.Own()
			lost := own.Insufficient + own.Communication
			if iv.Parent == nil {
				lost += iv.Times.Idle
			}
			p.Sample = append(p.Sample, &profile.Sample{Location: stack, Value: nanoseconds(own.Execution, own.Productive, lost, own.Communication)})
			continue
		}
		for _, m := range iv.Members {
			lost := m.Own.Insufficient + m.Own.Communication
			if iv.Parent == nil {
				lost += m.Times.Idle
			}
			p.Sample = append(p.Sample, &profile.Sample{
				Location: stack, NumLabel: ranks[m.Process.Rank], NumUnit: rankUnit,
				Value: nanoseconds(m.Own.Execution, m.Own.Productive, lost, m.Own.Communication),
			})
		}
	}
	// At the usual level, compressing deep stacks takes most of the time.
	compressed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
	return cmp.Or(p.WriteUncompressed(compressed), compressed.Close())
}

// nanoseconds makes 0 of a time that is not a number; the analysis warns of it.
func nanoseconds(seconds ...float64) []int64 {
	values := make([]int64, len(seconds))
	for i, s := range seconds {
		if math.Abs(s) < mostSeconds {
			values[i] = int64(math.Round(s * 1e9))
		}
	}
	return values
}
