package analysis

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/dvmstat/dvmstat/statfile"
)

// Options changes how a file is read and analyzed. The zero value is the default.
type Options struct {
	// Input says how to read. Its MaxMemory bounds all that the analysis keeps. Retain is
	// implied, and ReuseEvents and Sink are not used.
	Input statfile.ReadOptions

	// OnCalls, if set, is given each process's calls as they pass.
	OnCalls CallsFunc

	// SkipPairing saves the time and the memory of pairing time stamps. Synchronization, variation
	// and overlap are then NaN. The stamps are still checked, so the warnings are the same.
	SkipPairing bool
}

// ReadFile reads and analyzes the file at path, one process at a time.
func ReadFile(path string) (*Run, error) { return Options{}.ReadFile(path) }

// Read reads and analyzes a file from r, one process at a time.
func Read(r io.Reader) (*Run, error) { return Options{}.Read(r) }

// ReadFile reads and analyzes the file at path.
func (o Options) ReadFile(path string) (*Run, error) {
	o.Input.Name = cmp.Or(o.Input.Name, path)
	file, err := os.Open(path)
	if err != nil {
		return nil, &statfile.Error{
			Path: o.Input.Name, Rank: statfile.None, Offset: statfile.None, Err: errors.Unwrap(err),
		}
	}
	defer file.Close()
	return o.Read(file)
}

// Read reads and analyzes a file from src.
func (o Options) Read(src io.Reader) (*Run, error) {
	o.Input.Retain = true
	a := &Analyzer{OnCalls: o.OnCalls, skips: o.SkipPairing}
	digests := &digester{
		needs: a.needs(), maxMemory: cmp.Or(o.Input.MaxMemory, statfile.DefaultMaxMemory), byRank: map[int]*digest{},
	}
	o.Input.Sink = digests
	r, err := o.Input.NewReader(src)
	if err != nil {
		return nil, err
	}
	a.run = &Run{Name: o.Input.Name, Header: r.Header()}
	for p, err := range r.All() {
		if err != nil {
			return nil, err
		}
		d := digests.take(p)
		err = r.Hold(a.memoryFor(d))
		if err == nil {
			err = a.add(d)
		}
		if err == nil {
			err = r.Hold(a.grown())
		}
		if err != nil {
			return nil, err
		}
	}
	return a.Finish(r.Missing(), r.Warnings())
}
