package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

var statconv = clitest.Program(run)

// converted runs a conversion that must succeed, and returns the result and the warnings.
func converted(t *testing.T, in, outName string, flags ...string) (*statfile.File, string) {
	t.Helper()
	out := filepath.Join(t.TempDir(), outName)
	result := statconv.Run(append(flags, in, out)...).Want(t, 0)
	return corpus.Must(statfile.ReadFile(out))(t), result.Stderr
}

func TestDefaultsKeepEverything(t *testing.T) {
	got, warnings := converted(t, corpus.Path(t, "accel-ppc32"), "sts.gz+")
	if diff := cmp.Diff(corpus.Load(t, "accel-ppc32"), got); diff != "" || warnings != "" {
		t.Errorf("warnings %q; (-want +got):\n%s", warnings, diff)
	}
}

func TestFlagsSetTheTarget(t *testing.T) {
	want := corpus.Load(t, "heat-i386")
	got, _ := converted(t, corpus.Path(t, "heat-i386"), "sts.gz+", "--arch", "big,short=2,long=8,pointer=8,double=8",
		"--generation", "dvmh25", "--buffer-size", "3M")
	if got.Arch.String() != "s390x" || got.Generation != statfile.DVMH25 || got.BufferSize != 3<<20 {
		t.Errorf("header %+v", got.Header)
	}
	if diff := cmp.Diff(want.Processes, got.Processes); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestContainerAndWarningsForDVM(t *testing.T) {
	for _, c := range []struct {
		out, flag string
		want      statfile.Container
		warning   string
	}{
		{"a.gz+", "", statfile.GzPlus, ""},
		{"a.gz", "", statfile.Gzip, "reads only the gz+ container"},
		{"a", "", statfile.Raw, "reads only the gz+ container"},
		{"a", "--container=gz+", statfile.GzPlus, `only if ".gz+" is in its name`},
		{"a.gz+", "--container=raw", statfile.Raw, "because of its name"},
	} {
		got, warnings := converted(t, corpus.Path(t, "raw-amd64"), c.out, strings.Fields(c.flag)...)
		if got.Container != c.want || (warnings == "") != (c.warning == "") || !strings.Contains(warnings, c.warning) {
			t.Errorf("%+v: got %v and %q", c, got.Container, warnings)
		}
	}
}

func TestBufferSize(t *testing.T) {
	fit, _ := converted(t, corpus.Path(t, "heat-i386"), "sts.gz+", "--buffer-size", "fit")
	var needed int64
	for _, p := range fit.Processes {
		needed = max(needed, fit.BufferUse(p))
	}
	if int64(fit.BufferSize) != needed {
		t.Errorf("fit gave %d bytes, and %d are needed", fit.BufferSize, needed)
	}
	tight := corpus.Save(t, fit)
	grown, warnings := converted(t, tight, "sts.gz+", "--arch", "amd64")
	clitest.Contains(t, warnings, "grew from")
	if grown.BufferSize <= fit.BufferSize {
		t.Errorf("the buffer stayed at %d bytes", grown.BufferSize)
	}
	statconv.Run("--buffer-size", "1000", tight, "-").Want(t, 1, tight, "rank 0", "the buffer size is 1000")
}

func TestAnonymize(t *testing.T) {
	original := corpus.Tree(3, 3, corpus.Siblings)
	for i, p := range original.Processes {
		p.Host = []string{"secret-a", "secret-b", "secret-a"}[i]
		p.Platform = "secret-os"
		p.Intervals[i].Source = "secret.f"
	}
	raw := statconv.OK(t, "--anonymize", "--container", "raw", corpus.Save(t, original), "-")
	if strings.Contains(raw, "secret") || strings.Contains(raw, "made.c") {
		t.Error("a name survived")
	}
	got := corpus.Must(statfile.Decode(strings.NewReader(raw)))(t)
	var names []string
	for _, p := range got.Processes {
		names = append(names, p.Host+" "+p.Platform+" "+p.Intervals[0].Source+" "+p.Intervals[1].Source)
	}
	want := []string{
		"host1 platform1 source1 source2", "host2 platform1 source2 source1", "host1 platform1 source2 source2",
	}
	ignoreNames := cmp.Options{
		cmpopts.IgnoreFields(statfile.Process{}, "Host", "Platform"),
		cmpopts.IgnoreFields(statfile.Interval{}, "Source"),
	}
	if diff := cmp.Diff(want, names) + cmp.Diff(original.Processes, got.Processes, ignoreNames); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLossNeedsConsent(t *testing.T) {
	in := corpus.Path(t, "accel-amd64")
	refused := statconv.Run("--generation", "classic", in, "-").Want(t, 1, in, "rank 0", "interval 0 (accel.fdv:6)",
		"Kernel executions", "--allow-loss")
	if refused.Stdout != "" {
		t.Error("a refused conversion wrote output")
	}
	got, warnings := converted(t, in, "sts.gz+", "--generation", "classic", "--allow-loss")
	clitest.Contains(t, warnings, `lost GPU metric "Kernel executions" in 12 places`, "lost thread times",
		"split differently")
	if got.Generation != statfile.Classic {
		t.Errorf("generation %v", got.Generation)
	}
}

func TestSalvageGivesAValidFile(t *testing.T) {
	whole := corpus.Named(t, "heat-s390x").Bytes(t)
	cut := whole[:len(whole)-100]
	statconv.Pipe(cut, "-", "-").Want(t, 1, "standard input", "rank 3")
	salvaged := statconv.Pipe(cut, "--salvage", "-", "-").Want(t, 0, "missing: rank 3", "numbered again")
	got := corpus.Must(statfile.Decode(strings.NewReader(salvaged.Stdout)))(t)
	if len(got.Processes) != 3 || len(got.Warnings) > 0 {
		t.Errorf("%d processes, warnings %q", len(got.Processes), got.Warnings)
	}
}

func TestInPlace(t *testing.T) {
	file := corpus.Save(t, corpus.Load(t, "accel-amd64"))
	before := corpus.Must(os.ReadFile(file))(t)
	statconv.Run("--generation", "classic", file, file).Want(t, 1)
	wantOnly(t, file, before)
	statconv.OK(t, "--arch", "ppc32", file, file)
	if got := corpus.Must(statfile.ReadFile(file))(t); got.Arch.String() != "ppc32" {
		t.Errorf("architecture %v", got.Arch)
	}
}

// wantOnly checks that a file has this content, and nothing beside it.
func wantOnly(t *testing.T, file string, content []byte) {
	t.Helper()
	if !bytes.Equal(corpus.Must(os.ReadFile(file))(t), content) {
		t.Errorf("%s changed", file)
	}
	if entries := corpus.Must(os.ReadDir(filepath.Dir(file)))(t); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestWrongUsage(t *testing.T) {
	for line, words := range map[string]string{
		"":                                 "takes two files",
		"a b c":                            "takes two files",
		"-o b a":                           "-o goes with --to",
		"--arch vax a b":                   "s390x",
		"--generation 5 a b":               "dvmh22",
		"--container zip a b":              "gzip",
		"--buffer-size 2G a b":             "under 2 GiB",
		"--buffer-size 0 a b":              "not a size",
		"--to svg -o b a":                  "the formats are",
		"--to csv a b":                     "needs -o OUT",
		"--to csv -o b":                    "needs -o OUT and an input",
		"--to pprof -o c a b":              "only csv takes several",
		"--to paraver -o - a":              "three files",
		"--to trace --anonymize -o out in": "--anonymize is for a conversion",
	} {
		t.Run(line, func(t *testing.T) { statconv.Run(strings.Fields(line)...).Want(t, 2, words, "--help") })
	}
}
