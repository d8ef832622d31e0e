package main

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

var statdump = clitest.Program(run)

// keysOf cuts a JSON value down to the keys that model has: ours may hold more.
func keysOf(model, value any) any {
	switch model := model.(type) {
	case map[string]any:
		object, _ := value.(map[string]any)
		kept := map[string]any{}
		for key, m := range model {
			if v, present := object[key]; present {
				kept[key] = keysOf(m, v)
			}
		}
		return kept
	case []any:
		list, _ := value.([]any)
		for i := range min(len(list), len(model)) {
			list[i] = keysOf(model[i], list[i])
		}
	}
	return value
}

// The expected files have one replacement character for each run of invalid bytes.
var (
	replacements = regexp.MustCompile("\uFFFD+")
	looseNames   = cmp.Comparer(func(a, b string) bool {
		return a == b || replacements.ReplaceAllString(a, "?") == replacements.ReplaceAllString(b, "?")
	})
	nineDecimals = cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) <= 1e-9 })
)

func expectedJSON[T any](t *testing.T, f corpus.File, name string) T {
	return clitest.JSON[T](t, string(f.Expected(t, name)[name]))
}

func TestRecordsMatchCorpus(t *testing.T) {
	corpus.Each(t, func(t *testing.T, f corpus.File) {
		if len(f.Expected(t, "records.json")) == 0 && f.Large() {
			t.Skip("the large files have no list of records")
		}
		want := expectedJSON[[]map[string]any](t, f, "records.json")
		lines := slices.Collect(strings.Lines(statdump.OK(t, "records", "--json", f.Path)))
		if len(lines) != len(want) {
			t.Fatalf("%d processes, want %d", len(lines), len(want))
		}
		for rank, line := range lines {
			if want[rank]["events"] == nil { // too many to list; event_count stands for them
				delete(want[rank], "events")
			}
			if diff := cmp.Diff(want[rank], keysOf(want[rank], clitest.JSON[any](t, line)), looseNames); diff != "" {
				t.Errorf("rank %d (-want +got):\n%.3000s", rank, diff)
			}
		}
	})
}

func TestAnalysisMatchesCorpus(t *testing.T) {
	corpus.Each(t, func(t *testing.T, f corpus.File) {
		want := expectedJSON[map[string]any](t, f, "analysis.json")
		got := keysOf(want, clitest.JSON[any](t, statdump.OK(t, "--json", f.Path)))
		if diff := cmp.Diff(want, got, looseNames, nineDecimals); diff != "" {
			t.Errorf("--json (-want +got):\n%.3000s", diff)
		}
		info := keysOf(want["file"], clitest.JSON[any](t, statdump.OK(t, "info", "--json", f.Path)))
		if diff := cmp.Diff(want["file"], info, looseNames); diff != "" {
			t.Errorf("info --json (-want +got):\n%s", diff)
		}
	})
}

// reportOptions are the command lines behind the expected reports.
var reportOptions = map[string]string{
	"pa.txt": "", "pa-l1.txt": "-l 1", "pa-n0.txt": "-n 0", "pa-n2-3.txt": "-n 2-3 -l 1", "pa-t0.txt": "-t 0",
	"pa-mi.txt": "-m i -l 0", "pa-mj-MsgPasGrp.txt": "-m j:MsgPasGrp -l 1",
	"pa-vcpu.txt": "-v cpu", "pa-vgpu.txt": "-v gpu", "pa-vnone.txt": "-v none",
}

func TestReportMatchesDVM(t *testing.T) {
	withoutVersion := func(report string) []string { return slices.Delete(strings.SplitAfter(report, "\n"), 2, 3) }
	corpus.Each(t, func(t *testing.T, f corpus.File) {
		clitest.Contains(t, statdump.OK(t, "pa", f.Path, "-", "-l", "0"), "Parallelization efficiency")
		for name, want := range f.Expected(t, "pa") {
			options, known := reportOptions[name]
			if !known {
				t.Fatalf("the options of %s are unknown", name)
			}
			got := statdump.OK(t, append([]string{"pa", f.Path, "-"}, strings.Fields(options)...)...)
			if diff := cmp.Diff(withoutVersion(string(want)), withoutVersion(got)); diff != "" {
				t.Errorf("%s (-want +got):\n%.3000s", name, diff)
			}
		}
	})
}
