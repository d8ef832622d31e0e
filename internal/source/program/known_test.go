package program_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

func TestWhatIsNotUnderstoodIsNamed(t *testing.T) {
	const aligned = "ARRAYS @array align("
	const used = ")@ double w[N][N]; main { w[0][0] = 1; }"
	check(t, [][2]string{
		{"", "main { READ }"},
		{"undeclared M, undeclared f", "main { k = M + M; f(); f(M); }"},
		{"missing_procedure f", "void f(void); main { f(); }"},
		{"overloaded f", "void f(void); main { f(); } ---- void f(void) {} ---- void f(void) {}"},
		{"overloaded f", "void f(void) {} void f(int a) {} main { }"},
		{"unlisted a call through a variable", "main { argv(); }"},
		{"unlisted a call with another number of arguments than f has", "void f(int a) {} main { f(); }"},
		{"unlisted the type off_t", "void f(off_t a) {} main { f(1); }"},
		{"unlisted the type float complex", "main { t = (float _Complex)1; }"},
		{"unlisted a declaration with volatile", "main { volatile int a; }"},
		{"unlisted the directive other", "main { @other@ }"},
		{"unlisted the clause other", "main { ON other NEST; }"},
		{"unlisted the clause across(out: ...)", "main { ON across(out: v[1][1]) NEST; }"},
		{"unlisted the clause other", "ARRAYS @array other@ double w[N]; main { }"},
		{"unread_directive ", "main { ON shadow_renew(1) NEST; }"},
		{"unread_directive ", "main { @get_actual(@ }"},
		{"undeclared z", "main { ON shadow_renew(z) NEST; }"},
		{"unlisted the format indirect", "main { @redistribute(u[indirect(v)][])@ }"},
		{"placement w", aligned + "[i][j] with u[i+j][j]" + used},
		{"placement w", aligned + "[i][j] with u[i][i]" + used},
		{"placement w", aligned + "[i][j] with u[i+g][j]" + used},
		{"placement w", aligned + "[i] with u[i][]" + used},
		{"placement w", aligned + "[i][j] with u[i]" + used},
		{"", "#ifndef H\n#define H 1\n#endif\n" + aligned + "[i][j] with u[i+H][j]" + used},
		{"placement u", "ARRAYS main { u[0][0] = 1; } ---- @array distribute[][block]@ extern double u[40][40];"},
		{"chosen real", "extern double x; main { x = 1; } ----\n#ifdef X\n#define real float\n#endif\nreal x;"},
		{"unread ", "int ` x; main { }"},
		{"unread , unread ", "main { k ` 1;\nk ` 2;\nOTHER; }"},
		{"missing_include a.h", "#include <a.h>\nARRAYS main { OTHER; }"},
		{"dialect the older C-DVM", "#define DVM(x)\nARRAYS main { }"},
		{"line_ends ", "main {\r}"},
		{"unlisted the statement pause", "pause; end"},
		{"unlisted an expression with operator .xor.", "if (a .xor. b) continue; end"},
		{"unlisted the directive remote_access with a group", "@remote_access(g: u(1,1))@ t = 1; end"},
		{"missing_procedure sin", "external sin; t = sin(1.); end"},
		{"missing_procedure sum", "call sum(t); end"},
		{"", "call sum(t); end; subroutine sum(x); end"},
		{"overloaded sin", "t = sin(1.); end; function sin(x); end"},
		{"", "external sin; t = sin(1.); end; function sin(x); end"},
		{"", "call f(t); end; subroutine f(x, y); optional y; end"},

		{"unlisted the clause remote_access(g: ...)", "ON, remote_access(g: u(1,1)) NEST END; end"},
		{"", "real w(2) @template, distribute(block) :: x(9)@ end"},
		{"", "call f(y=t); end; subroutine f(x, y); optional x; end"},
		{"", "call random_number(t); end"},
		{"overloaded random_number", "call random_number(t); end; subroutine random_number(x); end"},
		{"", "double sin(double a) { return a; } main { t = sin(t); }"},
		{"missing_procedure f", "void f(void); main { f();\nf(); }"},
		{"", "static void f(void) {} main { f(); } ---- static void f(void) {}"},
		{"", "void f(void); main { f(); } ---- void f(void) {} ---- static void f(void) {}"},
		{"undeclared M", "main { k = M;\nk = M; }"},
		{"unlisted the statement pause, unlisted the statement pause", "pause\npause; end"},
		{"placement u", "ARRAYS main { u[0][0] = 1; } ---- @array distribute[block][wgtblock(w, 1)]@ " +
			"extern double u[40][40];"},
	}, func(p *program.Program) string {
		var all []string
		for _, gap := range program.ReadingOf(p).Gaps {
			all = append(all, string(gap.Cause)+" "+gap.Name)
		}
		return strings.Join(all, ", ")
	})
}

func TestHowMuchWasUnderstood(t *testing.T) {
	check(t, [][2]string{
		{"{1 1} {2 2} {2 2}", "void f(void) { READ } main { FILL }"},
		{"{2 1} {3 2} {2 1}", "void f(void) { ON NEST OTHER; } main { FILL } ---- void h(void) {}"},
		{"{1 0} {1 0} {1 0}", "#include \"a.h\"\nARRAYS main { FILL }"},
		{"{1 0} {1 0} {1 0}", "main { if (k) { FILL } else ` }"},
	}, func(p *program.Program) string {
		r := program.ReadingOf(p)
		return fmt.Sprint(r.Files, r.Procedures, r.Loops)
	})
	shared := corpus.Programs(map[string]string{
		"a.c": "void f(void); void h(void) {} int main() { f(); }", "b.c": "void f(void); int main() { f(); }",
		"f.c": "void h(void); void f(void) { h(); }",
	})
	clitest.Equal(t, program.Count{All: 4, Understood: 3}, program.ReadingOf(shared...).Procedures)
}

func TestWhatMayNotBeMovedIntoAParallelLoop(t *testing.T) {
	const nest = " @remote_access(u)@ LOOPS "
	const head = "main { @remote_access(u)@ "
	check(t, [][2]string{
		{"", "typedef int whole; enum { K = 1 }; main {" + nest + "{ whole a = K; s += (whole)a * sin(M_PI); } }"},
		{"the local typedef whole", "main { typedef int whole;" + nest + "s += (whole)1; }"},
		{"the local typedef whole", "main { typedef int whole; whole a;" + nest + "s += a; }"},
		{"the locally declared name K", "main { enum { K };" + nest + "s += K; }"},
		{"the locally declared name f", "main { int f(void);" + nest + "s += f(); }"},
		{"the locally declared name x", "main { extern int x;" + nest + "s += x; }"},
		{"the name g, which later becomes a macro,", "main {" + nest + "s += g; }\n#define g 1"},
		{"the name EOF", "main {" + nest + "s += EOF; }"},
		{"a variable declared with register", "main { register int a;" + nest + "s += a; }"},
		{"the type long double", "main { long double a;" + nest + "s += a; }"},
		{"an expression with sizeof", "main {" + nest + "s += sizeof k; }"},
		{"a call of atoi", "main {" + nest + "s += atoi(0); }"},
		{"a declaration of anything but a scalar", "main {" + nest + "{ int a[2]; } }"},
		{"a declaration of anything but a scalar", "main {" + nest + "{ static int a; } }"},
		{"the statement return", "main {" + nest + "return 1; }"},
		{"a reduction of type long long", "main { long long a;" + nest + "a++; }"},
		{"an index of type unsigned", head + "for (unsigned a = 0; a < 9; a++); }"},
		{"a bound of type double", head + "for (i = 0.5; i < 9; i++); }"},
		{"this spelling of a loop's head", head + "for (i = 0; (i < 9); i++); }"},
		{"this spelling of a loop's head", head + "for ((i) = 0; i < 9; i++); }"},
		{"this spelling of a loop's head", "#define EACH for (i = 0; i < 9; i++)\nARRAYS " + head + "EACH; }"},
		{"the step (i)++", head + "for (i = 0; i < 9; (i)++); }"},
		{"anything between the loops of a nest", head + "for (i = 0; i < 9; i++) { for (j = 0; j < 9; j++); ; } }"},
		{"anything between the loops of a nest", head + "for (i = 0; i < 9; i++) {{ for (j = 0; j < 9; j++); }} }"},
		{"a last statement that a macro ends", "#define ADD s++;\nARRAYS main {" + nest + "ADD }"},
		{"a line for the preprocessor", "main {" + nest + "\n#if 1\ns++;\n#endif\n}"},
		{"", "@remote_access(u)@ do 2 j = 1, n; do 1 i = 1, n; 1 continue; 2 continue; end"},
		{"an expression with section", "real w(2); @remote_access(u)@ LOOPS w = 1 END; end"},

		{"", head + "for (long a = 0; a < 9L; a += 2); }"},
		{"this spelling of a loop's head", "#define EACH for\nARRAYS " + head + "EACH (i = 0; i < 9; i++); }"},
		{"this spelling of a loop's head", "#define FROM i = 0;\nARRAYS " + head + "for (FROM i < 9; i++); }"},
		{"the step (i)+=2", head + "for (i = 0; i < 9; (i) += 2); }"},
		{"anything between the loops of a nest", "@remote_access(u)@ do j = 1, n; do i = 1, n; enddo; " +
			"continue; enddo; end"},
		{"a declaration of anything but a scalar", "main {" + nest + "{ extern int a; } }"},
		{"anything between the loops of a nest", "@remote_access(u)@ do j = 1, n; 1 do i = 1, n END; end"},
		{"an expression with string", "main {" + nest + "s += \"a\" != 0; }"},
		{"an expression with pointer", "main { int *p;" + nest + "s += p[0][0]; }"},
		{"", "#ifndef M\n#define M 9\n#endif\nARRAYS main {" + nest + "s += M; }"},
		{"", "module m; real, public :: a; real, private :: b; contains; " +
			"subroutine f; ARRAYS" + nest + "s = s + a * b END; end subroutine; end"},
	}, func(p *program.Program) string {
		if gap := markedNest(p).Unmovable(); gap != nil {
			return gap.Name
		}
		return ""
	})
}

func TestTheTypesOfExpressions(t *testing.T) {
	const inC = "float f(void) { return 1; } int *p(void) { return 0; } main { char c; unsigned n; " +
		"long l; float x; %s; }"
	const inFortran = "integer*2 k2; integer*8 l; complex z; if (%s) continue; end; real*8 function f(x); end"
	var table [][2]string
	for frame, types := range map[string]map[syntax.Type][]string{
		inC: {
			syntax.Int:    {"c + c", "x < 1", "!x", "k << l", "k >> l", "(int)x", "abs(k)", "k & 1", "INT_MAX"},
			syntax.Long:   {"k + l", "1L", "k ? l : c"},
			syntax.Float:  {"x * n", "-1.f", "f()", "sinf(1)"},
			syntax.Double: {"u[1][1]", "x + .5", "1e3", "sin(x)", "erf(x)"}, syntax.SomeInteger: {"n + k"},
			"": {"u[1]", "p()", "*p()", "1u", "4000000000", "1.0L", "OTHER()", "rand()", "k = 1", "k + OTHER"},
		},
		inFortran: {
			syntax.Int: {"nint(x)", "mod(i, 2)", "2**i"}, syntax.Long: {"max(l, 1)", "1_8"},
			syntax.Logical:     {"i > 1", ".not. a"},
			syntax.Float:       {"1.", "abs(x)", "merge(x, x, i > 1)"},
			syntax.Double:      {"1d0", "f(x)", "dble(i)", "x * 1._8"},
			syntax.SomeInteger: {"k2 + 1", "int(x, 8)"}, "": {"z * 2", "u", "1._wp"},
		},
	} {
		for t, expressions := range types {
			for _, e := range expressions {
				table = append(table, [2]string{string(t), fmt.Sprintf(frame, e)})
			}
		}
	}
	check(t, table, func(p *program.Program) (t string) {
		for _, s := range p.Main.Body {
			if s.Exprs != nil {
				t = string(p.TypeOf(s, s.Exprs[0]))
			}
		}
		return t
	})
}
