package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/klauspost/compress/zstd"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestAConversionNeverLosesItsInput(t *testing.T) {
	run, rank := corpus.Named(t, "heat-s390x").Bytes(t), func(i int) []byte {
		return corpus.Read(t, fmt.Sprintf("cases/per-rank/plate.sts_%d.gz+", i))
	}
	packer, _ := zstd.NewWriter(nil)
	files := map[string][]byte{
		"job.tgz": corpus.Gzip(corpus.Tar(t, corpus.Entry{Name: "sts.gz+", Content: run}, corpus.Entry{Name: "log"})),
		"ranks.tar": corpus.Tar(t, corpus.Entry{Name: "p_0.gz+", Content: rank(0)},
			corpus.Entry{Name: "p_1.gz+", Content: rank(1)}),
		"run.zst": packer.EncodeAll(run, nil), "cut": run[:14000], "two": slices.Concat(run, run),
		"run": run, "accel": corpus.Named(t, "accel-amd64").Bytes(t),
		"p_0.gz+": rank(0), "p_1.gz+": rank(1), "p_2.gz+": rank(2),
	}
	t.Chdir(corpus.Folder(t, files))
	for line, words := range map[string]string{
		"--arch i386 job.tgz job.tgz":                   "is an archive",
		"--merge -o ranks.tar ranks.tar":                "is an archive",
		"--arch i386 run.zst run.zst":                   "is an input",
		"--salvage cut cut":                             "is an input",
		"--salvage cut run":                             "would not hold all",
		"--anonymize run run":                           "is an input",
		"--generation classic --allow-loss accel accel": "is an input",
		"two two":                            "is an input",
		"--merge -o p_0.gz+ p_1.gz+ p_2.gz+": "rank 0 of the same run",
		"--merge --salvage -o p_0.gz+ p_1.gz+ p_2.gz+": "rank 0 of the same run",
		"p_0.gz+ p_1.gz+": "rank 1 of the same run",
	} {
		statconv.Run(strings.Fields(line)...).Want(t, 1, words)
	}
	for name, content := range files {
		clitest.Equal(t, content, corpus.Must(os.ReadFile(name))(t))
	}
	statconv.OK(t, "--arch", "i386", "p_0.gz+", "p_0.gz+")
	statconv.OK(t, "--arch", "i386", "--allow-loss", "run", "run") // which loses nothing
}

func TestAPipeNeverLosesItsSource(t *testing.T) {
	f := corpus.Load(t, "accel-amd64")
	run, text := corpus.Encode(t, f), printed(f)
	lines, members := slices.Collect(bytes.Lines(text)), corpus.Members(run)
	members[0] = []byte("not zlib")
	damaged := corpus.GzPlus(f.BufferSize, members...)
	for _, c := range []struct {
		source, piped []byte
		flags         string
	}{
		{run, run, "--anonymize"},
		{run, text, "--anonymize"},
		{run, text, "--generation classic --allow-loss"},
		{run, lines[1], "--salvage"},
		{damaged, damaged, "--salvage"},
		{damaged, lines[1], "--salvage"},
		{damaged, []byte(`{"intervals": [{}]}`), ""}, // edited beyond recognition
		{slices.Concat(run, run), text, ""},
	} {
		source := corpus.Stored(t, "a.gz+", c.source)
		args := append(strings.Fields(c.flags), "-")
		statconv.Pipe(c.piped, append(args, source)...).Want(t, 1, "would not hold all")
		wantOnly(t, source, c.source)
		for range 2 { // a command can be repeated
			statconv.Pipe(c.piped, append(args, source+".new")...).Want(t, 0)
		}
	}
	statconv.Pipe(bytes.ReplaceAll(text, []byte("accel.fdv"), []byte("b.f")), "-", corpus.Save(t, f)).Want(t, 0)
}

func TestAnExportReplacesNothingThatIsKept(t *testing.T) {
	in, records := corpus.Path(t, "heat-s390x"), []byte(`[ {"names": ["5.0", "x"], "intervals": [{}]} ]`)
	for name, content := range map[string][]byte{
		"hand.json": records, "hand.json.gz": corpus.Gzip(records), "ruined.gz+": []byte("junk"),
		"logs.tar": corpus.Tar(t, corpus.Entry{Name: "log"}),
	} {
		out := corpus.Stored(t, name, content)
		for _, format := range []string{"trace", "dvm-json"} {
			statconv.Run("--to", format, "-o", out, in).Want(t, 1, "is not overwritten")
		}
		wantOnly(t, out, content)
	}
	for format := range exporters {
		out := corpus.Stored(t, "out.json", []byte(`{"schema": 1, "intervals": []}`))
		for range 2 {
			statconv.OK(t, "--to", format, "-o", out, in)
		}
	}
}

func TestOnlyStatisticsAreReplaced(t *testing.T) {
	run, records := corpus.Named(t, "heat-s390x").Bytes(t), []byte(`{"intervals": [{}]}`)
	others := map[string][]byte{
		"prog.c": []byte("int main(){}"), "prog": []byte("\x7fELF\x02\x01\x01\x00"), "r_1.json": records,
		"log.gz": corpus.Gzip([]byte("done")), "records.sts": records,
		"report": corpus.Read(t, "expected/heat-s390x.pa.txt"),
	}
	t.Chdir(corpus.Folder(t, others))
	for name, content := range others {
		statconv.Pipe(run, "-", name).Want(t, 1, name+" is ", "is not overwritten")
		statconv.Pipe(records, "-", name).Want(t, 1, name+" is ", "is not overwritten")
		statconv.Run("--merge", "-o", name, corpus.Testdata("cases/per-rank")).Want(t, 1, "is not overwritten")
		clitest.Equal(t, content, corpus.Must(os.ReadFile(name))(t))
	}
	for name, content := range map[string][]byte{"empty": nil, "cut": run[:100], "ruined.gz+": []byte("junk")} {
		corpus.Check(t, os.WriteFile(name, content, 0o666))
		statconv.Pipe(records, "-", name).Want(t, 0)
	}
}

func TestAMergeSaysWhatItJoined(t *testing.T) {
	dir := corpus.Folder(t, map[string][]byte{
		"monday_0.gz+":  corpus.Read(t, "cases/per-rank/plate.sts_0.gz+"),
		"tuesday_1.gz+": corpus.Read(t, "cases/per-rank/plate.sts_1.gz+"),
	})
	statconv.Run("--merge", "-o", "-", dir).Want(t, 0, "named differently", "joined 2 ranks")
}

func TestExportsOfAReport(t *testing.T) {
	report := corpus.Testdata("expected/heat-s390x.pa-n2-3.txt")
	rows := strings.Split(statconv.OK(t, "--to", "csv", "-o", "-", report), "\n")
	clitest.Contains(t, rows[1], ",0,vm,,,,")
	clitest.Contains(t, rows[2], ",1,vm,1.4862,")
	clitest.Contains(t, statconv.OK(t, "--to", "extrap", "-o", "-", report), `"value":1.4915`)
	var total int64
	for _, sample := range corpus.Must(profile.ParseData([]byte(statconv.OK(t, "--to", "pprof", "-o", "-",
		report))))(t).Sample {
		total += sample.Value[1]
	}
	clitest.Equal(t, 4579, int(total/1e6))
	for _, line := range [][]string{
		{report, "-"}, {"--to", "trace", "-o", "-", report}, {"--merge", "-o", "-", report},
	} {
		statconv.Run(line...).Want(t, 1, "a text report of dvm pa", "needs the statistics file")
	}
}

func TestExtraPGetsOneGridAndWholePaths(t *testing.T) {
	run := func(grid []int, intervals int) []byte {
		f := corpus.Tree(grid[0]*grid[1], intervals, corpus.Siblings)
		f.Grid = grid
		return corpus.Encode(t, f)
	}
	dir := corpus.Folder(t,
		map[string][]byte{"1": run([]int{1, 1}, 2), "fast": run([]int{2, 1}, 3), "slow": run([]int{1, 2}, 4)})
	result := statconv.Run("--to", "extrap", "-o", "-", dir).Want(t, 0, "only its fastest grid",
		"which Extra-P refuses")
	clitest.Equal(t, []int{2, 2}, []int{strings.Count(result.Stdout, `"p":1`), strings.Count(result.Stdout, `"p":2`)})
	clitest.Lacks(t, result.Stdout, "0.004")
}

func TestViewersReadEveryMember(t *testing.T) {
	exported := statconv.OK(t, "--to", "dvm-json", "-o", "-", corpus.Path(t, "only-amd64"))
	for _, iv := range clitest.JSON[struct {
		Inter []struct {
			Times struct {
				Nproc     int
				Execution float64 `json:"exec_time"`
			}
			Ranks []struct {
				Execution float64 `json:"exec_time"`
			} `json:"proc_times"`
		}
	}](t, exported).Inter {
		longest := 0.0
		for _, rank := range iv.Ranks[:iv.Times.Nproc] {
			longest = max(longest, rank.Execution)
		}
		clitest.Equal(t, iv.Times.Execution, longest)
	}
}
