package html

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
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
	Searches   document.Document // the accounts that stattune left in the folders
	Command    []string          // that starts the program, if it is known

	Sources      func(*account.Account) *source.Set // finds those of a run
	ShowsSources bool                               // otherwise only the notes draw on them
	Version      string                             // of the program that makes it
}

// Compose chooses the runs to show in full, and makes their parts.
func Compose(c Contents) (Page, error) {
	p := c.heading()
	var embedded text.Distinct
	chosen := c.choose()
	for _, s := range chosen {
		sources := c.shownSources(s.detail.Account)
		if sources != nil {
			for _, file := range sources.Files {
				embedded.Add(file.Path)
			}
			for i, problem := range sources.Problems { // where they lie is nobody else's business
				sources.Problems[i].Path = filepath.Base(problem.Path)
			}
		}
		evidence := advice.Evidence{Repeats: s.group.Repeats, Sources: sources, Study: s.group.study}
		if evidence.Repeats == nil {
			evidence.Repeats = repeats.New(s.detail.Account)
		}
		diagnosis := wording.Diagnose(advice.Of(evidence), s.detail.Run)
		if !c.ShowsSources {
			diagnosis.NoteFrom(func() *source.Set { return c.Sources(s.detail.Account) })
		}
		part, err := NewRun(diagnosis, s.detail.Calls, len(chosen))
		if err != nil {
			return p, fmt.Errorf("%s: %w", s.detail.Account.Name, err)
		}
		part.summary, part.standsFor, part.mark = s.detail.Account, append(s.standsFor, s.detail.Account), s.mark
		p.Runs = append(p.Runs, part)
	}
	p.Embedded = embedded.Names
	if p.Runs == nil {
		return p, errors.New("there were too many runs to keep in full any of those that count; name only those")
	}
	return p, nil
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
	p := Page{
		Title: programs.List(3), Subtitle: all[0].Name, Read: len(all), Skipped: c.Set.Skipped, Version: c.Version,
	}
	if len(all) > 1 {
		p.Subtitle = text.Count(len(all), "run")
	}
	if c.History != nil {
		p.Document = document.History(c.History, true)
	}
	switch {
	case c.Comparison != nil:
		p.Document = append(p.Document, document.Comparison(c.Comparison)...)
		for _, side := range c.Comparison.Sides {
			p.Sides = append(p.Sides, side.Typical)
		}
	case len(c.Sweep) == 1 && !c.Sweep[0].HasReference() && c.Sweep[0].Forecast == nil:
		p.Document = document.Repeats(c.Sweep[0])
	case c.Sweep != nil:
		p.Document = document.Study(c.Sweep, c.Command, c.shownSources)
	}
	p.Document = slices.Concat(c.Searches, p.Document)
	if groups := c.groups(); groups != nil {
		p.First = groups[0].Typical
	}
	return p
}
