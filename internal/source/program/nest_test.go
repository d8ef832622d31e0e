package program_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

func TestTheLoopsOfANest(t *testing.T) {
	const on = "main { @parallel([i] on u[i][0])@ "
	check(t, [][2]string{
		{"i 2..37 by 1 int; j 2..37 by 1 int", "main { ON NEST; }"},
		{"j 3..38 by 1 int; i 3..38 by 1 int", "ON NEST END; end"},
		{"i 1..2*k by -2 int", on + "for (i = 2*k; i > 0; i -= 2); }"},
		{"i 0..k by -1 int", on + "for (i = k; i >= 0; i--); }"},
		{"i 0..k by 1 long", on + "for (i = 0; i <= (long)k; i++); }"},
		{"i 0..? by 1 double", on + "for (i = 0; i < 0.5 * N; i++); }"},
		{"irregular i ?..? by 1 int", on + "for (i = 0; i > 9; i++); }"},
		{"irregular i ?..? by -1 int", on + "for (i = 0; i < 9; i--); }"},
		{"irregular i ?..? by 0 int", on + "for (i = 9; i > 0; i -= k); }"},
		{"irregular i 0..8 by 1 int", on + "for (i = 0; i < 9; i++) i++; }"},
		{"irregular i 0..k-1 by 1 int", on + "for (i = 0; i < k; i++) k = 1; }"},
		{"irregular i 0..? by 1 ", on + "for (i = 0; i < k++; i++); }"},
		{"irregular i 0..? by 1 int", on + "for (i = 0; i < (int)u[0][0]; i++); }"},
		{"irregular i 0..k-1 by 1 int",
			"main { int *p = &k; @parallel([i] on u[i][0])@ for (i = 0; i < k; i++) *p = 1; }"},
		{"i 0..8 by 1 int; irregular j i..8 by 1 int", "main { ON@ for (i = 0; i < 9; i++) for (j = i; j < 9; j++); }"},
		{"irregular i 0..j-1 by 1 int; j 0..8 by 1 int",
			"main { ON@ for (i = 0; i < j; i++) for (int j = 0; j < 9; j++); }"},
		{"irregular i 0..8 by 1 int; irregular i 0..8 by 1 int",
			"main { ON@ for (i = 0; i < 9; i++) for (i = 0; i < 9; i++); }"},
		{"irregular i 0..? by 1 int; j 0..8 by 1 int",
			"int f(void) { return j; } main { ON@ for (i = 0; i < f(); i++) for (j = 0; j < 9; j++); }"},
		{"i 1..? by 1 int", "@parallel (i) on u(i,1)@ do i = 1, size(u,1); u(i,1) = 0; enddo; end"},

		{"i 1..9 by -1 int", "@parallel (i) on u(i,1)@ do i = 9, 1, -1; enddo; end"},
		{"irregular i ?..? by 0 int", "@parallel (i) on u(i,1)@ do i = 9, 1, k; enddo; end"},
		{"irregular j 1..i by 1 int; i 1..9 by 1 int", "ON@ do j = 1, i; do i = 1, 9 END; end"},
		{"irregular i 0..? by 1 int; j 0..8 by 1 int", "int f(void); main { " +
			"ON@ for (i = 0; i < f(); i++) for (j = 0; j < 9; j++); } ---- extern int j; int f(void) { return j; }"},
	}, func(p *program.Program) string {
		var all []string
		for _, l := range lastNest(p).Loops {
			all = append(all, only(!l.IsRegular, "irregular ")+
				fmt.Sprintf("%s %v..%v by %d %s", l.Index.Name, l.Low, l.High, l.Step, l.LastType))
		}
		return strings.Join(all, "; ")
	})
}

func TestWhatElseANestHolds(t *testing.T) {
	const shared = "double w[9], x[9]; void f(double a[9]) { ON NEST "
	check(t, [][2]string{
		{"", "main { ON NEST { if (k) continue; while (k) break; goto end; end: ; } }"},
		{"jump", "main { ON NEST if (k) break; }"},
		{"jump", "main { ON NEST return 1; }"},
		{"jump", "main { goto in; ON NEST in: ; }"},
		{"jump", "ON@ do 2 j = 1, n; do 1 i = 1, n; goto 2; 1 continue; 2 continue; end"},
		{"outside", "main { ON NEST rand(); }"},
		{"outside", "void f(void) { puts(\"\"); } main { ON NEST f(); }"},
		{"outside", "main { ON@ for (i = 0; i < rand(); i++) for (j = 0; j < 9; j++); }"},
		{"inner unlisted", "void f(void) { @get_actual@ } main { ON NEST f(); }"},
		{"unlisted", "main { ON@ for (i = 0; i < 9; i++) while (k); }"},
		{"unlisted", "main { ON@ while (k); }"},
		{"other_pragma", "main {\n#pragma omp parallel\n{ ON NEST; } }"},
		{"unread", "main { ON NEST; k ` 1; }"},
		{"unread", "int f(void) { k ` 1; } main { ON NEST f(); }"},
		{"undeclared", "main { ON@ for (i = 0; i < M; i++) for (j = 0; j < 9; j++); }"},
		{"recursion", "int f(void) { return f(); } main { ON NEST f(); }"},
		{"overlap", shared + "a[0] = w[0]; } main { f(w); }"},
		{"overlap", shared + "w[0] = a[0]; } main { f(x); f(w); }"},
		{"", shared + "a[0] = w[0]; } main { f(x); }"},
		{"overlap", shared + "a[0] = w[0]; } main { }"},
		{"overlap", shared + "w[0] = a[0]; } main { }"},
		{"overlap", "double *p; " + shared + "a[0] = *p; } main { p = w; f(w); }"},
		{"", "main { double *p = &t; ON NEST v[i][j] = *p; }"},

		{"", shared + "x[0] = w[0]; } main { }"},
		{"", "void f(double a[9]) { double w[9]; ON NEST a[0] = w[0] + g; } main { }"},
		{"overlap", "void f(double a[9], double b[9]) { ON NEST a[0] = b[0]; } main { }"},
		{"overlap", "double *p; void f(double a[9]) { ON NEST a[0] = *p; } main { }"},
		{"overlap", shared + "a[0] = w[0] + a[1]; } main { f(w); }"},
		{"overlap", "main { double *p = &t; ON NEST t = *p; }"},
		{"", "main { double *p = &t; ON NEST t = 1; }"},
		{"overlap", "double w[9]; void f(double *a) { ON NEST a[0] = w[0]; } main { f(w + 1); }"},
		{"", "subroutine f(a); common /c/ w(9); real a(9); ARRAYS ON NEST a(1) = w(1) END; end"},
		{"outside missing_procedure", "void f(void); main { ON NEST { f(); rand(); } }"},
		{"missing_procedure", "void f(void); main { ON NEST f(); }"},
		{"outside", "main { ON NEST exit(1); }"},
		{"unlisted", "main { @parallel(0)@ k = 1; }"},
	}, func(p *program.Program) string {
		n := lastNest(p)
		words := []string{
			only(n.Jump != nil, "jump"), only(n.Outside != nil, "outside"), only(n.Inner != nil, "inner"),
			only(n.Overlap() != nil, "overlap"),
		}
		if n.Gaps != nil {
			words = append(words, string(n.Gaps[0].Cause))
		}
		return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	})
}

// markedNest returns the serial nest under the program's first REMOTE_ACCESS.
func markedNest(p *program.Program) *program.Nest {
	for _, d := range p.Directives {
		if d.Keyword() == "remote_access" {
			return p.SerialNest(syntax.Only(d.Stmt.Body), 2)
		}
	}
	return nil
}

func TestWhichElementsExistAndLieTogether(t *testing.T) {
	const nest = "main { @remote_access(u)@ LOOPS "
	const moved = "main { @redistribute(u[][block])@ "
	const tied = "ARRAYS @array align([i][j] with v[i][j])@ double w[N][N]; "
	check(t, [][2]string{
		{"always exists yes", nest + "t = u[i][j] + v[i][j]; }"},
		{"exists no", nest + "if (k) t = u[i+2][j] + v[i][j]; }"},
		{"yes", nest + "if (k) t = u[i+3][j]; }"},
		{"yes", nest + "t = k ? u[i][j-3] : 0; }"},
		{"yes", nest + "{ if (k) continue; t = u[k][j]; } }"},
		{"exists yes", "void f(int a) { if (a) g = u[a][j]; } " + nest + "f(i); }"},
		{"always exists no", "ARRAYS @array align([j] with u[0][j])@ double w[N]; " + nest + "t = u[i][j] + w[j]; }"},
		{"always exists yes", "ARRAYS @array align([j] with u[][j])@ double w[N]; " + nest + "t = u[i][j] + w[j]; }"},
		{"always exists yes", moved + "@remote_access(u)@ LOOPS t = u[i][j] + v[i+1][j]; }"},
		{"always exists unknown",
			"main { if (k) { @redistribute(u[][block])@ } @remote_access(u)@ LOOPS t = u[i][j] + v[i][j]; }"},
		{"always exists unknown", "void f(void); main { f(); @remote_access(u)@ LOOPS t = u[i][j] + v[i][j]; }"},
		{"always exists yes", "call f; @remote_access(u)@ LOOPS t = u(i,j) + v(i,j) END; end"},
		{"always exists unknown", "forall (k=1:2) t = 1; @remote_access(u)@ LOOPS t = u(i,j) + v(i,j) END; end"},
		{"always exists yes", tied + nest + "t = v[i][j] + w[i][j]; }"},
		{"always exists unknown", tied + "main { @realign(v[i][j] with u[j][i])@ @remote_access(u)@ " +
			"LOOPS t = v[i][j] + w[i][j]; }"},
		{"exists yes", "subroutine f(u, n); real u(n,n) @distribute u(block,*)@ @remote_access(u)@ " +
			"LOOPS if (k > 0) t = u(i,j) END; end"},
		{"yes", "subroutine f(u, n); real u(n,n) @distribute u(block,*)@ n = 99; @remote_access(u)@ " +
			"LOOPS if (k > 0) t = u(i,j) END; end"},

		{"always exists no", "ARRAYS @array align([j] with u[0][j])@ double w[N]; " + nest + "t = u[1][j] + w[j]; }"},
		{"always exists no", "ARRAYS @array align([j] with u[1][j])@ double w[N]; " + nest + "t = u[0][j] + w[j]; }"},
		{"always exists yes", "ARRAYS @array align([j] with u[0][j])@ double w[N]; " + nest + "t = u[0][j] + w[j]; }"},
		{"always exists yes", "ARRAYS @array align([j] with u[0][j])@ " +
			"double w[N]; " + moved + "@remote_access(u)@ LOOPS t = u[i][j] + w[j]; }"},
		{"always exists unknown", "main { double *p = v[0]; @remote_access(u)@ LOOPS t = u[i][j] + v[i][j]; }"},
		{"always exists yes", "main { if (k) { @redistribute(u[block][block])@ } " +
			"@remote_access(u)@ LOOPS t = u[i][j] + v[i][j]; }"},
		{"always exists unknown", "main { if (k) { @redistribute(u[][block])@ } if (g) { " +
			"@redistribute(u[][block])@ } @remote_access(u)@ LOOPS t = u[i][j] + v[i][j]; }"},
		{"always exists yes", "ARRAYS @array@ double w[N][N]; main { if (k) { @realign(w[i][j] with u[i][j])@ } " +
			"@remote_access(u)@ LOOPS t = u[i][j] + w[i][j]; }"},
		{"always exists yes", "ARRAYS @array@ double w[N][N]; main { while (k) { " +
			"@realign(w[i][j] with u[i][j])@ } @remote_access(u)@ LOOPS t = u[i][j] + w[i][j]; }"},
		{"always exists unknown", "ARRAYS @array@ double w[N][N]; main { @realign(w[i][j] with u[i][j])@ " +
			"if (k) { @realign(w[i][j] with u[j][i])@ } @remote_access(u)@ LOOPS t = u[i][j] + w[i][j]; }"},
		{"always exists yes", "ARRAYS @array@ double w[N][N], x[N][N]; main { @realign(w[i][j] with u[i][j])@ " +
			"@realign(x[i][j] with w[i][j])@ @remote_access(u)@ LOOPS t = w[i][j] + x[i][j]; }"},
		{"always exists unknown", "main { @redistribute(u[block][block])@ return 0; " +
			"@remote_access(u)@ LOOPS t = u[i][j] + v[i][j]; }"},
		{"always exists unknown", "ARRAYS @inherit(a)@ void f(double a[N][N]) { if (g) { " +
			"@redistribute(a[][block])@ } @array align([i][j] with a[i][j])@ double w[N][N]; " +
			"@remote_access(a)@ LOOPS g = a[i][j] + w[i][j]; } main { }"},
		{"always exists unknown", "void f(void) { " +
			"@remote_access(u)@ LOOPS g = u[i][j] + v[i][j]; } void h(void) { f(); } main { void *p = h; k ` 1; }"},
		{"yes", "main { @remote_access(u)@ for (i = g; i < N; i++) for (j = 0; j < N; j++) if (k) t = u[i][j]; }"},
		{"yes", "main { @remote_access(u)@ for (i = 0; i <= g; i++) for (j = 0; j < N; j++) if (k) t = u[i][j]; }"},
		{"exists yes", "#ifndef M\n#define M 9\n#endif\n@array distribute[block][]@ double u[M][M]; int i, j; " +
			"main { @remote_access(u)@ for (i = 0; i < M; i++) for (j = 0; j < M; j++) if (k) t = u[i][j]; }"},
		{"yes", "subroutine f; common /c/ n; real u(n,n) @distribute u(block,*)@ " +
			"@remote_access(u)@ LOOPS if (k > 0) t = u(i,j) END; end"},
		{"exists yes", "void f(int a) { g = a ? u[a][j] : 0; } " + nest + "f(i); }"},
		{"exists yes", "void h(int a) { if (a) g = u[a][j]; } void f(int a) { h(a); } " + nest + "f(i); }"},
		{"exists yes", "@remote_access(u)@ LOOPS t = merge(u(i,j), 0d0, k > 0) END; end"},
	}, func(p *program.Program) string {
		n := markedNest(p)
		var elements []program.Access
		for _, a := range n.Accesses {
			if a.Symbol.IsDistributed {
				elements = append(elements, a)
			}
		}
		answer, _ := n.AreTogether(elements[0], elements[len(elements)-1])
		first := elements[0]
		return only(n.IsAlwaysMade(first), "always ") + only(n.IsWithinBounds(first), "exists ") + answer.String()
	})
}
