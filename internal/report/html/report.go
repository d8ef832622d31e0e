// Package html writes runs as one HTML page that needs no other file and no network.
package html

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
)

// mostRuns is how many runs a page shows in full.
const mostRuns = 48

// Page is what a page shows.
type Page struct {
	Title, Subtitle string
	Document        document.Document  // on the runs together; may be empty
	Runs            []*Run             // those that do not fit are left out
	First           *account.Account   // the one to show at first
	Sides           []*account.Account // of a comparison, a run for each
	Read            int                // how many runs there are in all
	Skipped         []load.Skipped
	Embedded        []string // the paths of the sources in it
	Version         string   // of the program that makes it
}

// pageData is what the scripts get.
type pageData struct {
	Runs    []json.RawMessage `json:"runs"`
	First   int               `json:"first"`   // the one to show at first
	Matches [][]int           `json:"matches"` // for each interval of each run, a number that the same loop has in all
	Tables  []json.RawMessage `json:"tables"`  // of the topics
	Ledgers []json.RawMessage `json:"ledgers"` // likewise
	Sides   []int             `json:"sides"`   // of a comparison, as positions in Runs

	Causes     []string `json:"causes"` // by account.Cause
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
		Title, Subtitle, Version, ScriptHash, Selection string
		Style                                           template.CSS
		Script                                          template.JS
		Topics                                          []template.HTML
		Notes                                           []string
		Runs                                            []shownRun
		Terms                                           []term
		Data                                            pageData
		JSON                                            template.JS // of the Data
	}{
		Title: clip(text.Escape(p.Title)), Subtitle: clip(text.Escape(p.Subtitle)), Selection: topics.selection,
		Version: p.Version, ScriptHash: base64.StdEncoding.EncodeToString(digest[:]),
		Style: template.CSS(asset("style.css")), Script: template.JS(script), Topics: topics.rendered,
		Notes: topics.notes, Terms: terms,
		Data: pageData{
			First: topics.positions[p.First], Matches: matches(runs), Tables: topics.tables, Ledgers: topics.ledgers,
		},
	}
	for i, name := range text.Differing(namesOf(runs)) {
		name = clip(text.Escape(name)) + " (" + clip(wording.Setup(runs[i].summary.Setup)) + ", "
		if runs[i].name != "" {
			name = clip(runs[i].name) + " ("
		}
		name += text.Seconds(runs[i].summary.Time) + ")"
		page.Runs = append(page.Runs, shownRun{Name: runs[i].mark + name, Overview: runs[i].overview})
		page.Data.Runs = append(page.Data.Runs, runs[i].data)
	}
	for _, side := range p.Sides {
		if position, shown := topics.positions[side]; shown {
			page.Data.Sides = append(page.Data.Sides, position)
		}
	}
	page.Data.addNames()
	encoded, err := json.Marshal(page.Data) // it escapes what could end a script, so the template need not look again
	if err != nil {
		return err
	}
	page.JSON = template.JS(encoded)
	return templates().Execute(w, page)
}

// addNames lists the words that the scripts know by number.
func (d *pageData) addNames() {
	for cause := range account.Useful + 1 {
		d.Causes = append(d.Causes, cause.Title())
	}
	for op := range statfile.Operations {
		d.Operations = append(d.Operations, wording.Operation(op))
	}
	d.Kinds = []string{""}
	for k := statfile.Kind(1); !k.IsReturn(); k++ {
		d.Kinds = append(d.Kinds, wording.Call(k))
	}
}

func fitting(runs []*Run) (kept []*Run) {
	room := runsBudget
	for _, r := range runs {
		if len(kept) == 0 || r.size() <= room && len(kept) < mostRuns {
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
	if len(runs) < 2 {
		return nil
	}
	var outlines []outline.Outline
	for _, r := range runs {
		if !slices.ContainsFunc(outlines,
			func(o outline.Outline) bool { return o.Root() == r.summary.Outline.Root() }) {
			outlines = append(outlines, r.summary.Outline)
		}
	}
	numbers := map[*outline.Node]int{}
	for number, match := range outline.Align(outlines...) {
		for _, n := range match {
			numbers[n] = number
		}
	}
	for _, r := range runs {
		own := make([]int, len(r.intervals))
		for i, id := range r.intervals {
			own[i] = numbers[r.summary.Outline[id]]
		}
		all = append(all, own)
	}
	return all
}
