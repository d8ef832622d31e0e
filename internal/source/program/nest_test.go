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
	}, func(p *program.Program) string {
		var all []string
		for _, l := range lastNest(p).Loops {
			all = append(all, only(!l.IsRegular, "irregular ")+
				fmt.Sprintf("%s %v..%v by %d %s", l.Index.Name, l.Low, l.High, l.Step, l.LastType))
		}
		return strings.Join(all, "; ")
	})
}

func TestTheRolesOfVariables(t *testing.T) {
	const scratch = "main { double w[4]; ON NEST { "
	check(t, [][2]string{
		{"t private as private, v shared", "main { ON private(t) NEST { t = 1; v[i][j] = t; } }"},
		{"t private", "main { ON NEST { if (k) t = 1; else t = 2; if (t); } }"},
		{"t carried", "main { ON NEST { if (k) t = 1; if (t); } }"},
		{"t carried", "main { ON NEST { k && (t = 1); if (t); } }"},
		{"t carried", "main { ON NEST { k || (t = 1); if (t); } }"},
		{"t carried", "main { ON NEST { k ? t = 1 : 0; if (t); } }"},
		{"t private", "main { ON NEST { if (t = 1, t); } }"},
		{"t carried", "main { ON NEST { if (t, t = 1); } }"},
		{"t private", "main { ON NEST { if (k) continue; t = 1; if (t); } }"},
		{"t carried", "main { ON NEST { switch (k) { case 1: goto add; case 0: break; } t = 1; add: if (t); } }"},
		{"t carried", "main { ON NEST { switch (k) { case 1: t = 1; } if (t); } }"},
		{"t carried", "main { ON NEST { switch (k) { t = 1; default: if (t); } } }"},
		{"t private", "main { ON NEST { switch (k) { case 1: t = 1; break; default: t = 2; } if (t); } }"},
		{"t carried", "main { ON NEST { switch (k) { case 1: break; default: t = 2; } if (t); } }"},
		{"t carried", "main { ON NEST { switch (k) {\n#ifndef X\ndefault:\n#endif\ncase 1: t = 2; } if (t); } }"},
		{"t carried", "main { ON NEST { while (k) t = 1; if (t); } }"},
		{"t private", "main { ON NEST { do t = 1; while (t); } }"},
		{"t carried", "main { ON NEST { do { if (k) continue; t = 1; } while (t); } }"},
		{"t private", "main { ON NEST { for (;;) { t = 1; if (k) break; } if (t); } }"},
		{"t carried", "main { ON NEST { for (;;) { if (k) break; t = 1; } if (t); } }"},
		{"t carried", "main { ON NEST {\n#ifndef X\nt = 1;\n#endif\nif (t); } }"},
		{"t carried", "main { ON NEST {\n#ifdef X\nif (t);\n#endif\nt = 1; } }"},
		{"own private inner", "main { ON NEST { int own; own++; } }"},
		{"own reduced sum", "main { ON NEST { static int own = 0; own++; } }"},
		{"g private in call", "void f(void) { g = 1; } main { ON NEST { f(); if (g); } }"},
		{"g carried in call", "void f(void) { if (j) g = 1; } main { ON NEST { f(); if (g); } }"},
		{"g carried in call", "void f(void) { if (g) g = 1; g = 2; } main { ON NEST f(); }"},
		{"g private in call", "void f(void) { g = 1; if (g); } main { ON NEST f(); }"},
		{"g carried in call", "void f(void) { g++; } main { ON NEST f(); }"},
		{"", "int f(int a) { int b[2], *c = malloc(8); a = b[0] = c[0] = 1; return a; } main { ON NEST f(k); }"},
		{"t private", "ON NEST call f(t); if (t > 0) continue END; end; subroutine f(x); x = 1; end"},
		{"t carried", "ON NEST call f(t) END; end; subroutine f(x); x = x + 1; end"},
		{"t carried", "ON NEST select case (k); case (1); t = 1; end select; if (t > 0) continue END; end"},
		{"t carried",
			"ON NEST a: if (k > 0) then; if (k > 1) exit a; t = 1; else; t = 2; endif a; if (t > 0) continue END; end"},

		{"t address", "main { double *p = &t; ON NEST t = 1; }"},
		{"t undeclared", "main { ON NEST { t = 1; OTHER(); } }"},
		{"t private, g missing_procedure", "void f(void); main { ON NEST { t = 1; g = 1; f(); } }"},
		{"v shared", "main { ON NEST v[i][j] = OTHER; }"},

		{"s reduced sum as reduced sum", "main { ON reduction(sum(s)) NEST s = 1 + s - u[i][j]; }"},
		{"s reduced product as reduced max", "main { ON reduction(max(s)) NEST { s *= 2; s = t * s; } }"},
		{"s carried", "main { ON NEST s = 1 - s; }"},
		{"s carried", "main { ON NEST s += s; }"},
		{"s carried", "main { ON NEST s = s + s; }"},
		{"s carried", "main { ON NEST s /= 2; }"},
		{"s carried", "main { ON NEST { s += 1; s *= 2; } }"},
		{"s carried", "main { ON NEST if (s += 1); }"},
		{"s carried", "main { ON NEST { s += 1; if (s); } }"},
		{"t private, s carried", "main { ON NEST s += t = 1; }"},
		{"k carried", "main { ON NEST k += 0.5; }"},
		{"k reduced sum", "main { ON NEST k += 2L; }"},
		{"k carried", "main { long l; ON NEST if (l > k) k = l; }"},
		{"l reduced max", "main { long l; ON NEST if (k > l) l = k; }"},
		{"k reduced min", "main { ON NEST k = k < g ? k : g; }"},
		{"s reduced max", "main { ON NEST s = fmax(t, s); }"},
		{"s carried", "double fmax(double a, double b) { return a; } main { ON NEST s = fmax(t, s); }"},
		{"s reduced min", "main { ON NEST if (s >= t) { s = t; } }"},
		{"s reduced max takes NaN", "main { ON NEST { s = t > s ? t : s; s = s > t ? s : t; } }"},
		{"s carried", "main { ON NEST if (t > s) s = t + 1; }"},
		{"s carried", "main { ON NEST if (t > 1) s = t > s; }"},
		{"s carried, k reduced sum", "main { ON NEST if (t > s) s = t; else k++; }"},
		{"s carried", "main { ON NEST if (t > s) { s = t; continue; } }"},
		{"s carried", "main { ON NEST { if (k) goto in; if (t > s) in: s = t; } }"},
		{"s reduced maxloc, k private", "main { ON NEST if (t > s) { s = t; k = i; } }"},
		{"s reduced max may take NaN", "ON NEST s = max(s, t) END; end"},
		{"a reduced and, b reduced or", "logical a, b; ON NEST a = a .and. t > 0; b = t > 0 .or. b END; end"},
		{"k carried", "main { ON NEST k = k && t; }"},

		{"w private", scratch + "w[0] = 1; w[1] = w[0]; if (w[1]); } }"},
		{"w shared", scratch + "w[0] = 1; if (w[1]); } }"},
		{"w shared", scratch + "w[0] = w[0] + 1; } }"},
		{"w shared", scratch + "w[0] = 1; } }"},
		{"w shared", scratch + "k && (w[0] = 1); if (w[0]); } }"},
		{"w shared", scratch + "w[0] = 1; if (w[k]); } }"},
		{"k private, w private", scratch + "for (k = 0; k < 4; k++) w[k] = 1; " +
			"for (k = 1; k < 4; k++) if (w[k-1]); } }"},
		{"k private, w shared", scratch + "for (k = 0; k < 3; k++) w[k] = 1; if (w[3]); } }"},
		{"k private, w shared", scratch + "for (k = 0; k < 4; k += 2) w[k] = 1; if (w[1]); } }"},
		{"k private, w shared", scratch + "for (k = 0; k < 2; k++) w[2*k] = 1; if (w[1]); } }"},
		{"k private, w shared", scratch + "for (k = 0; k < 4; k++) if (g) w[k] = 1; if (w[1]); } }"},
		{"k private, w shared", scratch + "for (k = 0; k < 4; k++) { if (g) break; w[k] = 1; } if (w[1]); } }"},
		{"k private, w shared", scratch + "for (k = 0; k < 4; k++) { w[k] = 1; k++; } if (w[1]); } }"},
	}, func(p *program.Program) string {
		var all []string
		for _, v := range lastNest(p).Variables {
			words := []string{
				v.Symbol.Name, string(v.Role), v.Operation, []string{"", "may take NaN", "takes NaN"}[v.NaN],
				only(v.IsInner, "inner"), only(v.IsInCall, "in call"), only(v.Declared != "", "as"), string(v.Declared),
				v.DeclaredOperation,
			}
			if v.Gap != nil {
				words = append(words, string(v.Gap.Cause))
			}
			all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		}
		return strings.Join(all, ", ")
	})
}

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

func TestTheShadowsThatALoopNeeds(t *testing.T) {
	const other = "ARRAYS @array "
	const both = "@array distribute[block][block]@ double w[N][N]; main { ON NEST t = w[i-1][j]; }"
	check(t, [][2]string{
		{"u 2:1 0:0", "main { ON NEST t = u[i-2][j] + u[i+1][j]; }"},
		{"u 1:0 0:1 corner", "main { ON NEST t = u[i-1][j+1]; }"},
		{"u 1:0 0:1", "main { ON NEST t = u[i-1][j] + u[i][j+1]; }"},
		{"v 1:0 0:0 written", "main { ON NEST v[i][j] = v[i-1][j]; }"},
		{"u 1:2 0:0", "main { ON NEST for (k = -2; k <= 1; k++) t = u[i-k][j]; }"},
		{"u 1:1 0:0", "main { ON NEST for (k = i + 1; k > i - 2; k--) t = u[k][j]; }"},
		{"u 0:0 0:0 subscript", "main { ON NEST t = u[i+k][j]; }"},
		{"u 0:0 0:0 subscript", "main { ON NEST for (k = 0; k < 2; k++) { t = u[i+k][j]; k--; } }"},
		{"u 0:0 0:0 subscript", "main { @parallel([i] on v[i][k])@ for (i = 0; i < N; i++) { k++; t = u[i][k]; } }"},
		{"u 1:0 0:0 undeclared", "main { ON NEST t = u[i-1][j] + OTHER(); }"},
		{"", "main { ON remote_access(u[0][]) NEST t = u[0][j]; }"},
		{"u 0:0 0:0 subscript", "main { ON remote_access(u[0][]) NEST t = u[1][j]; }"},
		{"u 0:0 0:0 placement", "main { @parallel(2)@ LOOPS t = u[i][j]; }"},
		{"w 0:0 0:1", other + "align([i][j] with u[j+1][i])@ double w[N][N]; main { ON NEST t = w[j][i]; }"},
		{"w 0:0 0:0 subscript", other + "align([i][j] with u[2*i][j])@ double w[N][N]; main { ON NEST t = w[i][j]; }"},
		{"w 0:1", other + "align([j] with u[][j])@ double w[N]; main { ON NEST t = w[j+1]; }"},
		{"w 1:0 0:0", "ARRAYS " + both},
		{"w 0:0 0:0 placement", "ARRAYS " + strings.Replace(both, "w[N][N]", "w[N+1][N]", 1)},
		{"w 0:0 0:0 placement", "ARRAYS " + strings.Replace(both, "[block][block]", "[block][]", 1)},
		{"u 1:0 (0:3)", "#define N 9\n@array distribute[block][]@ double u[N][N], v[N][N]; int i, j; " +
			"main { ON NEST t = u[i-1][j+3] + u[i][k]; }"},
		{"u 0:0 1:0", "parameter (n=9); real u(n,n), v(n,n) @distribute v(block,block)@ @align u(:,:) with v(:,:)@ " +
			"ON NEST t = u(i,j-1) END; end"},
		{"u 0:0 0:0 placement", "parameter (n=9); real u(0:8,n), v(n,n) @distribute v(block,block)@ " +
			"@align u(:,:) with v(:,:)@ ON NEST t = u(i,j) END; end"},
		{"a 0:0 0:0 subscript", "call f(u, v); end; subroutine f(a, v); parameter (n=40); real*8 a(0:39,n), v(n,n) " +
			"@inherit a, v@ ON NEST t = a(i,j) END; end"},
	}, func(p *program.Program) string {
		var words []string
		for _, s := range lastNest(p).Shadows() {
			words = append(words, s.Array.Name)
			for _, w := range s.Widths {
				isUncut := !w.IsCut && s.Gap == nil
				words = append(words, fmt.Sprint(only(isUncut, "("), w.Low, ":", w.High, only(isUncut, ")")))
			}
			words = append(words, only(s.HasCorner, "corner"), only(s.IsWritten, "written"))
			if s.Gap != nil {
				words = append(words, string(s.Gap.Cause))
			}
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
