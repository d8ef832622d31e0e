package program_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

func TestDistributionsThatAreUnknownOrHaveNoSize(t *testing.T) {
	const both = "real a(4,4), b(4,4)\n"
	const unsized = "real a(k,4)\n!dvm$ distribute a(block,*)"
	const callee = "\nend\nsubroutine s(a)\nreal a(4,4)\n!dvm$ inherit a" + loopOnA
	for _, c := range [][2]string{
		{unsized + loopOnA, "&{[0 -1] [] true}"},
		{both + "!dvm$ distribute a(block,*)\n!dvm$ distribute b(*,block)\ncall s(a)\ncall s(b)" + callee, "<nil>"},
		{both + "!dvm$ distribute a(block,*)\ncall s(a)\ncall absent" + callee, "&{[0 -1] [4 4] true}"},
		{both + "!dvm$ align a(i,j) with b(i,j)\n!dvm$ align b(i,j) with a(i,j)" + loopOnA, "<nil>"},
		{both + "!dvm$ distribute b(block,block)\n!dvm$ align a(i,j) with b(i)" + loopOnA, "<nil>"},
		{both + "!dvm$ distribute a(block,*)\n!dvm$ realign a(i,j)" + loopOnA, "<nil>"},
		{both + "!dvm$ distribute a(gen_block(m),*)\nif (k > 0) then\n!dvm$ redistribute a(gen_block(n),*)\nendif" +
			loopOnA, "<nil>"},
	} {
		source, want := c[0], c[1]
		if got := mappings(read("a.f90", source+"end")); got != want {
			t.Errorf("%s\nis mapped %s, want %s", source, got, want)
		}
	}
}

func TestPipelinesOfUnknownArrays(t *testing.T) {
	p := read("a.f90", "real a(4,4), b(4,4)\n!dvm$ distribute b(block,*)\n"+
		"!dvm$ parallel (j,i) on a(i,j), across(a(1:1,1:1))\ndo j = 1, 4\nenddo\n"+
		"!dvm$ parallel (j,i) on a(i,j), across(b(1:1,1:1))\ndo j = 1, 4\nenddo\nend")
	_, isKnown := p.Dependences(loops(p)[0])
	clitest.Equal(t, []bool{false, false}, []bool{isKnown, p.TakesStages(loops(p)[1], []int{4})})
}

func TestOnlySumsCareForPrecision(t *testing.T) {
	for operation, want := range map[string]bool{"sum": false, "product": false, "max": true} {
		p := read("a.f90", "!dvm$ parallel (i), reduction("+operation+"(s))\ndo i = 1, 2\nenddo\nend")
		clitest.Equal(t, want, p.SumsOnlyDoubles())
	}
	for call, want := range map[string]bool{"ctime": true, "gethostname": true, "solver": false} {
		clitest.Equal(t, want, read("a.c", "int main(void) { "+call+"(0); }").SumsOnlyDoubles())
	}
	complexSum := read("a.f90", "complex*16 s\n!dvm$ parallel (i), reduction(sum(s))\ndo i = 1, 2\nenddo\nend")
	clitest.Equal(t, true, complexSum.SumsOnlyDoubles())
	clitest.Equal(t, true, expand("main { ON reduction(sum(k), product(s)) NEST; }").SumsOnlyDoubles())
}

func TestTheFlagsMayChooseTheTypeOfASum(t *testing.T) {
	for test, want := range map[string]bool{"ifdef": true, "ifndef": false} {
		p := read("a.c", "#"+test+" SINGLE\ntypedef float real;\n#else\ntypedef double real;\n#endif\n"+
			"int main(void) { real s = 0;\n#pragma dvm parallel(1) reduction(sum(s))\n"+
			"for (int i = 0; i < 9; i++) s += i; }")
		clitest.Equal(t, []bool{false, want}, []bool{p.SumsOnlyDoubles(), p.ChoosesOnlyDoubleSums()})
	}
}

// accesses lists those of the body of main, with their subscripts where these are known.
func accesses(p *program.Program) string {
	n, all := p.SerialNest(p.Directives[0].Stmt, 0), []string{}
	for _, a := range n.Accesses {
		text := map[bool]string{true: "write ", false: ""}[a.IsWrite] + a.Symbol.Name
		for _, subscript := range a.Subscripts {
			text += "[" + subscript.String() + "]"
		}
		all = append(all, text)
	}
	if n.Gaps != nil {
		return "unknown"
	}
	return strings.Join(slices.Compact(all), ", ")
}

func TestWhatStatementsReadAndWrite(t *testing.T) {
	doubling := "void f0(void) {}\n"
	for i := 1; i < 20; i++ {
		doubling += fmt.Sprintf("void f%d(void) { f%d(); f%[2]d(); }\n", i, i-1)
	}
	const frame = "const int n = 3; int i; float x, a[9]; struct { int m; } s;\n" +
		"int own(int k) { int t = k; return t; }\n%sint main() {\n#pragma dvm region\n{ %s } }"
	for body, want := range map[string]string{
		"a[2 * (i - n) + 1] = 0;":                "i, n, write a[2*i-5]",
		"a[x] = a[i * i] + a[i * i + 1];":        "i, a[?], i, a[?], x, write a[?]",
		"a[i + i * 65536 * 65536] = 0;":          "i, write a[?]",
		"s.m = own(1);":                          "write s",
		"own(i); 3 = 1;":                         "i",
		"own(1, i);":                             "unknown",
		"f19();":                                 "",
		"switch (i) { case 1: if (x) a[0] = 1;}": "i, x, write a[0]",
	} {
		clitest.Equal(t, want, accesses(read("a.c", fmt.Sprintf(frame, doubling, body))))
	}
	fortran := "!dvm$ region\nselect case (k)\ncase (1)\nx = 1\nend select\n!dvm$ end region\nend"
	clitest.Equal(t, "k, write x", accesses(read("a.f90", fortran)))
}

func TestWhichProceduresAStatementCalls(t *testing.T) {
	p := read("a.c", "void f(void) {} void g(void (*f)(void)) { f(); } int main() { f(), x = sqrt(y), absent(); }")
	clitest.Equal(t, "[f unknown] [unknown]", fmt.Sprint(
		calleeNames(p, p.Main.Body[0]), calleeNames(p, p.Units[0].Procedures[1].Body[0])))
	shadowed := corpus.Programs(map[string]string{
		"a.c": "int main() { void (*f)(void); f(); }", "f.c": "void f(void) {}",
	})[0]
	clitest.Equal(t, []string{"unknown"}, calleeNames(shadowed, shadowed.Main.Body[1]))
}

func calleeNames(p *program.Program, s *syntax.Stmt) (names []string) {
	for _, callee := range p.Callees(s) {
		if callee == nil {
			callee = &syntax.Procedure{Name: "unknown"}
		}
		names = append(names, callee.Name)
	}
	return names
}

func TestALoneMainProgramHasAllTheFiles(t *testing.T) {
	programs := corpus.Programs(map[string]string{"a.c": "int main() {}", "b.c": "void uncalled(void) {}"})
	clitest.Equal(t, []int{1, 2}, []int{len(programs), len(programs[0].Units)})
	clitest.Equal(t, dvm.NoLanguage, corpus.Programs(nil)[0].Language())
}

func TestTooManyCallsLeaveEachProcedureByItself(t *testing.T) {
	source := "#pragma dvm array distribute[block]\nfloat a[9];\nvoid f0(void) {\n" +
		"#pragma dvm parallel([i] on a[i]) shadow_renew(a)\nfor (int i = 0; i < 9; i++) a[i] = 0;\n}\n"
	for i := 1; i < 17; i++ {
		source += fmt.Sprintf("void f%d(void) { f%d(); f%[2]d(); }\n", i, i-1)
	}
	p := read("a.c", source+"int main() { f16(); }")
	clitest.Equal(t, syntax.TooLarge, p.Renewals()[0].Gap.Cause)
}

func TestWhatIsMalformedGetsNoAnswer(t *testing.T) {
	p := read("a.c", "#pragma dvm array distribute[block]\nfloat a[9];\nint main() { break; for (;;) {\n"+
		"#pragma dvm remote_access(1)\n;\n#pragma dvm parallel([i] on 1) shadow_renew(a)\nfor (;;) x = a[0]; } }")
	d := p.Directives[1]
	clitest.Equal(t, program.Unknown, p.Changes(d.Stmt.Around((*syntax.Stmt).IsLoop), d, d.Item("remote_access")))
	clitest.Equal(t, program.Yes, p.Renewals()[0].IsNeeded)
}

func TestWhatAdviceKnowsOfALoop(t *testing.T) {
	const down = "@ for (i = N - 2; i > 0; i--) for (j = 1; j < N - 1; j++); }"
	check(t, [][2]string{
		{"&{[0 1] [40 40] true} [0] stages", "main { ON across(v[1:0][0:1]) NEST; }"},
		{"&{[0 1] [40 40] true} [0]", "main { ON across(v[1:0][0:1]) stage(2) NEST; }"},
		{"&{[0 1] [40 40] true} [1]", "main { ON across(v[1:0][k:0])" + down},
		{"&{[0 1] [40 40] true} [] unknown", "main { ON across(v[1:0]) NEST; }"},
		{"&{[0 1] [40 40] true} [] drifts", "main { for (k = 0; k < 9; k++) { " +
			"ON@ for (i = 0; i < k; i++) for (j = 0; j < 9; j++); } }"},
		{"&{[0 1] [40 40] true} []", "main { for (k = 0; k < 9; k++) { FILL } }"},
		{"&{[0 1] [40 40] false} []", "main { @redistribute(u[multblock(2)][block])@ FILL }"},
		{"&{[1] [40] true} []", "ARRAYS @array align([j] with u[][j])@ double w[N]; main { " +
			"@parallel([j] on w[j])@ for (j = 0; j < N; j++); }"},
		{"&{[0] [10] true} []", "real, allocatable :: w(:) @distribute w(block)@ " +
			"allocate(w(0:9)) @parallel (i) on w(i)@ do i = 1, 9; enddo; end"},
		{"&{[0] [] true} []", "real w(k:9) @distribute w(block)@ @parallel (i) on w(i)@ do i = 1, 9; enddo; end"},
		{"&{[0] [] true} []", "real w(-1:k) @distribute w(block)@ @parallel (i) on w(i)@ do i = 1, 9; enddo; end"},
		{"<nil> []", "void f(void) { FILL } main { f(); @redistribute(u[][block])@ f(); }"},
		{"<nil> []", "real w(9) @distribute w(block,block)@ @parallel (i) on w(i)@ do i = 1, 9; enddo; end"},
	}, func(p *program.Program) string {
		d := loops(p)[0]
		axes, isKnown := p.Dependences(d)
		return fmt.Sprint(p.Mapping(d), " ", axes) + only(!isKnown, " unknown") + only(program.Drifts(d), " drifts") +
			only(p.TakesStages(d, []int{2}), " stages")
	})
}

func TestWhatIsTooMuchIsUnknown(t *testing.T) {
	many := func(count int, format string) (text string) {
		for i := range count {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	check(t, [][2]string{
		{"too_large", "double w[1001]; void f(void) { " + many(1001, "w[%d] = 0;") +
			" } main { ON NEST { t = 1; f(); } }"},
		{"", "main { double w[65]; ON NEST { for (k = 0; k < 65; k++) w[k] = 1; if (w[1]); } }"},
		{"undeclared", many(20, "void f%d(void);") + " main { ON NEST { t = 1; " + many(20, "f%d();") + " OTHER; } }"},
	}, func(p *program.Program) (words string) {
		for _, v := range lastNest(p).Variables {
			if v.Gap != nil && v.Symbol.Name == "t" {
				words += string(v.Gap.Cause)
			}
			words += only(v.Symbol.Name == "w" && v.Role == program.Private, "private")
		}
		return words
	})
}
