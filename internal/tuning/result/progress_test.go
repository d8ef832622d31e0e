package result

import (
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestLinesThatAClockPrintsAreLeftOut(t *testing.T) {
	const c = "last = dvtime();\nnow = dvtime();\n"
	const fortran = "tl = dvtime()\ntn = dvtime()\n"
	for code, isProgress := range map[string]bool{
		c + "if (now - last > 1) {\nprintf(\"step %d\\n\", it);\nlast = now;\n}\n":                    true,
		fortran + "if (tn - tl .gt. 1) then\nprint *, 'step', it\ntl = tn\nend if\n":                  true,
		c + "if (now - last > 0) {\nprintf(\"step %d\\n\", it);\n}\n":                                 false,
		c + "if (now - last > 1 || it == n) {\nprintf(\"step %d\\n\", it);\nlast = now;\n}\n":         false,
		c + "if (e < least) {\nprintf(\"step %d\\n\", it);\nleast = e;\n}\n":                          false,
		c + "if (now > last) {\nprintf(\"step %d\\n\", it);\nlast = now;\n}\nprintf(\"step %d\", n);": false,
	} {
		runs := runsOf(t, "step 7\nstep 15\nsum 2.5", "step 8\nsum 2.5", "sum 2.5", "step 9\nsum 3.5")
		report := judged(t, Rules{Sources: ReadSources([]string{code})}, runs)
		isNamed := slices.ContainsFunc(report.Exceptions, func(e Exception) bool { return e.Reason == Progress })
		clitest.Equal(t, []bool{isProgress, isProgress, isProgress, false},
			[]bool{isNamed, report.Differences[1] == nil, report.Differences[2] == nil, report.Differences[3] == nil})
	}
}
