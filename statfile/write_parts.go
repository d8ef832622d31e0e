package statfile

import (
	"iter"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/internal/base/sparsez"
)

// eventsPerPart is fixed, so that the output is the same on any number of cores.
const eventsPerPart = 1 << 18

// part is a stretch of a buffer that is compressed by itself. So one long process can use every core.
type part struct {
	process       *Process
	first, end    int // of its events; the part that has the last one also has all before the gap
	handleNumbers map[uint64]uint64
}

func (s *shape) whole(p *Process) part {
	return part{process: p, end: len(p.Events), handleNumbers: s.handleNumbers(p.Events)}
}

func (p part) beginsBuffer() bool { return p.end == len(p.process.Events) }
func (p part) endsBuffer() bool   { return p.first == 0 }

// parts ranges over those of each process, in the order of the file.
func (s *shape) parts(processes iter.Seq[*Process]) iter.Seq[part] {
	return func(yield func(part) bool) {
		for p := range processes {
			for next, more := s.whole(p), true; more; next.end, more = next.first, !next.endsBuffer() {
				next.first = max(next.end-eventsPerPart, 0)
				if !yield(next) {
					return
				}
			}
		}
	}
}

func (e *encoder) compress(d *sparsez.Deflater, p part) sparsez.Segment {
	d.ZlibOnly = e.header.Container == GzPlus
	d.Reset()
	e.encode(d, p)
	return d.Finish()
}

// compressAll compresses checked processes in parallel, and writes them in order.
func (w *Writer) compressAll(processes iter.Seq[*Process]) error {
	type lane struct {
		encoder  *encoder
		deflater sparsez.Deflater
	}
	type compressed struct {
		part
		segment sparsez.Segment
	}
	for c := range parallel.Map(w.encoder.shape.parts(processes), func(l *lane, p part) compressed {
		if l.encoder == nil {
			l.encoder = newEncoder(w.encoder.header, w.encoder.processes)
		}
		return compressed{part: p, segment: l.encoder.compress(&l.deflater, p)}
	}) {
		segment, isWhole := w.join(c.part, c.segment)
		if !isWhole {
			continue
		}
		if err := w.writeSegment(segment); err != nil {
			return err
		}
	}
	return nil
}

// join takes each part in turn, and returns its buffer's segment with the last.
func (w *Writer) join(p part, s sparsez.Segment) (whole sparsez.Segment, isWhole bool) {
	if p.beginsBuffer() && p.endsBuffer() { // as most are, and need no copy
		return s, true
	}
	if p.beginsBuffer() {
		w.joined.Reset()
	}
	w.joined.Append(s)
	return w.joined, p.endsBuffer()
}
