package fuzz

import (
	"bufio"
	"bytes"
	stdcsv "encoding/csv"
	stdjson "encoding/json"
	"io"
	"math"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/pprof/profile"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/internal/export/paraver"
	"github.com/dvmstat/dvmstat/internal/export/pprof"
	"github.com/dvmstat/dvmstat/internal/export/trace"
	"github.com/dvmstat/dvmstat/internal/files/check"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/html"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/pa"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/terminal"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// FuzzOutputs analyzes whatever decodes, and writes every output. Each must be
// well formed, and names must stay harmless text in it.
func FuzzOutputs(f *testing.F) {
	other := corpus.Analyze(f, corpus.Load(f, "accel-i386"))
	fuzzDecoded(f, func(t *testing.T, file *statfile.File) {
		run, calls := corpus.WithCalls(t, "fuzzed", file)
		pair := []*analysis.Run{run, other}
		writeText(t, file, pair)
		writeJSON(t, file, pair)
		writeExports(t, run, calls)

		page := plainText(t, func(w *bufio.Writer) {
			fuzzed := corpus.Must(html.NewRun(diagnose(run), calls, 2))(t)
			sound := corpus.Must(html.NewRun(diagnose(other), new(timeline.Timeline), 2))(t)
			corpus.Check(t,
				html.Page{
					Document: document.Sweep(swept(pair), false), Runs: []*html.Run{fuzzed},
				}.Write(bufio.NewWriter(io.Discard)))
			corpus.Check(t,
				html.Page{Document: document.Comparison(compared(pair)), Runs: []*html.Run{fuzzed, sound}}.Write(w))
		})
		_, data, _ := strings.Cut(page, `type="application/json">`)
		data, _, _ = strings.Cut(data, "<")
		if !stdjson.Valid([]byte(data)) || strings.Count(page, "<script") != 2 || strings.Contains(page, "ZgotmplZ") {
			t.Fatalf("the page is broken:\n%s", page)
		}
	})
}

func plainText(t *testing.T, write func(*bufio.Writer)) string {
	var b strings.Builder
	w := bufio.NewWriter(&b)
	write(w)
	w.Flush()
	s := b.String()
	if !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
		t.Fatalf("not plain text: %q", s)
	}
	return b.String()
}

func writeText(t *testing.T, file *statfile.File, pair []*analysis.Run) {
	plainText(t, func(w *bufio.Writer) {
		screen, run := terminal.Screen{Out: w, Width: 80}, pair[0]
		screen.Summary(diagnose(run), terminal.Fold)
		screen.Summary(diagnose(run), math.MaxInt)
		screen.Findings(run)
		screen.Intervals(run, run.Intervals)
		screen.Document(document.Comparison(compared(pair)), true)
		screen.Document(document.Sweep(swept(pair), false), true)
		terminal.Markdown(w, document.Sweep(swept(pair), false))
		terminal.LaTeX(w, document.Sweep(swept(pair), false))
		w.WriteString(plot.Document(swept(pair)))
		terminal.Screen{Out: w, Width: 40, ASCII: true}.Summary(diagnose(run), math.MaxInt)
		screen.Check(run.Name, check.Judge(run, check.Limits{Warn: 10, Error: 50}))
		screen.Records(file.Header, len(file.Processes), file.Processes[0])
		options := pa.DefaultOptions()
		options.Threads = corpus.Must(text.ParseRanges("1-3"))(t)
		corpus.Check(t, options.AddMatrix("i"))
		pa.Write(w, run, "", options)
	})
}

func writeJSON(t *testing.T, file *statfile.File, pair []*analysis.Run) {
	run := pair[0]
	for _, write := range []func(*bufio.Writer){
		func(w *bufio.Writer) { json.Analysis(w, diagnose(run), run.Intervals) },
		func(w *bufio.Writer) { json.Comparison(w, compared(pair), nil) },
		func(w *bufio.Writer) { json.Sweep(w, swept(pair), nil) },
		func(w *bufio.Writer) { json.Viewer(w, run) },
		func(w *bufio.Writer) { json.Check(w, run.Name, check.Judge(run, check.NoLimits())) },
		func(w *bufio.Writer) { json.Records(w, file.Header, len(file.Processes), file.Processes[0]) },
	} {
		wantJSON(t, write)
	}
}

func wantJSON(t *testing.T, write func(*bufio.Writer)) {
	if document := plainText(t, write); !stdjson.Valid([]byte(document)) {
		t.Fatalf("not JSON: %s", document)
	}
}

func writeExports(t *testing.T, run *analysis.Run, line *timeline.Timeline) {
	for _, per := range csv.Grains {
		table := plainText(t, func(w *bufio.Writer) { corpus.Check(t, csv.New(w, per).Add(run)) })
		corpus.Must(stdcsv.NewReader(strings.NewReader(table)).ReadAll())(t)
	}

	var b bytes.Buffer
	if pprof.Write(&b, run) == nil {
		corpus.Must(profile.Parse(&b))(t)
	}
	if line.Finish(run) == nil {
		wantJSON(t, func(w *bufio.Writer) { trace.Write(w, line) })
		plainText(t, func(w *bufio.Writer) {
			corpus.Check(t, paraver.Write([]*bufio.Writer{bufio.NewWriter(io.Discard), w, w}, line))
		})
	}
}

func diagnose(run *analysis.Run) *wording.Diagnosis {
	return wording.Diagnose(advice.Of(advice.Evidence{Repeats: repeats.New(account.Of(run))}), run)
}

func summarize(run *analysis.Run) *account.Account { return account.Of(run) }

func compared(pair []*analysis.Run) *compare.Comparison {
	first := compare.Input{Path: "a", Runs: []*account.Account{summarize(pair[0]), summarize(pair[0])}}
	return compare.Of([]compare.Input{first, {Path: "b", Runs: []*account.Account{summarize(pair[1])}}}, 0.05)
}

// swept takes the fuzzed run for one on several counts, so that there is a forecast.
func swept(pair []*analysis.Run) []*sweep.Program {
	runs := []*account.Account{summarize(pair[1])}
	for factor := 1; factor <= 4; factor *= 2 {
		if run := summarize(pair[0]); run.Flaw == "" {
			run.Processes *= factor
			runs = append(runs, run)
		}
	}
	return sweep.Of(runs, sweep.Options{Forecast: []int{3, 64}})
}
