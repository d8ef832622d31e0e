package statfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/dvmstat/dvmstat/internal/base/sparsez"
)

// member is one compressed buffer of a gz+ file.
type member struct {
	rank    int
	offset  int64
	length  int64
	data    *bytes.Buffer // nil if it is still in the input
	err     *Error        // the container breaks off here
	allowed int64         // the memory for decoding it ahead
	skipped bool
}

func (m member) cutShort(got int64, err error) *Error {
	return containerError(m.rank, m.offset, shortRead(m.length, got, err))
}

type memberDecoder struct {
	decoder
	inflater sparsez.Reader
}

var memberDecoders = sync.Pool{New: func() any { return new(memberDecoder) }}

// decode inflates and parses one member, and decides which error to report.
//
// The parser runs ahead of the checksum, which is at the stream's end. So when it
// meets nonsense, that is mostly a symptom of damage to the compressed bytes, and
// would send the user looking for a fault in the run. The stream is therefore read
// to its end first, and what is wrong with it wins: too many bytes, a cut, a bad
// code or a bad checksum. Only a sound stream lets the parser's error stand, unless
// the parser merely ran out of bytes, which the stream's length explains better.
// Running out of memory wins at once, since it says nothing about the file.
func (m member) decode(compressed io.Reader, r request) buffer {
	d := memberDecoders.Get().(*memberDecoder)
	defer memberDecoders.Put(d)
	d.inflater.Reset(compressed)
	b, want := d.decode(&d.inflater, m.rank, r), r.want
	if b.memory > r.memory {
		return b
	}

	left := want.bufferSize - int(d.offset)
	got, err := d.inflater.Discard(left)
	if err == nil {
		_, err = d.inflater.Discard(1)
	}
	switch used := d.inflater.Consumed(); {
	case err == nil:
		err = fmt.Errorf("the member inflates to more than the %d bytes of a buffer (lbuf)", want.bufferSize)
	case err == io.ErrUnexpectedEOF:
		err = fmt.Errorf("truncated: the zlib stream goes on after the member's %d bytes: %w", m.length, err)
	case err != io.EOF:
	case b.err != nil && !errors.Is(b.err, io.ErrUnexpectedEOF):
		return b
	case got < left:
		err = fmt.Errorf("truncated: the member inflates to %d bytes, but a buffer (lbuf) has %d: %w",
			want.bufferSize-left+got, want.bufferSize, io.ErrUnexpectedEOF)
	case used != m.length:
		err = fmt.Errorf("the zlib stream takes %d bytes, but the compressed length is %d", used, m.length)
	default:
		return b
	}
	return b.refused(containerError(m.rank, m.offset, err))
}
