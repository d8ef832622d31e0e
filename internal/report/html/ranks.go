package html

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// figure is a time that each member of an interval has. The scripts know it by its name.
type figure struct {
	name string
	of   func(*analysis.Member) float64
}

var (
	work = figure{"work", func(m *analysis.Member) float64 {
		return m.Times.Execution - m.Times.Communication
	}}
	serial        = figure{"serial", func(m *analysis.Member) float64 { return m.Times.Insufficient() }}
	communication = figure{"communication", func(m *analysis.Member) float64 { return m.Times.Communication }}
	threads       = figure{"threads", func(m *analysis.Member) float64 {
		return m.Times.ThreadsUser + m.Times.ThreadsSystem
	}}
	gpuProductive = figure{"GPU, productive", func(m *analysis.Member) float64 { return m.Times.GPUProductive }}
	gpuLost       = figure{"GPU, lost", func(m *analysis.Member) float64 { return m.Times.GPULost }}

	usualFigures = []figure{
		work,
		{"wall time", func(m *analysis.Member) float64 { return m.Times.Execution }},
		{"productive", func(m *analysis.Member) float64 { return m.Times.Productive() }},
		serial,
		communication,
		{"idle", func(m *analysis.Member) float64 { return m.Times.Idle }},
		{"imbalance", func(m *analysis.Member) float64 { return m.Times.Imbalance }},
	}
)

func messagesOf(op statfile.Operation) figure {
	return figure{wording.Operation(op) + " comm.", func(m *analysis.Member) float64 {
		return m.Operations[op].Communication
	}}
}

// rankData is an interval's members, column by column.
type rankData struct {
	Numbers []int        `json:"numbers,omitempty"` // the ranks, unless they are 0, 1, 2 and so on
	Figures []figureData `json:"figures"`
}

type figureData struct {
	Name   string `json:"name"`
	Values []byte `json:"values,omitempty"` // big-endian binary32, or nothing if all are 0
}

// newRanks has the usual figures, those that advice leads to, and any others that are not 0.
func newRanks(iv *analysis.Interval, wanted []figure) (data rankData) {
	if last := len(iv.Members) - 1; iv.Members[last].Process.Rank != last {
		for _, m := range iv.Members {
			data.Numbers = append(data.Numbers, m.Process.Rank)
		}
	}
	others := []figure{threads, gpuProductive, gpuLost}
	for op := range statfile.Operations {
		others = append(others, messagesOf(op))
	}
	for i, f := range slices.Concat(usualFigures, wanted, others) {
		if slices.ContainsFunc(data.Figures, func(other figureData) bool { return other.Name == f.name }) {
			continue
		}
		if values := f.pack(iv); values != nil || i < len(usualFigures)+len(wanted) {
			data.Figures = append(data.Figures, figureData{Name: f.name, Values: values})
		}
	}
	return data
}

func (f figure) pack(iv *analysis.Interval) (values []byte) {
	const notANumber = 0x7fc00000 // hosts differ in theirs
	if !slices.ContainsFunc(iv.Members, func(m *analysis.Member) bool { return f.of(m) != 0 }) {
		return nil
	}
	values = make([]byte, 0, 4*len(iv.Members))
	for _, m := range iv.Members {
		bits := uint32(notANumber)
		if v := f.of(m); math.Abs(v) < math.MaxFloat32 {
			bits = math.Float32bits(float32(v))
		}
		values = binary.BigEndian.AppendUint32(values, bits)
	}
	return values
}
