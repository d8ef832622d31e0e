// Package convert prepares a decoded file for writing in another form.
package convert

import (
	"fmt"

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

// Apply changes f, and returns what the user should know about the change.
func (t Target) Apply(f *statfile.File) (notes []string) {
	wasClassic := f.Generation == statfile.Classic
	change(&f.Arch, t.Arch)
	change(&f.Generation, t.Generation)
	change(&f.Container, t.Container)
	change(&f.BufferSize, t.BufferSize)
	if t.Anonymize {
		anonymize(f)
	}

	if wasClassic != (f.Generation == statfile.Classic) {
		notes = append(notes, "classic files count user and I/O time by matrix column, and DVMH files by row, "+
			"so time will be split differently between program, runtime and I/O")
	}
	if t.BufferSize != nil {
		return notes
	}
	var needed int64
	for _, p := range f.Processes {
		needed = max(needed, f.BufferUse(p))
	}
	if needed > int64(f.BufferSize) {
		notes = append(notes, fmt.Sprintf("the records no longer fit the buffer, so it grew from %d to %d bytes", f.BufferSize, needed))
		f.BufferSize = 0
	}
	return notes
}

func change[T any](value, to *T) {
	if to != nil {
		*value = *to
	}
}

// anonymize numbers names in order of appearance. A hash would let anybody test a guess.
func anonymize(f *statfile.File) {
	host, platform, source := aliases("host"), aliases("platform"), aliases("source")
	for _, p := range f.Processes {
		p.Host, p.Platform = host(p.Host), platform(p.Platform)
		for i := range p.Intervals {
			p.Intervals[i].Source = source(p.Intervals[i].Source)
		}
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
