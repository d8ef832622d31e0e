package ask

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Folder is one of stattune's, with the courses of its searches.
type Folder struct {
	*load.Results
	Courses []*Course // the latest first; none if it is just a study
}

var redirectedInput = text.Pattern(` <([\w.-]+)\n$`)

// Folders reads those among the paths that led to a set.
func Folders(s *load.Set, paths []string) (all []Folder, err error) {
	results, err := s.Results(paths)
	if err != nil {
		return nil, err
	}
	for _, given := range paths {
		if store.IsFolder(given) && len(all) < len(results) {
			all = append(all, folderOf(results[len(all)], &store.Folder{Path: given}))
		}
	}
	return all, nil
}

func folderOf(r *load.Results, stored *store.Folder) Folder {
	f := Folder{Results: r}
	for _, search := range r.Searches {
		if search.Origin == "" && search.Summary == nil && len(r.Searches) == 1 {
			continue
		}
		course := CourseOf(search)
		if m := redirectedInput().FindStringSubmatch(stored.Text(store.BestName, "run.sh")); m != nil {
			course.Input = path.Join(store.BestName, m[1])
		}
		f.Courses = append(f.Courses, course)
	}
	return f
}

// Compiled returns the sources that the build of a search gave to a compiler, by their paths in the working folder.
func Compiled(s *load.Search) []string {
	var names text.Distinct
	for _, call := range s.Calls {
		for _, word := range call.Words {
			if store.IsSource(word) && word[0] != '-' && !path.IsAbs(word) {
				names.Add(path.Join(filepath.ToSlash(call.Folder), word))
			}
		}
	}
	return names.Names
}

// chooseBuild takes one of the programs that the paths led to, and says which. It returns nil unless they are several
// builds that a search has recorded. The wanted version may be empty.
func chooseBuild(l *load.Loader, programs []*repeats.Program, paths []string, wanted string) *repeats.Program {
	isOther := func(p *repeats.Program) bool { return p.Record().Version() == "" || p.Source() != programs[0].Source() }
	if len(programs) < 2 || slices.ContainsFunc(programs, isOther) {
		return nil
	}
	chosen := latestBest(programs, paths)
	for _, p := range programs {
		if p.Record().Version() == wanted {
			chosen = p
		}
	}
	l.Observer.Warn(fmt.Sprintf("these runs are of %d builds or variants, which are not mixed; this is about %s",
		len(programs), chosen.Name))
	return chosen
}

// sharedBuild returns the version of a build that several grids' folders in one search all have, or "".
func sharedBuild(s *load.Set, paths []string) string {
	if len(paths) < 2 {
		return ""
	}
	search := filepath.Dir(filepath.Clean(paths[0]))
	isOutside := func(path string) bool { return filepath.Dir(filepath.Clean(path)) != search }
	if !store.IsFolder(search) || slices.ContainsFunc(paths, isOutside) {
		return ""
	}
	shared := repeats.Group(s.ByPath[0])
	for _, runs := range s.ByPath {
		shared = slices.DeleteFunc(shared, func(p *repeats.Program) bool {
			isOfBuild := func(run *account.Account) bool { return run.Record.Version() == p.Record().Version() }
			return !slices.ContainsFunc(runs, isOfBuild)
		})
	}
	if len(shared) == 0 {
		return ""
	}
	return latestBest(shared, []string{search}).Record().Version()
}

// latestBest prefers the winner to the fastest, which may be a rejected build with one lucky run.
func latestBest(programs []*repeats.Program, paths []string) *repeats.Program {
	latest := slices.MaxFunc(programs, func(a, b *repeats.Program) int { return a.Record().Number - b.Record().Number })
	current := slices.DeleteFunc(slices.Clone(programs), func(p *repeats.Program) bool {
		return p.Record().Origin != latest.Record().Origin
	})
	for _, given := range paths {
		summary := (&store.Folder{Path: given}).Summary()
		if summary == nil || summary.Best == nil {
			continue
		}
		winner := summary.Origin + summary.Best.Variant.Key()
		for _, p := range current {
			if p.Record().Version() == winner {
				return p
			}
		}
	}
	return slices.MinFunc(current, func(a, b *repeats.Program) int { return repeats.ByTime(a.Fastest(), b.Fastest()) })
}
