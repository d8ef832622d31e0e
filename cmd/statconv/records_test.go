package main

import (
	"bufio"
	"bytes"
	stdjson "encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/statfile"
)

// printed returns what statdump records --json does.
func printed(f *statfile.File) []byte {
	var b bytes.Buffer
	w := bufio.NewWriter(&b)
	for _, p := range f.Processes {
		json.Records(w, f.Header, len(f.Processes), p)
	}
	w.Flush()
	return b.Bytes()
}

// throughDoubles rewrites JSON as jq -s -S does: one indented list, with sorted keys and every number a double.
func throughDoubles(t *testing.T, text []byte) []byte {
	var processes []any
	for line := range bytes.Lines(text) {
		processes = append(processes, clitest.JSON[any](t, string(line)))
	}
	return corpus.Must(stdjson.MarshalIndent(processes, "", "  "))(t)
}

func wantEncodedAs(t *testing.T, want *statfile.File, text []byte, flags ...string) {
	t.Helper()
	result := statconv.Pipe(text, append(flags, "-", "-")...).Want(t, 0)
	clitest.Lacks(t, result.Stderr, "standard input")
	if result.Stdout != string(corpus.Encode(t, want)) {
		t.Errorf("another file is encoded from %.100q", text)
	}
}

func TestEveryFileComesBackFromJSON(t *testing.T) {
	corpus.Each(t, func(t *testing.T, file corpus.File) {
		f := corpus.Load(t, file.Name)
		wantEncodedAs(t, f, printed(f))
	})
}

func TestValuesThatJSONLosesComeBack(t *testing.T) {
	f := corpus.Load(t, "odd-names")
	p := f.Processes[1]
	iv := &p.Intervals[1]
	p.Calibration, p.Address, p.Devices[0].Name = math.Inf(1), 0xffff_8000_0000_0001, "\xcf\xf0\ufffd"
	iv.Entries, iv.Sent.MaxTime = math.Float64frombits(0xfff8<<48), math.Inf(-1)
	iv.Times[2].Lost, iv.Measures[1].Sum, iv.Threads[1].User = math.NaN(), math.Inf(1), math.NaN()
	iv.TimesAddress, iv.Expr, iv.Received.Time = math.MaxUint64, math.MinInt64+1, math.Copysign(0, -1)
	p.Events[0].Handle, p.Events[1].Handle, p.Events[2].Time = 1<<63+8, 1<<63+16, math.NaN()
	wantEncodedAs(t, f, printed(f))
	wantEncodedAs(t, f, throughDoubles(t, printed(f)))
}

func TestJSONAsUsersKeepIt(t *testing.T) {
	f := corpus.Load(t, "odd-names")
	f.Processes[0].Host = "inter" // a key of the viewers' JSON
	text := printed(f)
	windows := bytes.ReplaceAll(throughDoubles(t, text), []byte("\n"), []byte("\r\n"))
	packer, _ := zstd.NewWriter(nil)
	for _, variant := range [][]byte{
		windows, slices.Concat([]byte("\ufeff"), text), corpus.Gzip(text), packer.EncodeAll(text, nil),
		corpus.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows))(t),
	} {
		wantEncodedAs(t, f, variant)
	}
	long := `{"grid": [1], "events": [` + strings.Repeat("[1, 1, 0, 0], ", 2000) + `[1, 1, 0, 0]], "intervals": [{}]}`
	statconv.Pipe([]byte(long), "-", "-").Want(t, 0)
}

func TestJSONTakesTheUsualFlags(t *testing.T) {
	in, text := corpus.Path(t, "accel-amd64"), printed(corpus.Load(t, "accel-amd64"))
	for _, line := range []string{
		"--arch ppc32 --container gzip", "--anonymize --buffer-size fit", "--generation classic --allow-loss",
	} {
		flags := strings.Fields(line)
		want := statconv.OK(t, append(flags, in, "-")...)
		if statconv.Pipe(text, append(flags, "-", "-")...).Want(t, 0).Stdout != want {
			t.Errorf("%s gives another file from JSON", line)
		}
	}
	statconv.Pipe(text, "--generation", "classic", "-", "-").Want(t, 1, "--allow-loss")
	statconv.Pipe(text, "--max-memory", "10K", "-", "-").Want(t, 1, "line 1", "try --max-memory")
}

func TestAnotherGenerationRelabelsNoMetric(t *testing.T) {
	f := corpus.Load(t, "accel-amd64")
	relabelled := func() []byte {
		return bytes.ReplaceAll(printed(f), []byte(`"generation":"dvmh22"`), []byte(`"generation":"dvmh25"`))
	}
	statconv.Pipe(relabelled(), "-", "-").Want(t, 1, `no slot known to hold the GPU metric "Kernel executions"`)
	for _, p := range f.Processes {
		for i := range p.Intervals {
			p.Intervals[i].Measures = []statfile.Measure{{Metric: statfile.MetricLoop, Count: 1}}
		}
	}
	text := relabelled()
	f.Generation = statfile.DVMH25
	wantEncodedAs(t, f, text)
}

func TestTheKeyGenerationWarnsAsTheFlagDoes(t *testing.T) {
	for from, to := range map[statfile.Generation]string{statfile.Classic: "dvmh22", statfile.DVMH22: "classic"} {
		f := corpus.Load(t, "classic-amd64")
		f.Generation = from
		text := bytes.ReplaceAll(printed(f), []byte(`"generation":"`+from.String()), []byte(`"generation":"`+to))
		statconv.Pipe(text, "-", "-").Want(t, 0, "line 1, generation", "split differently")
	}
}

func TestBadJSONLosesNothing(t *testing.T) {
	text, old := printed(corpus.Load(t, "heat-s390x")), corpus.Named(t, "heat-i386").Bytes(t)
	out := filepath.Join(corpus.Folder(t, map[string][]byte{"out.gz+": old}), "out.gz+")
	firstTwo := bytes.Join(slices.Collect(bytes.Lines(text))[:2], nil)
	statconv.Pipe(firstTwo, "-", out).Want(t, 1, "standard input: line 1, proccount", "--salvage")
	statconv.Pipe(text[:len(text)-9], "-", out).Want(t, 1, "line 4", "cut short")
	wantOnly(t, out, old)
	clitest.Equal(t, "", statconv.Pipe(firstTwo, "-", "-").Want(t, 1).Stdout)

	statconv.Pipe(firstTwo, "--salvage", "-", out).Want(t, 1, "may be its source")
	corpus.Check(t, os.Remove(out))
	statconv.Pipe(firstTwo, "--salvage", "-", out).Want(t, 0, "missing: ranks 2-3", "numbered again")
	clitest.Equal(t, []int{2}, corpus.Must(statfile.ReadFile(out))(t).Grid)

	in := filepath.Join(corpus.Folder(t, map[string][]byte{"records": text}), "records")
	statconv.Run(in, in).Want(t, 1, "is not overwritten")
	wantOnly(t, in, text)
}

func TestASalvageStreams(t *testing.T) {
	f := corpus.Tree(200, 40, corpus.Siblings)
	f.Grid, f.BufferSize = []int{20, 10}, 400_000
	for _, p := range f.Processes {
		p.IORank = 7
	}
	lines, members := slices.Collect(bytes.Lines(printed(f))), corpus.Members(corpus.Encode(t, f))
	members[3] = []byte("not zlib")
	damaged := corpus.GzPlus(f.BufferSize, members...)
	f.Processes, f.Missing = slices.Delete(f.Processes, 3, 4), []int{3}
	t.Chdir(corpus.Folder(t, map[string][]byte{"json": bytes.Join(slices.Delete(lines, 3, 4), nil), "gz+": damaged}))
	for _, in := range []string{"json", "gz+"} {
		result := statconv.Run("--salvage", "--max-memory", "500K", in, "-").Want(t, 0, "numbered again")
		if result.Stdout != string(corpus.Encode(t, f)) {
			t.Errorf("%s gives another file when it is streamed", in)
		}
	}
}

func TestDVMReadsAFileFromJSON(t *testing.T) {
	clitest.NeedDVM(t)
	dir := t.TempDir()
	const children = `{"nline": 1}, {"nline": 2}, {"nline": 3, "up": 1}]}` // not depth-first
	const text = `{"intervals": [{"source": "a.c", "times": [[0, 0, 0, 3, 0]]}, ` + children +
		`{"intervals": [{"source": "a.c", "times": [[0, 0, 0, 1.5, 0]]}, ` + children
	clitest.Equal(t, "", statconv.Pipe([]byte(text), "-", filepath.Join(dir, "sts.gz+")).Want(t, 0).Stderr)
	clitest.Exec(t, dir, nil, "dvm", "pa", "sts.gz+", "report").Want(t, 0)
	clitest.Contains(t, string(corpus.Must(os.ReadFile(filepath.Join(dir, "report")))(t)),
		"Parallelization efficiency 0.7500", "Execution time 3.0000", "NLINE=3 SOURCE=a.c ) LEVEL=2")
}

// family names each interval with its parent, and the owner of each event, by their lines.
func family(p *statfile.Process) (parents map[int64]int64, owners []int64) {
	parents = map[int64]int64{}
	for _, iv := range p.Intervals[1:] {
		parents[iv.Line] = p.Intervals[iv.Parent].Line
	}
	for _, e := range p.Events {
		owners = append(owners, p.Intervals[e.Interval].Line)
	}
	return parents, owners
}

func TestAnEditOfTheTreeMovesNothingElse(t *testing.T) {
	f := corpus.Load(t, "heat-s390x")
	f.Processes, f.Grid = f.Processes[:1], []int{1}
	p := f.Processes[0]
	for i := range p.Intervals {
		p.Intervals[i].Line = int64(100 + i)
	}
	// encode puts the new intervals in place of those from start to end.
	encode := func(dropped string, start, end int, added ...any) clitest.Result {
		process := clitest.JSON[map[string]any](t, string(printed(f)))
		intervals := process["intervals"].([]any)
		for _, iv := range intervals {
			for key := range strings.FieldsSeq(dropped) {
				delete(iv.(map[string]any), key)
			}
		}
		process["intervals"] = slices.Replace(intervals, start, end, added...)
		return statconv.Pipe(corpus.Must(stdjson.Marshal(process))(t), "-", "-")
	}
	wantFamily := func(r clitest.Result, parents map[int64]int64, owners []int64) {
		t.Helper()
		edited := corpus.Must(statfile.Decode(strings.NewReader(r.Want(t, 0).Stdout)))(t)
		clitest.Lacks(t, r.Stderr, "depth-first")
		gotParents, gotOwners := family(edited.Processes[0])
		clitest.Equal(t, parents, gotParents)
		clitest.Equal(t, owners, gotOwners)
	}
	for _, dropped := range []string{"nlev next down", "nlev next down ninter", "nlev next down id"} {
		for i := 1; i < len(p.Intervals); i++ {
			parents, owners := family(p)
			parents[7] = 100
			wantFamily(encode(dropped, i, i, map[string]int{"nline": 7, "up": 0}), parents, owners)

			line := p.Intervals[i].Line
			delete(parents, 7)
			delete(parents, line)
			switch removal := encode(dropped, i, i+1); {
			case p.Intervals[i].FirstChild != statfile.None:
				removal.Want(t, 1, "no earlier interval has that id")
			case slices.Contains(owners, line):
				removal.Want(t, 1, "remove the events of a removed interval")
			default:
				wantFamily(removal, parents, owners)
			}
		}
	}
}
