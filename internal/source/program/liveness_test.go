package program_test

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
)

func TestWhetherAValueIsReadAfterANest(t *testing.T) {
	words := strings.NewReplacer("SET_T", "@remote_access(u)@ LOOPS t = 1;", "SET_G", "@remote_access(u)@ LOOPS g = 1;",
		"SET", "@remote_access(u)@ LOOPS t = 1 END")
	table := [][2]string{
		{"no", "main { if (t); SET_T t = 2; return t; }"},
		{"yes", "main { SET_T if (k) t = 2; return t; }"},
		{"yes", "main { SET_T t += 2; }"},
		{"yes", "main { while (k) { if (t); SET_T } }"},
		{"yes", "main { again: if (t); SET_T goto again; }"},
		{"no", "main { SET_T exit(0); return t; }"},
		{"no", "main { SET_T return 0; return t; }"},
		{"yes", "main { SET_T\n#ifdef X\nprintf(\"\", t);\n#endif\n}"},
		{"no", "main { SET_T\n#ifdef X\nprintf(\"\", s);\n#endif\n}"},
		{"yes", "main { SET_T ON reduction(sum(t)) NEST; }"},
		{"no", "main { SET_T ON private(t) NEST { t = 1; if (t); } }"},
		{"yes", "main { SET_T @parallel([k] on u[k][0]) private(t)@ for (t = 0; k < 9; k++); return t; }"},
		{"address", "main { double *p = &t; SET_T }"},
		{"no", "main { scanf(\"\", &t); SET_T }"},
		{"undeclared", "main { SET_T OTHER; }"},
		{"no", "void f(void); main { SET_T f(); }"},
		{"unread", "main { k ` 1; SET_T exit(0); }"},
		{"yes", "#ifndef JUMP\n#define JUMP\n#endif\nARRAYS main { back: if (t); SET_T JUMP; }"},
		{"yes", "void f(void) { static double t; if (t); SET_T } main { f(); f(); }"},
		{"no", "void f(void) { double t; if (t); SET_T } main { f(); f(); }"},

		{"yes", "int f(void) { return g; } main { SET_G f(); }"},
		{"yes", "int f(void) { return g; } main { SET_G g = f(); }"},
		{"no", "int f(void) { g = 1; return g; } main { SET_G f(); }"},
		{"no", "int f(void) { return g; } main { f(); SET_G }"},
		{"yes", "void f(void) { SET_G } void h(void) { f(); } main { h(); return g; }"},
		{"yes", "int f(void) { SET_G } main { return f() + g; }"},
		{"yes", "int f(void) { SET_G } main { g = (f(), g); }"},
		{"no", "void f(void) { SET_G } main { f(); g = 1; return g; }"},
		{"no", "void h(void) {} main { h(); if (g); SET_G h(); }"},
		{"missing_procedure", "void f(void); main { SET_G f(); }"},
		{"unknown_caller", "void f(void) { SET_G } main { void *p = f; }"},
		{"unread", "void f(void) { k ` 1; } main { SET_G f(); }"},

		{"yes", "subroutine f(t) ARRAYS SET; end"},
		{"yes", "SET; call f(t); end; subroutine f(x); end"},
		{"no", "real w(2); SET; print *, (w(t), t = 1, 2); end"},
		{"yes", "common /c/ t; SET; call f; end; subroutine f; common /c/ x; y = x; end"},
		{"address", "common /c/ t; SET; end; subroutine f; common /c/ k; end"},
		{"yes", "real t; SET; call f; contains; subroutine f; y = t; end subroutine; end"},
		{"yes", "main { SET_G double w[g]; }"},
		{"yes", "main { SET_G typedef double row[g + 1]; }"},
		{"yes", "main { SET_G return sizeof(double[g]); }"},
		{"yes", "main { SET_G for (double (*w)[g] = 0; k;); }"},
		{"yes", "void f(double (*w)[g]) {} main { SET_G f(0); }"},
		{"no", "void f(double (*w)[g]); main { SET_G g = 2; double w[g]; }"},
		{"unlisted", "int f(void) { return g; } main { SET_G double w[f()]; }"},
		{"unlisted", "main { SET_G double w[k++]; }"},
		{"no", "main { SET_G char w[strlen(argv[0]) + 1], x[OTHER]; }"},
		{"yes", "real t; SET; call f; contains; subroutine f; real w(int(t)); end subroutine; end"},
		{"yes", "integer t; common /c/ t; SET; call f; end; subroutine f; common /c/ k; real w(0:k); end"},
		{"yes", "integer t; SET; call f; contains; subroutine f; character(len=t) w; end subroutine; end"},
		{"no", "integer t; SET; call f; contains; subroutine f; real w(n); end subroutine; end"},
		{"yes", "f(x) = x + t; SET; y = f(1.); end"},
		{"no", "f(t) = t + n; SET; y = f(1.); end"},
		{"no", "f(x) = x + t; SET; t = 2; y = f(1.); end"},
		{"yes", "integer t; SET; print *, (t, t = 1, t); end"},
		{"yes", "integer t; SET; print *, (/(t, t = 1, 2)/); y = t; end"},
		{"yes", "SET; stop t; end"},

		{"yes", "main { SET_T @parallel([i] on u[i][0]) stage(t)@ for (i = 0; i < 9; i++); }"},
		{"no", "main { SET_T k && (t = 1); }"},
		{"no", "void f(double t) { SET_T } main { f(1); }"},
		{"no", "void f(void) { g = 1; } main { SET_G f(); g = 2; return g; }"},
		{"no", "void f(double t) { if (t); SET_T } main { f(1); f(2); }"},
		{"yes", "void h(void) {} void f(void) { SET_G h(); } main { h(); f(); return g; }"},
		{"yes", "void h(void) { SET_G } int r(void) { h(); return 0; } void f(void) { r(); g = 1; } " +
			"main { f(); r(); return g; }"},
		{"no", "static void f(void) { SET_G } void h(void); main { h(); f(); }"},
		{"missing_procedure", "void f(void) { SET_G } void h(void); main { h(); f(); }"},
		{"unread", "static void f(void) { SET_G } main { f(); g = 1; } ---- void h(void) { k ` 1; }"},
		{"unknown_caller", "call h(f); end; subroutine h(p); external p; end; " +
			"subroutine f; common /c/ t; ARRAYS SET; end"},
		{"unknown_caller", "subroutine f; common /c/ t; ARRAYS SET; end"},
		{"yes", "subroutine f(t) ARRAYS call h; contains; subroutine h; SET; end subroutine; end"},
		{"yes", "real w(2); @remote_access(u)@ LOOPS w(1) = 1 END; end"},

		{"yes", "main { SET_T for (;;) if (t); }"},
		{"no", "main { SET_T goto end; if (t); end: ; }"},
		{"yes", "real w(2); SET; call f(w(t)); end; subroutine f(x); end"},
		{"yes", "void f(void) {} void h(void) { SET_G f(); } main { f(); if (g); h(); if (g); }"},

		{"yes", "void f(void); void h(void) { f(); if (g); } void f(void) { if (i) return; if (g); } " +
			"void set(void) { SET_G } main { h(); set(); f(); }"},
		{"missing_procedure", "call h; call other; contains; " +
			"subroutine h; common /c/ t; ARRAYS SET; end subroutine; end"},
	}
	for i := range table {
		table[i][1] = strings.Replace(words.Replace(table[i][1]), ") ARRAYS", "); ARRAYS", 1)
	}
	check(t, table, func(p *program.Program) string {
		n := markedNest(p)
		answer, gap := n.IsReadAfter(n.Variables[0].Symbol)
		if answer == program.Unknown {
			return string(gap.Cause)
		}
		return answer.String()
	})
}
