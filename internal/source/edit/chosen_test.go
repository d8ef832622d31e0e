package edit_test

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestWhatIsMadeOfAChosenConstantIsChosenToo(t *testing.T) {
	const chosen = "#ifdef UP\nenum { K = 1 };\n#else\nenum { K = 0 };\n#endif\n"
	const shifted = "#pragma dvm array align([i][j] with u[i+K][j])\ndouble w[N-1][N];"
	const sized = "#pragma dvm array distribute[block][block]\ndouble w[N+K*N][N];"
	for _, c := range []struct{ kind, before, body string }{
		{"renewal", "const int k2 = K;", "ON shadow_renew(u) NEST v[i][j] = u[i-k2][j];"},
		{"renewal", shifted, "ON shadow_renew(w) NEST v[i][j] = w[i][j];"},
		{"renewal", "", "\n#pragma dvm parallel([i][j] on u[i-K][j]) shadow_renew(u) NEST t = u[i][j];"},
		{"reduction", sized, "\n#pragma dvm remote_access(u[][], w[][]) NEST s += u[i][j] * w[i][j];"},
	} {
		clitest.Equal(t, c.kind, verdictOf(inC("enum { K = 0 };\n"+c.before, c.body)))
		clitest.Equal(t, "", offered(inC(chosen+c.before, c.body), false))
		clitest.Equal(t, "", offered(inC("#ifndef K\nenum { K = 0 };\n#endif\n"+c.before, c.body), false))
	}
}

func TestAMacroThatFlagsChooseMayDifferBetweenFiles(t *testing.T) {
	const standard = "#ifndef C\n#define C 2\n#endif\n"
	const chosen = "#ifdef UP\n#define C 5\n#else\n#define C 2\n#endif\n"
	const included = "#include \"c.h\"\n"
	for _, c := range [][3]string{
		{"inline", standard, standard}, {"inline", included, included}, {"name_changes", standard, chosen},
	} {
		sources := with(inC(c[1]+"double f(int a);", "ON NEST v[i][j] = f(i);"), "c.h", chosen,
			"f.c", withoutMain(c[2]+"double f(int a) { return C * u[a][a]; }"))
		clitest.Equal(t, c[0], verdictOf(sources))
	}
}

func TestAnInlinedNumberKeepsItsMeaning(t *testing.T) {
	const before = "#ifndef H\n#define H 2.0\n#endif\ndouble f(int k, double h) { return u[0][0] * (k+1) / h; }"
	patched, _ := patch(t, "a.c", inC(before, "ON NEST t = f(0xE, H);")["a.c"])
	clitest.Contains(t, patched, "((0xE)+1) / ((double)(H))")
}
