// Package html writes runs as one HTML page that needs no other file and no network.
package html

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/internal/timeline"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

//go:embed assets
var assets embed.FS

// The bytes that each kind of data may take, over all runs. With the text, they
// keep a page under 10 MB.
const (
	treeBudget     = 1_500_000
	detailBudget   = 3_000_000
	timelineBudget = 3_000_000
	hostBudget     = 500_000
)

// Report gathers runs for a page.
type Report struct {
	expected int
	runs     []*analysis.Run
	data     []runData
}

// runData is what the page's script shows of one run.
type runData struct {
	tree
	Timeline timelineData `json:"timeline"`
}

// New starts a report on that many runs, which share the page's size.
func New(runs int) *Report { return &Report{expected: runs} }

// Add takes the next run, and the timeline that was given its calls.
func (r *Report) Add(run *analysis.Run, calls *timeline.Timeline) error {
	r.runs = append(r.runs, run)
	r.data = append(r.data, runData{newTree(run, r.expected), newTimeline(calls, run, timelineBudget/r.expected)})
	return calls.Err()
}

// Write writes the page. It names the version of the program that made it.
func (r *Report) Write(w io.Writer, version string) error {
	// In this order: a script uses those before it.
	script := asset("format.js", "widgets.js", "tree.js", "flame.js", "ranks.js", "detail.js", "spans.js", "timeline.js", "main.js")
	digest := sha256.Sum256([]byte(script))
	page := struct {
		Title, Version, ScriptHash string
		Style                      template.CSS
		Script                     template.JS
		Overviews                  []overview
		Comparison                 *struct{}
		Terms                      []term
		Data                       []runData
	}{
		Title: clip(text.Escape(r.runs[0].Name)), Version: version, ScriptHash: base64.StdEncoding.EncodeToString(digest[:]),
		Style: template.CSS(asset("style.css")), Script: template.JS(script), Terms: terms, Data: r.data,
	}
	for i, run := range r.runs {
		page.Overviews = append(page.Overviews, newOverview(i, run))
	}
	if len(r.runs) > 1 {
		page.Title = text.Count(len(r.runs), "run")
	}
	functions := template.FuncMap{"term": findTerm}
	return template.Must(template.New("page").Funcs(functions).Parse(asset("page.html"))).Execute(w, page)
}

func asset(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err) // the assets are built in
		}
		all.Write(content)
	}
	return all.String()
}

// clip shortens an escaped name, which a file can make a megabyte long.
func clip(name string) string { return clipTo(name, 400) }

func clipTo(words string, most int) string {
	if len(words) <= most {
		return words
	}
	return strings.ToValidUTF8(words[:most/2], "") + "…" + strings.ToValidUTF8(words[len(words)-most/2:], "")
}
