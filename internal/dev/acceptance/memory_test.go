//go:build linux

package acceptance

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// peak runs a command line, and returns its largest resident size in MiB. Python starts
// it, since Linux counts the memory of a large parent in its child's peak.
func peak(t *testing.T, dir, bin, line string) (clitest.Result, int) {
	const script = `import resource, subprocess, sys
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
sys.exit(code)`
	result := clitest.Exec(t, dir, nil, "python3", append([]string{"-c", script}, strings.Fields(bin+"/"+line)...)...)
	return result, corpus.Must(strconv.Atoi(strings.TrimSpace(result.Stdout)))(t)
}

func TestTheMemoryLimitIsTrue(t *testing.T) {
	clitest.Slow(t, "builds large runs")
	const limit = 64 // MiB
	bin, dir, heat := clitest.Build(t), t.TempDir(), corpus.Load(t, "heat-amd64")
	for name, shape := range map[string]corpus.Shape{
		"dense": corpus.Dense(44), "long": {Ranks: 4, Events: 900_000}, "large": corpus.Dense(128),
	} {
		corpus.Check(t, shape.Write(filepath.Join(dir, name), heat))
	}
	for _, line := range []string{
		"statdump IN", "statdump --json IN", "statdump pa IN - -m i", "statdump html IN -o out",
		"statdump compare IN IN", "statdump sweep IN IN IN",
		"statconv --to csv -o - IN", "statconv --to pprof -o out IN", "statconv --to trace -o - IN",
		"statconv --to paraver -o out IN", "statconv --to dvm-json -o - IN",
	} {
		for in, code := range map[string]int{"dense": 0, "long": 0, "large": 1} {
			t.Run(strings.ReplaceAll(line, "IN", in), func(t *testing.T) {
				result, used := peak(t, dir, bin,
					fmt.Sprint(strings.ReplaceAll(line, "IN", in), " --max-memory ", limit, "M"))
				result.Want(t, code)
				if used > limit*3/2 {
					t.Errorf("it took %d MiB", used)
				}
			})
		}
	}

	for _, in := range []string{"large", "long"} {
		report := "statdump pa " + in + " - " // the summary keeps no stamps, so a long run fits
		refusal, _ := peak(t, dir, bin, report+"--max-memory 16M")
		clitest.Lacks(t, refusal.Want(t, 1, "try --max-memory").Stderr, "offset")
		_, suggested, _ := strings.Cut(refusal.Stderr, "try ")
		second, _ := peak(t, dir, bin, report+suggested)
		second.Want(t, 0)

		converted, used := peak(t, dir, bin,
			fmt.Sprint("statconv --arch s390x ", in, " out.gz+ --max-memory ", limit, "M"))
		converted.Want(t, 0)
		if used > limit*3/2 {
			t.Errorf("converting %s took %d MiB", in, used)
		}
	}
	clitest.Exec(t, dir, []string{"PATH=" + bin}, "sh", "-c", "ulimit -v 1800000; exec statdump large").Want(t, 1,
		"ulimit -v has lowered the limit")
}

func TestMemoryDoesNotGrowWithTheProcesses(t *testing.T) {
	clitest.Slow(t, "builds large runs")
	bin, heat := clitest.Build(t), corpus.Load(t, "heat-s390x")
	lines := []string{"statdump bytes run", "statdump diff run run", "statconv run.json out.gz+"}
	peaks := func(processes int) (all []int) {
		dir := t.TempDir()
		corpus.Check(t, corpus.Shape{Ranks: processes, Events: 10_000}.Write(filepath.Join(dir, "run"), heat))
		shell(t, dir, nil, bin+"/statdump records --json run > run.json")
		for _, line := range lines {
			result, used := peak(t, dir, bin, line)
			result.Want(t, 0)
			all = append(all, used)
		}
		return all
	}
	few, many := peaks(32), peaks(256) // whose events alone take 80 MiB
	for i, line := range lines {
		if many[i] > few[i]+32 {
			t.Errorf("%s takes %d MiB, and %d MiB for eight times the processes", line, few[i], many[i])
		}
	}
}
