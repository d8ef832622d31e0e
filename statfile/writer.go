package statfile

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/sparsez"
)

// Writer writes a file one process at a time. Its output is the same as that of [Encode].
type Writer struct {
	options  WriteOptions
	encoder  *encoder
	out      *bufio.Writer // keeps the first error
	deflater sparsez.Deflater
	joined   sparsez.Segment // the parts of a buffer so far
	gzip     sparsez.GzipJoiner
	written  int
	closed   bool
}

// NewWriter starts a file of that many processes with the default options.
func NewWriter(w io.Writer, h Header, processes int) (*Writer, error) {
	return WriteOptions{}.NewWriter(w, h, processes)
}

// NewWriter starts a file of that many processes. The header needs a BufferSize,
// because the file states it first; see [Header.BufferUse]. Without a Grid, the
// processes stand in one row.
func (o WriteOptions) NewWriter(w io.Writer, h Header, processes int) (*Writer, error) {
	if err := validateHeader(h, processes); err != nil {
		return nil, err
	}
	h.Grid = o.grid(h.Grid, processes)
	return &Writer{options: o, encoder: newEncoder(h, processes), out: bufio.NewWriterSize(w, 64<<10)}, nil
}

func (o WriteOptions) grid(grid []int, processes int) []int {
	if len(grid) == 0 && processes > 1 || o.Remains.hasGaps() {
		return []int{processes}
	}
	return grid
}

// Write writes the next process. If it refuses p, with an [*Error] or a
// [*LossError], it has written none of it.
func (w *Writer) Write(p *Process) error {
	p, err := w.admit(w.written, p)
	if err != nil {
		return err
	}
	if err := w.writeChecked(p); err != nil {
		return err
	}
	return w.out.Flush()
}

// admit checks p, and returns it as it is to be written.
func (w *Writer) admit(rank int, p *Process) (*Process, error) {
	if rank == w.encoder.processes {
		return nil, fileError(fmt.Errorf("all %d processes are already written", rank))
	}
	if p != nil && w.options.Remains.hasGaps() {
		rank = p.Rank // the one that the user knows it by
		p = w.options.Remains.closed(p)
	}
	return p, w.check(rank, p)
}

// Close ends the file. It does not close the io.Writer.
func (w *Writer) Close() error {
	if w.written < w.encoder.processes {
		return fileError(fmt.Errorf("only %d of %d processes were written", w.written, w.encoder.processes))
	}
	if w.encoder.header.Container == Gzip && !w.closed {
		w.gzip.Finish(w.out)
	}
	w.closed = true
	return w.out.Flush()
}

// check validates p and finds what the target would lose of it.
func (w *Writer) check(rank int, p *Process) error {
	e := w.encoder
	at, err := validateProcess(p)
	if err == nil {
		err = checkFit(e.header.BufferUse(p), e.header.BufferSize)
	}
	if err != nil {
		return &Error{Rank: rank, Record: at.String(), Offset: None, Err: err}
	}

	e.onLoss = func(at place, field, reason string) {
		loss := &LossError{Rank: rank, Record: at.String(), Field: field, Reason: reason}
		if at.record == recordInterval {
			iv := &p.Intervals[at.index]
			loss.Record += fmt.Sprintf(" (%s:%d)", iv.Source, iv.Line)
		}
		if w.options.OnLoss != nil {
			w.options.OnLoss(loss)
		} else {
			err, e.onLoss = loss, nil
		}
	}
	e.encode(nullSink{}, e.shape.whole(p))
	e.onLoss = nil
	return err
}

func checkFit(used int64, bufferSize int) error {
	if used > int64(bufferSize) && used <= MaxBufferSize {
		return fmt.Errorf("it needs %d bytes, but the buffer size is %d", used, bufferSize)
	}
	return checkLimit("the buffer size it needs", uint64(used), MaxBufferSize)
}

func (w *Writer) writeChecked(p *Process) error {
	switch e := w.encoder; {
	case e.header.Container == Raw:
		e.encode(rawSink{w.out}, e.shape.whole(p))
		return w.wrote()
	case len(p.Events) <= eventsPerPart:
		return w.writeSegment(e.compress(&w.deflater, e.shape.whole(p)))
	}
	return w.compressAll(slices.Values([]*Process{p}))
}

func (w *Writer) writeSegment(s sparsez.Segment) error {
	h := w.encoder.header
	if h.Container == Gzip {
		w.gzip.Append(w.out, s)
		return w.wrote()
	}
	if w.written == 0 {
		fmt.Fprintf(w.out, "%d\x00%d\x00", h.BufferSize, w.encoder.processes)
	}
	fmt.Fprintf(w.out, "%010d\x00", s.ZlibSize())
	s.WriteZlib(w.out)
	return w.wrote()
}

// wrote counts a process, and returns the first error of any write so far.
func (w *Writer) wrote() error {
	if _, err := w.out.Write(nil); err != nil {
		return err
	}
	w.written++
	if w.options.Progress != nil {
		w.options.Progress(w.written, w.encoder.processes)
	}
	return nil
}

type rawSink struct{ out *bufio.Writer }

func (s rawSink) Add(p []byte) { s.out.Write(p) }

func (s rawSink) AddRecords(p []byte, _ sparsez.Records) { s.Add(p) }

func (s rawSink) AddZeros(n int64) {
	for ; n > 0; n -= int64(len(zeros)) {
		s.Add(zeros[:min(n, int64(len(zeros)))])
	}
}

func (s rawSink) AddRepeats(period []byte, count int) {
	for range count {
		s.Add(period)
	}
}
