package statfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/internal/base/sparsez"
)

// Members are read ahead and decoded in parallel, as far as a part of the memory allows.
// Each may take what its length leads us to expect. One whose model needs more is decoded
// again in its turn, when the exact allowance is known. One that is too large for that
// part is decoded as it streams by.

// aheadPart is the divisor for that part.
const aheadPart = 3

// smallMembers is how many compressed bytes may wait beyond a member for each worker.
const smallMembers = 1 << 20

// trustedLength is the most that is allocated on a member's word. Untouched, it costs nothing.
const trustedLength = 32 << 20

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

// gzPlusBuffers reads the members of a gz+ file. Each of its goroutines ends by
// itself, so it needs no Close.
type gzPlusBuffers struct {
	in       *input
	known    extent
	position int64
	rank     int // of the next member in the input
	queue    []member
	decoding parallel.Queue[buffer] // those in the queue that have their data
	queued   int64                  // bytes
	reserved int64                  // the memory allowed to the queue
	blocked  bool                   // nothing can be read beyond the last member in the queue
	retained bool                   // the caller will not stop at the header
	eventUse
	wanted func(rank int) bool // nil for all
}

// memberData outlives a file, since a sweep reads thousands.
var memberData = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func openGzPlus(in *input, use eventUse, retained bool) (*gzPlusBuffers, error) {
	g := &gzPlusBuffers{in: in, eventUse: use, retained: retained}
	size, err := g.readNumber(None, "the buffer size (lbuf)", 1, MaxBufferSize)
	if err != nil {
		return nil, err
	}
	processes, err := g.readNumber(None, "the number of processes (proccount)", 1, MaxProcesses)
	if err != nil {
		return nil, err
	}
	g.known = extent{int(size), int(processes)}
	return g, nil
}

func (g *gzPlusBuffers) size() extent  { return g.known }
func (g *gzPlusBuffers) offset() int64 { return g.position }
func (g *gzPlusBuffers) finish()       {}

// readNumber reads decimal digits and a NUL.
func (g *gzPlusBuffers) readNumber(rank int, what string, least, most uint64) (int64, *Error) {
	const longest = 32
	head, readErr := g.in.Peek(longest)
	digits, _, terminated := bytes.Cut(head, []byte{0})
	n, err := strconv.ParseUint(string(digits), 10, 64)
	switch {
	case !terminated && (readErr == io.EOF || readErr == io.ErrUnexpectedEOF):
		err = fmt.Errorf("truncated before the end of %s: %w", what, io.ErrUnexpectedEOF)
	case !terminated && readErr != nil:
		err = readErr
	case errors.Is(err, strconv.ErrRange):
		err = fmt.Errorf("%s is %w of %d", what, ErrLimit, most)
	case err != nil || !terminated:
		err = fmt.Errorf("%s is not a decimal number that ends in NUL", what)
	case n < least:
		err = fmt.Errorf("%s is %d", what, n)
	default:
		err = checkLimit(what, n, most)
	}
	if err != nil {
		return 0, containerError(rank, g.position, err)
	}
	g.in.Discard(len(digits) + 1)
	g.position += int64(len(digits) + 1)
	return int64(n), nil
}

func (g *gzPlusBuffers) next(memory int64) (b buffer, more bool) {
	for !g.blocked && g.rank < g.known.processes && g.hasRoom(memory) {
		m := g.readMember(memory)
		g.queue, g.blocked = append(g.queue, m), m.data == nil && !m.skipped
		g.queued, g.reserved = g.queued+m.length, g.reserved+m.reserves()
		g.rank++
	}
	m := g.queue[0]
	g.queue, g.queued, g.reserved = g.queue[1:], g.queued-m.length, g.reserved-m.reserves()
	switch {
	case m.err != nil:
		return buffer{err: m.err}, false
	case m.skipped:
		return buffer{skipped: true}, true
	case m.data == nil:
		return g.stream(m, memory)
	}
	b = g.decoding.Next()
	if b.memory > min(memory, m.allowed) {
		b = m.decode(bytes.NewReader(m.data.Bytes()), g.request(memory))
	}
	memberData.Put(m.data)
	return b, true
}

// hasRoom takes the next member to be like the last.
func (g *gzPlusBuffers) hasRoom(memory int64) bool {
	workers, waiting := parallel.Workers(), len(g.queue)
	if waiting > 0 && g.reserved+g.queue[waiting-1].reserves() > memory/aheadPart {
		return false
	}
	return waiting < workers || waiting < 2*workers && g.queued < smallMembers*int64(workers)
}

// allowance returns the memory for decoding a member of that length ahead, or 0 if it must wait for its turn.
func (g *gzPlusBuffers) allowance(length, memory int64) int64 {
	const (
		leastPerEvent = 3 // compressed bytes; real ones take about four
		mostWaiting   = 64 << 20
	)
	expected, share := length/leastPerEvent*eventMemory, memory/int64(8*parallel.Workers())
	switch {
	case length > max(int64(g.known.bufferSize)/2, smallMembers): // hardly compressed, so quick to stream
		return 0
	case g.sink != nil:
		expected /= 2
	case g.retained:
	case expected > mostWaiting: // the caller takes them one by one, and fresh memory costs as much as decoding
		return 0
	default:
		share = min(share, mostWaiting/4)
	}
	if allowed := max(expected, share); g.reserved+length+allowed <= memory/aheadPart {
		return allowed
	}
	return 0
}

func (m member) reserves() int64 {
	if m.data == nil {
		return 0
	}
	return m.length + m.allowed
}

func (g *gzPlusBuffers) request(memory int64) request {
	return request{want: g.known, memory: memory, eventUse: g.eventUse}
}

func (g *gzPlusBuffers) readMember(memory int64) member {
	m := member{rank: g.rank}
	m.length, m.err = g.readNumber(m.rank, "the compressed length", 0, 1<<40)
	m.offset = g.position
	g.position += m.length
	m.skipped = m.err == nil && g.wanted != nil && !g.wanted(m.rank)
	if m.skipped {
		if got, err := io.CopyN(io.Discard, g.in, m.length); err != nil {
			m.err, m.skipped = m.cutShort(got, err), false
		}
		return m
	}
	m.allowed = g.allowance(m.length, memory)
	if m.err != nil || m.allowed == 0 {
		return m
	}
	data := memberData.Get().(*bytes.Buffer)
	data.Reset()
	data.Grow(int(min(m.length, trustedLength)) + bytes.MinRead)
	if got, err := io.CopyN(data, g.in, m.length); err != nil {
		m.err = m.cutShort(got, err)
		return m
	}
	m.data = data
	r := g.request(m.allowed)
	g.decoding.Go(func() buffer { return m.decode(bytes.NewReader(data.Bytes()), r) })
	return m
}

func (g *gzPlusBuffers) stream(m member, memory int64) (b buffer, more bool) {
	rest := &io.LimitedReader{R: g.in, N: m.length}
	b = m.decode(rest, g.request(memory))
	if b.memory > memory {
		return b, false
	}
	if _, err := io.CopyN(io.Discard, rest, rest.N); err != nil {
		return buffer{err: m.cutShort(m.length-rest.N, err)}, false
	}
	g.blocked = false
	return b, true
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
	return buffer{err: containerError(m.rank, m.offset, err)}
}
