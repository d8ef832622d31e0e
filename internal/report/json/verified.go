package json

import (
	"bufio"
	"slices"

	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verify"
)

type firstFinding struct {
	Kind     verify.FindingKind `json:"kind"`
	Source   *string            `json:"source"`
	Line     *int64             `json:"line"`
	Variable *string            `json:"variable"`
	Entry    int64              `json:"entry"`
	Grid     []int              `json:"grid"`
	Threads  int                `json:"threads"`
	Log      string             `json:"log"`
}

func newFirstFinding(f *verify.Finding) *firstFinding {
	if f == nil {
		return nil
	}
	first := &firstFinding{Kind: f.Kind, Entry: f.Pass, Grid: f.Trial.Grid, Threads: f.Trial.Threads, Log: f.Trial.Log}
	if f.Loop != nil {
		first.Source, first.Line = &f.Loop.Directive.File.Name, new(f.Loop.Directive.Line())
	}
	if name := f.Variable(); name != "" {
		first.Variable = &name
	}
	return first
}

type correction struct {
	Mistakes  []probe.MistakeKind `json:"mistakes"`
	Directive string              `json:"directive"`
	Diff      string              `json:"diff"`
	Patch     string              `json:"patch"`
	Next      *firstFinding       `json:"next"`
}

func newCorrection(c *verify.Correction) *correction {
	if c == nil {
		return nil
	}
	return &correction{
		Mistakes:  each(c.Mistakes, func(m probe.Mistake) probe.MistakeKind { return m.Kind }),
		Directive: c.Directive, Diff: c.Diff, Patch: c.Path, Next: newFirstFinding(c.Next),
	}
}

type verifiedGrid struct {
	Grid    []int           `json:"grid"`
	Threads int             `json:"threads"`
	Verdict store.Agreement `json:"verdict"`
}

func newVerifiedGrid(r verify.Run) verifiedGrid { return verifiedGrid{r.Grid, r.Threads, r.Verdict} }

type unprobedLoop struct {
	Source string `json:"source"`
	Line   int64  `json:"line"`
	Reason string `json:"reason"`
}

// Verified writes how a verification ended.
func Verified(w *bufio.Writer, r *verify.Report) {
	var unprobed []unprobedLoop
	for _, l := range r.Loops {
		if l.Obstacle != "" {
			unprobed = append(unprobed,
				unprobedLoop{l.Directive.File.Name, l.Directive.Line(), wording.Obstacle(l.Obstacle)})
		}
	}
	notes := slices.Concat(wording.GridsVerified(r), wording.InSource(r), wording.Unseen(r), wording.Checked(r))
	writeLine(w, struct {
		Verdict    store.Agreement `json:"verdict"`
		Text       string          `json:"text"`
		First      *firstFinding   `json:"first"`
		Unset      *firstFinding   `json:"unset"`
		Correction *correction     `json:"correction"`
		Reference  verify.Basis    `json:"reference"`
		Grids      []verifiedGrid  `json:"grids"`
		Loops      int             `json:"loops"`
		Probed     int             `json:"probed"`
		Unprobed   []unprobedLoop  `json:"unprobed"`
		Entries    int64           `json:"entries"`
		Compared   []string        `json:"compared"`
		Trials     int             `json:"trials"`
		Notes      []string        `json:"notes"`
	}{
		Verdict: r.Verdict, Text: wording.Verified(r), First: newFirstFinding(r.First), Unset: newFirstFinding(r.Unset),
		Correction: newCorrection(r.Correction), Reference: r.Reference, Grids: each(r.Runs, newVerifiedGrid),
		Loops: len(r.Loops), Probed: r.Probed(), Unprobed: list(unprobed), Entries: r.Entries, Trials: r.Trials,
		Compared: list(r.Compared), Notes: notes,
	})
}
