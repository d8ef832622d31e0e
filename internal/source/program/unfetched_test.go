package program_test

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
)

func elementsOf(reads []program.Access) string {
	var all []string
	for _, a := range reads {
		all = append(all, a.Expr.Source())
	}
	return strings.Join(all, " ")
}

func TestReadsAtComputedSubscripts(t *testing.T) {
	check(t, [][2]string{
		{"u[(i+N-1)%N][j]", "main { ON NEST t = u[(i+N-1)%N][j] + u[(i+1)%N][j]; }"},
		{"u[k][j]", "main { ON NEST { k = i - 1; if (i == 0) k = N - 1; t = u[k][j]; } }"},
		{"u[N-1-i][j]", "main { ON NEST t = u[N-1-i][j]; }"},
		{"", "main { ON NEST { k = i - 1; t = u[k][j+1]; } }"},
		{"", "main { ON NEST for (k = -1; k < 2; k++) t = u[i+k][j]; }"},
		{"", "main { ON remote_access(u[][]) NEST t = u[(i+1)%N][j]; }"},
		{"", "#define N 9\n@array distribute[block][]@ double u[N][N], v[N][N]; int i, j; " +
			"main { ON NEST t = u[i][(j+1)%N]; }"},
	}, func(p *program.Program) string { return elementsOf(p.ComputedReads()) })
}

func TestSerialReadsOfDistributedElements(t *testing.T) {
	check(t, [][2]string{
		{"u[5][5]", "main { t = u[5][5]; }"},
		{"u[5][5]", "main { if (u[5][5] > 0) t = 1; }"},
		{"u[N-1][j]", "main { for (j = 0; j < N; j++) u[0][j] = u[N-1][j]; }"},
		{"", "main { for (j = 0; j < N; j++) u[0][j] += v[0][j]; }"},
		{"", "main { @remote_access(u[5][5])@ t = u[5][5]; }"},
		{"", "double f(int a, int b) { return u[a][b]; } main { ON NEST t = f(i, j); }"},
		{"", "ARRAYS @array distribute[]@ double w[N]; main { t = w[1]; }"},
	}, func(p *program.Program) string { return elementsOf(p.SerialReads()) })
}
