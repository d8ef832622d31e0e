package fuzz

import (
	"bufio"
	"bytes"
	stdjson "encoding/json"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/internal/files/check"
	"github.com/dvmstat/dvmstat/internal/files/ingest"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/html"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/terminal"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func fuzzFigures(f *testing.F, form ingest.Form, seeds ...string) {
	for _, name := range seeds {
		seed := corpus.Read(f, "expected/"+name)
		var compact bytes.Buffer
		if stdjson.Compact(&compact, seed) == nil {
			seed = compact.Bytes()
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		run, err := ingest.Read(form, bytes.NewReader(data), statfile.ReadOptions{Name: "in", MaxMemory: 64 << 20})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "in: ") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		plainText(t, func(w *bufio.Writer) {
			screen := terminal.Screen{Out: w, Width: 80}
			screen.Summary(diagnose(run), math.MaxInt)
			screen.Findings(run)
			screen.Intervals(run, run.Intervals)
			screen.Check(run.Name, check.Judge(run, check.NoLimits()))
			screen.Document(document.Comparison(compared([]*analysis.Run{run, run})), true)
		})
		if document := plainText(t, func(
			w *bufio.Writer,
		) {
			json.Analysis(w, diagnose(run), run.Intervals)
		}); !stdjson.Valid([]byte(document)) {
			t.Fatalf("not JSON: %s", document)
		}
		for _, grain := range csv.Grains {
			corpus.Check(t, csv.New(io.Discard, grain).Add(run))
		}
		corpus.Must(html.NewRun(diagnose(run), new(timeline.Timeline), 1))(t)
	})
}

func FuzzReport(f *testing.F) {
	fuzzFigures(f, ingest.Report, "accel-ppc32.pa.txt", "accel-amd64.pa-vnone.txt", "split-s390x.pa.txt",
		"heat-s390x.pa-n2-3.txt")
}

func FuzzViewer(f *testing.F) {
	fuzzFigures(f, ingest.Viewer, "threads-amd64.viewer.json", "accel-amd64.viewer.json")
}
