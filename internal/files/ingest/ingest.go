// Package ingest reads runs of which only the figures are left: the text report of
// dvm pa, and the JSON of DVM's viewers.
package ingest

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Form is what holds the figures.
type Form string

// The forms, as analysis.Run has them.
const (
	Report Form = "report"
	Viewer Form = "viewer"
)

// Title names the form for people.
func (f Form) Title() string {
	if f == Viewer {
		return "JSON for DVM's viewers"
	}
	return "a text report of dvm pa"
}

// Decoded takes off a byte-order mark, and the UTF-16 that one may announce. Other
// bytes stay as they are, since names have no declared encoding.
func Decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Recognize returns the form that begins with head, or "" if there is none.
func Recognize(head []byte) Form {
	start, _ := io.ReadAll(Decoded(bytes.NewReader(head)))
	start = bytes.TrimSpace(start)
	has := func(key string) bool { return hasKey(start, key) }
	if bytes.HasPrefix(start, []byte("{")) {
		if has("p_heading") || has("node_name") && has("test_time") ||
			has("inter") && (has("col_op") || has("nlev") || has("proc_times")) {
			return Viewer
		}
		return ""
	}
	// Further down, as below a job's log, it takes both lines to be sure.
	const nearTheTop = 4
	lines, followsGrid := 0, false
	for line := range bytes.Lines(start) {
		line = bytes.TrimSpace(line)
		isGrid := bytes.HasPrefix(line, []byte(gridLabel))
		if isGrid && lines <= nearTheTop || followsGrid && bytes.HasPrefix(line, []byte(versionLabel)) {
			return Report
		}
		if len(line) > 0 {
			lines, followsGrid = lines+1, isGrid
		}
	}
	return ""
}

// IsJSON reports whether head begins a JSON object, or a list of them.
func IsJSON(head []byte) bool {
	start, _ := io.ReadAll(Decoded(bytes.NewReader(head)))
	start, isList := bytes.CutPrefix(bytes.TrimSpace(start), []byte("["))
	start = bytes.TrimSpace(start)
	return bytes.HasPrefix(start, []byte("{")) || isList && bytes.HasPrefix(start, []byte("]"))
}

// IsRecords reports whether head begins JSON with keys of statdump records, which no viewer's has.
func IsRecords(head []byte) bool {
	start, _ := io.ReadAll(Decoded(bytes.NewReader(head)))
	return IsJSON(head) && (hasKey(start, "proccount") || hasKey(start, "event_count") || hasKey(start, "intervals"))
}

func hasKey(text []byte, key string) bool {
	return bytes.Contains(text, []byte(`"`+key+`"`))
}

// Read reads a run in that form. Of the options, it uses the name and the memory.
func Read(form Form, r io.Reader, o statfile.ReadOptions) (*analysis.Run, error) {
	b := &document{memory: budget{limit: cmp.Or(o.MaxMemory, statfile.DefaultMaxMemory)}}
	read := b.readReport
	if form == Viewer {
		read = b.readViewer
	}
	err := read(Decoded(r))
	var run *analysis.Run
	if err == nil {
		run, err = b.assemble()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(o.Name, string(form)), err)
	}
	run.Name, run.Form = o.Name, string(form)
	return run, nil
}

// budget counts memory against a limit.
type budget struct{ limit, held int64 }

// What the parts of a run take, with the sheets that they are made from.
const (
	sheetMemory  = 2400
	memberMemory = 2000
	detailMemory = 128 // a process, a thread or a measure
)

func (b *budget) hold(bytes int64) error {
	b.held += bytes
	if b.held > b.limit {
		return &statfile.MemoryError{Limit: b.limit, Needed: 2 * b.held}
	}
	return nil
}

// errorAt returns an error that names a place in the input. It formats as fmt.Errorf does.
func errorAt(place, format string, values ...any) error {
	return fmt.Errorf("%s: "+format, append([]any{place}, values...)...)
}
