package convert

import (
	"io"
	"iter"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/parallel"
	"github.com/dvmstat/dvmstat/statfile"
)

// ReadSmall reads a whole file. It gives statfile.ErrMemory as soon as a
// process shows that streaming is the better way.
func ReadSmall(options statfile.ReadOptions, content io.Reader) (*statfile.File, error) {
	const smallModel = 16 << 20
	options.MaxMemory, options.Retain = min(options.MaxMemory, smallModel), true
	r, err := options.NewReader(content)
	if err != nil {
		return nil, err
	}
	f := &statfile.File{Header: r.Header()}
	for p, err := range r.All() {
		if err != nil {
			return nil, err
		}
		if p.Memory()*int64(r.Count()) > options.MaxMemory {
			return nil, statfile.ErrMemory
		}
		f.Processes = append(f.Processes, p)
	}
	f.Missing, f.Warnings = r.Missing(), r.Warnings()
	return f, nil
}

// Survey reads as much of a file as its plan needs, without keeping it: the output
// begins with the buffer size, which may depend on every process.
func (t Target) Survey(options statfile.ReadOptions, content io.Reader, path string) (*Plan, error) {
	options.ReuseEvents = true
	r, err := options.NewReader(content)
	if err != nil {
		return nil, err
	}
	plan := t.Plan(r.Header(), path)
	if options.Salvage {
		return plan, plan.SurveyAll(r, true)
	}
	for p, err := range r.All() {
		if err != nil {
			return nil, err
		}
		plan.Survey(p)
		if plan.to.BufferSize > 0 && (t.BufferSize != nil || !plan.widens()) {
			break
		}
	}
	plan.processes = r.Count()
	return plan, nil
}

// widens reports whether any record can be longer in the output.
func (p *Plan) widens() bool {
	from, to := p.from.Arch, p.to.Arch
	return p.target.Anonymize || p.to.Generation > p.from.Generation || to.Short != from.Short ||
		to.Long != from.Long || to.Pointer != from.Pointer || to.Double != from.Double
}

// Copy reads a surveyed file again, writes it as planned, and returns its warnings.
func (p *Plan) Copy(
	out io.Writer, writing statfile.WriteOptions, content io.Reader, reading statfile.ReadOptions,
) (warnings []string, err error) {
	reading.ReuseEvents = true
	r, err := reading.NewReader(content)
	if err != nil {
		return nil, err
	}
	err = p.Write(out, writing, r, reading.MaxMemory)
	return r.Warnings(), err
}

// Source gives processes one at a time. It may reuse the events of one for the next.
type Source interface {
	Missing() []int
	All() iter.Seq2[*statfile.Process, error]
}

// Write writes the surveyed processes as planned, within a limit on memory.
func (p *Plan) Write(out io.Writer, writing statfile.WriteOptions, source Source, memory int64) error {
	const mostInParallel = 32 << 20
	writing.Remains = &p.remains
	w, err := writing.NewWriter(out, p.Header(), p.processes)
	if err != nil {
		return err
	}
	next, stop := iter.Pull2(source.All())
	defer stop()
	// Compressing in parallel holds a process for each lane, and leaves as many as garbage.
	// So a large one ends a batch, and is written alone.
	var large *statfile.Process
	var readErr error
	batch := func(yield func(*statfile.Process) bool) {
		for process, err, more := next(); more; process, err, more = next() {
			readErr = err
			if err != nil {
				return
			}
			p.measure(process)
			if process.Memory() > min(memory/int64(2*parallel.Workers()+4), mostInParallel) {
				large = process
				return
			}
			process.Events = slices.Clone(process.Events)
			if !yield(process) {
				return
			}
		}
	}
	for {
		if err := w.WriteAll(batch); err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
		if large == nil {
			return w.Close()
		}
		if err := w.Write(large); err != nil {
			return err
		}
		large = nil
	}
}
