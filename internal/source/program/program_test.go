package program_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

func read(name, source string) *program.Program {
	return corpus.Programs(map[string]string{name: strings.TrimPrefix(source, "\n")})[0]
}

func loops(p *program.Program) (all []*syntax.Directive) {
	for _, d := range p.Directives {
		if d.Keyword() == "parallel" {
			all = append(all, d)
		}
	}
	return all
}

func mappings(p *program.Program) string {
	var all []string
	for _, d := range loops(p) {
		all = append(all, fmt.Sprint(p.Mapping(d)))
	}
	return strings.Join(all, " ")
}

const fixedForm = `
      parameter (n = 10, m = 2*(n+5))
      real*8 a(0:n,m), b(m,n)
CDVM$ DISTRI BUTE a(BLOCK,*) ! a comment
*DVM$ ALIGN b(j,i) WITH a(i,j)
   !DVM$ REGION
      do 10 k = 1, n
!DVM$ PARALLEL (i,j) ON b(j,i), REDUCTION(g:MAX(x)),
C     between

!DVM$0  ACROSS(b(1:1,1:0))                                              , STAGE(2)
      do 10 i = k, n
      do 10 j = 1, m
   10 b(j,i) =
     &  a(i,j)
      end`

const freeForm = `
integer, parameter :: n = 10, m = 30
real(8), dimension(m,n) :: b
!dvm$ template, distribute(block,*) :: t(n,m)
!dvm$ align (j,i) with t(i,j) :: b
print *, '!dvm$ region'
steps: do k = 1, n
  !dvm$ parallel (i,j) on b(j,i), reduction(g:max(x)), & ! why
  ! between

  !dvm$& across(out: b(1:1,1:0))
  do i = k, n
    do j = 1, m
      if (j > 1) b(j,i) = 0
    enddo; end do
end do steps`

const inC = `
#define N 10
#pragma dvm array distribute[block][]
double a[N][3 * N];
# pragma  dvm array align([j][i] with a[i][j]), shadow[1][1]
static double other[2], b[3*N][N]; /* #pragma dvm region */
int main() { for (int k = 0; k < N; k++)
  #pragma dvm parallel([i][j] on b[j][i]) reduction(max(x)) \
     \
     \
     across(b[1:1][1:0]) // a comment
  for (int i = k; i < N; i++)
    for (int j = 0; j < 30; j++)
      if (j) x = "}"; else { b[j][i] += fabs(a[i][j]); } }`

func TestOneProgramInEachLanguage(t *testing.T) {
	// The content overrules the extension, as the compiler's flags do.
	for name, source := range map[string]string{
		"a.f": fixedForm, "a.f90": freeForm, "a.c": inC, "fixed.f90": fixedForm, "free.f": freeForm,
	} {
		p := read(name, source)
		d := p.Parallel(p.Units[0].File, 7)
		axes, known := p.Dependences(d)
		clitest.Equal(t, "7-10 {[-1 0] [30 10] true} [0] true",
			fmt.Sprintf("%d-%d %v %v %v", d.Line(), d.EndLine(), *p.Mapping(d), axes, known))
		clitest.Equal(t, []bool{true, true, false, false, true, false}, []bool{
			d.Has("reduction"), program.Drifts(d), d.InRegion(), d.Has("stage"),
			p.TakesStages(d, []int{4}), p.TakesStages(d, []int{1}),
		})
		clitest.Equal(t, []int64{1, 2, 6, 12},
			[]int64{int64(p.Axes()), int64(d.Depth()), d.Stmt.Parent.Line(), program.Loops(d)[1].Line()})
	}
}

func TestWhatALoopChanges(t *testing.T) {
	const c = "#pragma dvm array distribute[block]\nfloat a[9], b[9];\nvoid set(float *x) { x[1] = 0; }\n" +
		"void on(float *x) { set(x); }\nfloat get(float *x) { return x[1]; }\nint main() { for (;;) {\n" +
		"#pragma dvm remote_access(a[1])\n{} %s } }"
	const fortran = "real a(9), b(9)\ndo\n!dvm$ remote_access(a(1))\nx = 1\n%s\nenddo\nend\n" +
		"subroutine set(y, z)\nreal z(9)\ny = z(1)\nend"
	for statement, want := range map[string]program.Answer{
		"++a[1];": program.Yes, "on(a);": program.Yes, `scanf("%f", &a[1]);`: program.Yes, "on(b);": program.No,
		"float *p = a; *p = 1;": program.Unknown,
		"b[0] = get(a);":        program.No, "other();": program.Unknown, "a[1] @ 2;": program.Unknown,
		"read *, (a(i), i = 1, 9)": program.Yes, "call set(a(2), b)": program.Yes, "call set(z=a, y=x)": program.No,
		"print *, a": program.No, "call other(a)": program.Yes, "call other(b)": program.No,
		"where (b > 0) a = 1": program.Yes,
	} {
		p := read("a.f90", fmt.Sprintf(fortran, statement))
		if strings.HasSuffix(statement, ";") {
			p = read("a.c", fmt.Sprintf(c, statement))
		}
		d := p.Directives[len(p.Directives)-1]
		if got := p.Changes(d.Stmt.Around((*syntax.Stmt).IsLoop), d, d.Item("remote_access")); got != want {
			t.Errorf("%s: %v, want %v", statement, got, want)
		}
	}
}

const loopOnA = "\n!dvm$ parallel (i) on a(i,1)\ndo i = 1, 2\nenddo\n"

func TestAProgramIsAllItsFiles(t *testing.T) {
	programs := corpus.Programs(map[string]string{
		"a.f90": "use sizes, only: rows => n\nreal x(rows,rows)\n!dvm$ distribute x(*,block)\ncall work(x)\nend",
		"b.f90": "subroutine other\ninclude 'n.inc'\nreal a(n,n)\n!dvm$ distribute a(block,*)" + loopOnA + "end\n" +
			"subroutine work(a)\nreal a(:,:)\n!dvm$ inherit a\n!dvm$ region" + loopOnA +
			"!dvm$ end region\ncall other\nend",
		"n.inc": "parameter (n = 5)", "z.f90": "module sizes\ninteger, parameter :: n = 7\nend module",
		"second.f90": "print *, 1\nend",
	})
	p := programs[0]
	clitest.Equal(t, "&{[0 -1] [5 5] true} &{[-1 0] [7 7] true}", mappings(p))
	clitest.Equal(t, []bool{true, true, false}, []bool{p.IsWhole(), p.Uses("region"), programs[1].Uses("region")})
}

func TestDistributionsAreFollowed(t *testing.T) {
	p := read("a.f90", "real a(4,4), b(4,4)\n!dvm$ distribute b(block,*)\n!dvm$ align a(i,j) with b(i,j)"+loopOnA+
		"!dvm$ redistribute b(*,block)"+loopOnA+"!dvm$ realign a(i,j) with b(j,i)"+loopOnA+
		"if (k > 0) then\n!dvm$ redistribute b(block,*)\nendif"+loopOnA+"end")
	clitest.Equal(t, "&{[0 -1] [4 4] true} &{[-1 0] [4 4] true} &{[0 -1] [4 4] true} <nil>", mappings(p))
}

func TestThePreprocessor(t *testing.T) {
	p := corpus.Programs(map[string]string{
		"a.h": "#ifndef A_H\n#define A_H\n#define TWICE(x) (2 * (x))\n#define JOIN(a, b) a ## b\n#endif",
		"a.c": "\xef\xbb\xbf#include \"a.h\"\n#include \"a.h\"\n#ifndef N\n#define N 4\n#endif\n" +
			"#if TWICE(2) > 5 || !defined(_DVMH)\n#pragma dvm array distribute[block][]\n#else\n" +
			"#pragma dvm array distribute[][block]\n#endif\nfloat JOIN(a, 1)[N][TWICE(N + 1)];\nint main() {\n" +
			"// #pragma dvm region\n#pragma dvm parallel([i] on a1[i][0])\nfor (int i = 0; i < N; i++);\n" +
			"#pragma dvm parallel(2)\nfor (int i = 0; i < N; i++) { for (int j = 0; j < N; j++); } }",
	})[0]
	clitest.Equal(t, "&{[-1 0] [4 10] true} <nil> 2 false true",
		fmt.Sprint(mappings(p), " ", len(program.Loops(loops(p)[1])), p.Uses("region"), p.IsWhole()))
}

func TestWhatIsTooDeepIsRefused(t *testing.T) {
	doubling, chain := "#define M0 x x\n", "#define M0 x\n"
	for i := 1; i < 200; i++ {
		doubling += fmt.Sprintf("#define M%d M%d M%[2]d\n", i, i-1)
		chain += fmt.Sprintf("#define M%d M%d\n", i, i-1)
	}
	for _, c := range [][3]string{
		{"a.c", `#include "a.c"`, "a.c: line 1: includes are nested"}, {"a.f90", "include 'a.f90'",
			"includes are nested"},
		{"a.c", doubling + "M60", "line 201: its includes, modules or macros expand"},
		{"a.c", chain + "M199", "macros are nested"}, {"a.c", "f() " + strings.Repeat("{", 9999),
			"statements are nested"},
		{"a.f90", strings.Repeat("do\n", 9999), "statements are nested"},
	} {
		clitest.Contains(t, fmt.Sprint(read(c[0], c[1]).Units[0].Refusal), c[2])
	}
}

func TestProgramsThatDistributeNothing(t *testing.T) {
	for name, want := range map[string]bool{"tied": true, "short": false} {
		p := read("a.c", string(corpus.Read(t, "regions/"+name+"/real/"+name+".c")))
		clitest.Equal(t, []bool{want, true}, []bool{p.DistributesNothing(), p.SumsOnlyDoubles()})
	}
}

// BenchmarkRead reports the time for 200,000 lines, with their flow, as a share of the two seconds allowed.
func BenchmarkRead(b *testing.B) {
	const lines, allowed = 200_000, 2 * time.Second
	for name, main := range map[string]string{"renewals/before/renewals.c": "main",
		"gradients/before/gradients.f90": "program"} {
		one := string(corpus.Read(b, "edits/"+name))
		var whole strings.Builder
		for i := range lines / strings.Count(one, "\n") {
			other := map[string]string{"main": "part", "program": "subroutine part"}[main]
			whole.WriteString(strings.Replace(one, main, fmt.Sprint(other, i), 1))
		}
		b.Run(main, func(b *testing.B) {
			for b.Loop() {
				p := read(name, whole.String())
				clitest.Equal(b, true, p.Mapping(loops(p)[0]) != nil)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(allowed), "x-allowed")
		})
	}
}
