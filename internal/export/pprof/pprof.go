// Package pprof writes a run as a profile whose stacks are its intervals.
package pprof

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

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
	// At the usual level, compressing deep stacks takes most of the time.
	compressed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
	s := &stream{out: bufio.NewWriterSize(compressed, 64<<10), strings: map[string]int64{}}
	s.head()
	nodes := account.OutlineOf(run)
	for _, iv := range run.Intervals {
		s.location(iv, nodes[iv.ID].File())
		var stack []byte
		for _, ancestor := range nodes.Ancestry(nodes[iv.ID], deepestStack) {
			stack = binary.AppendUvarint(stack, uint64(ancestor.ID+1))
		}
		s.samples(iv, stack, !run.Lacks.Has(analysis.LacksRanks))
	}
	if err := s.out.Flush(); err != nil {
		return err
	}
	return compressed.Close()
}

func (s *stream) head() {
	const kind, unit = 1, 2
	const id, hasFunctions, hasFilenames, hasLines = 1, 7, 8, 9
	s.index("")
	for _, name := range []string{"execution", "productive", "lost", "communication"} {
		s.write(sampleTypeField, messageOf(field{kind, s.index(name)}, field{unit, s.index("nanoseconds")}))
	}
	s.out.Write(messageOf(field{defaultTypeField, s.index("execution")}))
	// The flags tell pprof that there is no binary to look names up in.
	s.write(mappingField, messageOf(field{id, 1}, field{hasFunctions, 1}, field{hasFilenames, 1}, field{hasLines, 1}))
}

// location writes an interval as a function, and as the one location in it.
func (s *stream) location(iv *analysis.Interval, file string) {
	const id, name, filename, startLine = 1, 2, 4, 5
	const mapping, lines, function, line = 2, 4, 1, 2
	own := int64(iv.ID + 1)
	s.write(functionField, messageOf(field{id, own}, field{name, s.index(iv.String())}, field{filename, s.index(file)},
		field{startLine, iv.Line}))
	place := messageOf(field{function, own}, field{line, iv.Line})
	s.write(locationField, messageOf(field{id, own}, field{mapping, 1}).with(lines, place))
}

// samples writes one for each member or, without byRank, one for all.
func (s *stream) samples(iv *analysis.Interval, stack []byte, byRank bool) {
	const locations, values, labels = 1, 2, 3
	const key, number, unit = 1, 3, 4
	start := slices.Grow(message(nil).with(locations, stack), 64)
	sample := func(own analysis.OwnTimes, idle float64) message {
		lost := own.Insufficient + own.Communication
		if iv.Parent == nil {
			lost += idle
		}
		return start.with(values, nanoseconds(own.Execution, own.Productive, lost, own.Communication))
	}
	if !byRank {
		s.write(sampleField, sample(iv.Own(), iv.Times.Idle))
		return
	}
	rank := s.index("rank") // as its unit too, without which rank 0 is lost
	for _, m := range iv.Members {
		label := messageOf(field{key, rank}, field{number, int64(m.Process.Rank)}, field{unit, rank})
		s.write(sampleField, sample(m.Own, m.Times.Idle).with(labels, label))
	}
}

// nanoseconds packs times. It makes 0 of one that is not a number; the analysis warns of it.
func nanoseconds(seconds ...float64) (packed []byte) {
	for _, s := range seconds {
		var value int64
		if math.Abs(s) < mostSeconds {
			value = int64(math.Round(s * 1e9))
		}
		packed = binary.AppendUvarint(packed, uint64(value))
	}
	return packed
}
