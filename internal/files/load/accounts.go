package load

import (
	"errors"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Set is the runs that some paths lead to.
type Set struct {
	Paths   []string
	ByPath  [][]*account.Account
	Skipped []Skipped

	details keeper
	origins map[*account.Account]origin
}

// origin is where a run was found.
type origin struct {
	path, given string // its own, and the one that led to it
	argument    int
	variant     store.Variant // by its record
}

// All returns the runs of all paths.
func (s *Set) All() []*account.Account { return slices.Concat(s.ByPath...) }

// Names returns what messages call the paths.
func (s *Set) Names() (names []string) {
	for _, path := range s.Paths {
		names = append(names, text.InputName(path))
	}
	return names
}

// Accounts reads the runs that the paths lead to. A run with a flaw is skipped, unless
// its path leads to no other. The Set must be closed if it keeps calls.
func (l *Loader) Accounts(paths []string, keep Keep) (*Set, error) {
	s := &Set{Paths: paths, ByPath: make([][]*account.Account, len(paths)), origins: map[*account.Account]origin{}}
	s.details.room = l.MaxMemory / 4
	store, reader := repeats.Store{MaxMemory: l.MaxMemory}, keep.reader()
	skipped, err := Each(l, paths, reader, func(f File[*Detail]) error {
		run := f.Value.Account
		s.ByPath[f.Argument] = append(s.ByPath[f.Argument], run)
		s.origins[run] = origin{path: f.Name, given: paths[f.Argument], argument: f.Argument}
		err := store.Add(run)
		s.details.add(f.Value, f.Argument)
		return err
	})
	if err != nil {
		s.Close()
		return nil, err
	}
	s.Skipped = skipped
	parameters := parFiles{}
	for _, run := range s.All() {
		l.label(s, run)
		parameters.weigh(run, s.origins[run].path)
	}
	if len(s.origins) > 1 {
		l.noteEditions(s)
	}
	if l.ShortNames {
		s.shortenNames()
	}
	for i, found := range s.ByPath {
		s.ByPath[i] = l.joinRanks(s, l.distinct(s, found))
		if slices.ContainsFunc(found, func(run *account.Account) bool { return run.Flaw == "" }) {
			l.dropFlawed(s, i)
		}
	}
	return s, nil
}

// dropFlawed notes a path's runs that have a flaw as skipped.
func (l *Loader) dropFlawed(s *Set, argument int) {
	s.ByPath[argument] = slices.DeleteFunc(s.ByPath[argument], func(run *account.Account) bool {
		if run.Flaw != "" {
			l.Skip(errors.New(run.Name + ": " + run.Flaw))
			s.Skipped = append(s.Skipped, Skipped{Name: run.Name, Reason: run.Flaw, Argument: argument, Crashed: true})
		}
		return run.Flaw != ""
	})
}

// DropFlawed drops every run that has a flaw.
func (l *Loader) DropFlawed(s *Set) {
	for i := range s.ByPath {
		l.dropFlawed(s, i)
	}
}

// Sound drops every run that has a flaw, and returns the others of all paths, each once.
func (l *Loader) Sound(s *Set) []*account.Account {
	l.DropFlawed(s)
	return l.Distinct(s)
}

// Distinct returns the runs of all paths, each once.
func (l *Loader) Distinct(s *Set) []*account.Account {
	if len(s.Paths) == 1 {
		return s.All()
	}
	return l.joinRanks(s, l.distinct(s, s.All()))
}

// noteEditions lets the sources beside runs show that those are of different versions.
func (l *Loader) noteEditions(s *Set) {
	editions := source.Editions{}
	for _, run := range s.All() {
		run.Edition = editions.Near(run.Outline.Root().Source, s.origins[run].path, s.origins[run].given)
	}
}
