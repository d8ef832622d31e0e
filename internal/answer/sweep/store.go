package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Store gathers runs within a memory limit, and lets those that are alike share an outline.
type Store struct {
	MaxMemory int64
	Runs      []*Run

	outlines map[[sha256.Size]byte]*analysis.Run
	held     int64
}

// Add keeps a run.
func (s *Store) Add(r *Run) error {
	const runMemory, figuresMemory, costMemory, intervalMemory = 1024, 32, 136, 600
	s.held += runMemory + int64(len(r.Figures))*figuresMemory + int64(len(r.costs))*costMemory
	key := fingerprint(r.Outline)
	if known := s.outlines[key]; known != nil {
		r.Outline = known
	} else {
		if s.outlines == nil {
			s.outlines = map[[sha256.Size]byte]*analysis.Run{}
		}
		s.outlines[key] = r.Outline
		s.held += int64(len(r.Figures)) * intervalMemory
	}
	s.Runs = append(s.Runs, r)
	if s.held > s.MaxMemory/2 && len(s.Runs) > 1 { // the rest is for reading
		return fmt.Errorf("the figures of the first %s fill the %s allowed: %w", text.Count(len(s.Runs), "run"), text.Bytes(s.MaxMemory), statfile.ErrMemory)
	}
	return nil
}

func fingerprint(outline *analysis.Run) (sum [sha256.Size]byte) {
	digest := sha256.New()
	var b []byte
	for _, iv := range outline.Intervals {
		b = b[:0]
		for _, n := range [...]int64{int64(cmp.Or(iv.Parent, iv).ID), iv.Line, iv.EndLine, int64(iv.Type), iv.Expr, iv.Count, int64(len(iv.Source))} {
			b = binary.AppendVarint(b, n)
		}
		for _, o := range iv.Operations {
			b = append(b, byte(o.Calls))
		}
		b = append(b, iv.Source...)
		digest.Write(b)
	}
	digest.Sum(sum[:0])
	return sum
}
