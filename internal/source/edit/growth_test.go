package edit_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
)

// In these texts, @ stands for the number of a part, and ^ for that of the part before.
const (
	arraysInC = `#pragma dvm array distribute[block][block]
double u@[99][99];
#pragma dvm array align([i][j] with u@[i][j])
double v@[99][99];
double at@(int i, int j) { return u@[i - 1][j]; }
`
	workInC = `#pragma dvm parallel([j][i] on v@[i][j]) shadow_renew(u@)
for (j = 1; j < 98; j++) for (i = 1; i < 98; i++) v@[i][j] = at@(i, j);
#pragma dvm parallel([i][j] on v@[i][j]) shadow_renew(u@)
for (i = 1; i < 98; i++) for (j = 1; j < 98; j++) v@[i][j] += u@[i + 1][j];
#pragma dvm parallel([i][j] on u@[i][j])
for (i = 1; i < 98; i++) for (j = 1; j < 98; j++) u@[i][j] = v@[i][j];
#pragma dvm remote_access(u@[][])
{ for (i = 0; i < 99; i++) for (j = 0; j < 99; j++) { t = u@[i][j]; s += t; } }
`
	workInFortran = `subroutine p@(u, v, s)
real(8) u(99,99), v(99,99), s
!dvm$ inherit u, v
!dvm$ parallel (i,j) on v(i,j), shadow_renew(u, v)
do i = 2, 98
do j = 2, 98
v(i,j) = u(i-1,j)
end do
end do
!dvm$ remote_access(v(:,:))
do j = 1, 99
do i = 1, 99
s = s + v(i,j)
end do
end do
end
`
	scalarsInC = "int i, j; double s, t;\n"
)

// parts returns a text once for each of some numbers.
func parts(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.NewReplacer("@", fmt.Sprint(i+1), "^", fmt.Sprint(i)).Replace(text))
	}
	return all.String()
}

func mainInC(body string) string { return "int main(int n) { while (n--) {\n" + body + "} }\n" }

// shapes are ways in which a program may have many parts.
var shapes = map[string]func(count int) map[string]string{
	"procedures": func(count int) map[string]string {
		shared := strings.ReplaceAll(workInC, "@", "1")
		return map[string]string{"a.c": parts(1, arraysInC) + parts(count, "void p@(void) {"+scalarsInC+shared+"}\n") +
			mainInC(parts(count, "p@();\n"))}
	},
	"arrays": func(count int) map[string]string {
		return map[string]string{"a.c": scalarsInC + parts(count, arraysInC+"void p@(void) {\n"+workInC+"}\n") +
			mainInC(parts(count, "p@(); if (s < 0) return 1;\n"))}
	},
	"statements": func(count int) map[string]string {
		return map[string]string{"a.c": parts(count, arraysInC) + mainInC(scalarsInC+parts(count, workInC))}
	},
	"calls-within-calls": func(count int) map[string]string {
		return map[string]string{"a.c": scalarsInC + "void p0(void) {}\n" +
			parts(count, arraysInC+"void p@(void) {\n"+workInC+"p^(); }\n") + mainInC(fmt.Sprintf("p%d();", count))}
	},
	"files": func(count int) map[string]string {
		sources := map[string]string{"a.c": parts(count, "void p@(void);\n") + mainInC(parts(count, "p@();\n"))}
		for i := range count {
			text := arraysInC + "void p@(void) {" + scalarsInC + workInC + "}\n"
			sources[fmt.Sprint(i, ".c")] = strings.ReplaceAll(text, "@", fmt.Sprint(i+1))
		}
		return sources
	},
	"fortran": func(count int) map[string]string {
		return map[string]string{"a.f90": "real(8) u(99,99), v(99,99), s\n!dvm$ distribute u(block,block)\n" +
			"!dvm$ align v(i,j) with u(i,j)\ndo k = 1, 9\n" + parts(count, "call p@(u, v, s)\ncall p@(v, u, s)\n") +
			"end do\nend\n" + parts(count, workInFortran)}
	},
}

// askEverything does what statdump patch does, and returns how many edits there are.
func askEverything(t testing.TB, sources map[string]string) int {
	programs := corpus.Programs(sources)
	programs[0].StaleReads()
	program.ReadingOf(programs...)
	proposals := edit.Find(programs...)
	for _, p := range proposals {
		p.Diff()
	}
	corpus.Must(edit.Patch(edit.Safe(proposals), func(name string) string { return sources[name] }))(t)
	return len(edit.Safe(proposals))
}

func TestEachPartOfALongProgramGetsItsEdits(t *testing.T) {
	const count = 100
	for name, shape := range shapes {
		if one, all := askEverything(t, shape(1)), askEverything(t, shape(count)); one < 3 || all != count*one {
			t.Errorf("%s: one part has %d edits, and %d have %d", name, one, count, all)
		}
	}
}

// BenchmarkGrowth reports how many times longer 1,000 parts take than 100.
func BenchmarkGrowth(b *testing.B) {
	const few, target = 100, 15
	for name, shape := range shapes {
		b.Run(name, func(b *testing.B) {
			small, large := shape(few), shape(10*few)
			timeOf := func(sources map[string]string, times int) time.Duration {
				runtime.GC()
				began := time.Now()
				for range times {
					askEverything(b, sources)
				}
				return time.Since(began) / time.Duration(times)
			}
			var baseline, grown time.Duration
			for b.Loop() {
				baseline += timeOf(small, 10)
				grown += timeOf(large, 1)
			}
			b.ReportMetric(float64(grown)/float64(baseline), "x-time")
			b.ReportMetric(target, "x-target")
		})
	}
}
