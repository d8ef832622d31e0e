package corpus

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Path returns where the named file is.
func Path(t testing.TB, name string) string { return Named(t, name).Path }

// Load decodes the named file.
func Load(t testing.TB, name string) *statfile.File {
	t.Helper()
	return Must(statfile.ReadFile(Path(t, name)))(t)
}

// Analyze analyzes f.
func Analyze(t testing.TB, f *statfile.File) *analysis.Run {
	t.Helper()
	return Must(analysis.Analyze(f))(t)
}

// Encode returns f as it would be stored.
func Encode(t testing.TB, f *statfile.File) []byte {
	t.Helper()
	var b bytes.Buffer
	Check(t, statfile.Encode(&b, f))
	return b.Bytes()
}

// Save writes f into a temporary folder, and returns its path.
func Save(t testing.TB, f *statfile.File) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "made.sts.gz+")
	Check(t, statfile.WriteFile(path, f))
	return path
}

// Widen returns a run of that many processes in two dimensions, by repeating
// those of f. Their number must divide it.
func Widen(f *statfile.File, processes int) *statfile.File {
	wide := &statfile.File{Header: f.Header}
	wide.Grid = []int{processes / len(f.Processes), len(f.Processes)}
	copies := wide.Grid[0]
	var models []statfile.Process
	for _, original := range f.Processes {
		p := *original
		p.Intervals = append([]statfile.Interval(nil), p.Intervals...)
		for i := range p.Intervals {
			if iv := &p.Intervals[i]; iv.Processors > 1 || len(f.Processes) == 1 {
				iv.Processors *= int64(copies)
				iv.Entries /= float64(copies)
			}
		}
		models = append(models, p)
	}
	for rank := range processes {
		p := models[rank%len(models)]
		p.Rank = rank
		wide.Processes = append(wide.Processes, &p)
	}
	return wide
}

// Tree returns a small classic run whose processes have that many intervals.
// Interval i stands at line i and takes a millisecond, half of it lost.
func Tree(processes, intervals int, parentOf func(i int) int) *statfile.File {
	f := &statfile.File{
		Header: statfile.Header{Arch: layout.Arch{Short: 2, Long: 8, Pointer: 8, Double: 8}, Grid: []int{processes}},
	}
	for rank := range processes {
		p := &statfile.Process{Rank: rank, Host: "node", Intervals: make([]statfile.Interval, intervals)}
		for i := range p.Intervals {
			p.Intervals[i] = statfile.Interval{
				Source: "made.c", Line: int64(i), Type: statfile.TypeUser, Expr: statfile.NoExpr, Parent: parentOf(i),
				Processors: int64(processes), Entries: 1 / float64(processes),
				Times: statfile.Matrix{{Productive: 0.0005, Lost: 0.0005}},
			}
		}
		p.Link()
		f.Processes = append(f.Processes, p)
	}
	return f
}

// Chain makes each interval of a Tree the child of the one before.
func Chain(i int) int { return i - 1 }

// Siblings makes every interval of a Tree a child of the root.
func Siblings(int) int { return 0 }

// Tangle returns a Tree whose processes have that many events of random kinds, in
// no sensible order, on a clock that often stands still and sometimes goes back.
func Tangle(processes, events int) *statfile.File {
	f, random := Tree(processes, 4, Siblings), rand.New(rand.NewPCG(1, 2))
	for _, p := range f.Processes {
		now := 1e9
		for range events {
			now += float64(random.IntN(5)-1) / 1024
			p.Events = append(p.Events, statfile.Event{
				Kind: statfile.Kind(1 + random.IntN(40)), Interval: random.IntN(4), Handle: random.Uint64N(3),
				Time: now})
		}
	}
	return f
}

// WithCalls analyzes f under a name, and gives its calls to a timeline that is not yet finished.
func WithCalls(t testing.TB, name string, f *statfile.File) (*analysis.Run, *timeline.Timeline) {
	t.Helper()
	calls, a := &timeline.Timeline{EstimateStarts: true}, analysis.NewAnalyzer(f.Header)
	t.Cleanup(calls.Close)
	a.OnCalls = calls.Add
	for _, p := range f.Processes {
		Check(t, a.Add(p))
	}
	run := Must(a.Finish(f.Missing, f.Warnings))(t)
	run.Name = name
	return run, calls
}

// Timeline returns the timeline of f, which must have one.
func Timeline(t testing.TB, f *statfile.File) *timeline.Timeline {
	t.Helper()
	run, calls := WithCalls(t, "", f)
	Check(t, calls.Finish(run))
	return calls
}

// Folder makes a temporary one of these files, whose names may have folders too.
func Folder(t testing.TB, files map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		Check(t, os.WriteFile(path, content, 0o666))
	}
	return dir
}

// Read returns a file below testdata as it is stored.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	return Must(os.ReadFile(Testdata(path)))(t)
}

// Decode decodes a file below testdata.
func Decode(t testing.TB, path string) *statfile.File {
	t.Helper()
	return Must(statfile.ReadFile(Testdata(path)))(t)
}

// Timed returns a run on a grid that takes that many seconds, all of them useful.
func Timed(grid []int, threads int, seconds float64) *statfile.File {
	f := Tree(dvm.Size(grid), 1, Chain)
	f.Generation, f.Grid = statfile.DVMH22, grid
	for _, p := range f.Processes {
		p.Threads, p.Intervals[0].Source, p.Intervals[0].Times = threads, "a.c", statfile.Matrix{{Productive: seconds}}
	}
	return f
}
