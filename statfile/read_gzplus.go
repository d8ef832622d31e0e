package statfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
)

// trustedLength is the most that is allocated on a member's word, once its first bytes have come.
// Untouched, it costs nothing.
const trustedLength = 32 << 20

// gzPlusBuffers reads the members of a gz+ file. Each of its goroutines ends by
// itself, so it needs no Close.
type gzPlusBuffers struct {
	in       *input
	known    extent
	position int64
	rank     int // of the next member in the input
	queue    []member
	decoding parallel.Queue[buffer] // those in the queue that have their data
	blocked  bool                   // nothing can be read beyond the last member in the queue
	retained bool                   // the caller keeps all processes
	eventUse
	wanted func(rank int) bool // nil for all
	lister *lister
}

// memberData outlives a file, since a sweep reads thousands.
var memberData = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func openGzPlus(in *input, use eventUse, retained bool, l *lister) (*gzPlusBuffers, error) {
	g := &gzPlusBuffers{in: in, eventUse: use, retained: retained, lister: l}
	size, err := g.readNumber(None, "lbuf", "the buffer size (lbuf)", 1, MaxBufferSize)
	if err != nil {
		return nil, err
	}
	processes, err := g.readNumber(None, "proccount", "the number of processes (proccount)", 1, MaxProcesses)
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
func (g *gzPlusBuffers) readNumber(rank int, name, what string, least, most uint64) (int64, *Error) {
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
	g.lister.showNumber(rank, g.position, name, head[:min(len(digits)+1, len(head))], n, err)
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
		g.rank++
	}
	m := g.queue[0]
	g.queue = g.queue[1:]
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
		b = m.decode(bytes.NewReader(m.data.Bytes()), g.request(m, memory))
	}
	memberData.Put(m.data)
	return b, true
}

func (g *gzPlusBuffers) request(m member, memory int64) request {
	return request{want: g.known, memory: memory, isListed: g.lister.wants(m.rank), eventUse: g.eventUse}
}

func (g *gzPlusBuffers) readMember(memory int64) member {
	m := member{rank: g.rank}
	m.length, m.err = g.readNumber(m.rank, "length", "the compressed length", 0, 1<<40)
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
	if _, err := g.in.Peek(int(min(m.length, int64(len(zeros))))); err == nil {
		data.Grow(int(min(m.length, trustedLength)) + bytes.MinRead)
	}
	if got, err := io.CopyN(data, g.in, m.length); err != nil {
		m.err = m.cutShort(got, err)
		return m
	}
	m.data = data
	r := g.request(m, m.allowed)
	g.decoding.Go(func() buffer { return m.decode(bytes.NewReader(data.Bytes()), r) })
	return m
}

func (g *gzPlusBuffers) stream(m member, memory int64) (b buffer, more bool) {
	rest := &io.LimitedReader{R: g.in, N: m.length}
	g.lister.showContainer(Span{Rank: m.rank, Offset: m.offset, Size: m.length, Name: "zlib stream"})
	b = m.decode(rest, g.request(m, memory))
	if b.memory > memory {
		return b, false
	}
	if _, err := io.CopyN(io.Discard, rest, rest.N); err != nil {
		return b.refused(m.cutShort(m.length-rest.N, err)), false
	}
	g.blocked = false
	return b, true
}
