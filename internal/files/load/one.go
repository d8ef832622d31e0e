package load

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/files/ingest"
	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// One reads the statistics file at path, or the only one in the folder or archive there.
func One[T any](l *Loader, path string, r Reader[T]) (value T, err error) {
	if err := l.Observer.Begin([]string{path}); err != nil {
		return value, err
	}
	defer l.Observer.End()
	var names []string
	for s := range r.find(l, path) {
		if s.Found && !s.HoldsRun() {
			_, problem := Figures.consume(l, s, l.MaxMemory)
			l.Skip(problem)
			continue
		}
		names = append(names, s.Name)
		if len(names) == 1 && (!s.Found || l.count(path) == 1) {
			value, err = r.consume(l, s, l.MaxMemory)
		}
		s.Close()
	}
	switch {
	case len(names) == 0:
		err = r.holdsNothing(path)
	case len(names) > 1:
		err = holdsSeveral(path, len(names), names[0])
	}
	return value, err
}

func holdsSeveral(path string, count int, example string) error {
	return fmt.Errorf("%s holds %d statistics files, such as %s; name one, or give them all to statdump sweep",
		text.InputName(path), count, example)
}

// count returns how many statistics files a path leads to. A pipe counts as one.
func (l *Loader) count(path string) (count int) {
	if !input.OnDisk(path) {
		return 1
	}
	for s := range l.finder().Find(path) {
		s.Close()
		if s.IsRun || !s.Found {
			count++
		}
	}
	return count
}

// Figures is the Reader of a run's figures, from any form of input.
var Figures = Reader[*analysis.Run]{Read: func(options statfile.ReadOptions, s *input.Stream) (*analysis.Run, error) {
	return analyze(analysis.Options{Input: options}, s)
}}

func analyze(options analysis.Options, s *input.Stream) (*analysis.Run, error) {
	if s.Form != "" {
		return ingest.Read(s.Form, s, options.Input)
	}
	return options.Read(s)
}

// OneRun reads the run at path, in any form, or the only one in the folder or archive there.
func (l *Loader) OneRun(path string) (*Set, *Detail, error) {
	s, err := l.Accounts([]string{path}, KeepFigures)
	if err != nil {
		return nil, nil, err
	}
	if all := s.All(); len(all) > 1 {
		return nil, nil, holdsSeveral(path, len(all), all[0].Name)
	}
	return s, s.Typical(repeats.New(s.All()...)), nil
}

// Records returns the Reader of a run's figures that takes only a statistics file.
func Records(needs string) Reader[*analysis.Run] {
	return Reader[*analysis.Run]{Read: Figures.Read, Needs: needs}
}
