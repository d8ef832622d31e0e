package program_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
)

func TestWhichRenewalsAreNeeded(t *testing.T) {
	const idle = "ON shadow_renew(u) NEST v[i][j] = 1; "
	const wide = "#define N 40\n@array distribute[block][block], shadow[2][2]@ double u[N][N], v[N][N]; int i, j; "
	const far = "ON shadow_renew(u) NEST v[i][j] = u[i-2][j]; "
	cases := strings.Repeat("if (g) break; ", 12)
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
		{"needed", "main { ON shadow_renew(u) remote_access(u[][]) NEST v[i][j] = u[i-1][j]; }"},
		{"needed", "main { " + idle + "ON remote_access(u[i-1][j]) NEST v[i][j] = u[i-1][j]; }"},
		{"unread", "main { ON shadow_renew(u) remote_access(u[][]) NEST v[i][j] = u[i][j]; }"},
		{"unread", "ON, shadow_renew(u), remote_access(u(:,:)) NEST v(i,j) = u(i-1,j) END; end"},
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

		{"needed needed", "main { READ @region out(u)@ { } READ }"},
		{"needed fresh", "main { READ @actual(t)@ READ }"},
		{"needed needed", "main { READ ON NEST u[i][j] = u[i][j] + 1; READ }"},
		{"needed needed", "main { READ ON NEST { u[i][j] = 1; t = u[i][j]; } READ }"},
		{"needed needed", "main { READ ON remote_access(u[][]) NEST u[i][j] = 1; READ }"},
		{"needed needed", "main { READ memset(u, 0, 8); READ }"},
		{"needed", "main { " + idle + "ON NEST for (k = 0; k < 2; k++) t = u[i+k][j]; }"},
		{"needed", "main { " + idle + "ON NEST for (k = 0; k < 2; k++) t = u[i-k][j]; }"},
		{"needed", "main { " + idle + "\n#ifndef X\n@remote_access(u[2][1])@\n#endif\n{ t = u[2][1]; } }"},
		{"needed", "ON, shadow_renew(u) NEST END; t = sum(u); end"},
		{"needed", "ON, shadow_renew(u) NEST END; v = u; end"},
		{"unread", "ON, shadow_renew(u) NEST END; print *, u; end"},
		{"needed", "main { " + idle + "printf(\"\", u[2][1]); }"},
		{"unread", "main { " + idle + "fwrite(u, 1, 1, stdout); }"},
		{"needed needed", "main { ON shadow_renew(u[1]) NEST t = u[i-1][j]; READ }"},
		{"needed needed", "main { ON shadow_renew(u[1:k][1]) NEST t = u[i-1][j]; READ }"},
		{"needed needed", "main { ON shadow_renew(u[-1:1][1]) NEST t = u[i+1][j]; " +
			"ON shadow_renew(u) NEST t = u[i+1][j]; }"},
		{"needed needed", "main { ON shadow_renew(u[5][1]) NEST t = u[i-5][j]; " +
			"ON shadow_renew(u[6][1]) NEST t = u[i-6][j]; }"},
		{"needed", "main { ON shadow_renew(u[k:1][1]) NEST t = u[i-1][j]; }"},
		{"needed fresh", declared + "main { ON shadow_renew(u[1][1]) NEST t = u[i-1][j]; " +
			"ON shadow_renew(u[1][1]) NEST t = u[i-1][j]; } // distribute"},
		{"needed needed", declared + "main { ON shadow_renew(u[1][1](corner)) NEST t = u[i-1][j-1]; " +
			"ON shadow_renew(u[1][1](corner)) NEST t = u[i-1][j-1]; } // distribute"},
		{"needed needed", "subroutine f(u, v); parameter (n=40); real*8 u(n,n), v(n,n) @inherit u, v@ " +
			"ON, shadow_renew(u(1,1)) NEST t = u(i-1,j) END; " +
			"ON, shadow_renew(u) NEST t = u(i-2,j) END; end ! distribute"},
		{"needed", "real u(3,3,3,3,3,3) @distribute u(*,*,*,*,*,block)@ " +
			"@parallel (i) on u(1,1,1,1,1,i), shadow_renew(u)@ do i = 2, 3; t = u(1,1,1,1,1,i-1); enddo; end"},
		{"needed fresh", "main { READ if (k) { READ } }"},
		{"needed fresh fresh", "main { READ while (k) { if (g) { READ } else { while (argc) { READ } } } }"},
		{"needed needed", "main { READ while (k) { while (g) { READ } if (argc) { FILL } } }"},
		{"needed needed", "main { READ if (k) goto b; a: READ b: if (g) { FILL } if (argc) goto a; }"},
		{"needed needed", "main { READ if (k) { FILL } else if (g) t = 1; else if (argc) t = 2; else s = 1; READ }"},
		{"needed needed", "void f(void) { u[0][0] = 1; } void h(void) { f(); } main { READ h(); READ }"},
		{"needed undeclared", "void f(void) { OTHER; g = 1; } void h(void) { f(); } main { READ h(); READ }"},
		{"needed needed", "int f(void) { FILL } int h(void) { READ } main { f() + h(); READ }"},
		{"needed needed", "int f(void) { FILL } int h(void) { READ } main { int a = f(), b = k && h(); READ }"},
		{"needed needed", "int f(void) { FILL } int h(int a) { READ } main { h(f()); READ }"},
		{"needed fresh", "int f(void) { READ } main { k = f(); READ }"},
		{"needed recursion", "void f(void) { READ if (g) f(); READ } main { f(); }"},
		{"needed unlisted", "READ; do 1 k = 1, 2; if (t > 0) goto 1; " +
			"ON, shadow_renew(u)@ do 1 j = 1, n; do 1 i = 2, n; t = u(i-1,j); 1 continue; end"},
		{"needed fresh", "void f(void); main {\nARRAYS READ f(); READ }"},
		{"needed needed", "@array distribute[block]@ double *u; int i; main { u = malloc(80); " +
			"@parallel([i] on u[i]) shadow_renew(u)@ for (i = 1; i < 9; i++) t = u[i-1]; u = malloc(80); " +
			"@parallel([i] on u[i]) shadow_renew(u)@ for (i = 1; i < 9; i++) t = u[i-1]; }"},
		{"needed needed", "call f; call f; end; subroutine f; ARRAYS if (k > 0) then; READ; else; READ; endif; end"},
		{"needed needed", "void f(void) { READ } main { READ if (k) f(); FILL while (g) f(); }"},

		{"needed needed", declared + "main { ON shadow_renew(u) NEST t = u[i-1][j]; " +
			"ON shadow_renew(u) NEST t = u[i-1][j]; } ----\n@array distribute[block][block], shadow[k][k]@ " +
			"double u[40][40], v[40][40];"},
		{"needed fresh needed", "main { READ READ FILL READ }"},
		{"needed needed", "main { READ if (k) { if (g) { if (argc) { FILL } } } READ }"},
		{"needed needed", "main { if (k) goto b; a: READ b: if (g) goto c; goto a; c: if (argc) goto b; READ }"},
		{"needed", "main { @region shadow_renew(u)@ { t = 1; } }"},
		{"needed fresh", "main {\nARRAYS READ while (k) { READ } }"},
		{"needed needed", "main { while (k) { " +
			"@array distribute[block][block]@ double u[N][N]; if (g) { READ } READ } }"},

		{"needed needed", "main { READ do { " + cases + "FILL } while (0); READ }"},
		{"needed needed", "main { do { " + cases + "READ } while (0); READ }"},
		{"needed fresh", "main { FILL do { READ " + cases + "} while (0); READ }"},
		{"needed needed", "main { if (k) goto b; READ a: READ c: if (g) goto a; return 0; b: t = 1; goto c; }"},
		{"needed needed", "main { if (k) { READ a: t = 1; READ } else t = 2; if (g) goto a; }"},
		{"needed needed", "main { if (k) { READ a: t = 1; if (g) { READ } } else t = 2; if (g) goto a; }"},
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

// The graphs are solved sparsely, by dominance. A plain search of the jumps must give the same.
func TestRenewalsAmongRandomJumps(t *testing.T) {
	const blocks = 12
	actions := []string{"READ", "READ", "FILL", "", "", "", "", ""}
	for seed := range uint64(300) {
		random, text := rand.New(rand.NewPCG(seed, 0)), "main { "
		var action [blocks]string
		var target [blocks]int
		for i := range blocks {
			action[i], target[i] = actions[random.IntN(len(actions))], random.IntN(blocks)
			text += fmt.Sprintf("at%d: ; %s if (k) goto at%d; ", i, action[i], target[i])
		}
		var isStale [blocks + 1]bool
		var outdate func(block int)
		leave := func(block int) {
			outdate(block + 1)
			outdate(target[block])
		}
		outdate = func(block int) {
			wasStale := isStale[block]
			isStale[block] = true
			if !wasStale && block < blocks && action[block] != "READ" {
				leave(block)
			}
		}
		outdate(0)
		for i := range blocks {
			if action[i] == "FILL" {
				leave(i)
			}
		}
		renewals := expand(text + "}").Renewals()
		for i := range blocks {
			if action[i] != "READ" {
				continue
			}
			if isNeeded := renewals[0].IsNeeded == program.Yes; isNeeded != isStale[i] {
				t.Fatalf("%s\nblock %d: its renewal is needed: %v", text, i, isNeeded)
			}
			renewals = renewals[1:]
		}
	}
}
