package ingest_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/files/ingest"
	"github.com/dvmstat/dvmstat/internal/report/pa"
	"github.com/dvmstat/dvmstat/internal/report/table"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func read(content []byte) (*analysis.Run, error) {
	return ingest.Read(ingest.Recognize(content), bytes.NewReader(content), statfile.ReadOptions{Name: "in"})
}

// agreement sets recorded figures against those of the statistics file.
type agreement struct {
	*testing.T
	tolerance float64
	recorded  int
}

func (a *agreement) figure(what string, want, got float64) {
	a.Helper()
	if math.IsNaN(got) {
		return
	}
	a.recorded++
	if math.Abs(want-got) > a.tolerance {
		a.Errorf("%s is %v, and %v in the statistics file", what, got, want)
	}
}

func (a *agreement) times(what string, want, got analysis.Times) {
	for _, f := range table.TimeFigures {
		if f.Key != "productive" { // a sum of three roundings
			a.figure(what+" "+f.Key, f.Of(&want), f.Of(&got))
		}
	}
}

func (a *agreement) interval(want, got *analysis.Interval) {
	what := want.String()
	clitest.Equal(a, []int64{want.Count, int64(len(want.Members))}, []int64{got.Count, int64(len(got.Members))})
	a.times(what, want.Times, got.Times)
	if want.Shared != got.Shared {
		a.Errorf("%s is shared: %v, and %v in the statistics file", what, got.Shared, want.Shared)
	}
	a.figure(what+" efficiency", want.Efficiency(), got.Efficiency())
	for op := range statfile.Operations {
		a.figure(what+" calls", float64(want.Operations[op].Count()), got.Operations[op].Calls)
		a.figure(what+" messages", want.Operations[op].Communication, got.Operations[op].Communication)
	}
	for _, m := range got.Members {
		if math.IsNaN(m.Times.Execution) {
			continue
		}
		own := want.Member(m.Process.Rank)
		a.times(what, own.Times, m.Times)
		for op := range statfile.Operations {
			a.figure(what+" messages", own.Operations[op].Communication, m.Operations[op].Communication)
		}
		for _, thread := range m.Threads() {
			a.figure(what+" thread", own.Process.AllThreads(own.Record())[thread.Thread].User, thread.User)
		}
		used := slices.DeleteFunc(slices.Clone(own.Measures()), func(m statfile.Measure) bool { return m.Count == 0 })
		for i, measure := range m.Measures() {
			productive, _ := used[i].Seconds()
			clitest.Equal(a, fmt.Sprint(used[i].Metric, used[i].Count), fmt.Sprint(measure.Metric, measure.Count))
			a.figure(what+" GPU", productive, max(measure.Productive, 0))
			a.figure(what+" GPU sum", 1, 1+(measure.Sum-used[i].Sum)/max(used[i].Sum, 1)/20)
		}
	}
}

func pathOf(iv *analysis.Interval) string {
	if iv.Parent == nil {
		return iv.String()
	}
	return pathOf(iv.Parent) + ">" + iv.String()
}

func TestEveryReportAgreesWithItsFile(t *testing.T) {
	corpus.Each(t, func(t *testing.T, f corpus.File) {
		want, byPath := corpus.Must(analysis.ReadFile(f.Path))(t), map[string]*analysis.Interval{}
		for _, iv := range want.Intervals {
			byPath[pathOf(iv)] = iv
		}
		inputs := f.Expected(t, "pa")
		maps.Copy(inputs, f.Expected(t, "viewer"))
		for name, content := range inputs {
			got, a := corpus.Must(read(content))(t), &agreement{T: t, tolerance: 0.0000501}
			for _, iv := range got.Intervals {
				if byPath[pathOf(iv)] == nil {
					t.Fatalf("%s has %s", name, pathOf(iv))
				}
				a.interval(byPath[pathOf(iv)], iv)
			}
			clitest.Equal(t, fmt.Sprint(want.Grid, want.Threads()), fmt.Sprint(got.Grid, got.Threads()))
			clitest.Equal(t, account.Identify(want).Printed, account.Identify(got).Printed)
			if whole := name == "pa.txt"; a.recorded < 20 || whole && len(got.Intervals) != len(want.Intervals) {
				t.Errorf("%s has %d figures in %d intervals", name, a.recorded, len(got.Intervals))
			}
		}
	})
}

func TestParentsOutOfOrder(t *testing.T) {
	for _, name := range []string{"late-amd64", "only-amd64", "six-amd64"} {
		want := corpus.Must(analysis.ReadFile(corpus.Path(t, name)))(t)
		var report bytes.Buffer
		w := bufio.NewWriter(&report)
		pa.Write(w, want, "1", pa.DefaultOptions())
		w.Flush()
		for id, iv := range corpus.Must(read(report.Bytes()))(t).Intervals {
			clitest.Equal(t, pathOf(want.Intervals[id]), pathOf(iv))
		}
	}
}

func TestWhatAnInputLacks(t *testing.T) {
	for name, want := range map[string]analysis.Lack{
		"heat-s390x.pa.txt":        0,
		"heat-s390x.pa-n2-3.txt":   analysis.LacksRanks,
		"heat-s390x.viewer.json":   analysis.LacksRankOperations,
		"accel-amd64.pa.txt":       analysis.LacksThreads,
		"accel-amd64.pa-t0.txt":    0,
		"accel-amd64.pa-vnone.txt": analysis.LacksRanks | analysis.LacksThreads | analysis.LacksDevices,
	} {
		clitest.Equal(t, want|analysis.LacksRecords, corpus.Must(read(corpus.Read(t, "expected/"+name)))(t).Lacks)
	}
	root := corpus.Must(read(corpus.Read(t, "expected/heat-s390x.pa-n2-3.txt")))(t).Root()
	clitest.Equal(t, "NaN 1.4862", fmt.Sprint(root.Members[0].Times.Execution, root.Members[1].Times.Execution))
}

func TestAsSavedOnWindows(t *testing.T) {
	for _, name := range []string{"accel-amd64.pa-t0.txt", "accel-amd64.viewer.json"} {
		plain := corpus.Read(t, "expected/"+name)
		want, crlf := corpus.Must(read(plain))(t), strings.ReplaceAll(string(plain), "\n", "\r\n")
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(crlf)) {
			wide = binary.LittleEndian.AppendUint16(wide, unit)
		}
		boxless := regexp.MustCompile(`[^\x00-\x7f]`).ReplaceAllString(crlf, "?")
		for _, saved := range [][]byte{[]byte("\ufeff" + crlf), wide, []byte(boxless)} {
			got := corpus.Must(read(saved))(t)
			clitest.Equal(t, want.Root().Times, got.Root().Times, cmpopts.EquateNaNs())
			clitest.Equal(t, want.Processes, got.Processes, cmpopts.EquateNaNs())
		}
	}
}

func TestACutReportNamesItsLine(t *testing.T) {
	lines := strings.SplitAfter(string(corpus.Read(t, "expected/accel-amd64.pa-t0.txt")), "\n")
	for kept := 1; kept < len(lines)-1; kept++ {
		_, err := read([]byte(strings.Join(lines[:kept], "")))
		if err == nil || !strings.HasPrefix(err.Error(), "in: line ") {
			t.Fatalf("after %d lines: %v", kept, err)
		}
	}
	_, err := read(corpus.Read(t, "expected/heat-s390x.viewer.json")[:5000])
	clitest.Contains(t, fmt.Sprint(err), "byte 5000", "cut")
}

func TestAnEditedReportNamesItsLine(t *testing.T) {
	report := string(corpus.Read(t, "expected/heat-s390x.pa.txt"))
	for _, edit := range []struct{ from, to, words string }{
		{
			"Execution time                  1.4915", "Execution time                  1.3915",
			"line 5: the interval's total",
		},
		{"CPU= 3.0653", "CPU= 4.0653", "line 12: the parts add up"},
		{"efficiency      0.7676", "efficiency      0.9676", "line 5: the interval's efficiency"},
		{"0.3910     0.0751", "0.3910     0.0951", `line 65: the row "Communication"`},
		{"0.3910     0.0751", "0.3910", "line 65: the row has 3 figures"},
		{"0.3910     0.0751", "0,3910     0.0751", `line 65: "0,3910" is not a number`},
		{"Idle time                  0.0083     0.0053     0.0000     0.0038 \n", "", `lacks the row "Idle time"`},
		{"0.3474     0.0151", "0.1474     0.0151", "differ on Reduction"},
		{"LEVEL=1 USER", "LEVEL=3 USER", "no earlier interval"},
		{"; mid - ", "; mid - 1\n" + report + "; mid - ", "a second report"},
	} {
		_, err := read([]byte(strings.Replace(report, edit.from, edit.to, 1)))
		clitest.Contains(t, fmt.Sprint(err), edit.words)
	}
}

func TestOtherPeoplesInputs(t *testing.T) {
	for name, want := range map[string]string{
		"gpu2.txt": "1 3.417 2", "bt.json": "8 15.622 8", "medium.json": "4 97.329 4", "small.json": "1 0.098 1",
	} {
		run := corpus.Must(read(corpus.Must(os.ReadFile(corpus.Public(t, "reports/"+name)))(t)))(t)
		clitest.Equal(t, want, fmt.Sprintf("%d %.3f %d", len(run.Processes), run.Root().Times.Execution, run.Devices()))
	}
}

func TestOtherTextIsNoRun(t *testing.T) {
	for _, content := range []string{
		"", "12 runs\n", `{"inter": 5}`, `{"nproc": 4}`, "a\nb\nc\nd\ne\nProcessor system=2*2\n",
	} {
		clitest.Equal(t, "", ingest.Recognize([]byte(content)))
	}
}
