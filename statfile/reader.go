package statfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// buffers is a container being read.
type buffers interface {
	// next decodes one buffer. Without more, none after it can be found.
	next(memory int64) (b buffer, more bool)
	// size is zero until the container or its first buffer has told it.
	size() extent
	offset() int64
	// finish passes over what is left of the last buffer.
	finish()
}

// Reader reads a file one process at a time. It decodes a few processes ahead, in
// parallel. It needs no closing, and is not for use by several goroutines at once.
type Reader struct {
	options   ReadOptions
	in        *input
	buffers   buffers
	header    Header
	first     *Process              // read for the header's sake, and not yet returned
	rank      int                   // of the next buffer
	readAhead func() (buffer, bool) // gives the buffer that was read ahead to judge the first
	whole     int                   // processes so far
	held      int64                 // memory of those that the caller keeps
	spare     spareEvents
	lent      []Event             // those of the last process, if they are to be reused
	wanted    func(rank int) bool // nil for all
	lister    *lister
	extras    Extras // of the last process
	err       error
	notes     notes
}

// NewReader starts to read a file with the default options.
func NewReader(r io.Reader) (*Reader, error) { return ReadOptions{}.NewReader(r) }

// NewReader starts to read a file. It reads up to the first whole process, which
// settles the header.
func (o ReadOptions) NewReader(src io.Reader) (*Reader, error) { return o.newReader(src, nil) }

func (o ReadOptions) newReader(src io.Reader, l *lister) (*Reader, error) {
	o.MaxMemory = cmp.Or(o.MaxMemory, DefaultMaxMemory)
	r := &Reader{options: o, lister: l}
	if o.ReuseEvents {
		r.spare = make(spareEvents, 2*parallel.Workers())
	}
	var err error
	use := eventUse{spare: r.spare, sink: o.Sink}
	r.in, err = openInput(src)
	if err != nil {
		l.showRefusal(r.in, err)
	} else {
		l.showKind(r.in)
		r.buffers = &rawBuffers{in: r.in, eventUse: use, lister: l}
		if r.in.container == GzPlus {
			r.buffers, err = openGzPlus(r.in, use, o.Retain, l)
		}
	}
	if err == nil {
		r.first, err = r.next()
	}
	if err != nil {
		return nil, o.named(err)
	}
	return r, nil
}

// Header returns what all the file's buffers share.
func (r *Reader) Header() Header { return r.header }

// Count returns the number of processes that the file declares.
func (r *Reader) Count() int { return r.buffers.size().processes }

// Missing returns the ranks that a salvage has left out so far.
func (r *Reader) Missing() []int { return r.notes.missing }

// Warnings returns what a user should know about the file, the gravest first. The
// list is complete once Next has returned io.EOF.
func (r *Reader) Warnings() []string { return r.notes.warnings(r.header, r.Count()) }

// Extras is what a buffer stores and a [Process] does not keep, so that a writer does not copy it.
type Extras struct {
	MaxLevel   int    // maxnlev, which may be deeper than any interval
	OtherNames string // those after the host name, with a NUL between them
}

// Extras returns those of the process that Next has returned last.
func (r *Reader) Extras() Extras { return r.extras }

// Next returns the next process, and io.EOF after the last. Any other error is an
// [*Error], and is final. The gzip container has one checksum, at its end: there,
// only io.EOF vouches for the processes before it.
func (r *Reader) Next() (*Process, error) {
	p := r.first
	r.first = nil
	r.spare.give(r.lent)
	for r.lent = nil; r.err == nil && (p == nil || r.wanted != nil && !r.wanted(p.Rank)); {
		p, r.err = r.next()
		r.err = r.options.named(r.err)
	}
	if p != nil && r.options.ReuseEvents {
		r.lent = p.Events
	}
	return p, r.err
}

// Select makes Next pass over the ranks that are not wanted. Where the container
// allows, they are not even decoded, so neither their damage nor their warnings show.
func (r *Reader) Select(wanted func(rank int) bool) {
	r.wanted = wanted
	if g, ok := r.buffers.(*gzPlusBuffers); ok {
		g.wanted = wanted
	}
}

// Hold counts bytes that the caller has made of the last process against MaxMemory.
// If they do not fit, it returns an error that wraps [ErrMemory].
func (r *Reader) Hold(bytes int64) error {
	r.held += bytes
	if lent := int64(len(r.lent)) * eventMemory; r.held+lent > r.options.MaxMemory {
		return r.options.named(r.shortage(lent, r.rank))
	}
	return nil
}

// All ranges over what Next returns. It ends quietly at io.EOF, and after
// yielding any other error.
func (r *Reader) All() iter.Seq2[*Process, error] {
	return func(yield func(*Process, error) bool) {
		for {
			p, err := r.Next()
			if err == io.EOF || !yield(p, err) || err != nil {
				return
			}
		}
	}
}

func (r *Reader) next() (*Process, error) {
	for r.rank == 0 || r.rank < r.Count() {
		b, more := r.nextBuffer()
		if b.err == nil && !b.skipped {
			b.err = r.admit(b)
		}
		r.rank++
		switch {
		case b.skipped:
			continue
		case b.err == nil:
			r.lister.showBuffer(b)
			return b.process, nil
		case b.err.Err == ErrMemory:
			return nil, r.shortage(b.memory, r.rank-1)
		case r.in.lineEnds.Translated() && errors.Is(b.err, ErrCorrupt) && r.notes.damage == nil:
			b.err.Err = fmt.Errorf("%w; its line ends suggest a transfer in text mode, so copy it again as binary",
				b.err.Err)
		}
		r.addGzipFault(b.err)
		r.lister.showBuffer(b)
		if !r.options.Salvage {
			return nil, b.err
		}
		r.notes.leaveOut(b.err)
		if !more {
			r.notes.brokenOff = true
			for ; r.rank < r.Count(); r.rank++ {
				r.notes.missing = append(r.notes.missing, r.rank)
			}
		}
	}
	if r.whole == 0 {
		err := r.notes.damage[0]
		err.Err = fmt.Errorf("%w; no process is whole, so nothing can be salvaged", err.Err)
		return nil, err
	}
	return nil, r.finish()
}

// nextBuffer lets the second buffer judge a first one whose grid and count disagree.
// Without checksums, a salvage would otherwise measure all the sound ones by it.
func (r *Reader) nextBuffer() (b buffer, more bool) {
	if ahead := r.readAhead; ahead != nil {
		r.readAhead = nil
		return ahead()
	}
	b, more = r.buffers.next(r.options.MaxMemory - r.held)
	raw, unchecked := r.buffers.(*rawBuffers)
	if !r.options.Salvage || !unchecked || r.rank > 0 || !more ||
		b.err == nil && gridSize(b.header.Grid) == b.extent.processes {
		return b, more
	}
	claimed := raw.known.processes
	raw.known.processes = 0
	second, moreAfter := raw.next(r.options.MaxMemory - b.memory)
	raw.known.processes = claimed
	r.readAhead = func() (buffer, bool) { return second, moreAfter }
	switch sound := second.err == nil && gridSize(second.header.Grid) == second.extent.processes; {
	case sound && b.err == nil:
		b.err = &Error{Record: recordVMSHeader,
			Err: fmt.Errorf("the grid is %s and proccount %d here, but %s and %d in the next buffer",
				gridName(b.header.Grid), claimed, gridName(second.header.Grid), second.extent.processes)}
		fallthrough
	case sound:
		raw.known.processes = second.extent.processes
	}
	return b, more
}

// admit checks a whole buffer against the first one.
func (r *Reader) admit(b buffer) *Error {
	if r.whole == 0 {
		r.header = b.header
		r.header.Container = r.in.container
	}
	if err := b.disagreement(r.header); err != nil {
		if b.listing != nil {
			b.listing.blamed = err.Offset
		}
		return err
	}
	r.whole++
	r.extras = b.extras
	r.notes.observe(b)
	if r.options.Retain {
		r.held += b.memory
		if r.options.ReuseEvents || r.options.Sink != nil {
			r.held -= b.eventMemory
		}
	}
	return nil
}

// finish returns io.EOF if the end of the file is as it should be.
func (r *Reader) finish() error {
	r.buffers.finish()
	rest, _ := r.in.Peek(dvm.SignatureLength)
	r.notes.secondRun = dvm.IsRun(rest)
	trailing, err := r.in.finish()
	if !r.notes.brokenOff {
		r.notes.trailing = trailing
	}
	if err == nil {
		return io.EOF
	}
	failure := containerError(None, r.buffers.offset(), err)
	r.lister.showContainer(Span{Rank: None, Offset: failure.Offset, Fault: failure.Err})
	if !r.options.Salvage {
		return failure
	}
	r.notes.unverified = r.in.container == Gzip
	if !r.notes.brokenOff || errors.Is(err, ErrChecksum) {
		r.notes.endDamage = failure
	}
	return io.EOF
}

// shortage refuses a file of which some processes are held, and one more needs latest.
func (r *Reader) shortage(latest int64, processes int) *Error {
	needed, count := float64(latest), float64(max(r.Count(), 1))
	switch {
	case processes > 0:
		needed += float64(r.held) / float64(processes) * count
	case !r.options.Retain:
	case r.options.Sink != nil: // as below, of what is half as much
		needed *= 1 + (2+count)/4
	case r.options.ReuseEvents: // an analysis keeps about an eighth of the events, and twice that to pair them by
		needed *= 1 + (2+count)/8
	default:
		needed *= count
	}
	return &Error{
		Rank: r.rank - 1, Offset: None,
		Err: &MemoryError{Limit: r.options.MaxMemory, Needed: int64(min(needed, 1<<62))},
	}
}
