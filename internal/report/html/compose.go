package html

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/answer/trend"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Contents is what a page is asked to show.
type Contents struct {
	Set *load.Set // read with load.KeepCalls
	// It has a sweep, or a comparison, or a history, or the last two, or none.
	Sweep      []*sweep.Program
	Comparison *compare.Comparison
	History    *trend.History
	Results    []ask.Folder // of the paths that are folders of stattune; with one, the set may have no runs

	Sources      func(*account.Account) *source.Set // finds those of a run
	ShowsSources bool                               // otherwise only the notes draw on them
	Version      string                             // of the program that makes it

	searches searches
}

// Compose chooses the runs to show in full, and makes their parts.
func Compose(c Contents) (Page, error) {
	c.searches = newSearches(c)
	p := c.heading()
	var embedded text.Distinct
	onWinners := map[string]*advice.Report{}
	chosen := c.choose()
	for _, s := range chosen {
		diagnosis := c.diagnose(s)
		if diagnosis.Sources != nil {
			for _, file := range diagnosis.Sources.Files {
				if diagnosis.Record.Origin == "" {
					embedded.Add(file.Path)
				} else { // its path may be one among the sources that the search kept
					embedded.Add(file.Name)
				}
			}
		}
		if s.group.Repeats != nil && c.searches.wins(s.group.Typical) {
			onWinners[c.searches.trials[s.group.Typical].folder] = diagnosis.Report
		}
		part, err := NewRun(diagnosis, s.detail.Calls, len(chosen))
		if err != nil {
			return p, fmt.Errorf("%s: %w", s.detail.Account.Name, err)
		}
		part.summary, part.standsFor, part.mark = s.detail.Account, append(s.standsFor, s.detail.Account), s.mark
		part.name = c.searches.nameOf(s.detail.Account)
		p.Runs = append(p.Runs, part)
	}
	p.Embedded, p.Document = embedded.Names, slices.Concat(c.searches.document(onWinners), p.Document)
	if p.Document.HasDiff() {
		p.Embedded = append(p.Embedded, "stattune's patch")
	}
	if p.Read == 0 && p.Document == nil {
		return p, errors.New(c.Set.Names()[0] + ": stattune has left no result and no run there")
	}
	if p.Read > 0 && p.Runs == nil {
		return p, errors.New("there were too many runs to keep in full any of those that count; name only those")
	}
	return p, nil
}

// Settled is for sweep.Options, so that a cause has one name in a page's study and in its advice.
func (c Contents) Settled(runs *repeats.Configuration) *account.Account {
	return advice.Settled(runs.Pooled, c.sourcesForAdvice(runs.Typical))
}

// sourcesForAdvice returns those that the causes of a run's losses are checked against, or nil. A run of stattune has
// them even if they are not shown, as it had in the search.
func (c Contents) sourcesForAdvice(run *account.Account) *source.Set {
	if !c.ShowsSources && run.Record.Origin == "" {
		return nil
	}
	return c.Sources(run)
}

func (c Contents) diagnose(s *shown) *wording.Diagnosis {
	run := s.detail.Account
	evidence := advice.Evidence{Repeats: s.group.Repeats, Study: s.group.study}
	if evidence.Repeats == nil {
		evidence.Repeats = repeats.New(run)
	}
	c.searches.inform(&evidence, run)
	evidence.Sources = c.sourcesForAdvice(run)
	if sources := evidence.Sources; sources != nil {
		for i, problem := range sources.Problems { // where they lie is nobody else's business
			sources.Problems[i].Path = filepath.Base(problem.Path)
		}
	}
	d := wording.Diagnose(advice.Of(evidence), s.detail.Run)
	if t, isTrial := c.searches.trials[run]; isTrial && t.Variant.IsSerial() {
		d.Where = wording.WhereSerial(d.Run)
	}
	switch {
	case c.ShowsSources:
	case evidence.Sources != nil:
		d.Unquote()
	default:
		d.NoteFrom(func() *source.Set { return c.Sources(run) })
	}
	return d
}

func (c Contents) shownSources(run *account.Account) *source.Set {
	if !c.ShowsSources {
		return nil
	}
	return c.Sources(run)
}

// heading returns the page without its runs.
func (c Contents) heading() Page {
	all := c.counted()
	var programs text.Distinct
	for _, run := range all {
		programs.Add(cmp.Or(run.Outline.Root().Place.File, "?"))
	}
	p := Page{Title: programs.List(3), Read: len(all), Skipped: c.Set.Skipped, Version: c.Version}
	switch len(all) {
	case 0:
		p.Title, p.Subtitle = c.searches.program(), c.Set.Names()[0]
	case 1:
		p.Subtitle = all[0].Name
	default:
		p.Subtitle = text.Count(len(all), "run")
	}
	if c.History != nil {
		p.Document = document.History(c.History, true)
	}
	switch {
	case c.searches.areAll:
		p.Document = document.GridsOfSearch(c.searches.latest(c.Sweep), c.shownSources)
	case c.Comparison != nil:
		p.Document = append(p.Document, document.Comparison(c.Comparison)...)
		for _, side := range c.Comparison.Sides {
			p.Sides = append(p.Sides, side.Typical)
		}
	case len(c.Sweep) == 1 && !c.Sweep[0].HasReference() && c.Sweep[0].Forecast == nil:
		p.Document = document.Repeats(c.Sweep[0])
	case c.Sweep != nil:
		var command []string
		if len(c.Set.Paths) == 1 && c.Results != nil {
			command = c.Results[0].Command
		}
		p.Document = document.Study(c.Sweep, command, c.shownSources)
	}
	if groups := c.groups(); groups != nil {
		p.First = groups[0].Typical
	}
	return p
}
