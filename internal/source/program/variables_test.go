package program_test

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
)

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

		{"s reduced sum", "main { ON NEST s = s - t; }"},
		{"s carried", "main { ON NEST s = -s; }"},
		{"s carried", "main { ON NEST s = s * -t + 1; }"},
		{"s carried", "main { ON NEST s = pow(s, 2); }"},
		{"s carried", "main { ON NEST s += 1, t; }"},
		{"s carried", "main { ON NEST s = t == s ? t : s; }"},
		{"s carried", "main { ON NEST s = k ? t : s; }"},
		{"s carried", "main { ON NEST s = g > s ? t : s; }"},
		{"s carried", "main { ON NEST s = t > g ? t : s; }"},
		{"s carried", "main { ON NEST if (s > t) s = t > 1 ? s : 0; }"},
		{"s carried", "main { ON NEST while (t > s) s = t; }"},
		{"s carried", "main { ON NEST { if (t > s) { s = t; up: k; } if (g) goto up; } }"},
		{"s carried", "main { ON NEST { if (k) goto in; if (t > s) in: { s = t; } } }"},
		{"s carried", "main { ON NEST if (t > s) { s = t; sin(t); } }"},
		{"s reduced max", "main { ON NEST if (t > s) { s = t; ; } }"},
		{"k carried", "main { ON NEST k = k || g; }"},
		{"k reduced product", "main { ON NEST k *= 2L; }"},
		{"l carried", "main { long l; unsigned long m; ON NEST if (m > l) l = m; }"},
		{"c carried", "main { short c; ON NEST if (k > c) c = k; }"},
		{"b carried", "#include <stdbool.h>\nARRAYS main { bool b; ON NEST b -= k; }"},
		{"g carried in call", "void f(void) { g += 1; } main { ON NEST { f(); g += 1; } }"},
		{"g carried in call", "int f(void) { return g; } main { ON NEST g += f(); }"},
		{"r address", "struct { int a, b; } r; main { ON NEST { r.a = 1; if (r.b); } }"},
		{"s carried", "ON NEST s = max(s, t); call f(s) END; end; subroutine f(x); x = max(x, 1.); end"},
		{"t carried", "ON NEST call f(t); if (t > 0) continue END; end; subroutine f(x); if (k > 0) x = 1; end"},
		{"c carried", "character*4 c; ON NEST c(1:1) = 'a'; if (c == 'b') continue END; end"},
		{"t carried", "ON NEST if (k) 1, 2, 2; 1 t = 1; 2 if (t > 0) continue END; end"},
		{"t carried", "main { ON NEST { switch (k) { default: t = 2; case 1: ; } if (t); } }"},
		{"t private", "main { ON NEST { switch (k) { default: t = 2; break; case 1: t = 1; } if (t); } }"},
		{"k private, t carried", "main { ON NEST { for (k = 0; k < g; k++) t = 1; if (t); } }"},
		{"k private, t carried", "ON NEST do k = 1, m; t = 1; enddo; if (t > 0) continue END; end"},
		{"v address", "main { double *p = v[0]; ON NEST v[i][j] = 1; }"},
		{"p inner address", "main { ON NEST { double *p = &t; p[0] = 1; } }"},

		{"w shared", scratch + "w[0] = 1; if (w[0] + w[g - g + k]); } }"},
		{"k private, w shared", scratch + "for (k = 0; k < g; k++) w[k] = 1; if (w[0]); } }"},
		{"k private, w shared", scratch + "for (k = g; k < 4; k++) w[k] = 1; if (w[3]); } }"},
		{"w shared, k private", scratch + "w[0] = 1; for (k = 0; k <= g; k++) if (w[k]); } }"},
		{"w shared, k private", scratch + "w[0] = 1; for (k = g; k <= 0; k++) if (w[k]); } }"},
		{"k private, w shared", scratch + "for (k = 0; k < 4; k++) { if (g) continue; w[k] = 1; } if (w[1]); } }"},
		{"k private, g private, w shared", scratch + "for (k = 0; k < 4; k++) for (g = 0; g < argc; g++) " +
			"w[k] = 1; if (w[1]); } }"},
		{"k private, w shared", "main { double w[2][2]; " +
			"ON NEST { for (k = 0; k < 2; k++) w[k][k] = 1; if (w[0][1]); } }"},
		{"w shared", "real w(2); ON NEST w(1) = 1; if (sum(w) > 0) continue END; end"},
		{"w shared", "real w(2); ON NEST w(1:1) = 1; if (w(2) > 0) continue END; end"},

		{"s carried", "main { ON NEST s = fmaxf(s, t); }"},
		{"f reduced min", "main { float f = 0; ON NEST f = fminf(f, t); }"},
		{"s carried", "main { ON NEST s = fmax(s, t) + 1; }"},
		{"s carried", "main { ON NEST s = s > s ? s : s; }"},
		{"s carried", "main { ON NEST s = s < t ? g : s; }"},
		{"s carried", "main { ON NEST { if (k) goto in; if (t > s) { in: ; s = t; } } }"},
		{"k carried", "main { ON NEST k = k && g; }"},
		{"w shared", scratch + "w[0] = 1; if (k) w[1] = 1; if (w[0] + w[1]); } }"},
		{"k private, w shared", scratch + "for (k = 0; k < 4; k++) w[g] = 1; if (w[1]); } }"},
		{"w shared in call", "double w[2]; void f(void) { w[0] = 1; } main { ON NEST { f(); if (w[1]); } }"},
		{"t private", "main { ON NEST { goto in; if (t); in: t = 1; } }"},

		{"k private, w shared", scratch + "for (k = 0; k < 4; k++) { if (g) goto on; w[k] = 1; on: ; } if (w[1]); } }"},
		{"k carried, w shared", scratch + "if (g) goto in; for (k = 0; k < 4; k++) { w[k] = 1; in: ; } if (w[1]); } }"},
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
