package result

import (
	"bytes"
	"os"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var (
	notANumber = text.Pattern(`(?i)(^|[^\pL])nan($|[^\pL])`)
	aboutNaN   = text.Pattern(`(?i)\b(no|for) nan\b|\bnan[ _-](check|test|count)`)
)

// FirstNaN returns the first line of a run's standard output that has a NaN, or nil.
func FirstNaN(run *Run, rules Rules) (*Difference, error) {
	i := slices.IndexFunc(run.Parts, func(p Part) bool { return p.Name == Output })
	file, err := os.Open(run.Parts[i].Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := newReader(file, run.Parts[i], rules)
	for isText := !isBinary(r.ahead(blockSize)); isText && r.next(); {
		mayHaveOne := bytes.Contains(r.text, []byte("nan")) || bytes.Contains(r.text, []byte("NaN")) ||
			bytes.Contains(r.text, []byte("NAN"))
		if mayHaveOne && notANumber().Match(aboutNaN().ReplaceAll(r.text, nil)) {
			return &Difference{Kind: NaN, Line: r.position, Found: clip(r.text)}, nil
		}
	}
	return nil, r.err
}
