// Package convert prepares statistics files for writing in another form.
package convert

import (
	"fmt"
	"math"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

// Target is the form to write. What is nil stays as in the input.
type Target struct {
	Arch       *layout.Arch
	Generation *statfile.Generation
	Container  *statfile.Container
	BufferSize *int // 0 is the smallest that holds every process
	Anonymize  bool
}

// Plan is the conversion of one file. Every process passes through its Survey.
type Plan struct {
	target   Target
	from, to statfile.Header
	path     string

	host, platform, source func(name string) string
	needed                 int64
	first                  identity
	processes              int
	pitfalls               pitfalls
	remains                statfile.Remains
}

// Plan starts on a file with that header, to be written to path.
func (t Target) Plan(h statfile.Header, path string) *Plan {
	p := &Plan{
		target: t, from: h, to: h, path: path, host: aliases("host"), platform: aliases("platform"),
		source: aliases("source"),
	}
	p.to.Container = containerFor(path, h.Container)
	change(&p.to.Arch, t.Arch)
	change(&p.to.Generation, t.Generation)
	change(&p.to.Container, t.Container)
	change(&p.to.BufferSize, t.BufferSize)
	return p
}

// Survey changes the next process as the target asks, and takes its measure.
func (p *Plan) Survey(process *statfile.Process) {
	if p.needed == 0 {
		p.first = identify(process)
	}
	p.processes++
	p.measure(process)
}

func (p *Plan) measure(process *statfile.Process) {
	p.apply(process)
	p.needed = max(p.needed, p.to.BufferUse(process), 1)
	p.pitfalls.inspect(process)
}

// SurveyAll surveys what is left of a source. If that may lack ranks, Write then closes their gaps.
func (p *Plan) SurveyAll(source Source, mayLackRanks bool) error {
	for process, err := range source.All() {
		if err != nil {
			return err
		}
		p.Survey(process)
		if mayLackRanks {
			p.remains.Add(process)
		}
	}
	p.Omit(source.Missing())
	return nil
}

// Omit says which ranks the input lacks.
func (p *Plan) Omit(missing []int) { p.remains.Missing = missing }

// Processes returns how many the output will have. It is known once the input is surveyed.
func (p *Plan) Processes() int { return p.processes }

// Header returns that of the output.
func (p *Plan) Header() statfile.Header {
	h := p.to
	if h.BufferSize == 0 || p.grows() {
		h.BufferSize = int(min(p.needed, statfile.MaxBufferSize))
	}
	return h
}

func (p *Plan) grows() bool {
	return p.target.BufferSize == nil && p.from.BufferSize > 0 && p.needed > int64(p.from.BufferSize)
}

// Notes returns what the user should know about the change.
func (p *Plan) Notes() (notes []string) {
	if (p.from.Generation == statfile.Classic) != (p.to.Generation == statfile.Classic) {
		notes = append(notes, dvm.WarnOtherSplit)
	}
	if p.grows() {
		notes = append(notes, fmt.Sprintf("the records no longer fit the buffer, so it grew from %d to %d bytes",
			p.from.BufferSize, p.needed))
	}
	if len(p.remains.Missing) > 0 {
		notes = append(notes, "the remaining processes are numbered again from 0, in a grid of one row")
	}
	return notes
}

// identity is what no conversion changes, and no two runs share.
type identity struct {
	seconds   float32 // of the root
	intervals int     // only if it has none, since an edit may add some
}

func identify(p *statfile.Process) identity {
	var id identity
	for _, c := range p.Intervals[0].Times {
		id.seconds += float32(c.Productive) + float32(c.Lost)
	}
	if id.seconds == 0 || math.IsNaN(float64(id.seconds)) {
		id = identity{intervals: len(p.Intervals)}
	}
	return id
}

// IsSameRun reports whether a process of another file is the first of those being converted.
func (p *Plan) IsSameRun(other *statfile.Process) bool { return identify(other) == p.first }

func change[T any](value, to *T) {
	if to != nil {
		*value = *to
	}
}

// apply numbers names in order of appearance. A hash would let anybody test a guess.
func (p *Plan) apply(process *statfile.Process) {
	if !p.target.Anonymize {
		return
	}
	process.Host, process.Platform = p.host(process.Host), p.platform(process.Platform)
	for i := range process.Intervals {
		process.Intervals[i].Source = p.source(process.Intervals[i].Source)
	}
}

func aliases(prefix string) func(name string) string {
	given := map[string]string{"": ""}
	return func(name string) string {
		if _, known := given[name]; !known {
			given[name] = fmt.Sprint(prefix, len(given))
		}
		return given[name]
	}
}
