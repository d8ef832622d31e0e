package records_test

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/files/records"
	"github.com/dvmstat/dvmstat/statfile"
)

func read(o statfile.ReadOptions, text string) (*statfile.File, error) {
	o.Name = "in"
	run, err := records.Read(o, strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	defer run.Close()
	return run.File()
}

func mustRead(t *testing.T, text string) *statfile.File {
	t.Helper()
	return corpus.Must(read(statfile.ReadOptions{}, text))(t)
}

// root returns the JSON of a process whose only interval has these keys.
func root(keys string) string { return `{"intervals": [{` + keys + `}]}` }

// process returns the JSON of one with these keys, and a root.
func process(keys string) string { return `{"intervals": [{}], ` + keys + `}` }

func TestWhatIsLeftOutIsDerived(t *testing.T) {
	const text = `{"intervals": [
		{"source": "a.c", "nline": 3, "times": [[0, 1, 1, 0, 2], [0, 0, 0, 4, 0]]},
		{"type": 22},
		{"nlev": 2, "qproc": 4, "threads": [[0, 0], [0, 0], [1, 2]]},
		{"up": 1, "gpu": [[2, 0, true, 0, 1, 1, 0, 1, 1, 1, 1]]}]}`
	f := mustRead(t, text+text)
	clitest.Equal(t, "gz+ amd64 dvmh22", f.Container.String()+" "+f.Arch.String()+" "+f.Generation.String())
	clitest.Equal(t, []int{2}, f.Grid)
	p := f.Processes[1]
	clitest.Equal(t, []int{1, 3}, []int{p.Rank, p.Threads})
	clitest.Equal(t, statfile.Interval{
		Source: "a.c", Line: 3, EndLine: 3, Type: statfile.TypeSequential, Expr: statfile.NoExpr,
		Parent: statfile.None, FirstChild: 1, NextSibling: statfile.None, Processors: 2, Entries: 0.5,
		Times: statfile.Matrix{{Productive: 4}, {Column: 1, Calls: 1, Lost: 2}},
	}, p.Intervals[0])
	clitest.Equal(t, statfile.Interval{
		Source: "a.c", Type: statfile.TypeSequential, Expr: statfile.NoExpr, Level: 2,
		Parent: 1, FirstChild: statfile.None, NextSibling: 3, Processors: 4, Entries: 0.25,
		Threads: []statfile.ThreadTime{{Thread: 2, User: 1, System: 2}},
	}, p.Intervals[2])
	clitest.Equal(t, 1<<2, p.Intervals[3].DeviceMask)
	clitest.Equal(t, statfile.Classic, mustRead(t, process(`"gpus": [], "threads": 0`)).Generation)
}

func TestSiblingsKeepTheirOrder(t *testing.T) {
	p := mustRead(t, `{"intervals": [{"down": 2}, {"next": null, "nline": 5}, {"next": 1, "nline": 6}]}`).Processes[0]
	first := p.Intervals[p.Intervals[0].FirstChild]
	clitest.Equal(t, []int64{6, 5}, []int64{first.Line, p.Intervals[first.NextSibling].Line})
}

func TestExactValuesYieldToEdits(t *testing.T) {
	const exact = `, "exact": {"ptimes": "18446744073709551615", "send_count": "1152921504606846977",
		"nenter": "-Infinity", "source": "f0e52e63"}`
	interval := func(keys string) statfile.Interval { return mustRead(t, root(keys+exact)).Processes[0].Intervals[0] }
	for _, rounded := range []string{"18446744073709552000", "18446744073709551616", "1.8446744073709552e+19"} {
		clitest.Equal(t, math.MaxUint64, interval(`"ptimes": `+rounded).TimesAddress)
	}
	clitest.Equal(t, 1<<60+2, interval(`"send_count": 1152921504606846978`).Sent.Calls)
	clitest.Equal(t, 1000, interval(`"send_count": 1.0e3`).Sent.Calls)
	clitest.Equal(t, math.Inf(-1), interval(`"nenter": null`).Entries)
	clitest.Equal(t, 2, interval(`"nenter": 2`).Entries)
	clitest.Equal(t, math.Inf(1), interval(`"nenter": "Infinity"`).Entries)
	clitest.Equal(t, "\xf0\xe5.c", interval(`"source": "\ufffd\ufffd.c"`).Source)
	clitest.Equal(t, "", interval(`"nline": 1`).Source)
	clitest.Equal(t, `new "]\.c`, interval(`"source": "new \"]\\.c"`).Source)
}

func TestAMistakeNamesItsLineAndKey(t *testing.T) {
	const measure = "[0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1]"
	for _, c := range [][2]string{
		{"[]", "the JSON has no process"},
		{"{}", "line 1, intervals: a process needs"},
		{root("") + "\n\nnull", "line 3: it is null, but must be an object"},
		{"[\n" + root("") + ",\n" + root("\n\"nline\":\n\"x\"") + "]", `line 5, intervals[0].nline: it is "x"`},
		{"[" + root("") + ",\n" + root("\"nenter\":\nNaN") + "]", "line 3, after the key nenter: this is not JSON"},
		{"[" + root("") + "\n" + root("\n") + "]", "line 2: this is not JSON: expected comma"},
		{root(`"nenter": NaN`), `in quotes: "NaN"`},
		{root(`"nenter": -Infinity`), `in quotes: "NaN"`},
		{process(`"rank": 1`) + process(`"rank": 0`), "sort_by(.rank)"},
		{root("") + "\n}", "line 2: this is not JSON"},
		{"[" + root(""), "line 1: the JSON is cut short"},
		{root("") + "\n{\"intervals\":\n[", "line 3: the JSON is cut short"},
		{root(`"Nline": 1`), "intervals[0].Nline: there is no such key"},
		{root(`"nline": 1, "nline": 2`), "intervals[0].nline: the key is given twice"},
		{root(`"nline": 1.5`), "nline: it is 1.5, but must be a whole number"},
		{root(`"ptimes": -1`), "ptimes: it is -1"},
		{root(`"type": 24`), "type: it is 24, but must be a whole number from 1 to 23"},
		{root(`"nenter": null`), "nenter: it is null"},
		{root(`"nenter": 1e999`), "nenter: it is 1e999"},
		{root(`"source": "a\u0000"`), "source: it is \"a\\u0000\", but must be a name"},
		{root("\"source\": \"\xf0\xe5\""), "source: it is not UTF-8"},
		{root(`"source": "a/\ufffd", "exact": {"source": "ff"}`), "source: it has U+FFFD"},
		{root(`"exact": {"source": 1}`), "intervals[0].exact.source: it is 1"},
		{root(`"up": 0`), "intervals[0].up: it is 0, but must be null"},
		{root(`}, {"up": 1`), "intervals[1].up: it is 1"},
		{root(`}, {"up": 0, "nlev": 2`), `intervals[1].nlev: it is 2, but "up" makes it 1`},
		{root(`}, {"up": 0, "id": 1, "ninter": 3`), `intervals[1].ninter: it is 3, but "id" makes it 2`},
		{root(`}, {"ninter": 1`), "intervals[1]: intervals[0] has the id 0 too"},
		{root(`}, {"id": 1, "nlev": 1`), `intervals[1].up: an interval with an "id" needs it`},
		{root(`"id": 0}, {}, {"up": 1`), "intervals[2].up: it is 1, but no earlier interval has that id"},
		{root(`"down": null}, {`), "intervals[0].down: it does not fit the tree"},
		{root("}, {\n\"next\": 2"), "line 2, intervals[1].next: it is 2, but no interval has that id"},
		{root(`"times": [[0, 0, 1, 1]]`), "times[0]: it is [0, 0, 1, 1], but must be [row, column"},
		{root(`"times": [[0, 28, 1, 1, 1]]`), "times[0][1]: it is 28"},
		{root(`"times": [[1, 2, 1, 1, 1], [1, 2, 1, 1, 1]]`), "times[1]: the cell in row 1 and column 2 is given"},
		{root(`"gpu": [` + measure + "," + measure + "]"), "gpu[1]: slot 0 of device 0 is given twice"},
		{root(`"gpu": [[0, 22, 0, 0, 1, 1, 1, 1, 1, 1, 1]]`), "gpu[0][1]: it is 22"},
		{`{"generation": "classic", "intervals": [{"gpu": [` + measure + `]}]}`, "gpu[0]: the generation is classic"},
		{`{"generation": "classic", "intervals": [{"times": [[17, 0, 1, 1, 1]]}]}`, "27 for SystemGrp"},
		{`{"threads": 1, "intervals": [{"threads": [[1, 1], [1, 1]]}]}`, "threads[1]: there are more rows"},
		{process(`"threads": 1e9`), "threads: it is 1e9"},
		{process(`"lbuf": 2147483648`), "lbuf: it is 2147483648"},
		{process(`"arch": "vax"`), `arch: architecture "vax"`},
		{process(`"generation": "dvmh99999"`), "generation: the number of GPU metrics is 99999"},
		{process(`"names": ["5.0"]`), "names: it is [\"5.0\"]"},
		{process(`"gpus": [[1, "` + strings.Repeat("x", 65) + `"]]`), "gpus[0][1]: it is \"xxx"},
		{process(`"events": null`), "events: it is null, but must be a list"},
		{process(`"events": [[41, 1, 0, 0]]`), "events[0][0]: it is 41"},
		{process(`"events": [[1, 2, 0, 0]]`), "events[0][1]: it is 2"},
		{process(`"event_count": 2, "exact": {"events[1][3]": "NaN"}`), "event_count: there are 0 events now"},
		{process("\n\"proccount\": 1000000"), "line 2, proccount: it is 1000000, but the JSON ends after 1 process"},
		{process(`"proccount": 1`) + "\n" + root(""), "line 2, rank: rank 1 is one too many"},
		{process(`"rank": 1`), "rank: it is 1, but rank 0 must come first; --salvage"},
		{process(`"rank": 0`) + process(`"rank": 0`), "the ranks must rise"},
		{process(`"grid": [2]`) + process(`"grid": [2, 1]`), "grid: it is [2 1] here, but [2] in the first"},
		{root("") + process(`"lbuf": 99999`), "lbuf: it is 99999 here, but left out in the first"},
		{`{"threads": 65536, "intervals": [{}` + strings.Repeat(",{}", 3000) + "]}", "line 1, intervals: rank 0"},
	} {
		_, err := read(statfile.ReadOptions{}, c[0])
		if err == nil || !strings.HasPrefix(err.Error(), "in: ") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.200s\ngives %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestWarnings(t *testing.T) {
	stale := process(`"event_count": 5, "grid": [3], "names": ["\ufffd", ""]`)
	warnings := mustRead(t, stale+"\n"+stale).Warnings
	clitest.Equal(t, 3, len(warnings))
	clitest.Contains(t, strings.Join(warnings, "\n"), "line 1, event_count: it is 5, but the records make it 0",
		"line 1, names[0]: it has U+FFFD", "the grid 3 does not match the 2 processes")
}

func TestWhatDoesNotTakeEffectIsWarnedOf(t *testing.T) {
	for text, want := range map[string]string{
		root(`"exact": {"source": "f02e63"}`): `source: it is left out, so its entry in "exact" is not used`,
		root(`"exact": {"nenter": "NaN"}`):    "nenter: it is left out",
		`{"intervals": [{"id": 0, "down": 2}, {"id": 1, "up": 0, "next": null}, {"id": 2, "up": 0, "next": 1}]}`: "" +
			"intervals[0].down: it puts the intervals in another order",
	} {
		clitest.Contains(t, strings.Join(mustRead(t, text).Warnings, "\n"), want)
	}
}

func TestValuesThatNoRunHasAreWarnedOf(t *testing.T) {
	for text, want := range map[string]string{
		root(`"qproc": -1`):                                "line 1, intervals[0].qproc: it is -1",
		root(`"qproc": 3`):                                 "qproc: it is 3, but the run has only 2 processes",
		process(`"ioproc": 2`):                             "ioproc: it is 2, but the run has only 2 processes",
		process(`"ioproc": -1`):                            "ioproc: it is -1",
		process(`"events": [[1, 1, 0, 2], [21, 1, 0, 1]]`): "events[1]: it is earlier",
	} {
		clitest.Contains(t, strings.Join(mustRead(t, text+root("")).Warnings, "\n"), want)
	}
	clitest.Equal(t, nil, mustRead(t, root(`"qproc": 2`)+process(`"ioproc": 1`)).Warnings)
}

func TestSalvageKeepsTheRanksThatAreThere(t *testing.T) {
	text := process(`"rank": 1, "proccount": 5`) + process(`"rank": 3`) + `{"rank": 4, "inter`
	f := corpus.Must(read(statfile.ReadOptions{Salvage: true}, text))(t)
	clitest.Equal(t, []int{0, 2, 4}, f.Missing)
	clitest.Equal(t, 3, f.Processes[1].Rank)
	clitest.Contains(t, strings.Join(f.Warnings, "\n"), "cut short", "missing: ranks 0,2,4")
}

func TestSalvageStopsAtDamage(t *testing.T) {
	for _, rest := range []io.Reader{
		strings.NewReader("\n\x00\x00"), strings.NewReader(`{"inter` + "\x00\x00"),
		iotest.ErrReader(statfile.ErrCorrupt),
	} {
		text := io.MultiReader(strings.NewReader(root("")), rest)
		run := corpus.Must(records.Read(statfile.ReadOptions{Salvage: true}, text))(t)
		clitest.Equal(t, 1, run.Count())
		clitest.Contains(t, strings.Join(run.Warnings(), "\n"), "is damaged")
		run.Close()
	}
}

func TestTheMemoryLimitHoldsForEachProcess(t *testing.T) {
	o := statfile.ReadOptions{MaxMemory: 100_000}
	for _, text := range []string{
		root(strings.Repeat("},{", 1000)),
		root("") + strings.Repeat(" ", 100_000),
		root(`"source": "` + strings.Repeat("x", 5000) + `"` + strings.Repeat("},{", 30)),
	} {
		if _, err := records.Read(o, strings.NewReader(text)); !errors.Is(err, statfile.ErrMemory) {
			t.Errorf("%.40s gives %v", text, err)
		}
	}
	run := corpus.Must(records.Read(o, strings.NewReader(strings.Repeat(root(strings.Repeat(" ", 2000)), 100))))(t)
	defer run.Close()
	clitest.Equal(t, 100, run.Count())
}

func TestOnlyNinterKeepsAnOrderThatIsNotDepthFirst(t *testing.T) {
	const text = `{"events": [[1, 3, 0, 0]], "intervals": [{"ninter": 1}, {"ninter": 2, "nline": 1},
		{"ninter": 3, "nline": 2, "qproc": 0}, {%s"nline": 3, "up": 1}]}`
	for number, want := range map[string][]int64{`"ninter": 4, `: {0, 1, 2, 3}, "": {0, 1, 3, 2}} {
		p := mustRead(t, strings.Replace(text, "%s", number, 1)).Processes[0]
		for i, iv := range p.Intervals {
			clitest.Equal(t, want[i], iv.Line)
			clitest.Equal(t, iv.Line == 2, iv.Processors == 0)
			clitest.Equal(t, iv.Line == 2, p.Events[0].Interval == i)
			clitest.Equal(t, iv.Line == 3, iv.Parent == 1)
		}
	}
}
