package convert

import (
	"cmp"
	"io"

	"github.com/dvmstat/dvmstat/internal/parallel"
	"github.com/dvmstat/dvmstat/statfile"
)

// Survey reads a file to its end without keeping it, and returns its plan and its warnings.
func (t Target) Survey(options statfile.ReadOptions, content io.Reader, path string) (*Plan, []string, error) {
	options.ReuseEvents = true
	r, err := options.NewReader(content)
	if err != nil {
		return nil, nil, err
	}
	plan := t.Plan(r.Header(), path)
	for p, err := range r.All() {
		if err != nil {
			return nil, nil, err
		}
		plan.Survey(p)
	}
	return plan, r.Warnings(), nil
}

// Copy reads a surveyed file again, and writes it as planned.
func (p *Plan) Copy(out io.Writer, writing statfile.WriteOptions, content io.Reader, reading statfile.ReadOptions) error {
	// Compressing in parallel holds a process for each lane, and leaves as many as garbage.
	oneByOne := p.largestModel*int64(2*parallel.Workers()+4) > reading.MaxMemory
	reading.ReuseEvents = oneByOne
	r, err := reading.NewReader(content)
	if err != nil {
		return err
	}
	w, err := writing.NewWriter(out, p.Header(), r.Count())
	if err != nil {
		return err
	}
	var readErr error
	processes := func(yield func(*statfile.Process) bool) {
		for process, err := range r.All() {
			if readErr = err; err != nil {
				return
			}
			if p.apply(process); !yield(process) {
				return
			}
		}
	}
	if oneByOne {
		for process := range processes {
			if err := w.Write(process); err != nil {
				return err
			}
		}
	} else {
		err = w.WriteAll(processes)
	}
	return cmp.Or(readErr, err, w.Close())
}
