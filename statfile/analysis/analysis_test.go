package analysis_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Every figure of every corpus file is compared with its *.analysis.json in cmd/statdump.

func wantNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestRealRunsAddNoWarningsAndTheirFactorsMultiply(t *testing.T) {
	corpus.Each(t, func(t *testing.T, file corpus.File) {
		f := corpus.Load(t, file.Name)
		run := corpus.Analyze(t, f)
		aborted := file.Name == "aborted-amd64"
		if slices.Equal(run.Warnings, f.Warnings) == aborted || run.StoppedEarly() != aborted {
			t.Errorf("warnings: %q", run.Warnings)
		}
		for _, iv := range run.Intervals {
			var parts float64
			for _, m := range iv.Members {
				s := m.Split()
				parts += s.Useful + s.Repeated + s.OtherMessages + s.Overhead + s.Measuring
				for op := range statfile.Operations {
					parts += s.Messages[op] + s.Runtime[op]
				}
			}
			wantNear(t, "the sum of the split", parts, iv.Own().Execution)
			wantNear(t, "the product of the POP factors", iv.LoadBalance()*iv.CommunicationEfficiency(),
				iv.Efficiency())
		}
	})
}

func cell(row, column statfile.Group, productive, lost float64) statfile.Cell {
	return statfile.Cell{Row: row, Column: column, Productive: productive, Lost: lost}
}

func TestFindingsBlameTheIntervalItself(t *testing.T) {
	f := corpus.Tree(3, 4, corpus.Chain)
	for rank, p := range f.Processes {
		work := []float64{1, 4, 1}[rank]
		p.Intervals[2].Times = statfile.Matrix{cell(statfile.GroupUser, statfile.GroupUser, work, 0)}
		p.Intervals[3].Times = statfile.Matrix{
			cell(statfile.GroupWaitShadow, statfile.GroupMessagePassing, 0, 4.5-work),
		}
		for i := range 3 { // the ancestors repeat what the device lost in interval 2
			p.Intervals[i].Measures = []statfile.Measure{{Metric: statfile.MetricCopyHtoD, Lost: 0.5}}
		}
	}
	run := corpus.Analyze(t, f)
	want := []struct {
		id      int
		cause   string
		seconds float64
		worst   []int
	}{{3, "shadow", 7.5, []int{0, 2, 1}}, {2, "imbalance", 6, []int{1}}, {2, "gpu_copies", 1.5, []int{0, 1, 2}}}
	if len(run.Findings) != len(want) {
		t.Fatalf("findings: %+v", run.Findings)
	}
	for i, got := range run.Findings {
		var worst []int
		for _, share := range got.Worst {
			worst = append(worst, share.Process.Rank)
		}
		w := want[i]
		if got.Interval.ID != w.id || got.Cause.String() != w.cause || got.Seconds != w.seconds ||
			!slices.Equal(worst, w.worst) {
			t.Errorf("finding %d: interval %d, %v, %v s, ranks %v; want %v", i, got.Interval.ID, got.Cause,
				got.Seconds, worst, w)
		}
	}
	wantNear(t, "load balance", run.Intervals[2].LoadBalance(), 2.0/4)
	wantNear(t, "communication efficiency", run.Intervals[2].CommunicationEfficiency(), 4/4.5)
}

func TestUnevenTasksAreImbalanceInTheirParent(t *testing.T) {
	f := corpus.Tree(3, 2, corpus.Chain)
	for rank, task := range []struct {
		line, processors int64
		seconds          float64
	}{{1, 2, 10}, {1, 2, 8}, {2, 1, 3}} {
		iv := &f.Processes[rank].Intervals[1]
		iv.Line, iv.Processors, iv.Times = task.line, task.processors, statfile.Matrix{{Productive: task.seconds}}
	}
	findings := corpus.Analyze(t, f).Findings
	if len(findings) != 2 || findings[0].Interval.ID != 0 || findings[0].Cause != analysis.CauseImbalance ||
		findings[0].Worst[0].Process.Rank != 0 {
		t.Fatalf("findings %+v", findings)
	}
	wantNear(t, "between the tasks", findings[0].Seconds, 7)
	wantNear(t, "within the first task", findings[1].Seconds, 2)
}

func TestOneLineOfCodeIsOneFinding(t *testing.T) {
	f := corpus.Tree(1, 4, corpus.Siblings)
	for i := 1; i < 4; i++ {
		iv := &f.Processes[0].Intervals[i]
		iv.Line, iv.Expr, iv.Times[0].Lost = 7, int64(i), []float64{0, 2, 5, 1}[i]
	}
	findings := corpus.Analyze(t, f).Findings
	got := findings[0]
	if len(findings) != 1 || got.Interval.Expr != 2 || got.Seconds != 5 || got.Repeats != 2 || got.RepeatSeconds != 3 {
		t.Errorf("findings: %+v", findings)
	}
}

func TestEventsArePairedAsFarAsAllHaveThem(t *testing.T) {
	start := statfile.Return(statfile.OpShadow, statfile.FormStart)
	wait := statfile.Enter(statfile.OpShadow, statfile.FormWait)
	f := corpus.Tree(2, 2, corpus.Chain)
	for _, p := range f.Processes {
		p.Intervals[0].Times[0].Productive = 100 // long enough for its stamps
	}
	f.Processes[0].Events = []statfile.Event{
		{Kind: start, Handle: 1, Time: 10}, {Kind: start, Handle: 2, Time: 12},
		{Kind: wait, Interval: 1, Handle: 1, Time: 13}, {Kind: wait, Interval: 1, Handle: 3, Time: 20},
		{Kind: wait, Interval: 1, Handle: 2, Time: 90},
	}
	f.Processes[1].Events = []statfile.Event{
		{Kind: start, Handle: 9, Time: 11},
		{Kind: wait, Interval: 1, Handle: 9, Time: 17}, {Kind: wait, Interval: 1, Handle: 8, Time: 19},
	}
	run := corpus.Analyze(t, f)
	wantNear(t, "synchronization", run.Root().Times.Synchronization, (17-13)+(20-19))
	wantNear(t, "overlap", run.Root().Times.Overlap, (13-11)+(17-11))
	if len(run.Warnings) != 2 || !strings.Contains(run.Warnings[0], "no recorded start") ||
		!strings.Contains(run.Warnings[1], "unequal numbers") {
		t.Errorf("warnings: %q", run.Warnings)
	}
}

func TestOddDataIsWarnedOf(t *testing.T) {
	for want, change := range map[string]func(*statfile.Interval){
		"rank 1: some values are NaN": func(iv *statfile.Interval) { iv.Times[0].Productive = math.NaN() },
		"rank 1: some times or":       func(iv *statfile.Interval) { iv.Times[0].Lost = -3 },
		"too large to add up":         func(iv *statfile.Interval) { iv.Times[0].Lost = math.MaxFloat64 },
		"root interval differs":       func(iv *statfile.Interval) { iv.Line = 99 },
		"exactly 2 processes":         func(iv *statfile.Interval) { iv.Processors = 3 },
	} {
		f := corpus.Tree(2, 3, corpus.Siblings)
		change(&f.Processes[1].Intervals[0])
		run := corpus.Analyze(t, f)
		if len(run.Warnings) != 1 || !strings.Contains(run.Warnings[0], want) {
			t.Errorf("warnings %q, want %q", run.Warnings, want)
		}
		if math.IsNaN(run.Root().Efficiency()) != strings.Contains(want, "NaN") {
			t.Errorf("%s: efficiency %v", want, run.Root().Efficiency())
		}
		wantNear(t, "an untouched interval's efficiency", run.Intervals[1].Efficiency(), 0.5)
	}
}

func TestARunThatHasEndedMayBeginInAnotherFile(t *testing.T) {
	for endings, warnings := range []int{1, 0} {
		f := corpus.Tree(1, 1, corpus.Siblings)
		root := &f.Processes[0].Intervals[0]
		root.Line, root.EndLine = 11, 7
		root.Times = statfile.Matrix{{Column: statfile.GroupSystem, Calls: float64(endings), Productive: 1}}
		if run := corpus.Analyze(t, f); len(run.Warnings) != warnings {
			t.Errorf("after %d calls that end it: %q", endings, run.Warnings)
		}
	}
}

func TestTwinSiblingsStayApart(t *testing.T) {
	f := corpus.Tree(2, 4, corpus.Siblings)
	for _, p := range f.Processes {
		p.Rank, p.Intervals[2].Line, p.Intervals[3].Line = 0, 1, 1
	}
	run := corpus.Analyze(t, f)
	if len(run.Intervals) != 4 || run.Intervals[3].Member(1).Index != 3 || run.Root().Member(2) != nil {
		t.Errorf("%d intervals", len(run.Intervals))
	}
}

func TestBrokenModelsAreErrors(t *testing.T) {
	for name, change := range map[string]func(*statfile.File){
		"no processes": func(f *statfile.File) { f.Processes = nil },
		"no intervals": func(f *statfile.File) { f.Processes[0].Intervals = nil },
		"parent":       func(f *statfile.File) { f.Processes[0].Intervals[1].Parent = 1 },
		"event":        func(f *statfile.File) { f.Processes[0].Events = []statfile.Event{{Kind: 1, Interval: 2}} },
	} {
		f := corpus.Tree(1, 2, corpus.Chain)
		change(f)
		if _, err := analysis.Analyze(f); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestCompareMatchesDifferentTrees(t *testing.T) {
	before, after := corpus.Tree(2, 3, corpus.Siblings), corpus.Tree(8, 4, corpus.Siblings)
	for _, p := range before.Processes {
		p.Intervals[2].Times = statfile.Matrix{{Productive: 6}}
	}
	for _, p := range after.Processes {
		p.Intervals[0].Source = "renamed.c"
		p.Intervals[2].Times = statfile.Matrix{{Productive: 1.5, Lost: 0.5}}
	}
	matches := analysis.Compare(corpus.Analyze(t, before), corpus.Analyze(t, after))
	var lines []int64
	for _, m := range matches {
		lines = append(lines, m.Any().Line)
	}
	if !slices.Equal(lines, []int64{0, 2, 3, 1}) || matches[2][0] != nil || !math.IsNaN(matches[2].Speedup(1)) {
		t.Fatalf("lines in the order %v", lines)
	}
	wantNear(t, "change in time", matches[1].TimeChange(1), -4)
	wantNear(t, "change in efficiency", matches[1].EfficiencyChange(1), -0.25)
	wantNear(t, "speed-up", matches[1].Speedup(1), 3)
	wantNear(t, "scaling efficiency", matches[1].ScalingEfficiency(1), 0.75)
}

func ids(intervals iter.Seq[*analysis.Interval]) (ids []int) {
	for iv := range intervals {
		ids = append(ids, iv.ID)
	}
	return ids
}

func TestDepthFirstIsThePrintedOrder(t *testing.T) {
	run := corpus.Analyze(t, corpus.Tree(1, 7, func(i int) int { return []int{0, 0, 0, 1, 2, 1, 3}[i] }))
	if got := ids(run.DepthFirst()); !slices.Equal(got, []int{0, 1, 3, 6, 5, 2, 4}) {
		t.Errorf("got %v", got)
	}
}

func TestEnclosing(t *testing.T) {
	run := corpus.Analyze(t, corpus.Load(t, "heat-s390x"))
	for line, want := range map[int64][]int{3: {0}, 10: {0, 1}, 26: {5}, 38: {9, 13}, 41: {9, 13}, 999: nil} {
		if got := ids(slices.Values(run.Enclosing("heat.fdv", line))); !slices.Equal(got, want) {
			t.Errorf("line %d: got %v, want %v", line, got, want)
		}
	}
	if got := run.Enclosing("other.f", 38); got != nil {
		t.Errorf("another source gives %v", got)
	}
}

func TestReadingBoundsAllThatIsKept(t *testing.T) {
	file := corpus.Encode(t, corpus.Tree(200, 20, corpus.Siblings))
	_, err := analysis.Options{Input: statfile.ReadOptions{MaxMemory: 200 << 10}}.Read(bytes.NewReader(file))
	if !errors.Is(err, statfile.ErrMemory) {
		t.Errorf("got %v, though only a few of the processes fit", err)
	}
}

func TestCallsAreMatched(t *testing.T) {
	const shadow, wait = statfile.OpShadow, statfile.FormWait
	started := statfile.Return(shadow, statfile.FormStart)
	entered := statfile.Enter(shadow, wait)
	returned := statfile.Return(shadow, wait)
	f := corpus.Tree(1, 2, corpus.Chain)
	f.Processes[0].Events = []statfile.Event{
		{Kind: started, Handle: 1, Time: 1}, {Kind: started, Handle: 2, Time: 2},
		{Kind: entered, Interval: 1, Handle: 1, Time: 4},
		{Kind: returned, Time: math.NaN()}, {Kind: returned, Time: 6}, {Kind: entered, Handle: 1, Time: 5},
	}
	var got []string
	a := analysis.NewAnalyzer(f.Header)
	a.OnCalls = func(_ *statfile.Process, calls iter.Seq[analysis.Call]) error {
		for c := range calls {
			got = append(got, fmt.Sprint(c.Kind.Form(), c.Interval.ID, c.Begin, c.End, c.Unfinished))
		}
		return io.ErrClosedPipe
	}
	want := []string{"start 0 1 4 false", "start 0 2 2 true", "wait 1 4 6 false", "wait 0 6 6 true"}
	if err := a.Add(f.Processes[0]); err != io.ErrClosedPipe || !slices.Equal(got, want) {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestSkippingThePairingKeepsTheWarnings(t *testing.T) {
	paths := corpus.Must(filepath.Glob(corpus.Testdata("cases/clock-*")))(t)
	for _, f := range corpus.Local() {
		paths = append(paths, f.Path)
	}
	for _, path := range append(paths, corpus.Save(t, corpus.Tangle(3, 500))) {
		full := corpus.Must(analysis.ReadFile(path))(t)
		quick := corpus.Must(analysis.Options{SkipPairing: true}.ReadFile(path))(t)
		clitest.Equal(t, full.Warnings, quick.Warnings)
		clitest.Equal(t, full.Stamps, quick.Stamps)
		if times := quick.Root().Times; !math.IsNaN(times.Synchronization) || times.Lost != full.Root().Times.Lost {
			t.Errorf("%s: %+v", path, times)
		}
	}
}
