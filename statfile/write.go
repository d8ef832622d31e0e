package statfile

import (
	"io"
	"iter"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
)

// WriteOptions changes how a file is written. The zero value is the default.
type WriteOptions struct {
	// OnLoss, if set, allows loss: it is told of each value that the target cannot
	// hold, and writing goes on. A number becomes the nearest that fits, and data
	// that the generation has no place for is left out.
	OnLoss func(*LossError)

	// Progress, if set, is called after each process is written.
	Progress func(done, total int)

	// Remains, if it has Missing ranks, makes a Writer close the gaps that they leave. Every
	// process must have been added to it. Encode and WriteFile make their own.
	Remains *Remains
}

// WriteFile writes f to path, and refuses any loss. See [WriteOptions.WriteFile].
func WriteFile(path string, f *File) error { return WriteOptions{}.WriteFile(path, f) }

// Encode writes f to w, and refuses any loss. See [WriteOptions.Encode].
func Encode(w io.Writer, f *File) error { return WriteOptions{}.Encode(w, f) }

// WriteFile is Encode to a file. It writes beside path, syncs and renames, so
// that a failure leaves an existing file intact. A device or pipe is written to.
func (o WriteOptions) WriteFile(path string, f *File) error {
	return safefile.Write(path, func(w io.Writer) error { return o.Encode(w, f) })
}

// Encode writes f in the container, architecture and generation of its Header. It
// checks the whole of f before it writes a byte, and leaves f unchanged. The
// output depends on f alone.
//
// A BufferSize of 0 means the smallest that holds every process. Addresses that
// do not fit the target's pointers are replaced. A salvaged file, one with Missing
// ranks, becomes a file of its remaining processes in one row.
func (o WriteOptions) Encode(w io.Writer, f *File) error {
	h, processes := f.Header, slices.Clone(f.Processes)
	o.Remains = &Remains{Missing: f.Missing}
	if o.Remains.hasGaps() {
		for _, p := range processes {
			o.Remains.Add(p)
		}
	}
	h.Grid = o.grid(h.Grid, len(processes))
	if h.BufferSize == 0 {
		for _, p := range processes {
			if p != nil {
				h.BufferSize = max(h.BufferSize, int(min(h.BufferUse(p), MaxBufferSize)))
			}
		}
	}
	writer, err := o.NewWriter(w, h, len(processes))
	if err != nil {
		return err
	}
	for rank, p := range processes {
		processes[rank], err = writer.admit(rank, p)
		if err != nil {
			return err
		}
	}
	if err := writer.writeAll(slices.Values(processes)); err != nil {
		return err
	}
	return writer.Close()
}

// WriteAll is Write for each of the next processes, but compresses several at once.
// They must not change until it returns.
func (w *Writer) WriteAll(processes iter.Seq[*Process]) error {
	var refusal error
	rank := w.written
	err := w.writeAll(func(yield func(*Process) bool) {
		for p := range processes {
			p, refusal = w.admit(rank, p)
			if refusal != nil || !yield(p) {
				return
			}
			rank++
		}
	})
	if err != nil {
		return err
	}
	if err := w.out.Flush(); err != nil { // those before a refused one are written
		return err
	}
	return refusal
}

// writeAll takes checked processes.
func (w *Writer) writeAll(processes iter.Seq[*Process]) error {
	if w.encoder.header.Container != Raw {
		return w.compressAll(processes)
	}
	for p := range processes {
		if err := w.writeChecked(p); err != nil {
			return err
		}
	}
	return nil
}
