package result

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func TestSourcesShowWhatOnlyAClockCanChange(t *testing.T) {
	const fine, coarse = "0.0101 0.0113 0.9012 0.0007 0.3001", "0.02 0.02 0.14 0.02 0.02"
	const timed = "t = dvtime() - t0;\nprintf(\"output %.2f\\n\", t);\n"
	for _, c := range []struct {
		code, label, values string
		rejected            int
	}{
		{timed, "halo", fine, 0}, {timed + "srand(7);", "halo", fine, 0}, {"", "halo", fine, 2},
		{timed + "srand(time(0));", "error", fine, 2}, {timed, "halo", "0.0101 0.0113 0.0101 0.0101 950.0", 1},
		{"random_number(x)", "energy", "0.0262 0.0264 0.0399 0.0222 0.0131", 3},
		{timed + "srandom(getpid())", "energy", "0.0262 0.0264 0.0399 0.0222 0.0131", 3},
		{"x = 1;", "final time", "0.99 0.99 1.40 0.85 0.50", 3},
		{timed + "srand(time(0));", "cells/s", "2490.1 2511.7 31.5 9120.4 77.7", 0},
		{timed + "srand(time(0));\nq = rand();\nprintf(\"wall flux %g\", q);", "wall flux",
			"0.08031 0.08036 0.04020 0.08033 0.08034", 1},
		{timed + "srand(time(0));\nq = rand();\nprintf(\"RSS %g\", q);", "RSS", "3.01 3.05 900.1 3.02 3.03", 1},
		{timed + "srand(time(0));\nq = rand();\nprintf(\"escape time %g\", q);", "escape time",
			"0.08031 0.08096 0.04020 0.08033 0.08034", 1},
		{timed + "n = solve(t);\nprintf(\"found %d\", n);", "found", "800 800 400 800 800", 1},
		{"", "output", coarse, 1}, {timed, "error at final time", coarse, 1},
	} {
		outputs := strings.Fields(c.values)
		for i := range outputs {
			outputs[i] = c.label + " " + outputs[i]
		}
		rules := Rules{Sources: ReadSources([]string{c.code})}
		if got := judged(t, rules, runsOf(t, outputs...)).Differences; len(got) != c.rejected {
			t.Errorf("%v: %d runs are rejected", c, len(got))
		}
	}
}

func TestWhichSourcesDrawAnewInEachRun(t *testing.T) {
	for code, want := range map[string]bool{
		"int seed = 1;\nsrand(seed);\nt = clock();\n":            false,
		"srand(atoi(argv[1]));\nx = random();\n":                 false,
		"call random_seed(put=given)\ncall random_number(x)\n":   false,
		"t = clock();\nprintf(\"seed=%d %g\", 7, t);\n":          false,
		"call random_number(x)\n":                                true,
		"srand(time(NULL));\n":                                   true,
		"now = time(0);\nsrand48(now + rank);\n":                 true,
		"call system_clock(iseed)\n":                             true,
		"call system_clock(k)\ns = k\ncall random_seed(put=s)\n": true,
	} {
		if got := ReadSources([]string{code}).hasChance; got != want {
			t.Errorf("%q: %v", code, got)
		}
	}
}

func TestAScriptMayGiveANewSeed(t *testing.T) {
	for script, want := range map[string]bool{
		"./p $RANDOM": true, "SEED=$(date +%s)": true, "dvm run 2 ./p $$": true,
		"start=$(date +%s)": false, "dvm run 2 ./p >log.$$": false, "SEED=7": false, "echo seed $S, $(date)": false,
	} {
		clitest.Equal(t, want, Sources{}.StartedBy(script).hasChance)
	}
}

func TestASumThatIsNotReducedIsNoTime(t *testing.T) {
	const code = "t = dvtime()\ns = s + a(i)\nprint *, 'Mean density', s\nprint *, 'Time', s\n"
	for _, c := range []struct {
		label, code string
	}{{"Mean density", ""}, {"T_mean =", ""}, {"Mass at final time =", ""}, {"Mean density", code}, {"Time", code}} {
		runs := runsOf(t, c.label+" 0.400", c.label+" 0.400", c.label+" 0.047", c.label+" 0.045", c.label+" 0.050")
		for i, run := range runs {
			run.Choice.Grid, run.Seconds = [][]int{{1}, {1}, {2, 4}, {4, 2}, {8, 1}}[i], []float64{4, 4, .7, .6, .8}[i]
		}
		var rules Rules
		if c.code != "" {
			rules.Sources = ReadSources([]string{c.code})
		}
		if got := judged(t, rules, runs).Differences; len(got) != 3 {
			t.Errorf("%v: %d runs are rejected", c, len(got))
		}
	}
}

func TestNoWordExcusesWhatAProgramWithoutAClockPrints(t *testing.T) {
	for _, label := range []string{"RSS =", "ignition time ="} {
		rules := Rules{Sources: ReadSources([]string{"s = s + a(i)\nprint *, '" + label + "', s\n"})}
		runs := runsOf(t, label+" 0.0314", label+" 0.0314", label+" 0.0314", label+" 0.0117")
		runs[3].Candidate = runs[2].Candidate
		clitest.Equal(t, 1, len(judged(t, rules, runs).Differences))
	}
}

func TestATableOfCoarseTimersMayRepeat(t *testing.T) {
	const code = "tm(1) = dvtime() - t0\nwrite(*,'(a8,f9.2)') names(i), tm(i)\n"
	var outputs []string
	for _, took := range []string{"0.25", "0.25", "0.06", "0.02"} {
		outputs = append(outputs, "SECTION   Time (secs)\nsolve : "+took)
	}
	runs := runsOf(t, outputs...)
	for i, run := range runs {
		run.Choice.Grid, run.Seconds = [][]int{{1}, {1}, {4}, {16}}[i], []float64{.31, .31, .083, .023}[i]
	}
	clitest.Equal(t, 0, len(judged(t, Rules{Sources: ReadSources([]string{code})}, runs).Differences))
}

func TestAnEstimateMayExceedItsRun(t *testing.T) {
	rules := Rules{Sources: ReadSources([]string{"t = clock();\nprintf(\"eps %g ETA %.0f s\", eps, t);\n"})}
	runs := runsOf(t, "eps 1 ETA 8 s", "eps 1 ETA 8 s", "eps 1 ETA 4 s")
	for i, run := range runs {
		run.Choice.Grid, run.Seconds, run.Elapsed = [][]int{{1}, {1}, {2}}[i], []float64{4, 4, 2}[i], 0
	}
	clitest.Equal(t, 0, len(judged(t, rules, runs).Differences))
}

func TestWordsMakeNoTimerWhereNoClockReaches(t *testing.T) {
	for code, rejected := range map[string]int{
		"double dt = h / v, t = clock();\nprintf(\"time step %g\", dt);\n":                             3,
		"t = clock();\nint show(double dt) {\nprintf(\"time step %g\", dt);\n":                         0,
		"gettimeofday(&v, NULL);\ndt = strtod(s, NULL);\nprintf(\"time step %g\", dt);\n":              3,
		"#define TOC(a) (a += wall() - mark)\nt = clock();\nTOC(dt);\nprintf(\"time step %g\", dt);\n": 0,
		"t = dvtime()\nwrite(s, '(f9.3)') t\nprint *, 'time step', trim(s)\n":                          0,
		"stop_timer(all);\nprintf(\"time step %g\", all[2]);\n":                                        0,
		"t = dvtime()\ncall show(n, t)\nsubroutine show(n, dt)\nprint *, 'time step', dt\n":            0,
		"call get(dt)\nprint *, 'time step', dt\nsubroutine get(x)\nx = dvtime()\n":                    0,
		"t = clock();\nfscanf(f, \"%lf\", &h);\nprintf(\"time step %g\", 2 * h);\n":                    3,
		"t = dvtime()\nfunction show(dt)\nprint *, 'time step', dt\n":                                  0,
	} {
		runs := runsOf(t, "time step 0.000125", "time step 0.000125", "time step 0.031", "time step 0.094",
			"time step 0.052")
		runs[3].Candidate = runs[2].Candidate
		if got := judged(t, Rules{Sources: ReadSources([]string{code})}, runs).Differences; len(got) != rejected {
			t.Errorf("%q: %d runs are rejected", code, len(got))
		}
	}
}

func TestASumThatThreadsDisturbIsHeldAgainstItsRuns(t *testing.T) {
	rules := Rules{Sources: ReadSources([]string{"t = clock();\ne += a[i];\nprintf(\"energy %e\", e);\n"})}
	for _, values := range []string{"1.600e5 1.600e5 2.000e5 1.400e5 0.840e5", "3.30e6 6.40e6 3.70e6 2.30e6 3.10e6"} {
		outputs := strings.Fields(values)
		for i := range outputs {
			outputs[i] = "energy " + outputs[i]
		}
		runs := runsOf(t, outputs...)
		runs[3].Candidate = runs[2].Candidate
		if judged(t, rules, runs).Differences[4] == nil {
			t.Errorf("%s: the last run counts", values)
		}
	}
}

func TestAProgramPrintsItsProcessesOnlyIfItMayKnowThem(t *testing.T) {
	for code, rejected := range map[string]int{
		"read *, b\nn = n + 1": 1, "n = number_of_processors()": 0, "read *, k\nn = k": 0,
	} {
		rules := Rules{Sources: ReadSources([]string{code + "\nprint *, 'regions', n\n"})}
		runs := runsOf(t, "regions 16", "regions 16", "regions 8")
		clitest.Equal(t, rejected, len(judged(t, rules, runs).Differences))
	}
}

func TestAResultIsComparedThoughItIsATimeOfTheModel(t *testing.T) {
	runs := runsOf(t, "travel time = 0.420")
	judge := NewJudge(runs[0], Rules{Sources: ReadSources([]string{"print *, 'travel time =', s\n"})})
	clitest.Equal(t, []string{Output}, corpus.Must(judge.Compared(&Report{}))(t))
}

func TestAHeadingMayNameTheSharesOfTimers(t *testing.T) {
	var outputs []string
	for _, row := range []string{"0.0074 9.29", "0.0079 9.35", "0.0110 4.02", "0.0031 15.80"} {
		outputs = append(outputs, "section  time, s  %time\ninit "+row)
	}
	report := judged(t, Rules{}, runsOf(t, outputs...))
	clitest.Equal(t, 0, len(report.Differences))
	clitest.Equal(t, "0.0074, 9.29", report.Exceptions[0].Numbers)
}
