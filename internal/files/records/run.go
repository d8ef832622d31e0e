package records

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"iter"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/statfile"
)

// Run is the processes that were read. They can be ranged over any number of times.
type Run struct {
	options  statfile.ReadOptions
	header   statfile.Header
	count    int
	missing  []int
	warnings []string

	spool   safefile.Spool
	encoder *gob.Encoder
}

// kept is a process in the spool.
type kept struct {
	Rank   int
	File   []byte // a statistics file of it alone
	Shares shares
}

func newRun(options statfile.ReadOptions) *Run {
	r := &Run{options: options}
	r.encoder = gob.NewEncoder(&r.spool)
	return r
}

// Header returns what the processes share. Its BufferSize is 0 if they leave that open.
func (r *Run) Header() statfile.Header { return r.header }

// Count returns the number of processes, without the missing ones.
func (r *Run) Count() int { return r.count }

// Missing returns the ranks that a salvage did not find.
func (r *Run) Missing() []int { return r.missing }

// Warnings returns what a user should know about the JSON.
func (r *Run) Warnings() []string { return r.warnings }

// Close frees the processes.
func (r *Run) Close() { r.spool.Close() }

func (r *Run) keep(rank int, p *draft) error {
	var file bytes.Buffer
	alone := statfile.File{
		Header: statfile.Header{Arch: wide, Generation: p.generation}, Processes: []*statfile.Process{&p.Process},
	}
	if err := statfile.Encode(&file, &alone); err != nil {
		return err
	}
	r.count++
	return r.encoder.Encode(kept{Rank: rank, File: file.Bytes(), Shares: p.shares})
}

// All ranges over the processes in rank order. An error ends it.
func (r *Run) All() iter.Seq2[*statfile.Process, error] {
	return func(yield func(*statfile.Process, error) bool) {
		decoder := gob.NewDecoder(r.spool.Reader())
		for range r.count {
			p, err := r.restore(decoder)
			if !yield(p, err) || err != nil {
				return
			}
		}
	}
}

func (r *Run) restore(decoder *gob.Decoder) (*statfile.Process, error) {
	var k kept
	if err := decoder.Decode(&k); err != nil {
		return nil, fmt.Errorf("%w: %w", safefile.ErrSpool, err)
	}
	alone, err := r.options.Decode(bytes.NewReader(k.File))
	if err != nil {
		return nil, err
	}
	p := alone.Processes[0]
	p.Rank = k.Rank
	k.Shares.fill(p, r.count+len(r.missing))
	return p, nil
}

// File returns all the processes at once, if the memory allows it.
func (r *Run) File() (*statfile.File, error) {
	f := &statfile.File{Header: r.header, Missing: r.missing, Warnings: r.warnings}
	var held int64
	for p, err := range r.All() {
		if err != nil {
			return nil, err
		}
		held += p.Memory()
		if held > r.options.MaxMemory {
			return nil, fmt.Errorf("%s: %w", r.options.Name, statfile.ErrMemory)
		}
		f.Processes = append(f.Processes, p)
	}
	return f, nil
}
