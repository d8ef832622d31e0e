package html

import (
	"fmt"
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
	folders []folder
	trials  map[*account.Account]trial
	// areAll says that one folder is the whole page, so that its story takes the place of a study.
	areAll bool
}

type folder struct {
	*load.Results
	courses []*ask.Course
}

type trial struct {
	ask.Step
	course   *ask.Course
	isLatest bool // its search is
}

func newSearches(c Contents) searches {
	s := searches{trials: map[*account.Account]trial{}}
	for _, r := range c.Results {
		f := folder{Results: r}
		for i, search := range r.Searches {
			if search.Origin == "" && search.Summary == nil && len(r.Searches) == 1 { // it is just a study
				continue
			}
			course := ask.CourseOf(search)
			f.courses = append(f.courses, course)
			for _, step := range course.Steps {
				if step.Account != nil {
					s.trials[step.Account] = trial{Step: step, course: course, isLatest: i == 0}
				}
			}
		}
		s.folders = append(s.folders, f)
		hasRecords := len(f.courses) > 0 && f.courses[0].Origin != ""
		s.areAll = len(c.Set.Paths) == 1 && c.History == nil && (hasRecords || r.Verified != nil)
	}
	return s
}

// opens reports whether a run is one of the winner that the page is about.
func (s searches) opens(run *account.Account) bool {
	return s.areAll && s.trials[run].isLatest && s.trials[run].Wins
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
	t, isTrial := s.trials[run]
	if !isTrial || !s.areAll {
		return ""
	}
	role := ""
	switch {
	case !t.isLatest:
		role = ", of an earlier search"
	case t.Wins && t.course.Summary == nil:
		role = ", the best so far"
	case t.Wins:
		role = ", the winner"
	}
	return fmt.Sprintf("Trial %d%s: %s", t.Number, role, wording.Built(t.Candidate))
}

// inform lets advice on a run know what its search has tried. That overrules a study of one build.
func (s searches) inform(e *advice.Evidence, run *account.Account) {
	if t, isTrial := s.trials[run]; isTrial && s.areAll {
		e.Study, e.Tried = nil, t.course.Tried(t.Wins && t.course.Summary != nil)
	}
}

// document takes the advice on the winner, or nil.
func (s searches) document(shown *advice.Report) (d document.Document) {
	for _, f := range s.folders {
		story := document.Searches(f.courses, f.Verified, shown)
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
