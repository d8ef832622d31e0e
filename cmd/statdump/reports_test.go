package main

import (
	"fmt"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func reportOf(t *testing.T, path string, flags ...string) []byte {
	return []byte(statdump.OK(t, append([]string{"pa", path, "-"}, flags...)...))
}

func TestAReportGetsTheAdviceOfItsFile(t *testing.T) {
	for _, name := range []string{
		"uneven-loop", "serial-loop", "redistribute", "remote-access", "output", "many-reductions",
	} {
		want := adviceOn(t, faulty(name)).Advice[0]
		for _, flags := range [][]string{nil, {"-n", "0"}, {"-n", "2-3"}, {"-v", "none"}} {
			got := adviceOn(t, corpus.Stored(t, "renamed", reportOf(t, faulty(name), flags...))).Advice[0]
			clitest.Equal(t, fmt.Sprint(name, flags, want.Cause, want.Line),
				fmt.Sprint(name, flags, got.Cause, got.Line))
		}
	}
}

func TestEveryCommandOnFiguresTakesAReport(t *testing.T) {
	for _, name := range []string{"heat-s390x.pa.txt", "heat-s390x.pa-n0.txt", "heat-s390x.viewer.json"} {
		path := corpus.Stored(t, "packed", corpus.Gzip(corpus.Read(t, "expected/"+name)))
		for _, line := range [][]string{
			{"summary"}, {"source"}, {"sweep"}, {"compare", corpus.Path(t, "heat-i386")}, {"html", "-o", "-"},
		} {
			clitest.Contains(t, statdump.OK(t, append(line, path)...), "1.49 s")
		}
		statdump.Run("records", path).Want(t, 1, "has figures but no records", "sts.gz+")
		statdump.Run("pa", path, "-").Want(t, 1, "needs the statistics file")
	}
	heat := corpus.Testdata("expected/heat-s390x.pa.txt")
	clitest.Contains(t, statdump.OK(t, "check", heat), "0 R 16.8 not recorded")
	statdump.Run("check", "--error-lost", "30", heat).Want(t, 2)
}

func TestWhatAReportLacksIsNotZero(t *testing.T) {
	partial := corpus.Testdata("expected/heat-s390x.pa-n2-3.txt")
	clitest.Contains(t, statdump.OK(t, partial), "some or all ranks are not recorded", "That hides which ranks")
	clitest.Contains(t, statdump.OK(t, partial, "--interval", "0"), "0 vm not recorded not recorded", "1 vm 1.49 s")
	clitest.Contains(t, statdump.OK(t, "--json", partial), `"container":null`,
		`"rank":0,"host":"vm","times":{"execution":null`)
	statdump.Run("check", partial).Want(t, 1, "cannot be judged")
	sound := reportOf(t, corpus.Testdata("sweeps/stencil/2x2/r1.gz+"), "-v", "none")
	clitest.Contains(t, statdump.Pipe(sound, "-").Want(t, 0).Stdout, "too little to rule one out")
}

func TestARunAndItsReportCountOnce(t *testing.T) {
	dir := corpus.Folder(t, map[string][]byte{
		"a.txt": reportOf(t, faulty("uneven-loop")), "sts.gz+": corpus.Repeat(t, 1), "notes.txt": []byte("fast\n"),
		"x.json": []byte("{}"),
	})
	for _, command := range []string{"summary", "sweep", "check"} {
		result := statdump.Run(command, "--json", dir).Want(t, 0)
		clitest.Contains(t, result.Stdout, "sts.gz+")
		clitest.Lacks(t, result.Stdout+result.Stderr, "a.txt", "notes.txt", "x.json")
	}
}
