package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

type advised struct {
	File   struct{ Threads, Devices int }
	Notes  []string
	Advice []struct {
		Cause              string
		OrCause            string `json:"or_cause"`
		Line               int
		Gain               *float64
		Seconds, Low, High float64
		Fixes              []struct {
			Kind, Text, Diff string
			Gain             *float64
			Grid             []int
		}
		Ranks            []int
		Hosts            []string
		Evidence, Remedy string
		Statements       []struct{ Text string }
	}
	Intervals []struct{ Times struct{ Execution float64 } }
}

func adviceOn(t *testing.T, args ...string) advised {
	t.Helper()
	return clitest.JSON[advised](t, statdump.OK(t, append(args, "--json")...))
}

func faulty(name string) string { return corpus.Testdata("faults/" + name + "/before/r1.gz+") }

func TestAdviceNamesWhatToChange(t *testing.T) {
	uneven := adviceOn(t, faulty("uneven-loop")).Advice[0]
	clitest.Equal(t, []int{3, 7, 11}, uneven.Ranks)
	clitest.Contains(t, uneven.Evidence+uneven.Remedy, "wait for them at line 26", "WGT_BLOCK")

	host := adviceOn(t, faulty("slow-host")).Advice[0]
	if host.Cause != "slow_host" || host.Line != 0 || len(host.Hosts) != 1 || len(host.Ranks) != 4 {
		t.Errorf("a slow host gets %+v", host)
	}
	clitest.Contains(t, adviceOn(t, faulty("wrong-grid")).Advice[0].Remedy, "Run on the grid")
	for name, statement := range map[string]string{
		"redistribute": "REDISTRIBUTE", "remote-access": "REMOTE_ACCESS", "output": "write",
	} {
		clitest.Contains(t, fmt.Sprint(adviceOn(t, faulty(name)).Advice[0].Statements), statement)
	}
	clitest.Contains(t, statdump.OK(t, corpus.Testdata("sweeps/stencil/2x2/r1.gz+")), "No loss that this file can show",
		"statdump patch looks for that")
	clitest.Contains(t, statdump.OK(t, corpus.Testdata("faults/clean/before")), "no safe edit is known")
}

func inStudy(name, grid string) []string {
	return []string{corpus.Testdata("studies/" + name + "/" + grid), "--source", corpus.Testdata("studies/" + name)}
}

func TestRemediesFitThePlantedFaults(t *testing.T) {
	for name, want := range map[string]string{
		"uneven-loop":     "weights in usr.par",
		"slow-host":       "Run on other hosts in place of node2",
		"serial-loop":     "share them out with a PARALLEL directive",
		"many-reductions": "cover all of it, and reduce once. Where each pass begins its own sum, keep those sums",
		"remote-access":   "No safe fix is known. Each pass of the loop fetches other elements",
		"redistribute":    "Removing a redistribution can change the result",
		"output":          "is not needed, leave that out",
		"slow-network":    "Check the network",
		"wavefront":       "Run on the grid 16x1, which cuts only one dimension",
		"wrong-grid":      "cuts only the dimensions that the arrays are distributed over",
	} {
		remedy := adviceOn(t, corpus.Testdata("faults/"+name+"/before")).Advice[0].Remedy
		clitest.Contains(t, strings.ToLower(remedy), strings.ToLower(want))
	}
}

func TestNothingFalseOfOrdinaryPrograms(t *testing.T) {
	for _, c := range []struct{ study, grid, says, lacks string }{
		{"overlap", "32x1", "already overlaps", "ACROSS|pipeline|SHADOW_GROUP edges("},
		{"lines", "16x1x1", "Run on the grid 1x16x1", "wrong grid|uneven|SHADOW_START"},
		{"lower", "8", "699 calls|would change the result|bounds move from step to step", "PREFETCH|usr.par"},
		{"seidel", "4x4", "Run on the grid 16x1|every grid has a pipeline", "AcrossGroupNumber"},
		{"seidel", "16x1", "AcrossGroupNumber=8;", "Run on the grid"},
		{"slab", "8x2x1", "Run on the grid 1x8x2", "squarer"},
		{"wave", "4x4", "wgtblock|grid 1x16|dvm c -noH -e1 -o wave wave.c", "outside the parallel|-emp|WGT_BLOCK"},
	} {
		output := statdump.OK(t, append(inStudy(c.study, c.grid), "--all")...)
		clitest.Contains(t, output, strings.Split(c.says, "|")...)
		clitest.Lacks(t, output, strings.Split(c.lacks, "|")...)
	}
}

func TestAdviceOnRepeatsAndStudies(t *testing.T) {
	first := adviceOn(t, inStudy("wave", "4x4")...).Advice[0]
	clitest.Equal(t, "weights [] grid [1 16]",
		fmt.Sprint(first.Fixes[0].Kind, " ", first.Fixes[0].Grid, " ", first.Fixes[1].Kind, " ", first.Fixes[1].Grid))
	if !(first.Low < first.High && first.Low <= first.Seconds && first.Seconds <= first.High &&
		*first.Gain < first.Seconds) {
		t.Errorf("%+v", first)
	}
	if unknown := adviceOn(t, inStudy("lower", "8")...).Advice[0]; unknown.Gain != nil || len(unknown.Fixes) != 0 {
		t.Errorf("%+v", unknown)
	}
	clitest.Contains(t, statdump.OK(t, corpus.Testdata("studies/seidel")), "the fastest of 21 configurations",
		"(grid 32x1)", "None of your other grids")
	statdump.Run(corpus.Testdata("cases/history")).Want(t, 1, "4 programs or versions", "heat.f (v3)")
}

func TestWhatOneIntervalCannotShow(t *testing.T) {
	whole := adviceOn(t, corpus.Testdata("faults/slow-host/whole.gz+"))
	clitest.Equal(t, "imbalance or slow_host", whole.Advice[0].Cause+" or "+whole.Advice[0].OrCause)
	clitest.Contains(t, fmt.Sprint(whole.Notes), "-e1", "-emp")
	clitest.Contains(t, statdump.OK(t, corpus.Path(t, "heat-ppc32")),
		"With one process, efficiency is always near 100%")
}

func TestThreadsAndGPUs(t *testing.T) {
	threads := adviceOn(t, corpus.Testdata("cases/no-region.sts.gz+"))
	clitest.Equal(t, "threads at 17, of 2",
		fmt.Sprintf("%s at %d, of %d", threads.Advice[0].Cause, threads.Advice[0].Line, threads.File.Threads))

	for path, cause := range map[string]string{"npb-bt.sts.gz+": "gpu_idle", "bt-gpu/2x2x2.sts.gz+": "pipeline"} {
		clitest.Equal(t, cause, adviceOn(t, corpus.Public(t, path)).Advice[0].Cause)
	}
	clitest.Contains(t, statdump.OK(t, corpus.Path(t, "npb-sp")), "in kernels", "% unknown")
}

func TestSourceListing(t *testing.T) {
	program := corpus.Read(t, "faults/uneven-loop/before/plate.f")
	listing := func(source []byte, flags ...string) string {
		return statdump.OK(t, append(flags, "source", faulty("uneven-loop"), "--source",
			corpus.Folder(t, map[string][]byte{"plate.f": source}))...)
	}
	clitest.Contains(t, listing(program), "92.7% 51.5% 15 !DVM$ PARALLEL", "^ 1. uneven work", "… 5 lines")

	kept := strings.NewReplacer("\n", "\r\n", "        res = 0",
		"\tres = 0 ! \xf1\xf3\xec\xec\xe0 \x1b[31m").Replace(string(program))
	output := listing([]byte(kept), "--all")
	clitest.Contains(t, output, "1 program plate", `25 res = 0 ! `, `\x1b[31m`)
	if !utf8.ValidString(output) || strings.ContainsAny(output, "\r\t\x1b") {
		t.Errorf("not plain text: %q", output)
	}

	edited := listing(corpus.Read(t, "faults/uneven-loop/after/plate.f"))
	clitest.Contains(t, edited, "do not fit the intervals", "uneven work")
	clitest.Lacks(t, edited, "PARALLEL (j,i)")
	statdump.Run(faulty("uneven-loop"), "--source", "missing").Want(t, 1, "not a folder")
}

func TestSourceNamesStayInTheirFolders(t *testing.T) {
	dir := corpus.Folder(t,
		map[string][]byte{"plate.f": corpus.Read(t, "faults/uneven-loop/before/plate.f"), "given/notes": nil})
	os.Symlink("../plate.f", filepath.Join(dir, "given", "link.f"))
	for name, found := range map[string]bool{
		"../plate.f": false, filepath.Join(dir, "plate.f"): false, "link.f": false, `C:\work\plate.f`: true,
	} {
		f, folder := corpus.Decode(t, "faults/uneven-loop/before/r1.gz+"), filepath.Join(dir, "given")
		for _, p := range f.Processes {
			for i := range p.Intervals {
				p.Intervals[i].Source = name
			}
		}
		if found {
			folder = dir
		}
		output := statdump.OK(t, "source", corpus.Save(t, f), "--source", folder)
		if strings.Contains(output, "PARALLEL (j,i)") != found {
			t.Errorf("%s:\n%s", name, output)
		}
	}
}

func TestIntervalAroundALine(t *testing.T) {
	clitest.Contains(t, statdump.OK(t, faulty("uneven-loop"), "--interval", "plate.f:20", "--interval", "4"),
		"Interval 3: plate.f:15 PAR", "Interval 4:", "time by group", "StartShdGrp", "calibration")
}

// BenchmarkAdvice reports the time of the advice as a share of that of the rest of the summary.
func BenchmarkAdvice(b *testing.B) {
	dense := filepath.Join(b.TempDir(), "dense.gz+")
	corpus.Check(b, corpus.Dense(64).Write(dense, corpus.Load(b, "heat-amd64")))
	for name, path := range map[string]string{
		"dense": dense, "ranks": corpus.Save(b, corpus.Widen(corpus.Load(b, "heat-amd64"), 1024)),
	} {
		b.Run(name, func(b *testing.B) {
			var summary, advising time.Duration
			for b.Loop() {
				summary += statdump.Time(b, path)
				run := corpus.Must(analysis.ReadFile(path))(b)
				start := time.Now()
				wording.Diagnose(advice.Of(advice.Evidence{Repeats: repeats.New(account.Of(run))}), run)
				advising += time.Since(start)
			}
			b.ReportMetric(100*float64(advising)/float64(summary-advising), "%-added")
			b.ReportMetric(10, "%-target")
		})
	}
}

func TestAdviceOnCWithRegions(t *testing.T) {
	for _, form := range []string{"real", "simulated"} {
		causes := func(name string, flags ...string) string {
			words := ""
			for _, a := range adviceOn(t, append(flags, corpus.Testdata("regions/"+name+"/"+form))...).Advice {
				words += fmt.Sprint(a.Cause, "/", a.OrCause, a.Statements, a.Remedy, " ")
			}
			return words
		}
		clitest.Contains(t, causes("short"), "overhead/", "-noH")
		clitest.Lacks(t, causes("short"), "serial", "parallel directive")
		clitest.Contains(t, causes("drift"), "serial/[{for (int k = 0; k < ")
		clitest.Contains(t, causes("tied"), "one process with threads", "dvm run 1 ./tied")
		clitest.Lacks(t, causes("tied"), "pipeline", "grid/", "stage")
		alone := corpus.Stored(t, "r.gz+", corpus.Read(t, "regions/short/"+form+"/r1.gz+"))
		clitest.Contains(t, statdump.OK(t, alone), "serial work, or runtime overhead")
		next := planOf(t, "--cores", "8", corpus.Testdata("regions/tied/"+form)).Next[0]
		clitest.Equal(t, "DVMH_NUM_THREADS=8 dvm run 1 1 ./tied", strings.Replace(next.Command, "run 1 ./",
			"run 1 1 ./", 1))
	}
}

func TestABugComesFirst(t *testing.T) {
	source := strings.Replace(string(corpus.Read(t, "regions/short/real/short.c")), " shadow_renew(u)", "", 2)
	folder := corpus.Folder(t, map[string][]byte{"short.c": []byte(source),
		"r.gz+": corpus.Read(t, "regions/short/real/r1.gz+")})
	first := adviceOn(t, folder).Advice[0]
	clitest.Equal(t, "stale_edges 22", fmt.Sprint(first.Cause, " ", first.Line))
	clitest.Contains(t, first.Evidence+first.Remedy, "u[i - 1][j]", "shadow_renew(u)")
}

func TestARunThatIsTooShort(t *testing.T) {
	clitest.Contains(t, statdump.OK(t, corpus.Save(t, corpus.Timed([]int{2}, 1, 0.0004))), "too short to judge")
}

func TestTheCommandThatTimesLoopsWorksWithDVM(t *testing.T) {
	clitest.NeedDVM(t)
	notes := adviceOn(t, corpus.Testdata("regions/short/real")).Notes
	_, command, _ := strings.Cut(notes[len(notes)-1], ":\n")
	folder := corpus.Folder(t, map[string][]byte{"short.c": corpus.Read(t, "regions/short/real/short.c")})
	clitest.Exec(t, folder, nil, "sh", "-c", command+" && dvm run 2 1 ./short").Want(t, 0)
	output := statdump.OK(t, filepath.Join(folder, "sts.gz+"), "--all")
	clitest.Contains(t, output, "short.c:22 PAR", "short.c:34 PAR")
	clitest.Lacks(t, output, "-e1", "-noH")
}
