package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// sources finds the program's, as each variant has them and as its build compiles them.
type sources struct {
	ctx      context.Context
	env      *cli.Env
	lab      *lab.Lab
	library  *source.Library // with the user's flags and folders
	views    map[string]*view
	err      error // the first of the lab's, which also ends the search
	stop     context.CancelFunc
	unedited []string // the files of which that has been said
}

// view is the sources with some changes.
type view struct {
	library *source.Library
	sets    map[*account.Account]*source.Set
}

func (s *sources) view(v store.Variant) *view {
	v = v.OfText()
	if known := s.views[v.Key()]; known != nil {
		return known
	}
	folder, calls, err := s.lab.Sources(s.ctx, v)
	if _, isFailure := errors.AsType[build.Failure](err); err != nil && !isFailure && s.err == nil {
		s.err = err
		s.stop()
	}
	folder = cmp.Or(folder, s.lab.Working)
	folders := s.library.Given
	if s.lab.Build != "" || folders == nil { // changes name their files from the first
		folders = append([]string{folder}, folders...)
	}
	var commands []source.Flags
	for _, call := range calls {
		if flags := source.ParseFlags(filepath.Join(folder, call.Folder), call.Words); flags.Sources != nil {
			for i, path := range flags.Sources {
				flags.Sources[i] = behindLinks(path, folder)
			}
			commands = append(commands, flags)
		}
	}
	s.views[v.Key()] = &view{library: s.library.ForBuild(folders, commands...),
		sets: map[*account.Account]*source.Set{}}
	return s.views[v.Key()]
}

// behindLinks returns the path of the file outside a folder to which a link leads, or else the path as it is.
func behindLinks(path, folder string) string {
	physical := func(path string) string {
		path, _ = filepath.Abs(path)
		path, _ = filepath.EvalSymlinks(path) // an empty path has no name from the folder
		return path
	}
	if name, err := filepath.Rel(physical(folder), physical(path)); err == nil && !filepath.IsLocal(name) {
		return filepath.Join(folder, name)
	}
	return path
}

func (s *sources) program(v store.Variant) *program.Program { return s.of(v, nil).Program() }

// of returns the sources that a run names or, for nil, all of the program's.
func (s *sources) of(v store.Variant, run *account.Account) *source.Set {
	w := s.view(v)
	switch {
	case w.sets[run] != nil:
	case run == nil:
		w.sets[run] = w.library.All(s.words()...)
	default:
		w.sets[run] = w.library.Find(run.Outline, run.Name, run.Name)
	}
	return w.sets[run]
}

// nearby returns those of a run that lie in the folder above, since programs are often run in a subfolder.
func (s *sources) nearby(run *account.Account) *source.Set {
	return s.library.FindIn(run.Outline, filepath.Join(s.lab.Working, ".."))
}

// words returns the last part of each word of both commands.
func (s *sources) words() (all []string) {
	for _, word := range strings.Fields(s.lab.Build + " " + strings.Join(s.lab.Launcher.Command, " ")) {
		all = append(all, filepath.Base(strings.Trim(word, `'";`)))
	}
	return all
}

// edits returns the safe ones, and says where only the place of a file prevents some.
func (s *sources) edits(patches store.Variant) []edit.Change {
	proposals := s.of(patches, nil).Edits()
	for _, p := range proposals {
		if p.Obstacle != nil && p.Obstacle.Reason == edit.OutsideFolder && !slices.Contains(s.unedited, p.Source) {
			s.unedited = append(s.unedited, p.Source)
			s.env.Say(p.Source + " is not edited, since it lies outside this folder; to try its edits, start " +
				"stattune in a folder that holds it")
		}
	}
	return edit.Safe(proposals)
}
