package html

import (
	"fmt"
	"path"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// searches is what the folders of stattune say of a page's runs.
type searches struct {
	folders []ask.Folder
	trials  map[*account.Account]trial
	// areAll says that one folder is the whole page, so that its story takes the place of a study.
	areAll bool
}

type trial struct {
	ask.Step
	course   *ask.Course
	folder   string // the name of the one that has it
	isLatest bool   // its search is
}

func newSearches(c Contents) searches {
	s := searches{folders: c.Results, trials: map[*account.Account]trial{}}
	for _, f := range c.Results {
		for i, course := range f.Courses {
			for _, step := range course.Steps {
				if step.Account != nil {
					s.trials[step.Account] = trial{Step: step, course: course, folder: f.Name, isLatest: i == 0}
				}
			}
		}
		hasRecords := len(f.Courses) > 0 && f.Courses[0].Origin != ""
		s.areAll = len(c.Set.Paths) == 1 && c.History == nil && (hasRecords || f.Verified != nil)
	}
	return s
}

// wins reports whether a run is one of the winner of its folder's latest search.
func (s searches) wins(run *account.Account) bool {
	return s.trials[run].isLatest && s.trials[run].Wins
}

// recorded returns the trial of a run. Those of version 1 have no records, and are plain runs.
func (s searches) recorded(run *account.Account) (t trial, isTrial bool) {
	t, isTrial = s.trials[run]
	return t, isTrial && (s.areAll || t.course.Origin != "")
}

// program names that of a page without runs.
func (s searches) program() string {
	for _, f := range s.folders {
		for _, search := range append([]*load.Search{f.Verified}, f.Searches...) {
			if search == nil {
				continue
			}
			var names text.Distinct
			for _, name := range ask.Compiled(search) {
				names.Add(path.Base(name))
			}
			if names.Names != nil {
				return names.List(3)
			}
		}
	}
	return "stattune"
}

// latest leaves out the builds of earlier searches.
func (s searches) latest(programs []*sweep.Program) []*sweep.Program {
	return slices.DeleteFunc(slices.Clone(programs), func(p *sweep.Program) bool {
		t, isTrial := s.trials[p.Fastest.Typical]
		return isTrial && !t.isLatest
	})
}

// nameOf returns "" for a run that is no trial.
func (s searches) nameOf(run *account.Account) string {
	t, isTrial := s.recorded(run)
	if !isTrial {
		return ""
	}
	role, place := "", ""
	if !s.areAll {
		place = " in " + text.Escape(t.folder)
	}
	switch {
	case !t.isLatest:
		role = ", of an earlier search"
	case t.Wins && t.course.Summary == nil:
		role = ", the best so far"
	case t.Wins:
		role = ", the winner"
	}
	return fmt.Sprintf("Trial %d%s%s: %s", t.Number, place, role, wording.Built(t.Candidate))
}

// inform lets advice on a run know what its search has tried. That overrules a study of one build.
func (s searches) inform(e *advice.Evidence, run *account.Account) {
	if t, isTrial := s.recorded(run); isTrial {
		e.Study, e.Tried = nil, t.course.Tried(t.Wins && t.course.Summary != nil)
	}
}

// document takes the advice on the winners that are shown, by the names of their folders.
func (s searches) document(shown map[string]*advice.Report) (d document.Document) {
	for _, f := range s.folders {
		story := document.Searches(f.Courses, f.Verified, shown[f.Name])
		for i, section := range story {
			if len(s.folders) > 1 {
				section.Title = text.Escape(f.Name) + ": " + section.Title
			}
			section.IsAside = section.IsAside || !s.areAll && i > 0
		}
		d = append(d, story...)
	}
	return d
}
