package edit_test

import (
	"strings"
	"testing"
)

// inC returns a program with the arrays u and v, some lines before main, and a body. In those, FILL
// writes u, READ reads its edges after a renewal, and NEST is the loops over i and j.
func inC(before, body string) map[string]string {
	short := strings.NewReplacer(
		"FILL", "\n#pragma dvm parallel([i][j] on u[i][j])\nfor (i=0;i<N;i++) for (j=0;j<N;j++) u[i][j] = i;\n",
		"READ", "\n#pragma dvm parallel([i][j] on v[i][j]) shadow_renew(u)\n"+
			"for (i=1;i<N;i++) for (j=0;j<N;j++) v[i][j] = u[i-1][j];\n",
		"NEST", "\nfor (i=1;i<N;i++) for (j=1;j<N;j++)", "SWAPPED", "\nfor (j=1;j<N;j++) for (i=1;i<N;i++)",
		"ON", "\n#pragma dvm parallel([i][j] on v[i][j])", "BACK", "\n#pragma dvm parallel([j][i] on v[i][j])",
		"REMOTE", "\n#pragma dvm remote_access(u[][], v[][])")
	return map[string]string{"a.c": "#define N 99\n#pragma dvm array distribute[block][block]\ndouble u[N][N];\n" +
		"#pragma dvm array align([i][j] with u[i][j])\ndouble v[N][N];\nint i, j, g;\n" + short.Replace(before) +
		"\nint main(int n, char **words) { double s = 0, t = 0; int k = 0;\n" + short.Replace(body) + "\n}"}
}

func inFortran(declarations, body, after string) map[string]string {
	short := strings.NewReplacer(
		"BACK", "!dvm$ parallel (i,j) on v(i,j)\ndo i=1,9\ndo j=1,9",
		"FILL", "!dvm$ parallel (j,i) on u(i,j)\ndo j=1,9\ndo i=1,9\nu(i,j) = i\nenddo\nenddo",
		"READ", "!dvm$ parallel (j,i) on v(i,j), shadow_renew(u)\ndo j=1,9\ndo i=2,9\nv(i,j) = u(i-1,j)\nenddo\nenddo")
	return map[string]string{"a.f90": "real u(9,9), v(9,9)\n" + declarations + "\n!dvm$ distribute u(block,block)\n" +
		"!dvm$ align v(i,j) with u(i,j)\n" + short.Replace(body) + "\nend\n" + short.Replace(after)}
}

func TestWhatHidesAndWhatDoesNot(t *testing.T) {
	const get = "double get(int a, int b) { return u[a][b]; }"
	for _, c := range []struct {
		want    string // the kind of the one edit, or the reason or the cause for withholding it, or nothing
		sources map[string]string
	}{
		{"renewal", inC("", "READ READ")},
		{"renewal", inC("", "READ if (n) { printf(\"x\"); READ }")},
		{"renewal", inC("void f(void) { READ }", "READ f();")},
		{"renewal", inC("", "READ if (n) { FILL exit(1); } READ")},
		{"renewal", inC("", "READ\n#if 0\nFILL\n#endif\nREAD")},
		{"", inC("void f(void) { READ }", "READ f(); FILL f();")},
		{"", inC("", "for (;n;) { READ FILL } FILL READ")},
		{"", inC("", "READ ++u[1][1]; READ")},
		{"", inC("", "READ fread(u, 8, 1, stdin); READ")},
		{"", inC("", "if (n) goto on; READ on: ; READ")},
		{"", inC("", "switch (n) { case 1: READ case 2: READ }")},
		{"", inC("", "while (n--) { READ } READ")},
		{"", inC("", "do { if (n) break; READ } while (0); READ")},
		{"", inC("int f(void) { READ return 1; }", "k = n && f(); READ")},
		{"", inC("", "READ\n#pragma dvm redistribute(u[block][])\nREAD")},
		{"", inC("", "READ\n#pragma dvm actual(u)\nREAD")},
		{"", inC("", "READ\n#pragma dvm region\n{ READ }")},
		{"", inC("", "ON shadow_renew(u) NEST v[i][j] = 1; ON NEST v[i][j] = u[i][j+1];")},
		{"", inC("", "ON shadow_renew(u) NEST v[i][j] = u[i+k][j];")},
		{"", inC("", "ON shadow_renew(u) NEST v[i][j] = u[j][i];")},
		{"", inC("const bool up = 2;", "ON shadow_renew(u) NEST v[i][j] = u[i+up-2][j];")},
		{"", inC("", "ON shadow_renew(u) NEST v[i][j] = 1; v[4][4] = u[5][4];")},
		{"", inC("", "ON shadow_renew(u[0:1][1:1]) NEST v[i][j] = u[i+1][j]; READ")},
		{"unlisted", inC("int f(void) { FILL return 1; }", "READ double w[f()]; READ")},
		{"undeclared", inC("", "READ elsewhere(); READ")},
		{"", inC("", "READ\n#ifdef MORE\nFILL\n#endif\nREAD")},
		{"address", inC("", "double *p = &u[0][0]; READ *p = 1; READ")},
		{"unlisted", inC("void f(void) { FILL }", "void (*p)(void) = f; READ p(); READ")},
		{"missing_include", inC("#include \"absent.h\"", "READ UPDATE; READ")},
		{"renewal", inC("", "do { READ } while (n); for (;n;) for (;n;) { READ }")},
		{"renewal", inC("int f(void) { READ return 1; }", "k = f(); READ")},
		{"undeclared", inC("", "ON shadow_renew(u) NEST v[i][j] = 1; elsewhere();")},
		{"recursion", inC("void f(int d) { READ if (d) f(d - 1); READ }", "f(2);")},
		{"", inC("", "ON shadow_renew(u[n][n]) NEST v[i][j] = u[i-1][j]; READ")},
		{"", inC("", "ON shadow_renew(u[5:0][0]) NEST v[i][j] = u[i-1][j]; "+
			"ON shadow_renew(u) NEST v[i][j] = u[i+1][j];")},
		{"", inC("", "ON shadow_renew(u[1]) NEST v[i][j] = u[i][j-1];")},
		{"", inC("", "for (;n;) {\n#pragma dvm array align([i][j] with u[i][j])\ndouble u[N][N]; READ }")},
		{"", inC("", "ON shadow_renew(1) NEST v[i][j] = 1;")},
		{"", inC("#define EDGES shadow_renew(u)", "ON EDGES NEST v[i][j] = 1;")},
		{"renewal", inFortran("", "READ\nprint *, u\nREAD", "")},
		{"renewal", inFortran("", "READ\ncall elsewhere(1)\nREAD", "")},
		{"", inFortran("", "READ\nread *, u\nREAD", "")},
		{"", inFortran("", "READ\nu = 0\nREAD", "")},
		{"", inFortran("", "read (5,*,end=7) k\nREAD\n7 continue\nREAD", "")},
		{"", inFortran("", "goto (7,8) k\n8 continue\nREAD\n7 continue\nREAD", "")},
		{"", inFortran("", "READ\ncall f\nREAD\ncontains\nsubroutine f\nFILL\nend subroutine", "")},
		{"", inFortran("common /c/ u", "READ\ncall f\nREAD",
			"subroutine f\nreal w(9,9)\ncommon /c/ w\n!dvm$ distribute w(block,block)\nw(1,1) = 0\nend")},
		{"", inFortran("", "READ\ncall elsewhere(u)\nREAD", "")},
		{"address", inFortran("real w(9)\nequivalence (w, u)", "READ\nw(1) = 0\nREAD", "")},

		{"order", inC("", "BACK SWAPPED v[i][j] = u[i][j];")},
		{"order", inC("", "BACK across(v[1:1][1:1]) SWAPPED v[i][j] = v[i-1][j] + v[i][j+1];")},
		{"order", inC("", "BACK private(t) SWAPPED { if (n) t = 1; else t = 2; v[i][j] = t; }")},
		{"", inC("double w[N][N];", "BACK SWAPPED v[i][j] = w[j][i];")},
		{"order", inC("", "BACK SWAPPED v[i][j] = v[i][j-1];")},
		{"unlisted", inC("", "BACK SWAPPED v[i][j] = v[i-1][j];")},
		{"unlisted", inC("double w[N];", "BACK SWAPPED w[j] += u[i][j];")},
		{"dependence", inC("", "BACK across(v[1:1][1:1]) SWAPPED v[i][j] = v[i-1][j+1];")},
		{"dependence", inC("double w[2*N];", "BACK SWAPPED w[i+j] = u[i][j];")},
		{"dependence", inC("double f(int a, int b) { g = 0; return 1; }\ndouble w[3];",
			"BACK SWAPPED w[0] = u[i][j];")},
		{"address", inC("double w[N][N];", "BACK SWAPPED { v[i][j] = u[i][j]; w[i][j] = w[0] != 0; }")},
		{"dependence", inC("double w[N][N];", "BACK SWAPPED { v[i][j] = u[i][j]; w[i][j] = w[i+n*n][j+n*n]; }")},
		{"address", inC("struct { int x; } p[2*N];", "BACK SWAPPED p[i+j].x = u[i][j];")},
		{"order", inC("double f(double x) { double y = x; y = y * y; return y; }", "BACK SWAPPED v[i][j] = f(1);")},
		{"recursion", inC("int f(int d) { return d ? f(d - 1) : 0; }", "BACK SWAPPED v[i][j] = f(3);")},
		{"unread_directive", inC("", "BACK @ SWAPPED v[i][j] = 1;")},
		{"layout", inC("#define K j", "\n#pragma dvm parallel([K][i] on v[i][j]) SWAPPED v[i][j] = 1;")},
		{"", inC("", "\n#pragma dvm parallel([j][i][k] on v[i][j]) SWAPPED v[i][j] = 1;")},
		{"bounds", inC("", "BACK\nfor (j=0;j<N;j++) for (i=j;i<N;i++) v[i][j] = 1;")},
		{"carried", inC("", "BACK private(k) SWAPPED v[i][j] = k++;")},
		{"carried", inC("", "BACK private(t) SWAPPED { if (u[i][j]) t = 1; v[i][j] = t; }")},
		{"carried", inC("int next(void) { static int c; return ++c; }", "BACK SWAPPED v[i][j] = next();")},
		{"used_later", inC("", "BACK SWAPPED if (v[i][j] > 0) k = i; return k;")},
		{"outside", inC("", "BACK SWAPPED v[i][j] = rand();")},
		{"jump", inC("", "BACK SWAPPED { if (v[i][j]) break; }")},
		{"undeclared", inC("", "BACK SWAPPED v[i][j] = elsewhere();")},
		{"layout", inC("#define EACH(i) for (i=0;i<N;i++)", "BACK\nEACH(j) EACH(i) v[i][j] = 1;")},
		{"missing_module", inFortran("use absent\ninteger i, j", "BACK\nw(i+j) = u(i,j)\nenddo\nenddo", "")},
		{"order", inFortran("", "BACK\nv(i,j) = u(i,j)\nenddo\nenddo", "")},
		{"address", inC("double w[N][N];", "double *p = w[0]; BACK SWAPPED w[i][j] = *p;")},
		{"moves_call", inC("", "BACK private(t) SWAPPED { t = j; v[i][j] = u[i][j] * exp(t); }")},
		{"moves_call", inC("double f(int a, int b) { return a * exp(b); }", "BACK SWAPPED v[i][j] = f(i, j);")},
		{"order", inC("", "BACK SWAPPED v[i][j] = u[i][j] * exp(i) * exp(s) * fabs(j);")},
		{"single_precision", inC("float f;", "BACK reduction(sum(f)) SWAPPED f += v[i][j];")},
		{"lacks_clause", inC("", "BACK reduction(max(s)) SWAPPED s += v[i][j];")},
		{"layout", inC("", "BACK\nfor (j=0;j<N;j++)\n#undef N\n#define N 5\nfor (i=0;i<N;i++) v[i][j] = 1;")},
		{"overlap", inC("double w[N][N];\nvoid f(double a[N][N]) { BACK SWAPPED a[i][j] = w[i-1][j+1]; }", "f(w);")},

		{"reduction", inC("", "REMOTE NEST if (u[i][j] > s) s = u[i][j];")},
		{"reduction", inC("", "REMOTE NEST { t = u[i][j] - v[i][j]; s = s + t * t; } t = 0; return t;")},
		{"used_later", inC("", "REMOTE NEST { t = u[i][j]; s += t; } return t;")},
		{"used_later", inC("int f(void) { return i; }", "REMOTE NEST s += u[i][j]; return f();")},
		{"carried", inC("", "REMOTE NEST k += u[i][j];")},
		{"carried", inC("", "REMOTE NEST s = u[i][j] - s;")},
		{"carried", inC("", "REMOTE NEST { s += u[i][j]; t += s; }")},
		{"carried", inC("", "REMOTE NEST { s += u[i][j]; s *= 2; }")},
		{"ties", inC("", "REMOTE NEST if (u[i][j] > s) { s = u[i][j]; k = i; }")},
		{"carried", inC("", "REMOTE NEST if (u[i][j] != s) s = u[i][j];")},
		{"carried", inC("", "REMOTE NEST if (u[i][j] > s) s = v[i][j];")},
		{"carried", inC("", "REMOTE NEST { double a = s, b = u[i][j]; s += b; }")},
		{"carried", inC("", "REMOTE NEST { double a; a += s; s += u[i][j]; }")},
		{"reduction", inC("unsigned m;", "REMOTE NEST k += (u[i][j] > 0) * m;")},
		{"carried", inC("", "REMOTE NEST { double a = u[i][j]; s += a; a += s; }")},
		{"unlisted", inC("complex_t z;", "BACK reduction(sum(z)) SWAPPED z += v[i][j];")},
		{"reduction", inC("", "REMOTE NEST k += u[i][j] > 0;")},
		{"address", inC("", "double *p = &t; REMOTE NEST { t = u[i][j]; s += t; } return *p;")},
		{"unlisted", inC("", "MPI_Comm_rank(MPI_COMM_WORLD, &k); REMOTE NEST if (k == 0) s += u[i][j];")},
		{"nothing_reduced", inC("", "REMOTE NEST t = u[i][j];")},
		{"unmovable", inC("", "REMOTE\nwhile (n--) s += u[n][n];")},
		{"not_local", inC("", "REMOTE NEST s += u[0][0];")},
		{"not_local", inC("", "REMOTE NEST s += u[2*i][j];")},
		{"not_local", inC("", "REMOTE NEST s += u[i][j] * v[j][i];")},
		{"not_local", inC("", "REMOTE NEST s += u[i][j] - u[i-1][j];")},
		{"outside", inC("", "REMOTE NEST { s += u[i][j]; putchar(1); }")},
		{"side_effect", inC("double h[9];", "REMOTE NEST { s += u[i][j]; h[i % 9] = 1; }")},
		{"bounds", inC("", "REMOTE\nfor (i=0;i<N;i++) for (j=0;j<i;j++) s += u[i][j];")},
		{"reduction", inC("", "REMOTE NEST if (i > 1) s += u[i-1][j];")},
		{"may_not_exist", inC("", "REMOTE NEST if (i > 1) s += u[i-2][j];")},
		{"single_precision", inC("float f;", "REMOTE NEST f += u[i][j];")},
		{"reduction", inC("float f;", "REMOTE NEST f = u[i][j] > f ? u[i][j] : f;")},
		{"nan", inC("", "REMOTE NEST s = s > u[i][j] ? s : u[i][j];")},
		{"name_changes", inC("int f(void) { return j; }", "REMOTE NEST s += u[i][j] * f();")},
		{"unmovable", inC("", "enum { K = 2 }; REMOTE NEST s += K * u[i][j];")},
		{"unmovable", inC("", "REMOTE\nfor (i=0;i<N;i++) { for (j=0;j<N;j++) s += u[i][j]; ; }")},
		{"unmovable", inC("", "REMOTE\nfor (i=0;(i)<N;i++) s += u[i][0];")},
		{"unmovable", inC("#define ADD s += u[i][j];", "REMOTE NEST ADD")},
		{"unmovable", inC("", "REMOTE NEST {\n#if 1\ns += u[i][j]; }\n#endif")},
		{"unmovable", inC("", "REMOTE NEST s += u[i][j] * g;\n#define g 1")},
		{"layout", inC("", "if (n) NEST {\n#pragma dvm remote_access(u[i][j])\n{ s += u[i][j]; } }")},
		{"not_local", inC("", "NEST {\n#pragma dvm remote_access(u[i][j])\n{ s += u[i][j]; } s += v[i][j]; }")},
		{"outside", inC("", "REMOTE NEST { s += u[i][j];\n#pragma dvm get_actual(v)\n}")},

		{"inline", inC(get, "ON NEST v[i][j] = get(i, j);")},
		{"inline", inC("double f(int a, double x) { return u[a][a] * x; }", "ON NEST v[i][j] = f(i, exp(s));")},
		{"repeats_call", inC("double g2(int a, double x) { return u[a][a] * x * x; }\n"+
			"double f(int a, double x) { return g2(a, x); }", "ON NEST v[i][j] = f(i, exp(s));")},
		{"repeats_call", inC("double f(int a) { double r = exp(u[a][a]); return r * r; }", "ON NEST v[i][j] = f(i);")},
		{"no_expression", inC("double f(int a) { return u[a][a++]; }", "ON NEST v[i][j] = f(i);")},
		{"name_changes", inC("double f(int a) { return u[a][a] * M_PI; }", "ON NEST v[i][j] = f(i) + (u[i][j] = 1);")},
		{"name_changes", inC("double f(int a) { return u[a][a] * g; }", "int g = 2; ON NEST v[i][j] = f(i);")},
		{"", inC("double f(double x) { return x; }", "ON NEST v[i][j] = f(u[i][j]);")},
		{"side_effect", inC(get, "ON private(k) NEST v[i][j] = get(i, k++);")},
		{"layout", inC(get+"\n#define HERE get(i, j)", "ON NEST v[i][j] = HERE;")},
		{"layout", inC(get+"\n#define BOTH i, j", "ON NEST v[i][j] = get(BOTH);")},
		{"", inFortran("", "!dvm$ parallel (j) on v(1,j)\ndo j=1,9\nv(1,j) = f(j)\nenddo\ncontains\n"+
			"function f(k)\nf = u(1,k)\nend function", "")},
		{"no_expression", inC("double f(int a) { if (a) return 0; return u[a][a]; }", "ON NEST v[i][j] = f(i);")},
		{"name_changes", inC("double f(int a) { return u[a][j]; }", "ON NEST v[i][j] = f(i);")},
		{"name_changes", inC("double t;\ndouble f(int a) { return u[a][a] * t; }", "ON NEST v[i][j] = f(i);")},
		{"name_changes", inC("#define AT u[a][a]\ndouble f(int a) { return AT; }", "ON NEST v[i][j] = f(i);")},
		{"name_changes", inC("#define M 1\ndouble f(int a) { return u[a][M]; }\n#undef M\n#define M 2",
			"ON NEST v[i][j] = f(i);")},
		{"name_changes", inC("double f(int a) { return u[a][a] * g; }", "ON NEST { double g = f(i); v[i][j] = g; }")},
		{"name_changes", inC("double f(int a) { return u[a][a] * g; }\n#define TWO(x) { t = x; { int g; t = x; } }",
			"ON NEST TWO(f(i))")},
		{"inline", inC(get+"\n#define TWO(x) (x + x)", "ON NEST v[i][j] = TWO(get(i, j));")},
		{"layout", inC(get+"\n#define TWO(x) (x + sizeof(#x))", "ON NEST v[i][j] = TWO(get(i, j));")},
		{"layout", inC(get+"\ndouble myget(int a, int b) { return 1; }\n#define TWO(x) (x + my##x)",
			"ON NEST v[i][j] = TWO(get(i, j));")},
		{"unlisted", inC("real_t f(int a) { return u[a][a]; }", "ON NEST v[i][j] = f(i);")},
	} {
		if got, _, _ := strings.Cut(offered(c.sources, true), " "); got != c.want {
			t.Errorf("got %q, want %q, in %v", offered(c.sources, true), c.want, c.sources)
		}
	}
}

func TestASharedFileMustSuitEveryProgram(t *testing.T) {
	sources := inC("void f(void);", "READ f();")
	declarations, _, _ := strings.Cut(sources["a.c"], "int main")
	sources["f.c"], _, _ = strings.Cut(inC("void f(void) { READ }", "")["a.c"], "int main")
	if got := offered(sources, false); !strings.HasPrefix(got, "renewal") {
		t.Errorf("one program gets %q", got)
	}
	sources["b.c"] = declarations + "int main(void) { f(); }"
	if got := offered(sources, true); got != "shared" {
		t.Errorf("two programs get %q", got)
	}
}

func TestNoReductionWhereNoParallelLoopMayBegin(t *testing.T) {
	const inner = "double sum(void) { double s = 0; int i, j; REMOTE NEST s += u[i][j]; return s; }\n"
	const total = inner + "double total(void) { return sum(); }"
	const function = "function top(u)\nreal u(9,9)\n!dvm$ inherit u\ntop = 0\ndo i=1,9\n" +
		"!dvm$ remote_access (u(i,1))\ntop = max(top, u(i,1))\nenddo\nend"
	for _, c := range []struct {
		want    string
		sources map[string]string
	}{
		{"reduction", inC(total, "s = total(); printf(\"%g\", total());")},
		{"unlisted", inC(total, "\n#pragma dvm region\n{\n#pragma dvm host_section\n{ s = total(); } }")},
		{"unlisted", inC(total, "v[0][0] = total();")},
		{"unlisted", inC(total, "ON NEST s = total();")},
		{"reduction", inFortran("", "x = top(u)", function)},
		{"unlisted", inFortran("", "print *, top(u)", function)},
	} {
		if got := offered(c.sources, true); !strings.HasPrefix(got, c.want) || c.want == "unlisted" &&
			offered(c.sources, false) != "" {
			t.Errorf("got %q, want %q, in %v", got, c.want, c.sources)
		}
	}
}

func TestOnlyWholeAllocatedArraysEnterAParallelLoop(t *testing.T) {
	const sum, fresh = "REMOTE NEST s += w[i] * u[i][j];", "w = malloc(8 * N);"
	const dot = "double dot(double w[N]) { double s = 0; int i, j; " + sum + " return s; }"
	const get = "double *w; double get(int a, int b) { return g ? w[a] : u[a][b]; }"
	const call = "ON NEST v[i][j] = get(i, j);"
	const declared = "real*8, allocatable :: c(:)\nreal*8 s\n!dvm$ distribute c(block)"
	const loop = "\ndo i=1,m\n!dvm$ remote_access (c(i))\ns = s + c(i)\nenddo"
	for _, c := range []struct {
		want    string
		sources map[string]string
	}{
		{"reduction", inC("double *w;", fresh+sum)},
		{"reduction", inC("double *w;", "if (n) "+fresh+" else w = calloc(N, 8);"+sum)},
		{"reduction", inC("double *w; void f(void) {"+fresh+"} void set(void) { f(); }", "set();"+sum)},
		{"reduction", inC(dot, "double *"+fresh+" s = dot(w);")},
		{"reduction", inC(dot, "double w[N]; s = dot(w);")},
		{"unallocated", inC("double *w;", "if (n) "+fresh+sum)},
		{"unallocated", inC("double *w;", "n && (w = malloc(8 * N));"+sum)},
		{"unallocated", inC("double *w; void set(void) { if (g) return; "+fresh+"}", "set();"+sum)},
		{"unallocated", inC("double *w; void set(void) { if (g) set(); else if (i) "+fresh+"}", "set();"+sum)},
		{"unallocated", inC(dot, "double *w = 0; s = dot(w); "+fresh+" s = dot(w);")},
		{"reduction", inC("double *w = NULL;", fresh+sum+"free(w); w = NULL;")},
		{"reduction", inC("double *w; void f(void) { if (g) { free(w); "+fresh+"} }", fresh+"f();"+sum)},
		{"unallocated", inC("double *w;", fresh+"if (n) free(w);"+sum)},
		{"unallocated", inC("double *w;", fresh+"if (n) w = NULL;"+sum)},
		{"unallocated", inC("double *w;", fresh+"while (n) {"+sum+"free(w); }")},
		{"unallocated", inC("double *w; void f(void) { free(w); } void drop(void) { f(); }", fresh+"drop();"+sum)},
		{"unallocated", inC("double *w; void drop(double *p) { free(p); }", fresh+"drop(w);"+sum)},
		{"unallocated", inC(dot, "double *"+fresh+"free(w); s = dot(w);")},
		{"unallocated", inFortran(declared, "allocate(c(m))\nif (m == 0) deallocate(c)"+loop, "")},
		{"address", inC(dot, "s = dot(0);")},
		{"address", inC(dot, "double w[2*N]; s = dot(w + N);")},
		{"address", inC("double *w;", fresh+" w = w + 1;"+sum)},
		{"inline", inC(get, fresh+call)},
		{"unallocated", inC(get, "if (g) "+fresh+call)},
		{"reduction", inFortran(declared, "allocate(c(m))"+loop, "")},
		{"unallocated", inFortran(declared, "if (m > 0) allocate(c(m))"+loop, "")},
	} {
		if got, _, _ := strings.Cut(offered(c.sources, true), " "); got != c.want {
			t.Errorf("got %q, want %q, in %v", got, c.want, c.sources)
		}
	}
}

func TestNoReductionIntoAResultWhoseTypeDVMLoses(t *testing.T) {
	const body = "\nreal w(9,9)\n!dvm$ inherit w\nf = 0\ndo i=1,9\n!dvm$ remote_access (w(i,1))\n" +
		"f = f + w(i,1)\nenddo\nend function"
	for _, c := range []struct {
		want    string
		sources map[string]string
	}{
		{"unlisted", inFortran("", "x = f(u)\ncontains\nreal*8 function f(w)"+body, "")},
		{"unlisted", inFortran("", "x = g(u)\ncontains\nreal*8 function g(w) result(f)"+body, "")},
		{"reduction", inFortran("", "x = f(u)\ncontains\nfunction f(w)\nreal*8 f"+body, "")},
		{"reduction", inFortran("real*8 f", "x = f(u)", "real*8 function f(w)"+body)},
		{"reduction", inFortran("", "call g(u)", "module m\ncontains\nreal*8 function f(w)"+body+
			"\nend module\nsubroutine g(w)\nuse m\nreal w(9,9)\n!dvm$ inherit w\nx = f(w)\nend")},
	} {
		if got, _, _ := strings.Cut(offered(c.sources, true), " "); got != c.want {
			t.Errorf("got %q, want %q, in %v", got, c.want, c.sources)
		}
	}
}
