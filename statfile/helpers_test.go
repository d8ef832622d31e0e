package statfile_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

func arch(t testing.TB, name string) layout.Arch {
	t.Helper()
	return corpus.Must(layout.ParseArch(name))(t)
}

func decode(t testing.TB, file []byte) *statfile.File {
	t.Helper()
	return corpus.Must(statfile.Decode(bytes.NewReader(file)))(t)
}

// longRun writes one with that many events in each rank, and returns its path.
func longRun(t *testing.T, ranks, events int) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds a large file")
	}
	path := filepath.Join(t.TempDir(), "run")
	corpus.Check(t, corpus.Shape{Ranks: ranks, Events: events}.Write(path, corpus.Load(t, "heat-amd64")))
	return path
}

// content returns the processes without their addresses. Handles are numbered in
// order of appearance, which keeps just which of them are equal.
func content(f *statfile.File) []statfile.Process {
	var processes []statfile.Process
	for _, original := range f.Processes {
		p := *original
		p.Address = 0
		p.Intervals = append([]statfile.Interval(nil), p.Intervals...)
		p.Events = append([]statfile.Event(nil), p.Events...)
		for i := range p.Intervals {
			p.Intervals[i].TimesAddress = 0
		}
		numbers := map[uint64]uint64{}
		for i, e := range p.Events {
			if numbers[e.Handle] == 0 {
				numbers[e.Handle] = uint64(len(numbers) + 1)
			}
			p.Events[i].Handle = numbers[e.Handle]
		}
		processes = append(processes, p)
	}
	return processes
}

// wholeSlices compares exactly as go-cmp would, without reflecting on every event and cell.
var wholeSlices = []cmp.Option{
	cmp.Comparer(slices.Equal[[]statfile.Event]), cmp.Comparer(slices.Equal[statfile.Matrix]),
}

func wantSameContent(t *testing.T, want, got *statfile.File) {
	t.Helper()
	if diff := cmp.Diff(content(want), content(got), wholeSlices...); diff != "" {
		t.Fatalf("%v %v %v (-want +got):\n%s", got.Arch, got.Generation, got.Container, diff)
	}
}
