package program_test

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/program"
)

// The tables of these tests have programs in short. A text with "main {" is C, and any other Fortran, with a
// semicolon for a line end. Both have the arrays u and v, 40 by 40, and these words:
//
//	ON clauses NEST  a parallel loop on v over all but the border; in Fortran, END ends it
//	FILL             one that writes all of u
//	READ             one that renews u and reads its edge; STALE is the same without the renewal
//	@ ... @          a directive
//	----             the beginning of another file
var (
	shortC = strings.NewReplacer(
		"main {", "int main(int argc, char **argv) { double s = 0, t = 0; int k = 0;",
		"ARRAYS", "#define N 40\n@array distribute[block][block]@ double u[N][N];\n"+
			"@array align([i][j] with u[i][j])@ double v[N][N];\nint i, j, g;\n",
		"FILL", "@parallel([i][j] on u[i][j])@ for (i=0;i<N;i++) for (j=0;j<N;j++) u[i][j] = i;",
		"READ", "@parallel([i][j] on v[i][j]) shadow_renew(u)@ "+
			"for (i=1;i<N;i++) for (j=0;j<N;j++) v[i][j] = u[i-1][j];",
		"STALE", "@parallel([i][j] on v[i][j])@ for (i=1;i<N;i++) for (j=0;j<N;j++) v[i][j] = u[i-1][j];",
		"ON", "@parallel([i][j] on v[i][j])", "NEST", "@ for (i=2;i<N-2;i++) for (j=2;j<N-2;j++)",
		"LOOPS", "for (i=2;i<N-2;i++) for (j=2;j<N-2;j++)")
	shortFortran = strings.NewReplacer(
		"ARRAYS", "parameter (n=40); real*8 u(n,n), v(n,n) @distribute u(block,block)@ @align v(i,j) with u(i,j)@",
		"FILL", "@parallel (j,i) on u(i,j)@ do j=1,n; do i=1,n; u(i,j) = i; enddo; enddo",
		"READ", "@parallel (j,i) on v(i,j), shadow_renew(u)@ do j=1,n; do i=2,n; v(i,j) = u(i-1,j); enddo; enddo",
		"STALE", "@parallel (j,i) on v(i,j)@ do j=1,n; do i=2,n; v(i,j) = u(i-1,j); enddo; enddo",
		"ON", "@parallel (j,i) on v(i,j)", "NEST", "@ do j=3,n-2; do i=3,n-2;", "END", "; enddo; enddo",
		"LOOPS", "do j=3,n-2; do i=3,n-2;")
)

// expand returns the program of such a text. Unless that says where, the arrays come first.
func expand(text string) *program.Program {
	short, sentinel, ending := shortFortran, "\n!dvm$ ", ".f90"
	if strings.Contains(text, "main {") {
		short, sentinel, ending = shortC, "\n#pragma dvm ", ".c"
	}
	hasOwnArrays := strings.Contains(strings.ReplaceAll(text, "redistribute", ""), "distribute")
	if !hasOwnArrays && !strings.Contains(text, "ARRAYS") {
		text = "ARRAYS " + text
	}
	sources := map[string]string{}
	for number, file := range strings.Split(short.Replace(text), "----") {
		source := ""
		for i, part := range strings.Split(file, "@") {
			source += []string{"\n", sentinel}[i%2] + strings.TrimLeft(part, " ")
		}
		sources[string(rune('a'+number))+ending] = source
	}
	return corpus.Programs(sources)[0]
}

// check compares what a function says of each program of a table with the table's words.
func check(t *testing.T, table [][2]string, describe func(p *program.Program) string) {
	t.Helper()
	for _, row := range table {
		if got := describe(expand(row[1])); got != row[0] {
			t.Errorf("%s\n got %q\nwant %q", row[1], got, row[0])
		}
	}
}

func lastNest(p *program.Program) *program.Nest { return p.Nest(loops(p)[len(loops(p))-1]) }

func only(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
