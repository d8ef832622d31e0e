package statfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/layout"
)

// List is NewReader for a Reader that also names every byte. It gives show the spans of the
// container, and those of each wanted rank before Next returns that process or its error.
// So a damaged file is shown up to its fault.
func (o ReadOptions) List(src io.Reader, wanted func(rank int) bool, show func(Span)) (*Reader, error) {
	r, err := o.newReader(src, &lister{wanted: wanted, show: show})
	if err != nil {
		return nil, err
	}
	r.Select(wanted)
	return r, nil
}

// lister shows spans. A nil one wants none.
type lister struct {
	wanted func(rank int) bool
	show   func(Span)
}

func (l *lister) wants(rank int) bool { return l != nil && (rank == None || l.wanted(rank)) }

// showContainer shows a part of the container, if its rank is wanted.
func (l *lister) showContainer(s Span) {
	if l.wants(s.Rank) {
		s.Record, s.Interval = recordContainer, None
		l.show(s)
	}
}

func (l *lister) showKind(in *input) {
	s := Span{Rank: None, Name: "kind", Type: layout.String, Value: in.container.String()}
	if len(in.layers) > 0 {
		s.Meaning = "offsets are without its " + text.Count(len(in.layers), "layer") + " of gzip"
	}
	l.showContainer(s)
}

// showRefusal marks the first bytes of an input that is no container. The input is nil if it has none to show.
func (l *lister) showRefusal(in *input, err error) {
	const shown = 8
	s := Span{Rank: None, Fault: errors.Unwrap(err)}
	if in != nil {
		head, _ := in.Peek(shown)
		s.Name, s.Size, s.Bytes = "first bytes", int64(len(head)), bytes.Clone(head)
	}
	if s.Size > 0 || errors.Is(err, ErrCorrupt) {
		l.showContainer(s)
	}
}

// addGzipFault tells a listing whether damage is that of gzip's data. The checksum is at the
// end of the file, which other readers do not wait for, and a salvage comes to anyway.
func (r *Reader) addGzipFault(damage *Error) {
	if r.lister == nil || r.options.Salvage || !errors.Is(damage, ErrCorrupt) {
		return
	}
	size := r.buffers.size()
	fault := r.in.gzipFault(int64(size.processes) * int64(size.bufferSize))
	if fault != nil && !errors.Is(damage, errors.Unwrap(fault)) {
		damage.Err = fmt.Errorf("%w; the compressed data is damaged (%w), so any value may be wrong", damage.Err, fault)
	}
}

// showNumber shows one of the container's, with its NUL.
func (l *lister) showNumber(rank int, offset int64, name string, b []byte, n uint64, fault error) {
	if !l.wants(rank) {
		return
	}
	s := Span{Rank: rank, Offset: offset, Size: int64(len(b)), Name: name, Bytes: bytes.Clone(b), Fault: fault}
	if fault == nil {
		s.Type, s.Value = layout.Unsigned, strconv.FormatUint(n, 10)
	}
	l.showContainer(s)
}

// showBuffer shows one that has been judged, and then any fault of its container.
func (l *lister) showBuffer(b buffer) {
	if b.listing == nil {
		return
	}
	inContainer := b.err != nil && b.err.Record == recordContainer
	if !inContainer {
		b.listing.fault = b.err
	}
	for s := range b.listing.spans(b.rank) {
		l.show(s)
	}
	if inContainer {
		l.showContainer(Span{Rank: b.rank, Offset: b.err.Offset, Fault: b.err.Err})
	}
}
