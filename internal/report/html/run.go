package html

import (
	"encoding/json"
	"html/template"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Run is a page's part for one run. It keeps nothing of the analysis.
type Run struct {
	summary   *account.Account
	standsFor []*account.Account // the runs whose rows lead to it
	mark      string             // before its name, such as the letter of its side
	name      string             // in the list of runs, if it has a better one than its path
	overview  template.HTML
	data      json.RawMessage // a runData
	intervals []int           // the IDs of those in it
}

// runData is what the scripts show of one run.
type runData struct {
	Name      string          `json:"name"` // for the commands that show more
	Processes int             `json:"processes"`
	Grid      []int           `json:"grid"`
	Hosts     json.RawMessage `json:"hosts"` // null if they are too many
	tree
	Advice     []lead            `json:"advice"`
	Sources    []json.RawMessage `json:"sources"` // null unless they were asked for and found
	StampMarks string            `json:"stampMarks"`
	Timeline   timelineData      `json:"timeline"`
}

// NewRun takes a run's diagnosis, and the timeline that was given its
// calls. The run is one of that many that share the page.
func NewRun(d *wording.Diagnosis, calls *timeline.Timeline, sharers int) (*Run, error) {
	const mostDimensions = 8
	summary, run, items := d.Account, d.Run, shownAdvice(d)
	data := runData{
		Name: inCommand(run), Processes: summary.Processes, Grid: run.Grid[:min(len(run.Grid), mostDimensions)],
		Hosts: spend(new(budget(hostBudget/sharers)), newHosts(run)),
		tree:  newTree(d, sharers), Advice: make([]lead, len(items)),
		Sources:    newSources(d, budget(sourceBudget/sharers)),
		StampMarks: wording.StampMarks(run), Timeline: newTimeline(calls, run, timelineBudget/sharers),
	}
	for i, a := range items {
		data.Advice[i] = newLead(d, a, sharers)
	}
	if err := calls.Err(); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		return nil, err
	}
	return &Run{
		summary: summary, standsFor: []*account.Account{summary},
		overview: render("overview", newOverview(d, data.ids)), data: encoded, intervals: data.ids,
	}, nil
}

// inCommand returns a run's name as a word of a command line.
func inCommand(run *analysis.Run) string { return shellescape.Quote(clip(text.Escape(run.Name))) }

func (r *Run) size() int {
	const name, match = 4000, 8 // bytes at most, in the list of runs and in pageData.Matches
	return name + len(r.overview) + len(r.data) + match*len(r.intervals)
}

type hosts struct {
	Names  []string `json:"names"`
	ByRank []int    `json:"byRank"` // indexes into Names
}

func newHosts(run *analysis.Run) hosts {
	var names text.Distinct
	byRank := slices.Repeat([]int{-1}, len(run.Processes)+len(run.Missing))
	for _, p := range run.Processes {
		byRank[p.Rank] = names.Add(clip(wording.Host(p)))
	}
	return hosts{names.Names, byRank}
}
