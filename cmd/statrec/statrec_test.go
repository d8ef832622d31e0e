package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

func statrec(line string) clitest.Result { return clitest.Program(run).Run(strings.Fields(line)...) }

// script runs command lines that must succeed. On synctest's fake clock, a line
// such as "2s" lets that time pass.
func script(t *testing.T, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if d, err := time.ParseDuration(line); err == nil {
			time.Sleep(d)
		} else {
			statrec(line).Want(t, 0)
		}
	}
}

func inEmptyFolder(t *testing.T, test func(*testing.T)) {
	t.Chdir(t.TempDir())
	t.Setenv("STATREC_DIR", "")
	t.Setenv("STATREC_TASK", "")
	synctest.Test(t, test)
}

func finish(t *testing.T, warnings ...string) *analysis.Run {
	t.Helper()
	if r := statrec("fini out.gz+").Want(t, 0, warnings...); len(warnings) == 0 && r.Stderr != "" {
		t.Errorf("it warns: %s", r.Stderr)
	}
	return corpus.Analyze(t, corpus.Must(statfile.ReadFile("out.gz+"))(t))
}

func wantIntervals(t *testing.T, run *analysis.Run, want ...string) {
	t.Helper()
	var got []string
	for _, iv := range run.Intervals[1:] {
		nodes := account.OutlineOf(run)
		got = append(got, fmt.Sprintf("%s, %d× %v s",
			strings.TrimPrefix(wording.Path(nodes, nodes[iv.ID]), "statrec:0 > "), iv.Count, iv.Times.Execution))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestUnevenStagesShowAsImbalance(t *testing.T) {
	inEmptyFolder(t, func(t *testing.T) {
		script(t, "init 1 2", "init 0 2",
			"emit --task 0 --name mesh 0 5 1", "emit --task 0 --name mesh 1 5 1", "emit --task 1 --name mesh 0 5 1",
			"emit --task 1 --name mesh 1 5 1",
			"1s", "emit --task 0 0 5 0", "emit --task 0 1 5 0", "emit --task 1 1 5 0", "3s",
			"emit --task 1 0 5 0", "1h")
		run := finish(t)
		wantIntervals(t, run, "mesh:5 USER 1, 1× 4 s")
		f := run.Findings[0]
		if f.Cause != analysis.CauseImbalance || f.Seconds != 9 || f.Worst[0].Process.Rank != 2 ||
			!cmp.Equal(run.Grid, []int{2, 2}) {
			t.Errorf("grid %v, finding %+v", run.Grid, f)
		}
		if _, err := os.Stat(".statrec"); err == nil {
			t.Error("the recording is still there")
		}
	})
}

func TestTypesNeedNotNest(t *testing.T) {
	inEmptyFolder(t, func(t *testing.T) {
		script(t, "init 3 1", "emit 0 1 7", "1s", "emit 0 2 8", "2s", "emit 0 1 0", "4s", "emit 0 2 9", "8s",
			"emit 0 2 0", "16s")
		run := finish(t, "closed 1 interval still open; the innermost is stage, type 2, value 8",
			"only 1 of the tasks 0 to 3")
		wantIntervals(t, run, "stage:1 USER 7, 1× 3 s", "stage:1 USER 7 > stage:2 USER 8, 1× 2 s",
			"stage:2 USER 8, 0× 28 s", "stage:2 USER 8 > stage:2 USER 9, 1× 8 s")
	})
}

func TestStatus(t *testing.T) {
	inEmptyFolder(t, func(t *testing.T) {
		statrec("status").Want(t, 3, "no recording")
		script(t, "init 0 2", "1s", "emit 0 1 1", "emit 1 1 1", "3s", "emit 1 1 0", "status", "16s")
		clitest.Contains(t, statrec("status").Want(t, 1).Stdout, "0 0 W 19.0 s ago 0.00 - 5.0% 0.0%",
			"0 1 R all closed 0.25 3.00 s 25.0% 0.0%", "WARNING")
		clitest.Contains(t, statrec("status --json --error 18").Want(t, 2).Stdout, `"status":"ERROR"`,
			`"state":"E","finished":false,"seconds_since_event":19,`)
		statrec("status --warn 1m").Want(t, 0)
		statrec("status --warn -1").Want(t, 3, "not a duration")
		statrec("status now").Want(t, 3, "1 argument too many")
	})
}

func TestRefusals(t *testing.T) {
	inEmptyFolder(t, func(t *testing.T) {
		statrec("emit 0 1 1").Want(t, 1, ".statrec holds no recording; statrec init")
		statrec("fini out").Want(t, 1, "no recording")
		script(t, "init 0 2")
		statrec("init 0 2").Want(t, 1, "already records task 0")
		statrec("emit 0 1 0").Want(t, 1, "no open interval of type 1")
		statrec("emit --task 1 0 1 1").Want(t, 1, "no recording of task 1")
		statrec("fini .statrec/task-0/out").Want(t, 1, "would be removed")
		for line, words := range map[string]string{
			"": "COMMAND is missing", "start": "unknown command", "init 1": "SLOTS is missing", "init -1 1": "negative",
			"init 1 0": "SLOTS", "init x 1": "TASKID",
			"emit 2 1 1": "no slot 2", "emit 0 1 -5": "negative", "emit 0 1.5 1": "TYPE",
			"emit 0 1 99999999999999999999": "VALUE",
			"emit 0 1 2000000000":           "no value", "emit --task x 0 1 1": "--task",
			"emit 0 1 1 --name " + strings.Repeat("x", 2000): "longer than",
		} {
			statrec(line).Want(t, 2, words)
		}
		script(t, "init 1 2")
		statrec("emit 0 1 1").Want(t, 2, "holds 2 tasks")
		wantIntervals(t, finish(t))
	})
}

func TestEnvironmentNamesFolderAndTask(t *testing.T) {
	inEmptyFolder(t, func(t *testing.T) {
		script(t, "init --dir shared/state 0 1", "--dir shared/state init 1 1")
		t.Setenv("STATREC_DIR", "shared/state")
		t.Setenv("STATREC_TASK", "1")
		corpus.Check(t, os.WriteFile("shared/state/notes", nil, 0o666))
		script(t, "emit 0 1 1", "emit 0 1 0")
		rank := finish(t,
			"dvm pa 5.0 crashes on, or misreads, processes with "+
				"different intervals").Intervals[1].Members[0].Process.Rank
		if rank != 1 {
			t.Errorf("it went to rank %d", rank)
		}
		if left := corpus.Must(filepath.Glob("shared/state/*"))(t); len(left) != 1 {
			t.Errorf("the folder holds %v, want only the notes", left)
		}
	})
}

func TestParallelEmitsLoseNothing(t *testing.T) {
	inEmptyFolder(t, func(t *testing.T) {
		const writers, rounds = 8, 20
		script(t, "init 0 1")
		var all sync.WaitGroup
		for w := range writers {
			all.Go(func() {
				for i := range 2 * rounds {
					if r := statrec(fmt.Sprint("emit 0 ", w, " ", 1-i%2)); r.Code != 0 {
						t.Error(r.Stderr)
					}
				}
			})
		}
		all.Wait()
		statrec("fini out.gz+").Want(t, 0) // it warns if the race has left an order that dvm pa cannot read
		var entries int64
		for _, iv := range corpus.Must(analysis.ReadFile("out.gz+"))(t).Intervals[1:] {
			entries += iv.Count
		}
		if entries != writers*rounds {
			t.Errorf("%d entries, want %d", entries, writers*rounds)
		}
	})
}

func TestAKilledEmitSpoilsNothing(t *testing.T) {
	inEmptyFolder(t, func(t *testing.T) {
		const slot = ".statrec/task-0/slot-0"
		script(t, "init 0 1", `emit --name a"\b 0 1 1`)
		content := corpus.Must(os.ReadFile(slot))(t)
		for whole, n := string(content), 0; n < len(whole)-1; n++ {
			content = append(content, whole[:n]...)
		}
		corpus.Check(t, os.WriteFile(slot, content, 0o666))
		script(t, "2s", "emit 0 1 0")
		wantIntervals(t, finish(t, "cut short", "line 5"), `a"\b:1 USER 1, 1× 2 s`)
	})
}

func TestAFailedFiniKeepsTheRecording(t *testing.T) {
	inEmptyFolder(t, func(t *testing.T) {
		script(t, "init 0 1", "emit 0 1 1", "1s", "emit 0 1 0")
		statrec("fini missing/out.gz+").Want(t, 1, "cannot write", "the recording stays")
		corpus.Check(t, os.WriteFile("job.sh", []byte("statrec fini"), 0o666))
		statrec("fini job.sh").Want(t, 1, "not a statistics file", "the recording stays")
		wantIntervals(t, finish(t), "stage:1 USER 1, 1× 1 s")
	})
}

// The files in testdata stand for recordings that users have: never rewrite them.
func TestFormatVersions(t *testing.T) {
	stored := os.DirFS(corpus.Must(filepath.Abs("testdata/version-1"))(t))
	inEmptyFolder(t, func(t *testing.T) {
		corpus.Check(t, os.CopyFS(".statrec", stored))
		wantIntervals(t, finish(t), "read input:1 USER 2, 1× 1.5 s")

		script(t, "init 0 1")
		for path, content := range map[string]string{
			"slot-0": "2 1 1 1 \"a\"\n", "task.json": `{"version":2,"slots":[]}`,
		} {
			corpus.Check(t, os.WriteFile(".statrec/task-0/"+path, []byte(content), 0o666))
			statrec("fini out.gz+").Want(t, 1, "has format version 2")
		}
	})
}

func TestALongWarningTimeIsNoError(t *testing.T) {
	inEmptyFolder(t, func(t *testing.T) {
		script(t, "init 0 1", "emit 0 1 1", "20m", "status --warn 1h", "1h")
		statrec("status --warn 1h").Want(t, 1)
	})
}
