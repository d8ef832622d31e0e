package probe

import (
	"fmt"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

// loopInC returns the plan of one with some clauses and a body, and with some code after it.
func loopInC(clauses, body, after string) *Plan {
	return planOf("a.c", fmt.Sprintf(`struct cell { double u, v[2]; } st;
#pragma dvm array distribute[block]
double a[9];
#pragma dvm array align([i] with a[i])
struct cell g[9];
#pragma dvm array align([i] with a[i])
double complex z[9];
int h[4], table[9];
double *kept;
void put(double *p) { *p = 1; }
double f(double *out) {
double s = 0;
#pragma dvm parallel([i] on a[i]) %s
for (int i = 0; i < 8; i++) { a[i] = 1; %s }
%s;
}
`, clauses, body, after))
}

func namesIn(l *Loop) string {
	var names []string
	for _, v := range l.Values {
		names = append(names, v.Name)
	}
	return fmt.Sprint(names, l.Unchecked)
}

func TestWhatALoopWritesIsComparedOrListed(t *testing.T) {
	const unnamed = "[members of g that the program does not name]"
	for _, c := range []struct{ clauses, body, after, want string }{
		{"", "if (a[i] > st.u) st.u = a[i];", "return st.u", "[a st.u] []"},
		{"", "if (i == 3) st.u = 1;", "return st.u", "[a st.u] []"},
		{"", "st.u += 1;", "return 0", "[a] [st.u]"},
		{"", "st.u = i; a[i] = st.u;", "return st.u", "[a] [st.u]"},
		{"", "if (i == 3) *out = 1;", "return 0", "[a *out] []"},
		{"", "*(out + i) = 1;", "return 0", "[a out] []"},
		{"", "g[i].v[1] = 1;", "return 0", "[a g] []"},
		{"", "g[i+1].v[1] = 1;", "return 0", "[a g] [the process that holds g[i+1]]"},
		{"", "struct cell t; t.u = 1; g[i] = t;", "return 0", "[a g] " + unnamed},
		{"", "g[i] = st;", "return 0", "[a] " + unnamed[:len(unnamed)-1] + " g]"},
		{"", "z[i] = 1;", "return 0", "[a z] []"},
		{"", "if (a[i] > s) s = a[i];", "kept = &s; return s", "[a s] []"},
		{"", "s = i; a[i] = s;", "return s", "[a] [s]"},
		{"", "s = i; a[i] = s;", "return 0", "[a] []"},
		{"", "if (i > 2) s = 1; if (i < 3) s = 2; a[i] = s;", "return s", "[a] [s]"},
		{"", "if (i > 2) s = 1; if (i < 3) s = 2; a[i] = s;", "s = 0; return s", "[a] []"},
		{"", "if (s == 0 && a[i] > 1) s = i;", "return s", "[a s] []"},
		{"private(s)", "s = i;", "return s", "[a s] []"},
		{"", "table[i] = 1;", "return table[5]", "[a table] [each process's own copy of table]"},
		{"", "put(kept + 1);", "return 0", "[a] [what a call writes through a pointer]"},
		{"reduction(sum(h))", "h[i % 4]++;", "return 0", "[a h] []"},
	} {
		t.Run(c.body, func(t *testing.T) {
			clitest.Equal(t, c.want, namesIn(loopInC(c.clauses, c.body, c.after).Loops[0]))
		})
	}
}

func TestHowEachValueIsCompared(t *testing.T) {
	for body, want := range map[string]string{
		"s = fmax(s, a[i]);": "sttsum(2, 1, ",
		"z[i] = 1;":          "__imag__ (z[i])",
		"h[i % 4]++;":        "sttall(2, 4, sizeof(h) / 4, &h, 1)",
		"":                   "sttn0 = sttn0 + (1 + (int)((7 * i) & 63))",
	} {
		clitest.Contains(t, loopInC("reduction(sum(h))", body, "return s").Sources()["a.c"], want)
	}
}

func TestAStrayWriteIsFollowedToItsOwner(t *testing.T) {
	plan := loopInC("", "a[i+1] = 2;", "return 0")
	l := plan.Loops[0]
	clitest.Contains(t, plan.Sources()["a.c"], "min(sttg1)", "parallel([sttk0] on a[sttk0])", "sttown(2, sttp1, stth1)")
	clitest.Equal(t, false, l.MayLoseUnseen())
	clitest.Equal(t, "a[i+1]", l.Straying(l.Values[1]).Stray)

	fewer := plan.WithoutGuesses(l)
	clitest.Equal(t, true, fewer.Loops[0].MayLoseUnseen())
	clitest.Contains(t, namesIn(fewer.Loops[0]), "[a] ", "the process that holds a[i+1]")
	clitest.Equal(t, true, fewer.WithoutGuesses(l) == nil)
}

func TestAResultThatGoesToMPIIsNotAccused(t *testing.T) {
	plan := loopInC("", "s += a[i];", "MPI_Allreduce(&s, out, 1, 0, 0, 0); return s")
	clitest.Equal(t, OwnParts, plan.Loops[0].Obstacle)
}

func TestFortranProbesCallNothingThatDVMReserves(t *testing.T) {
	const source = "program p\nreal a(9)\nreal, allocatable :: s(:)\n!DVM$ DISTRIBUTE a(BLOCK)\n" +
		"!DVM$ PARALLEL (i) ON a(i), REDUCTION(SUM(s))\ndo i = 1, 8\na(i+1) = 1\ns(i) = s(i) + 1\nend do\nend\n"
	text := planOf("p.f90", source).Sources()["p.f90"]
	clitest.Contains(t, text, "sttrep(", "sttown(")
	clitest.Lacks(t, text, " size(", "(int(", "iand(", " max(", " min(")
}

func TestALoopsNextEntryDoesNotMakeATemporaryAResult(t *testing.T) {
	const source = "program p\nreal a(9)\n!DVM$ DISTRIBUTE a(BLOCK)\nc = 1\nprint *, c\ndo it = 1, 4\n" +
		"!DVM$ PARALLEL (i) ON a(i)\ndo i = 1, 9\nif (i > 4) c = 1\nif (i < 5) c = 2\nc = c * c\na(i) = c\n" +
		"end do\nend do\n%s\nend\n"
	for after, want := range map[string]string{"": "[a] []", "c = 0; print *, c": "[a] []", "print *, c": "[a c] []"} {
		clitest.Equal(t, want, namesIn(planOf("p.f90", fmt.Sprintf(source, after)).Loops[0]))
	}
}
