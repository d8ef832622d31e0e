package program_test

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
)

func TestWhichRenewalsAreNeeded(t *testing.T) {
	const idle = "ON shadow_renew(u) NEST v[i][j] = 1; "
	const wide = "#define N 40\n@array distribute[block][block], shadow[2][2]@ double u[N][N], v[N][N]; int i, j; "
	const far = "ON shadow_renew(u) NEST v[i][j] = u[i-2][j]; "
	const declared = "#define N 40\n@array@ extern double u[N][N], v[N][N]; int i, j; "
	const inherited = "ARRAYS @inherit(u)@ void f(double u[N][N]) { READ } "
	check(t, [][2]string{
		{"needed fresh", "main { READ READ }"},
		{"needed needed", "main { READ FILL READ }"},
		{"needed needed", "main { if (k) { READ } READ }"},
		{"needed needed", "main { READ if (k) u[0][0] = 1; READ }"},
		{"needed needed", "main { READ while (k) { READ FILL } }"},
		{"needed fresh", "main { READ while (k) { READ } }"},
		{"needed needed", "main { READ\n#ifdef X\nFILL\n#endif\nREAD }"},
		{"needed needed", "main {\n#ifndef X\nREAD\n#endif\nREAD }"},
		{"needed needed", "void f(void) { u[0][0] = 1; } main { READ f(); READ }"},
		{"needed needed", "main { READ fread(u, 1, 1, stdin); READ }"},
		{"needed fresh", "main { READ fwrite(u, 1, 1, stdout); READ }"},
		{"needed needed", "main { READ @actual(u)@ READ }"},
		{"needed needed", "main { READ @region@ { READ } }"},
		{"needed needed needed", "main { READ @region@ { READ } READ }"},
		{"needed fresh", "main { @region@ { READ } @region@ { READ } }"},
		{"needed needed", "main { READ @redistribute(u[block][block])@ READ }"},
		{"needed fresh", "main { READ @realign(v[i][j] with u[i][j])@ READ }"},
		{"needed needed", "main { ON shadow_renew(v) NEST t = v[i-1][j]; @redistribute(u[block][block])@ " +
			"ON shadow_renew(v) NEST t = v[i-1][j]; }"},
		{"needed needed", "main { READ @parallel([i][j] on u[i][j]) across(u[1][1])@ LOOPS; READ }"},
		{"needed", "main { ON across(v[1][1]) shadow_renew(u) NEST; }"},
		{"needed", "double w[9]; main { ON shadow_renew(w) NEST; }"},
		{"needed needed", "main { READ ON shadow_renew(u(corner)) NEST t = u[i-1][j-1]; }"},
		{"unread needed", "main { " + idle + "ON shadow_renew(u(corner)) NEST t = u[i-1][j-1]; }"},
		{"needed fresh",
			"main { ON shadow_renew(u(corner)) NEST t = u[i-1][j]; ON shadow_renew(u(corner)) NEST t = u[i-1][j-1]; }"},
		{"needed needed", "main { ON shadow_renew(u[1:0][1:0](corner)) NEST t = u[i-1][j]; " +
			"ON shadow_renew(u(corner)) NEST t = u[i-1][j-1]; }"},
		{"needed fresh", "main { ON shadow_renew(u[1:0][0]) NEST t = u[i-1][j]; READ }"},
		{"needed needed", "main { ON shadow_renew(u[k][k]) NEST t = u[i-1][j]; READ }"},
		{"needed needed", wide + "main { ON shadow_renew(u[1][1]) NEST t = u[i-1][j]; " + far + "}"},
		{"needed fresh", wide + "main { " + far + far + "}"},
		{"needed needed", declared + "main { " + far + far + "} // distribute"},
		{"needed needed", declared + "main { ON shadow_renew(u[1][1]) NEST t = u[i-1][j]; " + far + "} ---- " + wide},

		{"unread", "main { " + idle + "}"},
		{"needed", "main { " + idle + "FILL STALE }"},
		{"needed", "main { while (k) { STALE " + idle + "} }"},
		{"needed", "main { " + idle + "v[1][1] = u[2][1]; }"},
		{"unread", "main { " + idle + "@remote_access(u[2][1])@ { t = u[2][1]; } if (u == NULL); }"},
		{"needed", "main { " + idle + "\n#ifndef X\n@remote_access(u[2][1])@ { t = 1; }\n#endif\nt = u[2][1]; }"},
		{"needed", "main { " + idle + "ON NEST t = u[j][i]; }"},
		{"needed", "main { " + idle + "@parallel(2)@ LOOPS t = u[i][j]; }"},
		{"needed", "main { " + idle + "@parallel([k] on v[k][0])@ for (k = 0; k < (int)u[0][0]; k++); }"},
		{"needed", "main { " + idle + "\n#ifdef X\nSTALE\n#endif\n}"},
		{"needed", "main { return 0; READ }"},

		{"needed fresh", "void f(void) { READ } main { f(); READ }"},
		{"needed needed", "void f(void) { READ } main { READ f(); FILL f(); }"},
		{"needed needed", "int f(void) { READ } main { k && f(); READ }"},
		{"needed needed", "int f(void) { READ } main { u[0][0] = f(); READ }"},
		{"needed fresh", inherited + "main { f(u); READ }"},
		{"needed needed", inherited + "main { f(v); READ }"},
		{"needed", "void f(void) { @array align([i][j] with v[i][j])@ double u[N][N]; READ } main { f(); f(); }"},
		{"needed needed",
			"main { while (k) { @array align([i][j] with v[i][j])@ double u[N][N]; if (g) { READ } else { READ } } }"},

		{"needed undeclared", "main { READ OTHER; READ }"},
		{"undeclared", "main { ON shadow_renew(u) NEST t = OTHER; }"},
		{"needed missing_procedure", "void f(void); main { READ f(); READ }"},
		{"needed unlisted", "void f(void) { volatile int a; } main { READ f(); READ }"},
		{"needed unread", "void f(void) { g ` 1; } main { READ f(); READ }"},
		{"needed address", "main { double *p = u[0]; READ READ }"},
		{"needed fresh", "void f(void) { READ READ } main { }"},
		{"needed unknown_caller", "@inherit(a)@ void f(double a[N][N]) { READ a[0][0] = 1; READ } main { }"},
		{"unknown_caller", "void f(void) { " + idle + "} main { }"},
		{"needed needed", "void h(void); void f(void) { READ } main { READ f(); exit(0); h(); }"},
		{"needed needed", "void f(void) { READ if (g) f(); } main { READ f(); }"},
		{"needed needed", "#ifndef JUMP\n#define JUMP\n#endif\nARRAYS main { JUMP; READ later: READ }"},
		{"needed needed", "#ifndef JUMP\n#define JUMP\n#endif\nARRAYS main { do { JUMP; READ } while (0); READ }"},

		{"needed fresh", "READ; print *, u; k = size(u); call absent; READ; end"},
		{"needed needed", "READ; read *, u; READ; end"},
		{"needed needed", "READ; call f(u(1,1)); READ; end; subroutine f(x); real*8 x; x = 1; end"},
		{"needed fresh", "READ; call f(u(1,1)); READ; end; subroutine f(x); real*8 x; y = x; end"},
		{"needed address", "READ; call f(u); READ; end; subroutine f(x); real*8 x(40,40); end"},
		{"needed unread", "READ; forall (k=1:2) u(k,1) = 0; READ; end"},
		{"needed unlisted", "READ; pause; READ; end"},
		{"needed needed",
			"parameter (n=40); real*8 u(n,n), v(n,n) @distribute (block,block) :: u, v@ @shadow u(2,2)@ " +
				"call f(u, v) ON, shadow_renew(u) NEST t = u(i-2,j) END; end; " +
				"subroutine f(u, v); parameter (n=40); real*8 u(n,n), v(n,n) @inherit u, v@ READ; end"},
	}, func(p *program.Program) string {
		var words []string
		for _, r := range p.Renewals() {
			switch {
			case r.IsNeeded == program.Unknown:
				words = append(words, string(r.Gap.Cause))
			case r.IsNeeded == program.Yes:
				words = append(words, "needed")
			case r.IsRead:
				words = append(words, "fresh")
			default:
				words = append(words, "unread")
			}
		}
		return strings.Join(words, " ")
	})
}

func TestAStaleReadIsReportedOnlyWhereItIsCertain(t *testing.T) {
	const body = "main { ON NEST "
	const head = "main { ON@ for (i = "
	const tail = "; i++) for (j = 0; j < N; j++) v[i][j] = u[i-1][j]; }"
	const dynamic = "int N, i, j; main { N = atoi(argv[1]); @array distribute[block][block]@ double (*u)[N]; " +
		"@array@ double (*v)[N]; "
	const aligned = "v = calloc(N * N, sizeof(double)); @realign(v[i][j] with u[i][j])@ "
	const inherited = "ARRAYS @inherit(u)@ void f(double u[N][N]) { if (g) { STALE } } "
	const part = "main { READ @parallel([i][j] on u[i][j])@ "
	const asks = "k = dvmh_get_num_procs(1); "
	check(t, [][2]string{
		{"edge", "main { FILL STALE }"},
		{"edge", "main { u[1][1] = 1; while (argc) { STALE FILL } }"},
		{"", "main { READ STALE }"},
		{"", "main { if (k) { READ } STALE }"},
		{"", "main { while (argc) { STALE READ } }"},
		{"edge", "main { ON shadow_renew(u[0:1][1:1]) NEST v[i][j] = u[i-1][j]; }"},
		{"edge", "main { ON shadow_renew(u) NEST v[i][j] = u[i][j+2]; }"},
		{"corner", "main { ON shadow_renew(u) NEST v[i][j] = u[i-1][j+1]; }"},
		{"", "main { ON shadow_renew(u) NEST v[i][j] = u[i-1][j+k]; }"},
		{"", "main { ON shadow_renew(u) NEST if (j < 5) v[i][j] = u[i-1][j+1]; }"},
		{"", "main { ON across(v[1][1]) NEST v[i][j] = v[i-1][j]; }"},
		{"", "main { ON NEST v[i-1][j] = 0; ON NEST t = v[i+1][j]; }"},
		{"", "main { ON remote_access(u[][]) NEST v[i][j] = u[i-1][j]; }"},
		{"", "main { fread(u, 1, 1, stdin); STALE }"},
		{"", "main { OTHER; STALE }"},
		{"", body + "v[i][j] = u[i-1][j] + OTHER; }"},
		{"", "main { double *p = u[0]; STALE }"},
		{"", "void f(void) { STALE } main { }"},
		{"", "main { FILL @redistribute(u[block][block])@ STALE }"},
		{"edge", "main { @redistribute(u[block][block])@ u[0][0] = 1; STALE }"},
		{"", "main { @redistribute(u[multblock(2)][block])@ STALE }"},
		{"", "main { @redistribute(u[][block])@ STALE }"},

		{"written", "main { READ FILL STALE }"},
		{"", "main { READ u[5][5] = 1; STALE }"},
		{"", "main { READ if (k) { FILL } STALE }"},
		{"", part + "LOOPS if ((i + j) % 2) u[i][j] = 1; STALE }"},
		{"written", part + "LOOPS if (k) u[i][j] = 1; else u[i][j] = 2; STALE }"},
		{"", part + "for (i = 0; i < 22; i++) for (j = 0; j < N; j++) u[i][j] = 1; STALE }"},
		{"", "main { READ @parallel([i] on u[i][20])@ for (i = 0; i < N; i++) u[i][20] = 1; STALE }"},
		{"", "main { READ FILL @parallel([i] on v[i][0])@ for (i = 1; i < N; i++) v[i][0] = u[i-1][0]; }"},

		{"edge", head + "20; i < 21" + tail},
		{"", head + "21; i < N" + tail},
		{"", head + "1; i < 20" + tail},
		{"", head + "1; i < argc" + tail},
		{"", "main { ON@ for (i = 1; i < N; i += 2) for (j = 0; j < N; j++) v[i][j] = u[i-1][j]; }"},
		{"edge", "main { ON@ for (i = 1; i < N; i += 2) for (j = 0; j < N; j++) v[i][j] = u[i+1][j]; }"},
		{"", "main { ON@ for (i = 1; i < N; i++) for (j = 9; j < 0; j++) v[i][j] = u[i-1][j]; }"},
		{"", body + "if (i < 3) v[i][j] = u[i+1][j]; }"},
		{"edge", body + "if (i < 3 || i > N - 3) v[i][j] = 0; else v[i][j] = u[i+1][j]; }"},
		{"edge", body + "if ((i + j) % 2) v[i][j] = u[i+1][j]; }"},
		{"", body + "if (v[i][j] > 0) v[i][j] = u[i+1][j]; }"},
		{"", body + "{ if (i > 3) continue; v[i][j] = u[i+1][j]; } }"},
		{"", body + "v[i][j] = i == 2 ? u[i-1][j] : 0; }"},
		{"edge", body + "v[i][j] = i == 2 ? 0 : u[i-1][j]; }"},
		{"", body + "v[i][j] = (i == 2) * u[i-1][j]; }"},
		{"", body + "{ t = u[i-1][j]; if (i == 2) v[i][j] = t; } }"},
		{"edge", body + "{ double a = u[i-1][j], b = a; v[i][j] = b; } }"},
		{"edge", body + "{ k = i > 0 ? i - 1 : 0; v[i][j] = u[k][j]; } }"},
		{"", body + "{ k = i < 4 ? i - 1 : i; v[i][j] = u[k][j]; } }"},
		{"edge", body + "for (k = -1; k < 2; k++) v[i][j] += u[i+k][j]; }"},
		{"", "main { ON shadow_renew(u[1:0][0]) NEST for (k = -1; k < 2; k += 3) v[i][j] += u[i+k][j]; }"},
		{"", body + "for (k = 0; k < argc; k++) v[i][j] += u[i+1][j]; }"},
		{"edge", body + "{ for (k = 0; k < argc; k++); v[i][j] += u[i+1][j]; } }"},
		{"edge", "double f(int a, int b) { return u[a-1][b]; } " + body + "v[i][j] = f(i, j); }"},
		{"", "double f(int a, int b) { if (a > 2) return 0; return u[a-1][b]; } " + body + "v[i][j] = f(i, j); }"},
		{"", "ON NEST v(i,j) = merge(u(i-1,j), 0d0, i == 3) END; end"},
		{"edge", "ON NEST if (mod(i + j, 2) == 0) v(i,j) = u(max(i-1, 1), min(j, n)) END; end"},

		{"", "main { if (N < 9) { STALE } }"},
		{"edge", "main { if (N < 9); else { STALE } }"},
		{"", "main { for (k = 0; k < 0; k++) { STALE } }"},
		{"", "void f(void) { STALE } main { if (0) f(); }"},
		{"edge", "main { " + asks + "STALE }"},
		{"", "main { " + asks + "if (k == 1) { STALE } }"},
		{"", "main { " + asks + "if (k > 1) return 0; STALE }"},
		{"edge", "main { if (argc > 1) return 0; STALE }"},
		{"edge", inherited + "main { f(u); f(u); }"},
		{"", inherited + "main { f(u); READ f(u); }"},
		{"edge", "void f(void) { STALE } main { f(); READ f(); }"},

		{"edge", dynamic + "u = malloc(sizeof(double[N][N])); " + aligned + "STALE }"},
		{"", dynamic + "u = malloc(9 * N * N * sizeof(double)); " + aligned + "STALE }"},
		{"", dynamic + "u = malloc(N * N * 8); " + aligned + "STALE }"},
		{"", dynamic + "u = malloc(N * N * sizeof(double)); " + aligned + "N = 3; STALE }"},
		{"edge", "real, allocatable :: u(:,:), v(:,:) @distribute u(block,block)@ @align v(i,j) with u(i,j)@ " +
			"read *, n; m = n + 1; allocate(u(0:m,0:m), v(0:m,0:m)); STALE; end"},
		{"edge", "call f(u, v, n); end; subroutine f(u, v, n); real*8 u(n,n), v(n,n) @inherit u, v@ STALE; end"},
		{"", "call f(u, v, 3); end; subroutine f(u, v, n); real*8 u(40,40), v(40,40) @inherit u, v@ STALE; end"},
		{"edge", "ON@ do j = 1, size(u,2); do i = 2, size(u,1); v(i,j) = u(i-1,j) END; end"},
	}, func(p *program.Program) (words string) {
		for _, bug := range p.StaleReads() {
			words += only(bug.IsCorner, "corner") + only(bug.WasRenewed, "written") +
				only(!bug.IsCorner && !bug.WasRenewed, "edge")
		}
		return words
	})
}
