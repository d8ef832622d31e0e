package json

import (
	"bufio"
	"slices"

	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	model "github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

type sourceEdit struct {
	Kind   edit.Kind `json:"kind"`
	Source string    `json:"source"`
	Line   int       `json:"line"`
	Text   string    `json:"text"`
	Diff   string    `json:"diff,omitempty"`
}

func newSourceEdit(p edit.Proposal) sourceEdit {
	e := sourceEdit{Kind: p.Kind, Source: p.Source, Line: p.Line}
	if p.Obstacle != nil {
		e.Text = wording.Withheld(p)
	} else {
		e.Text, e.Diff = wording.Edit(p.Change), p.Diff()
	}
	return e
}

type reading struct {
	Files      understood  `json:"files"`
	Procedures understood  `json:"procedures"`
	Loops      understood  `json:"parallel_loops"`
	Gaps       []sourceGap `json:"not_understood"`
}

type understood struct {
	All        int `json:"all"`
	Understood int `json:"understood"`
}

type sourceGap struct {
	Source string       `json:"source"`
	Line   int64        `json:"line"`
	Cause  syntax.Cause `json:"cause"`
	Text   string       `json:"text"`
}

func newReading(r model.Reading) reading {
	return reading{
		Files: understood(r.Files), Procedures: understood(r.Procedures), Loops: understood(r.Loops),
		Gaps: each(r.Gaps, func(g *syntax.Gap) sourceGap {
			return sourceGap{Source: g.File.Name, Line: g.Line(), Cause: g.Cause, Text: wording.Gap(g)}
		}),
	}
}

// Patch writes some edits, those that are withheld, and what was read. Their paths begin in a folder.
func Patch(w *bufio.Writer, folder string, all []edit.Proposal, read model.Reading) {
	where := func(isWithheld bool) []sourceEdit {
		return each(slices.DeleteFunc(slices.Clone(all), func(p edit.Proposal) bool {
			return (p.Obstacle != nil) != isWithheld
		}), newSourceEdit)
	}
	writeLine(w, struct {
		Schema   int          `json:"schema"`
		Folder   string       `json:"folder"`
		Edits    []sourceEdit `json:"edits"`
		Withheld []sourceEdit `json:"withheld"`
		Read     reading      `json:"read"`
	}{Schema: schema, Folder: folder, Edits: where(false), Withheld: where(true), Read: newReading(read)})
}
