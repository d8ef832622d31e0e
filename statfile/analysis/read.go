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
	// Input says how to read. Its MaxMemory bounds all that the analysis keeps. Retain and ReuseEvents are implied.
	Input statfile.ReadOptions

	// OnCalls, if set, is given each process's calls as they pass.
	OnCalls CallsFunc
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
		return nil, &statfile.Error{Path: o.Input.Name, Rank: statfile.None, Offset: statfile.None, Err: errors.Unwrap(err)}
	}
	defer file.Close()
	return o.Read(file)
}

// Read reads and analyzes a file from src.
func (o Options) Read(src io.Reader) (*Run, error) {
	o.Input.Retain, o.Input.ReuseEvents = true, true
	r, err := o.Input.NewReader(src)
	if err != nil {
		return nil, err
	}
	a := NewAnalyzer(r.Header())
	a.OnCalls, a.run.Name = o.OnCalls, o.Input.Name
	for p, err := range r.All() {
		if err == nil {
			err = r.Hold(a.memoryFor(p))
		}
		if err == nil {
			err = cmp.Or(a.add(p), r.Hold(a.grown()))
		}
		if err != nil {
			return nil, err
		}
	}
	return a.Finish(r.Missing(), r.Warnings())
}
