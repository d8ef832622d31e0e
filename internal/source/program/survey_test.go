package program_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

func TestWhatMayBeReachedUnderAnotherName(t *testing.T) {
	const pointers = "double *p, *q, w[9], m[9][9]; "
	const set = "void f(double *a) { a[0] = 1; } "
	check(t, [][2]string{
		{"", pointers + "main { p = malloc(8); q = (double *)calloc(1, 8); p = NULL; q = 0; }"},
		{"", pointers + "main { if (!p || p == NULL || p != NULL) free(p); }"},
		{"", "main { int a[2] = {1, 2}; char *c = \"x\"; }"},
		{"p q", pointers + "main { p = q; }"},
		{"p", pointers + "main { p++; }"},
		{"p", pointers + "double *f(void) { return 0; } main { p = f(); }"},
		{"m", pointers + "main { if (m[1] == 0); }"},
		{"t", "main { if (&t == 0); }"},
		{"t", "main { printf(\"\", 1 + &t); }"},
		{"", pointers + "main { scanf(\"\", &t, (char *)w, &w[1]); }"},
		{"a", "void f(double *a) { a = malloc(8); } main { }"},
		{"", pointers + set + "main { f(w); }"},
		{"a w", pointers + set + "main { f(w + 1); }"},
		{"a w", pointers + set + "main { f((double *)w); }"},
		{"a m", pointers + set + "main { f(m); }"},
		{"a m", pointers + set + "main { f(m[1]); }"},
		{"a p w", pointers + "void f(double *a) { p = a; } main { f(w); }"},
		{"w", pointers + "void f(double *a); main { f(w); }"},
		{"w", "double w[9]; main { w[0] = 1; } ---- extern double w[3][3];"},
		{"u", "ARRAYS main { u[0][0] = 1; } ---- extern double u[40][40];"},

		{"", "real w(9); call f(w); call f(w(2)); call h(w); end; subroutine f(a); real a(3,3); a(1,1) = 0; end"},
		{"", "call f(u); end; subroutine f(a); real*8 a(40,40) @inherit a@ a(1,1) = 0; end"},
		{"a u", "call f(u(1,2)); end; subroutine f(a); real*8 a(40,40) @inherit a@ a(1,1) = 0; end"},
		{"a w", "real w(9), x(9); equivalence (a, w); a = w(1) + x(1); end"},
		{"u", "call f(u); end"},
		{"u", "call f(b=u); end; subroutine f(a); end"},
		{"", "common a(0:8); a(1) = 0; end; subroutine f; common b(0:8); end"},
		{"a", "common a(0:8); a(1) = 0; end; subroutine f; common b(1:8); end"},
		{"a", "common a, c; a = 0; end; subroutine f; common b, k; end"},
		{"a", "common a; a = 0; end; subroutine f; common b; equivalence (b, c); end"},
	}, func(p *program.Program) string {
		var names []string
		for _, u := range p.Units {
			for _, procedure := range u.Procedures {
				syntax.WalkAll(procedure.Body, func(s *syntax.Stmt) {
					s.WalkExprs(func(e *syntax.Expr) bool {
						if e.Symbol != nil && p.IsEscaped(p.Identity(e.Symbol)) {
							names = append(names, e.Text)
						}
						return true
					})
				})
			}
		}
		slices.Sort(names)
		return strings.Join(slices.Compact(names), " ")
	})
}

func TestWhatAStatementCosts(t *testing.T) {
	check(t, [][2]string{
		{"", "main { t = fabs(s) * 2; }"},
		{"call", "main { t = sin(s); }"},
		{"call transfer", "main { puts(\"\"); }"},
		{"call transfer", "main { k = getchar() + 1; }"},
		{"", "main { double *p = u[0]; }"},
		{"", "t = s**2 + mod(k, 2); end"},
		{"call", "t = s**t; end"},
		{"call", "t = mod(s, 2.); end"},
		{"call", "k = nint(s); end"},
		{"call transfer", "print *, u; end"},
		{"", "u(1,1) = t; end"},
		{"whole", "u = 0; end"},
		{"whole", "u(:,1) = 0; end"},
		{"parallel", "main { if (k) { FILL } }"},
		{"call parallel", "void f(void) { FILL } main { f(); }"},
		{"brief", "do k = 1, 9; do m = 1, 9; enddo; enddo; end"},
		{"", "do k = 1, 9; do m = 1, 99; enddo; enddo; end"},
		{"", "do k = m, 9; enddo; end"},
		{"", "do k = 1, m; enddo; end"},
	}, func(p *program.Program) string {
		s, isCostly := p.Main.Body[len(p.Main.Body)-1], false
		for i := len(p.Main.Body) - 1; s.IsEmpty() || s.Kind == syntax.Return; i-- {
			s = p.Main.Body[i]
		}
		s.WalkExprs(func(e *syntax.Expr) bool {
			isCostly = isCostly || p.IsCostly(s, e)
			return true
		})
		return strings.TrimSpace(only(isCostly, "call ") + only(program.IsTransfer(s), "transfer ") +
			only(program.IsOnWholeArrays(s), "whole ") + only(p.HoldsParallelLoop(s), "parallel ") +
			only(s.IsLoop() && program.IsBrief(s), "brief"))
	})
}

func TestWhatAProgramLacks(t *testing.T) {
	const alone = "main { @parallel(1)@ for (k = 0; k < 9; k++); "
	check(t, [][2]string{
		{"serial", alone + "} // distribute"},
		{"", "main { } // distribute"},
		{"", "#include <mpi.h>\n" + alone + "} // distribute"},
		{"", alone + "MPI_Barrier(0); } // distribute"},
		{"incomplete", "@parallel (i)@ do i = 1, 9; enddo; call mpi_init(k); end ! distribute"},
		{"incomplete", "subroutine f @parallel (i)@ do i = 1, 9; enddo; end ! distribute"},
		{"incomplete", "#include \"a.h\"\nARRAYS main { }"},
		{"incomplete", alone + "} // distribute\n----#include \"b.c\""},
	}, func(p *program.Program) string {
		return strings.TrimSpace(only(!p.IsWhole(), "incomplete ") + only(p.DistributesNothing(), "serial"))
	})
}
