package program_test

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
)

func TestTheElementsOfANest(t *testing.T) {
	const inherit = "; end; subroutine f(a, k); real*8 a"
	check(t, [][2]string{
		{"u[i-1][2*j], write v[i][j]", "main { ON NEST v[i][j] = u[i-1][j+j]; }"},
		{"u[i-1][j]", "main { ON NEST { int a = i - 2, b; b = a + 1; if (u[b][j]); } }"},
		{"u[k][j]", "main { ON NEST { if (g) k = i; if (u[k][j]); } }"},
		{"u[k][j]", "main { ON NEST { k = i; k = j; if (u[k][j]); } }"},
		{"u[k][j]", "main { ON NEST { k = g; g = 1; g = 2; if (u[k][j]); } }"},
		{"u[k][j]", "main { int *p = &k; ON NEST { k = i; if (u[k][j]); } }"},
		{"u[i+1][j]", "ON NEST t = u(i + 1_8, j) END; end"},
		{"u[?][j]", "main { char c; ON NEST if (u[c][j]); }"},
		{"call u[j+1][i]", "double f(int a, int b) { int c = a + 1; return u[c][b]; } main { ON NEST f(j, i); }"},
		{"call u[?][g]", "double f(int a) { a++; return u[a][g]; } main { ON NEST f(i); }"},
		{"call u[?][0]", "double f(int a) { int c; return u[c][0]; } main { ON NEST f(i); }"},
		{"call u[?][0], call write memory behind a pointer",
			"double f(int a) { int *p = &a; return u[a][0]; } main { ON NEST f(i); }"},
		{"call write v[i][0]", "@inherit(a)@ void f(double a[N][N], int b) { a[b][0] = 1; } main { ON NEST f(v, i); }"},
		{"call w[i][0]",
			"double w[9][4]; double f(double a[][4], int b) { return a[b][0]; } main { ON NEST f(w, i); }"},
		{"call w", "double w[9][4]; double f(double a[][5], int b) { return a[b][0]; } main { ON NEST f(w, i); }"},
		{"call w, call write w", "double w[9]; double f(double *a) { a++; return a[0]; } main { ON NEST f(w); }"},
		{"call memory behind a pointer, call write memory behind a pointer",
			"void f(double *a) { *a = 1; } main { ON NEST f(&t); }"},
		{"call write memory behind a pointer", "void f(double *a) { a[0] = 1; } main { ON NEST f(&t); }"},
		{"w[1], write w", "main { double w[2]; ON NEST scanf(\"\", &w[1]); }"},
		{"u[i][j-1]", "ON NEST t = f(u(i,j-1)) END; end; function f(x); real*8 x; f = x; end"},
		{"call write v[i][j]", "ON NEST call f(v(i,j)) END; end; subroutine f(x); real*8 x; x = 1; end"},
		{"call write w[i][2]", "real*8 w(4,4); ON NEST call f(k=i, a=w) END" + inherit + "(4,*); a(k,2) = 1; end"},
		{"call write w", "real*8 w(4,4); ON NEST call f(w, i) END" + inherit + "(0:3,4); a(k,2) = 1; end"},
		{"call write w", "real*8 w(4,4); ON NEST call f(w, i) END" + inherit + "(2,8); a(k,2) = 1; end"},
		{"call write w", "real*8 w(4,4); ON NEST call f(w(1,2), i) END" + inherit + "(4,4); a(k,2) = 1; end"},
		{"call write w", "real*4 w(4,4); ON NEST call f(w, i) END" + inherit + "(4,4); a(k,2) = 1; end"},

		{"u[-i][2*j]", "main { ON NEST if (u[-i][j*2]); }"},
		{"u[i][?]", "main { ON NEST if (u[(int)i][(char)j]); }"},
		{"u[?][?]", "main { ON NEST if (u[~i][j / 2]); }"},
		{"u[?][?]", "main { ON NEST if (u[i * j + 1][i + 2000000000]); }"},
		{"u[?][?]", "main { short c; ON NEST if (u[c][2000000000 * j]); }"},
		{"u[k][j]", "main { ON NEST { k = i * j; if (u[k][j]); } }"},
		{"u[k][j]", "main { ON NEST { k = g; if (u[k][j]); g = k; } }"},
		{"u[k][j], write memory behind a pointer", "main { int *p = &g; " +
			"ON NEST { k = g; if (u[k][j]); *p = 1; s = 1; } }"},
		{"u[g][j]", "main { int *p = &g; ON NEST { k = g; if (u[k][j]); } }"},
		{"memory behind a pointer", "main { double *p = &t; ON NEST s = -*p; }"},
		{"w[i]", "struct { int m; } w[N]; main { ON NEST if (w[i].m); }"},
		{"", "enum { K }; int f(void) { return 0; } main { ON NEST if (K + EOF + (f == 0)); }"},
		{"write memory behind a pointer", "double *f(void) { return 0; } main { ON NEST memset(f(), 0, 8); }"},
		{"write memory behind a pointer", "main { double *p = &t; ON NEST memset(p + 1, 0, 8); }"},
		{"", "main { ON NEST srand48(k), sscanf(\"\", \"\", k); }"},
		{"w[1], write w", "real w(2); ON NEST call random_number(w(1)) END; end"},
		{"w[1], write w[1]", "real w(2); ON NEST read *, w(1) END; end"},
		{"w[1], u[i][j]", "integer w(2); ON NEST k = size(u, w(1)) + size(u(i,j)) END; end"},
		{"w", "real w(2); ON NEST t = sum(w) END; end"},
		{"call u[i][0], call u[j][0]", "double f(int a, int b) { return u[a][0] + u[b][0] + u[a][0]; } main { " +
			"ON NEST f(i, j); }"},
		{"call u[g][0]", "double f(void) { return u[g][0]; } main { ON NEST f(); }"},
		{"call u[0][0], call write memory behind a pointer",
			"void f(void) { double *q = &u[0][0]; q[0] = 1; } main { " +
				"ON NEST f(); }"},
		{"w[1], call write memory behind a pointer", "double w[9]; void f(double *a) { a[0] = 1; } main { " +
			"ON NEST f(&w[1]); }"},
		{"w, call write memory behind a pointer", "double w[9][4]; void f(double *a) { a[0] = 1; } main { " +
			"ON NEST f(w[1]); }"},
		{"call write w", "real*8 w(4,4); ON NEST call f(w, i) END" + inherit + "(16); a(k) = 1; end"},
		{"call write w", "real*8 w(4,4); ON NEST call f(w, i) END" + inherit + "(k,4); a(1,2) = 1; end"},
		{"call write w[i][2]", "real*8 w(4,4); ON NEST call f(w, i) END" + inherit + "(4,4); a(k,2) = 1; end"},
		{"w[i], write w", "type r; real m; end type; type(r) w(4); ON NEST call f(w(i)%m) END; end; " +
			"subroutine f(x); x = 1; end"},
		{"w[i]", "type r; real m; end type; type(r) w(4); ON NEST call f(w(i)%m) END; end; " +
			"subroutine f(x); y = x; end"},
		{"call write w[1]", "common /c/ w(2); ON NEST call f END; end; subroutine f; common /c/ w(2); w(1) = 0; end"},

		{"call write w[0]", "double *w; void f(void) { w[0] = 1; } main { ON NEST f(); }"},
		{"u[g][j], write memory behind a pointer", "main { int *p = &argc; ON NEST { k = g; if (u[k][j]); *p = 1; } }"},
		{"call write w[1]", "real w(2); ON NEST call f END; end; subroutine f; real w(2); save w; w(1) = 0; end"},
	}, func(p *program.Program) string {
		var all []string
		for _, a := range lastNest(p).Accesses {
			text := only(a.IsInCall, "call ") + only(a.IsWrite, "write ") + a.Symbol.Name
			for _, subscript := range a.Subscripts {
				text += "[" + subscript.String() + "]"
			}
			if a.Symbol.Name != "p" && (a.Symbol.Rank() > 0 || a.Symbol.Type == "") {
				all = append(all, text)
			}
		}
		return strings.Join(all, ", ")
	})
}
