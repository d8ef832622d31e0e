package statfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadOptions changes how a file is read. The zero value is the default.
type ReadOptions struct {
	// Salvage keeps the processes of a damaged file that are whole, instead of
	// failing. The others are reported as missing, with a warning.
	Salvage bool

	// MaxMemory is the most bytes that the decoded model may hold; 0 means
	// DefaultMaxMemory. Zeros that the model does not store do not count.
	MaxMemory int64

	// Retain tells a Reader that the caller keeps the processes, so that they
	// count against MaxMemory together rather than each alone. ReadFile and Decode
	// imply it.
	Retain bool

	// ReuseEvents tells a Reader that the caller is done with a process's Events once it
	// asks for the next, so that their memory can be used again. Retain then leaves them out.
	ReuseEvents bool

	// Sink, if set, is given the events as they are decoded, and Process.Events stays empty.
	Sink EventSink

	// Name is what errors call the input. ReadFile defaults it to the path.
	Name string
}

// EventSink takes events that need not be kept, on the goroutines that decode them.
type EventSink interface {
	// Open is called for each process once its intervals are read, for several at once. It
	// returns what takes that many events: in blocks that are in order themselves, the latest
	// block first. A block is valid only during the call. Half of the events' usual memory
	// counts against MaxMemory meanwhile.
	//
	// A process may be decoded twice, or turn out damaged, so only what was made of one
	// that a Reader returns is to be trusted.
	Open(h Header, p *Process, count int) func(block []Event)
}

// ReadFile reads the whole file at path.
func ReadFile(path string) (*File, error) { return ReadOptions{}.ReadFile(path) }

// Decode reads a whole file from r.
func Decode(r io.Reader) (*File, error) { return ReadOptions{}.Decode(r) }

// ReadFile reads the whole file at path.
func (o ReadOptions) ReadFile(path string) (*File, error) {
	o.Name = cmp.Or(o.Name, path)
	src, err := os.Open(path)
	if err != nil {
		return nil, o.named(fileError(errors.Unwrap(err)))
	}
	defer src.Close()
	return o.Decode(src)
}

// Decode reads a whole file from r.
func (o ReadOptions) Decode(r io.Reader) (*File, error) {
	o.Retain, o.ReuseEvents = true, false
	reader, err := o.NewReader(r)
	if err != nil {
		return nil, err
	}
	f := &File{Header: reader.Header()}
	for p, err := range reader.All() {
		if err != nil {
			return nil, err
		}
		f.Processes = append(f.Processes, p)
	}
	f.Missing, f.Warnings = reader.Missing(), reader.Warnings()
	return f, nil
}

func (o ReadOptions) named(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Path = o.Name
	}
	return err
}

// refuseDirectory spares the user the system's words for reading one.
func refuseDirectory(r io.Reader) error {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return fileError(fmt.Errorf("%w: it is a directory", ErrNotStatistics))
		}
	}
	return nil
}
