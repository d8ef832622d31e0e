package result

import (
	"bytes"
	"os"
	"path"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var (
	notANumber = text.Pattern(`(?i)(^|[^\pL_])nan($|[^\pL_])`)
	otherWord  = text.Pattern(`(?i)[b-mo-z]{2}|\pL{4}`)
	aboutNaN   = text.Pattern(`(?i)\b(no|for) (inf\w*\W+(or |and )?)?nan\b|\bnan [\pL ]*[:=] *0$|` +
		`\bnan(\W+(or |and )?inf\w*)?[ _-](check|test|count)`)
)

// FirstNaN returns the first line that has one in what a run has printed or in a log, or nil. In other files it may
// mark missing data.
func FirstNaN(run *Run, rules Rules) (*Difference, error) {
	for _, p := range run.Parts {
		if p.isFile() && path.Ext(p.Name) != ".log" && path.Ext(p.Name) != ".out" {
			continue
		}
		if d, err := firstNaNIn(p, rules); d != nil || err != nil {
			return d, err
		}
	}
	return nil, nil
}

func firstNaNIn(p Part, rules Rules) (*Difference, error) {
	file, err := os.Open(p.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := newReader(file, p, rules)
	for isText := !isBinary(r.ahead(blockSize)); isText && r.next(); {
		mayHaveOne := bytes.Contains(r.text, []byte("nan")) || bytes.Contains(r.text, []byte("NaN")) ||
			bytes.Contains(r.text, []byte("NAN"))
		isData := mayHaveOne && path.Ext(p.Name) == ".out" && !otherWord().Match(notANumber().ReplaceAll(r.text, nil))
		if mayHaveOne && !isData && r.position > p.OldLines &&
			notANumber().Match(aboutNaN().ReplaceAll(r.text, nil)) {
			return &Difference{Kind: NaN, Part: strings.TrimPrefix(p.Name, Output), Line: r.position,
				Found: clip(r.text)}, nil
		}
	}
	return nil, r.err
}
