package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestPprofAgreesWithAnalysis(t *testing.T) {
	if testing.Short() {
		t.Skip("runs go tool pprof")
	}
	out, root := filepath.Join(t.TempDir(), "run.pb.gz"), corpus.Analyze(t, corpus.Load(t, "heat-s390x")).Root()
	statconv.OK(t, "--to", "pprof", "-o", out, corpus.Path(t, "heat-s390x"))
	var execution float64
	for _, m := range root.Members {
		execution += m.Times.Execution
	}
	for flag, want := range map[string]float64{
		"-lines":                      execution,
		"-sample_index=productive":    root.Times.Productive(),
		"-sample_index=lost":          root.Times.Lost,
		"-sample_index=communication": root.Times.Communication,
		"-tagfocus=rank=0rank":        root.Members[0].Times.Execution,
	} {
		top := clitest.Exec(t, "", nil, "go", "tool", "pprof", "-top", "-unit=ns", "-relative_percentages", flag,
			out).Want(t, 0).Stdout
		clitest.Contains(t, top, "heat.fdv:29 PAR")
		got := corpus.Must(strconv.ParseFloat(regexp.MustCompile(`of (\d+)ns total`).FindStringSubmatch(top)[1], 64))(t)
		if !cmp.Equal(got/1e9, want, cmpopts.EquateApprox(0, 1e-7)) {
			t.Errorf("%s: total %v s, want %v", flag, got/1e9, want)
		}
	}
}

func TestSeveralRunsInOneTable(t *testing.T) {
	a, b := corpus.Path(t, "heat-i386"), corpus.Path(t, "accel-s390x")
	_, rowsOfB, _ := strings.Cut(statconv.OK(t, "--to", "csv", "-o", "-", b), "\n")
	if statconv.OK(t, "--to", "csv", "-o", "-", a, b) != statconv.OK(t, "--to", "csv", "-o", "-", a)+rowsOfB {
		t.Error("the table is not the rows of both under one header")
	}
}

func TestExportsSpareRuns(t *testing.T) {
	run := corpus.Named(t, "heat-i386").Bytes(t)
	for format, name := range map[string]string{"pprof": "out", "trace": "out", "csv": "out", "paraver": "out.pcf"} {
		dir := t.TempDir()
		corpus.Check(t, os.WriteFile(filepath.Join(dir, name), run, 0o666))
		statconv.Run("--to", format, "-o", filepath.Join(dir, "out"), corpus.Path(t, "heat-s390x")).Want(t, 1,
			"is a statistics file")
		wantOnly(t, filepath.Join(dir, name), run)
	}
}

func TestParaverWritesAllOrNone(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	corpus.Check(t, os.Mkdir(out+".row", 0o777))
	statconv.Run("--to", "paraver", "-o", out, corpus.Path(t, "heat-i386")).Want(t, 1, out+".row")
	corpus.Check(t, os.Remove(out+".row"))
	if left := corpus.Must(os.ReadDir(filepath.Dir(out)))(t); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	statconv.OK(t, "--to", "paraver", "-o", out+".prv", corpus.Path(t, "heat-i386"))
	diff := cmp.Diff([]string{out + ".pcf", out + ".prv", out + ".row"}, corpus.Must(filepath.Glob(out+"*"))(t))
	if diff != "" {
		t.Error(diff)
	}
}

func TestTimelineNeedsRecords(t *testing.T) {
	for _, format := range []string{"trace", "paraver"} {
		statconv.Run("--to", format, "-o", filepath.Join(t.TempDir(), "out"), corpus.Path(t, "nosync-amd64")).Want(t, 1,
			"nosync-amd64", "IsTimeVariation=1")
	}
}

func BenchmarkGrowth(b *testing.B) {
	for format, shape := range map[string]string{
		"pprof": "chain", "csv": "chain", "trace": "records", "paraver": "records",
	} {
		b.Run(format, func(b *testing.B) {
			statconv.Growth(b, shape, "--to", format, "-o", filepath.Join(b.TempDir(), "out"), "IN")
		})
	}
}

func TestAdviceOfManyRuns(t *testing.T) {
	table := statconv.OK(t, "--to", "csv", "--per", "advice", "-o", "-", corpus.Testdata("studies/wave"))
	rows := corpus.Must(csv.NewReader(strings.NewReader(table)).ReadAll())(t)
	files := map[string]string{}
	for _, row := range slices.Backward(rows[1:]) {
		cell := func(column string) string { return row[slices.Index(rows[0], column)] }
		files[strings.TrimPrefix(cell("file"), corpus.Testdata("studies/wave"))] = cell("cause") + " " + cell("line") +
			" " + cell("fix_grid")
	}
	clitest.Equal(t, 63, len(files))
	clitest.Equal(t, "imbalance 18 1x16", files[filepath.FromSlash("/16x1/r1.gz+")])
	clitest.Equal(t, "  ", files[filepath.FromSlash("/1x1/r1.gz+")])
}
