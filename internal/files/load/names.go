package load

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// shortenNames takes off each absolute path what all of them share, or else its folders.
func (s *Set) shortenNames() {
	var absolute, folders []string
	for _, path := range s.Paths {
		if filepath.IsAbs(path) {
			absolute, folders = append(absolute, path), append(folders, filepath.Dir(filepath.Clean(path)))
		}
	}
	if absolute == nil {
		return
	}
	var pairs []string
	shared := filepath.FromSlash(text.CommonPath(folders))
	for _, path := range absolute {
		short := filepath.Base(path)
		if rest, err := filepath.Rel(shared, path); err == nil && len(shared) > 1 {
			short = rest
		}
		pairs = append(pairs, filepath.Clean(path), short, path, short)
	}
	shorten := strings.NewReplacer(pairs...).Replace
	s.Paths = slices.Clone(s.Paths)
	for i, path := range s.Paths {
		s.Paths[i] = shorten(path)
	}
	for i := range s.Skipped {
		s.Skipped[i].Name, s.Skipped[i].Reason = shorten(s.Skipped[i].Name), shorten(s.Skipped[i].Reason)
	}
	for _, run := range s.All() {
		run.Name = shorten(run.Name)
		if d := s.Detail(run); d != nil {
			d.Run.Name = run.Name
		}
	}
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
