package diff_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/files/diff"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

func compare(t *testing.T, a, b *statfile.File) *diff.Result {
	t.Helper()
	open := func(f *statfile.File) *statfile.Reader {
		return corpus.Must(statfile.NewReader(bytes.NewReader(corpus.Encode(t, f))))(t)
	}
	return corpus.Must(diff.Files(open(a), open(b), 5))(t)
}

func lines(r *diff.Result) (all []string) {
	for _, d := range r.First {
		all = append(all, fmt.Sprintf("%d|%s|%s|%s|%s", d.Rank, d.Record, d.Field, d.A, d.B))
	}
	return all
}

func TestStorageAndAddressesDoNotCount(t *testing.T) {
	a, b := corpus.Load(t, "heat-s390x"), corpus.Load(t, "heat-s390x")
	a.Processes[0].Calibration, b.Processes[0].Calibration = math.NaN(), -math.NaN()
	clitest.Equal(t, &diff.Result{Processes: 4}, compare(t, a, b))

	b.Arch, b.Container, b.BufferSize = corpus.Must(layout.ParseArch("i386"))(t), statfile.Gzip, 0
	r := compare(t, a, b)
	if r.Count != 0 || len(r.Storage) != 3 || !r.AddressesDiffer {
		t.Errorf("got %+v", r)
	}
}

// A field that is added to the model must be added to the comparison, or to this list.
func TestEveryFieldIsCompared(t *testing.T) {
	notValues := []string{
		"Rank", "NoHost", "Address", "TimesAddress", "Handle", "Parent", "FirstChild", "NextSibling", "Level",
		"Number", "Row", "Column", "Device", "Metric", "Thread",
	}
	a, b := corpus.Load(t, "accel-amd64"), corpus.Load(t, "accel-amd64")
	for _, f := range []*statfile.File{a, b} {
		intervals := f.Processes[1].Intervals
		last := &intervals[len(intervals)-1]
		last.Measures, last.Threads = []statfile.Measure{{Count: 1}}, []statfile.ThreadTime{{User: 1}}
	}
	var change func(name string, v reflect.Value)
	change = func(name string, v reflect.Value) {
		old := reflect.ValueOf(v.Interface())
		switch {
		case slices.Contains(notValues, name):
			return
		case v.Kind() == reflect.Struct:
			for field, value := range v.Fields() {
				change(field.Name, value)
			}
			return
		case v.Kind() == reflect.Slice:
			change(name, v.Index(v.Len()-1))
			return
		case v.CanInt():
			v.SetInt(v.Int() + 1)
		case v.CanUint():
			v.SetUint(v.Uint() + 1)
		case v.CanFloat():
			v.SetFloat(math.Nextafter(v.Float(), 1e300))
		case v.Kind() == reflect.Bool:
			v.SetBool(!v.Bool())
		default:
			v.SetString(v.String() + "x")
		}
		if r := compare(t, a, b); r.Count != 1 || r.First[0].Rank != 1 {
			t.Errorf("a change to %s gives %q", name, lines(r))
		}
		v.Set(old)
	}
	change("", reflect.ValueOf(b.Processes[1]).Elem())
}

func TestRecordsThatOnlyOneFileHas(t *testing.T) {
	a, b := corpus.Tree(1, 3, corpus.Siblings), corpus.Tree(1, 2, corpus.Siblings)
	a.Generation, b.Generation = statfile.DVMH22, statfile.DVMH22
	p := b.Processes[0]
	p.Intervals[0].Times.Add(statfile.Cell{Row: statfile.GroupIO, Lost: 2})
	p.Intervals[0].Measures = []statfile.Measure{{Device: 1, Metric: statfile.MetricLoop}}
	p.Events = []statfile.Event{{Kind: 1}, {Kind: 21}}
	r := compare(t, a, b)
	clitest.Equal(t, []string{
		"0|interval 0 (made.c:0)|times[IOGrp][UserGrp].lost|0|2",
		"0|interval 0 (made.c:0)|gpu[1].metrics[Loop execution]|absent|present",
		"0|interval 1 (made.c:1)|next|2|none",
		"0|interval 2 (made.c:2)||present|absent",
		"0|synchronization record 0||absent|present",
	}, lines(r))
	clitest.Equal(t, 6, r.Count)

	a, b = corpus.Tree(1, 1, corpus.Chain), corpus.Tree(1, 1, corpus.Chain)
	b.Grid, b.Generation, b.Processes = nil, statfile.DVMH21, slices.Repeat(b.Processes, 2)
	clitest.Equal(t, []string{
		"-1||generation|classic|dvmh21", "-1||proccount|1|2", "-1||grid|[1]|[2]", "1|||absent|present",
	}, lines(compare(t, a, b)))
}

func TestHandlesCountOnlyWhereTheyTieAWaitToItsStart(t *testing.T) {
	run := func(handles ...uint64) *statfile.File {
		start := statfile.Return(statfile.OpShadow, statfile.FormStart)
		wait := statfile.Enter(statfile.OpShadow, statfile.FormWait)
		f := corpus.Tree(1, 1, corpus.Chain)
		for i, kind := range []statfile.Kind{start, start, wait, wait, statfile.Enter(statfile.OpIO, 0)} {
			f.Processes[0].Events = append(f.Processes[0].Events, statfile.Event{Kind: kind, Handle: handles[i]})
		}
		return f
	}
	clitest.Equal(t, 0, compare(t, run(1, 2, 1, 2, 1), run(7, 8, 7, 8, 9)).Count)
	clitest.Equal(t, []string{
		"0|synchronization record 2|pgrp|that of the start in record 0|that of the start in record 1",
		"0|synchronization record 3|pgrp|that of the start in record 1|that of no start",
	}, lines(compare(t, run(1, 2, 1, 2, 1), run(1, 2, 2, 3, 1))))
}

func TestWhatTheModelDropsIsCompared(t *testing.T) {
	f := corpus.Tree(2, 2, corpus.Chain)
	f.Container, f.Processes[1].Host = statfile.Raw, "node+x"
	a := bytes.Replace(corpus.Encode(t, f), []byte("node+x"), []byte("node\x00x"), 1)
	b := bytes.Replace(a, []byte("node\x00x"), []byte("node\x00y"), 1)
	corpus.Field(b, f.Arch.VMSHeader(), "maxnlev")[0] = 69
	open := func(file []byte) *statfile.Reader { return corpus.Must(statfile.NewReader(bytes.NewReader(file)))(t) }
	clitest.Equal(t, []string{"0||maxnlev|1|69", `1||other names|"x"|"y"`},
		lines(corpus.Must(diff.Files(open(a), open(b), 5))(t)))
}

func TestAnAppendedRunIsNotOverlooked(t *testing.T) {
	run := corpus.Named(t, "heat-s390x").Bytes(t)
	open := func(copies int) *statfile.Reader {
		return corpus.Must(statfile.NewReader(bytes.NewReader(bytes.Repeat(run, copies))))(t)
	}
	r := corpus.Must(diff.Files(open(2), open(1), 5))(t)
	clitest.Equal(t, []string{"-1||an appended run|present|absent"}, lines(r))
	if _, err := diff.Files(open(2), open(3), 5); err == nil {
		t.Error("files with unread runs pass as the same")
	}
}
