//go:build unix

package launch

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

func TestTheUsualThreadsAreFoundWhereverTheyAreSet(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv(threadsVariable, "")
	for _, c := range []struct {
		command string
		files   map[string]string
	}{
		{"env DVMH_NUM_THREADS=3 dvm run", nil},
		{"sh run.sh", map[string]string{"run.sh": "export DVMH_NUM_THREADS=${DVMH_NUM_THREADS:-3}"}},
		{"sh run.sh", map[string]string{"run.sh": "NT=3\nexport DVMH_NUM_THREADS=$NT"}},
		{"sh run.sh", map[string]string{"run.sh": ". ./site\nDVMH_NUM_THREADS=$NT", "site": "NT=3"}},
		{"sh run.sh", map[string]string{"run.sh": "source setup", "setup": ": ${DVMH_NUM_THREADS:=3}"}},
		{"sh run.sh", map[string]string{"run.sh": "sh b.sh # c.sh", "b.sh": "DVMH_NUM_THREADS=3",
			"c.sh": "DVMH_NUM_THREADS=5"}},
		{"sh run.sh", map[string]string{"run.sh": `[ -z "$DVMH_NUM_THREADS" ] && export DVMH_NUM_THREADS=3`}},
		{"sh run.sh", map[string]string{"run.sh": "ulimit -s 9; export DVMH_PPN=1 DVMH_NUM_THREADS=3"}},
		{"sh run.sh", map[string]string{"run.sh": "DVMH_NUM_THREADS=3; echo 'or; DVMH_NUM_THREADS=5'"}},
		{"sh run.sh", map[string]string{"run.sh": ": ${DVMH_NUM_THREADS:=3}\nif gpu; then\nDVMH_NUM_THREADS=0\nfi"}},
		{"sh run.sh", map[string]string{"run.sh": "DVMH_NUM_THREADS=3\n[ $DEBUG ] && DVMH_NUM_THREADS=1"}},
		{"sh run.sh", map[string]string{"run.sh": "if a; then b; fi\nNT=3\nif c; then NT=1; fi; DVMH_NUM_THREADS=$NT"}},
		{"sh run.sh", map[string]string{"run.sh": "if gpu; then DVMH_NUM_THREADS=0; else DVMH_NUM_THREADS=3; fi"}},
		{"sh run.sh", map[string]string{"run.sh": "cat <<E\nNT=5\nE\nNT=3\ncat <<'E'\nNT=7\nE\nDVMH_NUM_THREADS=$NT"}},
		{"sh run.sh", map[string]string{"run.sh": "sbatch <<E\nexport DVMH_NUM_THREADS=3\nE"}},
		{"env DVMH_NUM_THREADS=3 go.py", map[string]string{"go.py": "#!/usr/bin/python3\nDVMH_NUM_THREADS=5"}},
		{"sh run.sh", map[string]string{"run.sh": "export DVMH_NUM_THREADS=${DVMH_NUM_THREADS:-${NT:-3}}"}},
		{"sh run.sh", map[string]string{"run.sh": "export DVMH_NUM_THREADS=${NT:-3}"}},
		{"sh run.sh", map[string]string{"run.sh": `[ -n "$DVMH_NUM_THREADS" ] || export DVMH_NUM_THREADS=3`}},
		{"sh run.sh", map[string]string{"run.sh": "if [ \"x$DVMH_NUM_THREADS\" = x ]; then\nDVMH_NUM_THREADS=3\nfi"}},
		{"sh run.sh", map[string]string{"run.sh": `if [ "$DVMH_NUM_THREADS" = "" ]; then DVMH_NUM_THREADS=3; fi`}},
		{"sh run.sh", map[string]string{"run.sh": `if [[ ! -v DVMH_NUM_THREADS ]]; then DVMH_NUM_THREADS=3; fi`}},
		{"sh run.sh", map[string]string{"run.sh": `test -n "$DVMH_NUM_THREADS" || export DVMH_NUM_THREADS=3`}},
		{"sh run.sh", map[string]string{"run.sh": "if [ -z $DVMH_NUM_THREADS ]; then\necho\nDVMH_NUM_THREADS=3\nfi"}},
		{"sh run.sh", map[string]string{"run.sh": "DVMH_NUM_THREADS=3\nDVMH_NUM_THREADS=1 dvm run 1 1 ./mesh"}},
		{"sh run.sh", map[string]string{"run.sh": "DVMH_NUM_THREADS=3\ndebug() {\nDVMH_NUM_THREADS=1\n}\n"}},
		{"sh run.sh", map[string]string{"run.sh": `export DVMH_NUM_THREADS=${DVMH_NUM_THREADS:-"3"}`}},
		{"./go", map[string]string{"go": "#!/bin/csh\nif (! $?DVMH_NUM_THREADS) setenv DVMH_NUM_THREADS 3"}},
		{"sh -c ./go.sh>log", map[string]string{"go.sh": ": ${DVMH_NUM_THREADS:=3}"}},
		{"make run", map[string]string{"makefile": "export DVMH_NUM_THREADS ?= 3"}},
		{"sbatch a.sh", map[string]string{"a.sh": "#SBATCH -n 4 -c 3\n: ${DVMH_NUM_THREADS:=$SLURM_CPUS_PER_TASK}"}},
		{"sbatch a.sh",
			map[string]string{"a.sh": "#SBATCH --cpus-per-task=3\nDVMH_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}"}},
		{"sh run.sh", map[string]string{"run.sh": "NT=3\n: ${DVMH_NUM_THREADS:=$NT}"}},
		{"./go.py", map[string]string{"go.py": "#!/usr/bin/python3\nenv.setdefault('DVMH_NUM_THREADS', '3')"}},
		{"make run", map[string]string{"Makefile": "export DVMH_NUM_THREADS ?= 3 # usual\nrun:\n\tdvm run"}},
		{"make run", map[string]string{"Makefile": "include make.def\nrun:\n\tDVMH_NUM_THREADS=$(NT) dvm run",
			"make.def": "NT := 3"}},
		{"make run", map[string]string{"Makefile": ".PHONY: run gpu\nrun: cpu\ncpu:\n\tDVMH_NUM_THREADS=3 dvm run\n\n" +
			"gpu:\n\tDVMH_NUM_THREADS=0 dvm run\n"}},
		{"make", map[string]string{"Makefile": "all:\n\t$(MAKE) a\na:\n\tDVMH_NUM_THREADS=3 x\nb:\n\tsh b.sh\n",
			"b.sh": "DVMH_NUM_THREADS=0"}},
		{"sh run.sh", map[string]string{"run.sh": "[ -f a.env ] && . ./a.env\nif [ $GPU ]; then . ./b.env; fi",
			"a.env": "DVMH_NUM_THREADS=3", "b.env": "DVMH_NUM_THREADS=0"}},
		{"sh run.sh", map[string]string{"run.sh": "if g; then\n. ./b.env\nelse\n. ./a.env\nfi\n[ $G ] && sh b.env",
			"a.env": "DVMH_NUM_THREADS=3", "b.env": "DVMH_NUM_THREADS=0"}},
		{"sh run.sh", map[string]string{"run.sh": "go() {\nlocal NT=3\nDVMH_NUM_THREADS=$NT dvm run\n}\ngo"}},
	} {
		t.Chdir(t.TempDir())
		for name, content := range c.files {
			corpus.Check(t, os.WriteFile(name, []byte(content), 0o666))
		}
		if threads, isSet := New(strings.Fields(c.command)).UsualThreads(); threads != 3 || !isSet {
			t.Errorf("%s with %q: %d threads", c.command, c.files, threads)
		}
	}
}

func TestAScriptMayAskForAllCores(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv(threadsVariable, "")
	t.Chdir(t.TempDir())
	corpus.Check(t, os.WriteFile("run.sh", []byte("export DVMH_NUM_THREADS=${DVMH_NUM_THREADS:-$(nproc)}"), 0o666))
	if threads, _ := New([]string{"sh", "run.sh"}).UsualThreads(); threads != runtime.NumCPU() {
		t.Errorf("%d threads", threads)
	}
}

func TestWhichScriptsGiveTheProgramItsInput(t *testing.T) {
	for script, does := range map[string]bool{
		"dvm run 2 ./p <in": true, "mpirun p <<END": true, "cd a\necho 7 | dvm run 2 ./p": true,
		"dvm run 2 ./p | tee log": false, "test -f done || dvm run 2 ./p": false, "ls | wc; dvm run 2 ./p": false,
		"mpirun hostname </dev/null\ndvm run 2 $EXE": false, "dvm run 1 ./mesh <in\ndvm run 2 ./p": false,
		"mpirun ./p | tee $RUNDIR/log": false, "echo 7 | time -p N=2 /opt/bin/mpirun ./p": true,
		"$D run 2 ./p <in": true, "${MPIRUN} ./p <in": true, "$D run 2 ./p": false,
		"dvm run 2 $EXE <in 2>/dev/null": true, "dvm run 2 ./p \\\n <in": true,
	} {
		t.Chdir(t.TempDir())
		corpus.Check(t, os.WriteFile("job.sh", []byte(script), 0o666))
		if New([]string{"sbatch", "job.sh"}).RedirectsInput("/w/p") != does {
			t.Errorf("%q: want %v", script, does)
		}
	}
}

func TestAReadOnlyValueIsReplaced(t *testing.T) {
	steered := parseScript("go.sh", "readonly N=6\n").Steered(Steering{Set: []dvm.Variable{{Name: "N", Value: "1"}}})
	clitest.Contains(t, steered, "readonly N=1 #")
}

func TestAValueIsGivenAgainInTheCShell(t *testing.T) {
	script := parseScript("go", "#!/bin/csh\nset N = 6\nsetenv N 7\nset M = 8\n")
	clitest.Contains(t, script.Steered(Steering{Set: []dvm.Variable{{Name: "N", Value: "1"}}}),
		"set N = 6 set N = 1 setenv N 7 setenv N 1 set M = 8 #")
}

func TestFlagsAreAddedAfterAnyLineThatOnlySetsVariables(t *testing.T) {
	for _, line := range []string{"PCC='cc -O1'; export PCC", "export PCC='cc -O1' PFORT=f"} {
		steered := parseScript("dvm", line+"\n").Steered(Steering{Add: []dvm.Variable{{Name: "PCC", Value: "-O3"}}})
		clitest.Contains(t, steered, `export PCC="$PCC "-O3`)
	}
}
