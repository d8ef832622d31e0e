package repeats

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/statfile"
)

// Store counts runs against a memory limit, and lets those that are alike share an outline.
type Store struct {
	MaxMemory int64

	outlines map[[sha256.Size]byte]outline.Outline
	runs     int
	held     int64
}

// Add takes a run that is to be kept.
func (s *Store) Add(run *account.Account) error {
	const nodeMemory = 256
	s.runs++
	s.held += run.Memory()
	key := fingerprint(run.Outline)
	if known := s.outlines[key]; known != nil {
		run.ShareOutline(known)
	} else {
		if s.outlines == nil {
			s.outlines = map[[sha256.Size]byte]outline.Outline{}
		}
		s.outlines[key] = run.Outline
		s.held += int64(len(run.Outline)) * nodeMemory
	}
	if s.held > s.MaxMemory/2 && s.runs > 1 { // the rest is for reading
		return fmt.Errorf("the figures of the first %s fill the %s allowed: %w",
			text.Count(s.runs, "run"), text.Bytes(s.MaxMemory), statfile.ErrMemory)
	}
	return nil
}

func fingerprint(o outline.Outline) [sha256.Size]byte {
	var b []byte
	for _, n := range o {
		parent, length := int64(cmp.Or(n.Parent, n).ID), int64(len(n.Source))
		for _, number := range [...]int64{parent, n.Line, n.EndLine, int64(n.Type), n.Expr, n.Count, length} {
			b = binary.AppendVarint(b, number)
		}
		for _, used := range n.Uses {
			b = strconv.AppendBool(b, used)
		}
		b = append(b, n.Source...)
		if len(b) > 1<<16 { // names can be long
			digest := sha256.Sum256(b)
			b = append(b[:0], digest[:]...)
		}
	}
	return sha256.Sum256(b)
}
