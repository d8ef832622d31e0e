// Package diff compares two statistics files record by record.
package diff

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/statfile"
)

// Difference is a field with another value in each file, or a record that only one has.
type Difference struct {
	Rank     int    // statfile.None for what all ranks share
	Interval int    // in stored order, or statfile.None
	Record   string // such as "interval 3 (heat.f:12)"; empty for the process itself
	Field    string // as a listing of the bytes names it; empty for a whole record
	A, B     string
}

// Result is what a comparison found.
type Result struct {
	First     []Difference
	Count     int64 // of all differences
	Processes int   // that both files have

	// Storage is how the files differ in what does not count: the architecture, the container and the buffer size.
	Storage         []Difference
	AddressesDiffer bool
}

// Files reads both to their ends, and keeps up to limit differences. It holds a process of each at a time.
func Files(a, b *statfile.Reader, limit int) (*Result, error) {
	c := &comparison{limit: limit, rank: statfile.None}
	c.headers(a, b)
	left, right := side{Reader: a}, side{Reader: b}
	for {
		if err := left.advance(c.rank); err != nil {
			return nil, err
		}
		if err := right.advance(c.rank); err != nil {
			return nil, err
		}
		c.rank, c.at = min(left.rank, right.rank), place{}
		switch {
		case c.rank == afterLast:
			return &c.Result, c.appendedRuns(a, b)
		case left.rank == right.rank:
			same(c, "maxnlev", a.Extras().MaxLevel, b.Extras().MaxLevel)
			c.name("other names", a.Extras().OtherNames, b.Extras().OtherNames)
			c.processes(left.process, right.process)
		default:
			c.onlyOne("", left.rank == c.rank)
		}
	}
}

// appendedRuns keeps two files from passing as the same while a run in them is unread.
func (c *comparison) appendedRuns(a, b *statfile.Reader) error {
	tellsOfOne := func(warning string) bool { return strings.HasSuffix(warning, dvm.WarnSecondRun) }
	inA, inB := slices.ContainsFunc(a.Warnings(), tellsOfOne), slices.ContainsFunc(b.Warnings(), tellsOfOne)
	if inA && inB && c.Count == 0 {
		return errors.New("the first runs are the same, but each file has another appended, which cannot be compared")
	}
	if inA != inB {
		c.rank = statfile.None
		c.onlyOne("an appended run", inA)
	}
	return nil
}

// side is a file with the process that waits to be compared.
type side struct {
	*statfile.Reader
	process *statfile.Process
	rank    int
}

const afterLast = statfile.MaxProcesses

// advance moves past the ranks that are done. A salvage may leave some out.
func (s *side) advance(done int) (err error) {
	if s.rank > done && done != statfile.None {
		return nil
	}
	s.process, err = s.Next()
	if err == io.EOF {
		s.rank = afterLast
		return nil
	}
	if err != nil {
		return err
	}
	s.rank = s.process.Rank
	return nil
}

func (c *comparison) headers(a, b *statfile.Reader) {
	left, right := a.Header(), b.Header()
	for _, d := range []Difference{
		{Field: "architecture", A: left.Arch.String(), B: right.Arch.String()},
		{Field: "container", A: left.Container.String(), B: right.Container.String()},
		{Field: "buffer size", A: strconv.Itoa(left.BufferSize), B: strconv.Itoa(right.BufferSize)},
	} {
		if d.A != d.B {
			d.Rank, d.Interval = statfile.None, statfile.None
			c.Storage = append(c.Storage, d)
		}
	}
	same(c, "generation", left.Generation, right.Generation)
	same(c, "proccount", a.Count(), b.Count())
	same(c, "grid", "["+text.Join(left.Grid, " ")+"]", "["+text.Join(right.Grid, " ")+"]")
}
