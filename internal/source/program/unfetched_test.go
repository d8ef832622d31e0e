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
