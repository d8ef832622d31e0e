package main

import (
	"math"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestGoldenReports(t *testing.T) {
	for golden, line := range map[string]string{
		"summary.txt":  "heat-s390x",
		"interval.txt": "accel-amd64 --interval 3",
		"info.txt":     "smallbuff-amd64 info",
		"records.txt":  "split-s390x records --rank 1",
		"check.txt":    "collectives-amd64 check",
		"compare.txt":  "heat-ppc32 compare ../../testdata/heat-amd64.sts.gz+ ../../testdata/aborted-amd64.sts.gz+",
	} {
		words := strings.Fields(line)
		result := statdump.Pipe(corpus.Named(t, words[0]).Bytes(t), append(words[1:], "-")...)
		clitest.Golden(t, golden, result.Want(t, 0).Stdout)
	}
}

func TestSummaryFitsOneScreen(t *testing.T) {
	fits := func(t *testing.T, path string) {
		lines := strings.Split(statdump.OK(t, path), "\n")
		if len(lines) > 42 || strings.Count(strings.Join(lines, "\n"), "Note: ") > 2 {
			t.Errorf("%d lines", len(lines))
		}
		for _, line := range lines {
			if utf8.RuneCountInString(line) > 80 || !utf8.ValidString(line) ||
				strings.ContainsFunc(line, unicode.IsControl) {
				t.Errorf("too long, or not plain text: %q", line)
			}
		}
	}
	corpus.Each(t, func(t *testing.T, f corpus.File) { fits(t, f.Path) })
	fits(t, corpus.Save(t, corpus.Tree(1024, 2, corpus.Chain)))
	fits(t, corpus.Save(t, corpus.Tree(1, 600, corpus.Chain)))
	fits(t, corpus.Save(t, corpus.Tree(1, 600, corpus.Siblings)))
}

func TestUnfolding(t *testing.T) {
	file := corpus.Save(t, corpus.Tree(2, 40, func(i int) int { return i / 20 * (i - 1) }))
	for flags, want := range map[string]int{"--all": 39, "--depth 1": 19, "--depth 0": 0} {
		_, tree, _ := strings.Cut(statdump.OK(t, append(strings.Fields(flags), file)...), "by cause")
		if got := strings.Count(tree, " USER"); got != want {
			t.Errorf("%s shows %d intervals under the root, want %d:\n%s", flags, got, want, tree)
		}
	}
	clitest.Contains(t, statdump.OK(t, file), "folded: --depth N or --all unfolds")
}

func TestChoosingIntervals(t *testing.T) {
	heat := corpus.Path(t, "heat-s390x")
	clitest.Contains(t, statdump.OK(t, heat, "--interval", "heat.fdv:38"), "Interval 9:", "Interval 13:")
	got := clitest.JSON[struct{ Intervals []struct{ ID int } }](t,
		statdump.OK(t, heat, "--json", "--interval", "7")).Intervals
	if len(got) != 1 || got[0].ID != 7 {
		t.Errorf("--json has the intervals %v", got)
	}
	statdump.Run(heat, "--interval", "99").Want(t, 1, "no interval 99", "from 0 to 15")
}

func TestACommandsNameWins(t *testing.T) {
	content := corpus.Named(t, "heat-i386").Bytes(t)
	t.Chdir(t.TempDir())
	corpus.Check(t, os.WriteFile("info", content, 0o666))
	statdump.Run("info").Want(t, 2, "FILE is missing")
	clitest.Contains(t, statdump.OK(t, "./info"), "efficiency")
	clitest.Contains(t, statdump.OK(t, "--salvage", "info", "info"), "container gz+")
}

func TestOddDataGivesAWarningAndValidJSON(t *testing.T) {
	f := corpus.Tree(2, 2, corpus.Chain)
	f.Processes[1].Intervals[1].Times[0].Lost, f.Processes[0].Calibration = math.NaN(), math.Inf(1)
	file := corpus.Save(t, f)
	clitest.Contains(t, statdump.Run(file).Want(t, 0, "rank 1: some values are NaN").Stdout, "n/a")
	if got := clitest.JSON[struct {
		Intervals []struct{ Times map[string]*float64 }
	}](t, statdump.OK(t, "--json", file)); got.Intervals[0].Times["lost"] != nil {
		t.Errorf("lost is %v, want null", *got.Intervals[0].Times["lost"])
	}
	if got := clitest.JSON[struct{ Proctime *float64 }](t,
		statdump.OK(t, "records", "--json", "--rank", "0", file)); got.Proctime != nil {
		t.Errorf("proctime is %v, want null", *got.Proctime)
	}
}
