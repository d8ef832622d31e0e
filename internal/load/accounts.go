package load

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Set is the runs that some paths lead to.
type Set struct {
	Paths   []string
	ByPath  [][]*account.Account
	Skipped []Skipped

	details keeper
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
	s := &Set{Paths: paths, ByPath: make([][]*account.Account, len(paths))}
	s.details.room = l.MaxMemory / 4
	store, reader := repeats.Store{MaxMemory: l.MaxMemory}, keep.reader()
	skipped, err := Each(l, paths, reader, func(f File[*Detail]) error {
		run := f.Value.Account
		s.ByPath[f.Argument] = append(s.ByPath[f.Argument], run)
		err := store.Add(run)
		s.details.add(f.Value, f.Argument)
		return err
	})
	if err != nil {
		s.Close()
		return nil, err
	}
	s.Skipped = skipped
	for i, found := range s.ByPath {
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
			s.Skipped = append(s.Skipped, Skipped{Name: run.Name, Reason: run.Flaw, Argument: argument})
		}
		return run.Flaw != ""
	})
}

// Sound drops every run that has a flaw, and returns the others.
func (l *Loader) Sound(s *Set) []*account.Account {
	for i := range s.ByPath {
		l.dropFlawed(s, i)
	}
	return s.All()
}

// WarnOf says each warning of some runs once, however many have it.
func (l *Loader) WarnOf(runs []*account.Account) {
	const most = 10
	var warnings text.Distinct
	var owners [][]string
	for _, run := range runs {
		for _, w := range run.Warnings {
			i := warnings.Add(w)
			if i == len(owners) {
				owners = append(owners, nil)
			}
			owners[i] = append(owners[i], run.Name)
		}
	}
	for i, w := range warnings.Names[:min(len(owners), most)] {
		l.Observer.Warn((&text.Distinct{Names: owners[i]}).List(2) + ": " + w)
	}
	if len(owners) > most {
		l.Observer.Warn(fmt.Sprintf("%d more; statdump check lists every warning", len(owners)-most))
	}
}
