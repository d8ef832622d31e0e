package result

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestLinesThatAClockPrintsAreLeftOut(t *testing.T) {
	const c = "last = dvtime();\nnow = dvtime();\n"
	const fortran = "tl = dvtime()\ntn = dvtime()\n"
	for code, isProgress := range map[string]bool{
		c + "if (now - last > 1) {\nprintf(\"step %d\\n\", it);\nlast = now;\n}\n":           true,
		fortran + "if (tn - tl .gt. 1) then\nprint *, 'step', it\ntl = tn\nend if\n":         true,
		c + "if (now > next) {\nprintf(\"st\");\nprintf(\"ep %d\\n\", it);\nnext += 1;\n}\n": true,
		c + "if (now < last) {\nprintf(\"step %d\\n\", it);\nlast = now;\n}\n":               false,
		c + "if (now - last > 0) {\nprintf(\"step %d\\n\", it);\n}\n":                        false,
		c + "if (e < least) {\nprintf(\"step %d\\n\", it);\nleast = e;\n}\n":                 false,
	} {
		runs := runsOf(t, "step 7\nstep 15\nsum 2.5", "step 8\nsum 2.5", "sum 2.5", "step 9\nsum 3.5")
		report := judged(t, Rules{Sources: ReadSources([]string{code})}, runs)
		isNamed := slices.ContainsFunc(report.Exceptions, func(e Exception) bool { return e.Reason == Progress })
		clitest.Equal(t, []bool{isProgress, isProgress, isProgress, false},
			[]bool{isNamed, report.Differences[1] == nil, report.Differences[2] == nil, report.Differences[3] == nil})
	}
}

func TestTheLastReportOfProgressMayBeTheAnswer(t *testing.T) {
	const clocks, report = "last = dvtime();\nnow = dvtime();\n", "printf(\"step %d\\n\", it);\n"
	for _, code := range []string{
		clocks + "if (now - last > 1 || it == n) {\n" + report + "last = now;\n}\n",
		clocks + "if (now - last > 1) {\n" + report + "last = now;\n}\n" + report,
	} {
		runs := runsOf(t, "step 7\nstep 50\nok", "step 50\nok", "step 3\nstep 9\nstep 50\nok", "step 7\nstep 49\nok")
		found := judged(t, Rules{Sources: ReadSources([]string{code})}, runs).Differences
		clitest.Equal(t, []bool{true, true}, []bool{len(found) == 1, found[3] != nil})
	}
}

func TestReportsOfProgressHaveManyForms(t *testing.T) {
	for _, format := range []string{`\rstep %d`, `%d%% done\n`, `\r%3d%%`} {
		code := "last = dvtime();\nif (dvtime() - last > 1) {\nprintf(\"" + format + "\", it);\nlast = dvtime();\n}\n"
		code += "fprintf(f, \"%d\\n\", k);\n"
		printed := func(step int) string {
			return fmt.Sprintf(strings.NewReplacer(`\r`, "\r", `\n`, "\n").Replace(format), step) + "\nsum 2.5"
		}
		runs := runsOf(t, printed(7), printed(9), printed(70))
		clitest.Equal(t, 0, len(judged(t, Rules{Sources: ReadSources([]string{code})}, runs).Differences))
	}
}

func TestReportsOfTheSameStepsAreCompared(t *testing.T) {
	const code = "t0 = dvtime();\nt1 = dvtime();\nif (t1 - t0 > 0) {\n" +
		"printf(\"step %d e %g\\n\", it, e);\nt0 = t1;\n}\n"
	const steps = "step 1 e "
	rules := Rules{Sources: ReadSources([]string{code})}
	clitest.Equal(t, true, differenceOf(t, rules, steps+"4.5", steps+"6.5") != nil)
}
