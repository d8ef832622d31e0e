// Package html writes runs as one HTML page that needs no other file and no network.
package html

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// MostRuns is how many runs a page shows in full.
const MostRuns = 48

// Page is what a page shows. It has a Sweep, a Comparison or neither.
type Page struct {
	Sweep      *sweep.Sweep
	Comparison *sweep.Comparison
	Runs       []*Run // at least one; those that do not fit are left out
	Read       int    // how many runs there are in all
	Skipped    []sweep.Skipped
	Version    string // of the program that makes it
}

// pageData is what the scripts get.
type pageData struct {
	Runs    []json.RawMessage `json:"runs"`
	First   int               `json:"first"`   // the one to show at first
	Matches [][]int           `json:"matches"` // for each interval of each run, a number that the same loop has in all
	Tables  []json.RawMessage `json:"tables"`  // of the topics

	Operations []string `json:"operations"`
	Kinds      []string `json:"kinds"` // names of calls, by statfile.Kind
}

type shownRun struct {
	Name     string
	Overview template.HTML
}

// Write writes the page.
func (p Page) Write(w io.Writer) error {
	script, runs := asset(scripts...), fitting(p.Runs)
	digest, topics := sha256.Sum256([]byte(script)), newTopics(p, runs)
	page := struct {
		Title, Version, ScriptHash string
		Style                      template.CSS
		Script                     template.JS
		Topics                     []template.HTML
		Notes                      []string
		Runs                       []shownRun
		Terms                      []term
		Data                       pageData
	}{
		Title: clip(text.Escape(runs[0].summary.Name)), Version: p.Version, ScriptHash: base64.StdEncoding.EncodeToString(digest[:]),
		Style: template.CSS(asset("style.css")), Script: template.JS(script), Topics: topics.rendered, Notes: topics.notes, Terms: terms,
		Data: pageData{First: topics.first, Matches: matches(runs), Tables: topics.tables, Kinds: []string{""}},
	}
	if p.Read > 1 {
		page.Title = text.Count(p.Read, "run")
	}
	for i, name := range text.Differing(namesOf(runs)) {
		name = clip(text.Escape(name)) + " (" + clip(wording.Setup(runs[i].summary.Setup)) + ", " + text.Seconds(runs[i].summary.Time) + ")"
		page.Runs, page.Data.Runs = append(page.Runs, shownRun{Name: topics.letters[runs[i].summary] + name, Overview: runs[i].overview}), append(page.Data.Runs, runs[i].data)
	}
	for op := range statfile.Operations {
		page.Data.Operations = append(page.Data.Operations, wording.Operation(op))
	}
	for k := statfile.Kind(1); !k.IsReturn(); k++ {
		page.Data.Kinds = append(page.Data.Kinds, wording.Call(k))
	}
	return templates().Execute(w, page)
}

func fitting(runs []*Run) (kept []*Run) {
	room := runsBudget
	for _, r := range runs {
		if len(kept) == 0 || r.size() <= room && len(kept) < MostRuns {
			kept, room = append(kept, r), room-r.size()
		}
	}
	return kept
}

func namesOf(runs []*Run) (names []string) {
	for _, r := range runs {
		names = append(names, r.summary.Name)
	}
	return names
}

// matches lets the page keep the chosen loop when it goes to another run.
func matches(runs []*Run) (all [][]int) {
	if len(runs) == 1 {
		return nil
	}
	var outlines []*analysis.Run
	numbers := map[*analysis.Interval]int{}
	for _, r := range runs {
		if !slices.Contains(outlines, r.summary.Outline) {
			outlines = append(outlines, r.summary.Outline)
		}
	}
	for number, match := range (analysis.CompareOptions{Align: true}).Compare(outlines...) {
		for _, iv := range match {
			numbers[iv] = number
		}
	}
	for _, r := range runs {
		own := make([]int, len(r.intervals))
		for i, id := range r.intervals {
			own[i] = numbers[r.summary.Outline.Intervals[id]]
		}
		all = append(all, own)
	}
	return all
}
