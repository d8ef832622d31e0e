package json

import (
	"bufio"
	"slices"

	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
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

// Patch writes some edits, and those that are withheld. Their paths begin in a folder.
func Patch(w *bufio.Writer, folder string, all []edit.Proposal) {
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
	}{Schema: schema, Folder: folder, Edits: where(false), Withheld: where(true)})
}
