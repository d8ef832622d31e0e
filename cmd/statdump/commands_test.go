package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestCheck(t *testing.T) {
	good, warned := corpus.Path(t, "heat-s390x"), corpus.Path(t, "smallbuff-amd64")
	for _, c := range []struct {
		args    []string
		code    int
		verdict string
	}{
		{[]string{good}, 0, "OK"},
		{[]string{good, warned}, 1, "WARNING"},
		{[]string{"--warn-lost", "20", "--error-lost", "90", good}, 1, "WARNING"},
		{[]string{"--error-lost", "20", good}, 2, "ERROR"},
		{[]string{"missing", good}, 3, "ERROR"},
	} {
		output := statdump.Run(append([]string{"check"}, c.args...)...).Want(t, c.code).Stdout
		clitest.Contains(t, output, "not recorded")
		if !strings.HasSuffix(output, "\n"+c.verdict+"\n") {
			t.Errorf("%v does not end in %s:\n%s", c.args, c.verdict, output)
		}
	}
	statdump.Run("check").Want(t, 3, "FILE is missing")
	statdump.Run("check", "--warn-lost", "101", good).Want(t, 3, "not a percentage")

	var states []string
	for line := range strings.Lines(statdump.Run("check", "--json", "--warn-lost", "20", "missing", good).Want(t,
		3).Stdout) {
		file := clitest.JSON[struct {
			Status    string
			Processes []struct{ State string }
		}](t, line)
		states = append(states, file.Status)
		for _, p := range file.Processes {
			states = append(states, p.State)
		}
	}
	if diff := cmp.Diff([]string{"ERROR", "WARNING", "W", "R", "R", "W"}, states); diff != "" {
		t.Error(diff)
	}
}

func TestCompareAsJSON(t *testing.T) {
	type figures struct {
		Execution, Speedup float64
		Scaling            float64 `json:"scaling_efficiency"`
	}
	save := func(processes, intervals int) string {
		return corpus.Save(t, corpus.Tree(processes, intervals, corpus.Siblings))
	}
	got := clitest.JSON[struct{ Intervals []struct{ Runs []*figures } }](t,
		statdump.OK(t, "compare", "--json", save(1, 2), save(4, 1))).Intervals
	want := []struct{ Runs []*figures }{{[]*figures{{0.002, 1, 1}, {0.001, 2, 0.5}}}, {[]*figures{{0.001, 1, 1}, nil}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCompressedReport(t *testing.T) {
	in, out := corpus.Path(t, "odd-names"), filepath.Join(t.TempDir(), "report")
	statdump.OK(t, "pa", in, out, "-c", "9")
	plain := statdump.OK(t, "pa", in, "-", "-c", "-1")
	clitest.Contains(t, plain, `two\nlines\x1b[31m`)
	if string(corpus.Gunzip(t, corpus.Must(os.ReadFile(out+".gz"))(t))) != plain {
		t.Error("the compressed report differs")
	}
}

func TestReportsSpareRuns(t *testing.T) {
	whole := corpus.Named(t, "heat-i386").Bytes(t)
	for _, content := range [][]byte{whole, whole[:100], corpus.Gzip(whole), corpus.Named(t, "raw-amd64").Bytes(t)} {
		out := filepath.Join(t.TempDir(), "out")
		corpus.Check(t, os.WriteFile(out, content, 0o666))
		statdump.Run("pa", corpus.Path(t, "heat-i386"), out).Want(t, 1, "is a statistics file")
		statdump.Run("html", corpus.Path(t, "heat-i386"), "-o", out).Want(t, 1, "is a statistics file")
		if !bytes.Equal(corpus.Must(os.ReadFile(out))(t), content) {
			t.Error("the run changed")
		}
	}
	out := filepath.Join(t.TempDir(), "out")
	statdump.OK(t, "pa", corpus.Path(t, "heat-i386"), out)
	statdump.OK(t, "pa", corpus.Path(t, "heat-i386"), out)
	out += ".html"
	statdump.OK(t, "html", corpus.Path(t, "heat-amd64"), "-o", out)
	statdump.OK(t, "html", corpus.Path(t, "heat-i386"), "-o", out)
	clitest.Contains(t, string(corpus.Must(os.ReadFile(out))(t)), "How efficient was it?")
}

func TestBadInput(t *testing.T) {
	whole := corpus.Named(t, "heat-s390x").Bytes(t)
	cut := whole[:len(whole)-50]
	statdump.Run(t.TempDir()).Want(t, 1, "directory")
	statdump.Run("missing").Want(t, 1, "missing: ")
	statdump.Pipe(nil, "-").Want(t, 1, "standard input", "empty")
	statdump.Pipe([]byte("Processor system=1\n"), "-").Want(t, 1, "line 1", "cut short")
	statdump.Pipe(cut, "-").Want(t, 1, "rank 3", "truncated")
	statdump.Pipe(whole, "--max-memory", "1K", "-").Want(t, 1, "--max-memory")
	clitest.Contains(t, statdump.Pipe(cut, "--salvage", "-").Want(t, 0, "missing: rank 3").Stdout, "3 processes")
	clitest.Contains(t, statdump.Pipe(whole, "info", "missing", "-").Want(t, 1, "missing: ").Stdout, "s390x")
	statdump.Pipe(whole, "records", "--rank", "4", "-").Want(t, 1, "no rank 4")
}

func TestUsage(t *testing.T) {
	for line, words := range map[string]string{
		"": "FILE is missing", "a b": "1 argument too many", "--nope a": "unknown flag",
		"--all --depth 1 a": "only one of", "--depth x a": "whole number",
		"records --rank 3-1 a": "--rank", "pa a": "OUT is missing", "pa a b -m k": "--matrix",
		"compare a": "B is missing", "html a": "-o OUT is missing",
	} {
		statdump.Run(strings.Fields(line)...).Want(t, 2, words, "--help")
	}
	for _, command := range []string{
		"summary", "source", "sweep", "info", "records", "pa", "compare", "check", "html", "bytes", "diff",
	} {
		clitest.Contains(t, statdump.OK(t, "--help"), command+" ")
		clitest.Contains(t, statdump.OK(t, command, "--help"), "Usage: statdump "+command, "Example", "--salvage",
			"--max-memory")
	}
	clitest.Contains(t, statdump.OK(t, "--version"), "statdump (devel)")
}
