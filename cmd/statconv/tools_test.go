package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// flatten names each value of a JSON document by its path.
func flatten(t *testing.T, path string, document json.RawMessage, values map[string]string) {
	document = bytes.TrimSpace(document)
	switch document[0] {
	case '{':
		for key, value := range clitest.JSON[map[string]json.RawMessage](t, string(document)) {
			flatten(t, path+"/"+key, value, values)
		}
	case '[':
		for i, value := range clitest.JSON[[]json.RawMessage](t, string(document)) {
			flatten(t, fmt.Sprint(path, "/", i), value, values)
		}
	default:
		values[path] = string(document)
	}
}

func TestViewerJSONIsDVMs(t *testing.T) {
	sameNumber := cmp.Comparer(func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 1e-9*max(1, math.Abs(x), math.Abs(y))
	})
	compared := 0
	for _, f := range append(corpus.Local(), corpus.Outside()...) {
		for _, expected := range f.Expected(t, "viewer.json") {
			want, got := map[string]string{}, map[string]string{}
			flatten(t, "", expected, want)
			flatten(t, "", []byte(statconv.OK(t, "--to", "dvm-json", "-o", "-", f.Path)), got)
			for path, value := range want {
				if value == "null" && (strings.HasSuffix(path, "/overlap") || strings.HasSuffix(path, "/sys_time")) &&
					got[path] != "null" {
					want[path] = got[path]
				}
			}
			t.Run(f.Name, func(t *testing.T) { clitest.Equal(t, want, got, sameNumber) })
			compared++
		}
	}
	if compared < 4 {
		t.Errorf("only %d files have a viewer's JSON", compared)
	}
}

func TestRowsOfEachGrain(t *testing.T) {
	for per, want := range map[string]int{"run": 1, "interval": 16, "rank": 64, "thread": 0, "device": 0} {
		rows := corpus.Must(csv.NewReader(strings.NewReader(statconv.OK(t, "--to", "CSV", "--per", per, "-o", "-",
			corpus.Path(t, "heat-s390x")))).ReadAll())(t)
		clitest.Equal(t, want, len(rows)-1)
		clitest.Equal(t, []string{"grid", "threads", "efficiency"}, rows[0][len(rows[0])-3:])
	}
	accel := corpus.Path(t, "accel-amd64")
	clitest.Contains(t, statconv.OK(t, "--to", "csv", "--per", "device", "-o", "-", accel),
		",0,Test Device A,Kernel executions,seconds,4,")
	clitest.Contains(t, statconv.OK(t, "--to", "csv", "--per", "thread", "-o", "-", accel),
		"rank,host,thread,user,system", ",1,vm,1,")
}

// DuckDB takes a column's type from its first 20,480 rows, where this one has only zeros.
func TestDuckDBKeepsFractions(t *testing.T) {
	clitest.Need(t, "duckdb")
	dir, heat := t.TempDir(), corpus.Load(t, "heat-s390x")
	statconv.OK(t, "--to", "csv", "-o", filepath.Join(dir, "runs.csv"),
		corpus.Save(t, corpus.Tree(25, 1000, corpus.Siblings)), corpus.Path(t, "heat-s390x"))
	const query = "SELECT sum(communication), max(grid) FROM 'runs.csv' WHERE level = 0"
	clitest.Contains(t, clitest.Exec(t, dir, nil, "duckdb", "-csv", "-c", query).Want(t, 0).Stdout,
		fmt.Sprint(corpus.Analyze(t, heat).Root().Times.Communication)[:10], "2x2")
}

func TestExtraP(t *testing.T) {
	type measurement struct {
		Params           map[string]int
		Callpath, Metric string
		Value            float64
	}
	lines := slices.Collect(strings.Lines(statconv.OK(t, "--to", "extrap", "-o", "-",
		corpus.Testdata("sweeps/serial"))))
	loop := corpus.Analyze(t, corpus.Decode(t, "sweeps/serial/1x1/r1.gz+")).Intervals[3]
	clitest.Equal(t, 18*5, len(lines))
	clitest.Equal(t,
		measurement{map[string]int{"p": 1}, "plate.f:7->plate.f:14 SEQ->plate.f:19 PAR", "time", loop.Times.Execution},
		clitest.JSON[measurement](t, lines[3]))
}

func TestMerge(t *testing.T) {
	part := func(rank int) []byte { return corpus.Read(t, fmt.Sprintf("cases/per-rank/plate.sts_%d.gz+", rank)) }
	files, out := map[string][]byte{}, filepath.Join(t.TempDir(), "out.gz+")
	var want []float64
	for rank := range 12 {
		files[fmt.Sprint("plate_", rank, ".gz+")] = part(rank % 3)
		want = append(want, corpus.Must(analysis.Read(bytes.NewReader(part(rank%3))))(t).Root().Times.Execution)
	}
	statconv.OK(t, "--merge", "-o", out, corpus.Folder(t, files))
	run := corpus.Must(analysis.ReadFile(out))(t)
	for rank, m := range run.Root().Members {
		clitest.Equal(t, want[rank], m.Times.Execution)
	}
	root := run.Root()
	if len(root.Members) != 12 || root.Count != 1 || root.Times.Imbalance <= 0 || len(run.Warnings) > 0 {
		t.Errorf("%d members, entered %d times, imbalance %v, warnings %q", len(root.Members), root.Count,
			root.Times.Imbalance, run.Warnings)
	}
	delete(files, "plate_7.gz+")
	statconv.Run("--merge", "-o", out, corpus.Folder(t, files)).Want(t, 1, "missing: rank 7")
}

func TestAsPeopleType(t *testing.T) {
	heat, dir := corpus.Path(t, "heat-i386"), t.TempDir()
	for _, arch := range []string{"x86_64", "arm64", "ppc64le"} {
		got, _ := converted(t, heat, "sts.gz+", "--arch", arch)
		clitest.Equal(t, "amd64", got.Arch.String())
	}
	clitest.Contains(t, statconv.OK(t, "--to", "perfetto", "-o", "-", heat), "traceEvents")
	clitest.Contains(t, statconv.Run(heat, filepath.Join(t.TempDir(), "out.csv")).Stderr, "--to csv")
	statconv.OK(t, "--to", "paraver", "-o", dir+string(filepath.Separator), heat)
	clitest.Equal(t, "heat-i386.pcf", corpus.Must(os.ReadDir(dir))(t)[0].Name())
}

func TestWhatDVMWillMisread(t *testing.T) {
	for name, words := range map[string]string{
		"split-amd64": "different intervals", "odd-names": "60 bytes", "classic-amd64": "classic",
		"late-amd64": "depth-first",
	} {
		_, warnings := converted(t, corpus.Path(t, name), "sts.gz+")
		clitest.Contains(t, warnings, "dvm pa 5.0", words)
	}
}
