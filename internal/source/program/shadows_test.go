package program_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/source/program"
)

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

		{"", "main { ON NEST v[i-1][j] = 1; }"},
		{"u 1:0 0:1 corner", "main { ON NEST t = u[i-1][j+1] + u[i][j]; }"},
		{"u 1:0 0:0", "main { ON remote_access(v[][]) NEST t = u[i-1][j]; }"},
		{"", "main { ON remote_access(u) NEST t = u[i-1][j]; }"},
		{"u 1:0 0:0", "@parallel (j,i) on v(i,j), remote_access(u(1:2,:))@ LOOPS t = u(i-1,j) END; end"},
		{"u 1:0 0:0", "@parallel (j,i) on v(i,j), remote_access(u(:2,:))@ LOOPS t = u(i-1,j) END; end"},
		{"u 1:0 0:0", "@parallel (j,i) on v(i,j), remote_access(u(2:,:))@ LOOPS t = u(i-1,j) END; end"},
		{"u 0:0 0:0 subscript", "ON NEST t = sum(u) END; end"},
		{"u 0:0 0:0 subscript", "main { ON NEST for (k = 0; k <= g; k++) t = u[i+k][j]; }"},
		{"u 0:0 0:0 subscript", "main { ON NEST for (k = g; k <= 0; k++) t = u[i+k][j]; }"},
		{"u 0:1 0:1 corner", "main { ON NEST for (k = 0; k < 2; k++) t = u[i+k][j+1]; }"},
		{"u 1:0 0:1 corner", "main { ON NEST for (k = -1; k < 1; k++) t = u[i+k][j+1]; }"},
		{"w 0:0 0:0", other + "align([i][j] with u[2*i][j])@ double w[N][N]; main { " +
			"@parallel([i][j] on w[i][j])@ LOOPS t = w[i][j]; }"},
		{"w 0:0 0:0 subscript", other + "align([i][j] with u[2*i][j])@ double w[N][N]; main { " +
			"@parallel([i][j] on w[i][j])@ LOOPS for (k = 0; k < 2; k++) t = w[i+k][j]; }"},
		{"w 0:0 0:0 subscript", other + "align([i][j] with u[2*i][j])@ double w[N][N]; main { " +
			"@parallel([i][j] on w[i][j])@ LOOPS for (k = 0; k < 2; k++) t = w[i-k][j]; }"},
		{"u 0:0 0:0 placement", other + "@ double w[N][N]; main { @parallel([i][j] on w[i][j])@ LOOPS t = u[i][j]; }"},
		{"w 0:0 0:0 placement", other + "@ double w[N][N]; main { ON NEST t = w[i][j]; }"},
		{"w 1:0 0:0", other + "@ double w[N][N]; main { @parallel([i][j] on w[i][j])@ LOOPS t = w[i-1][j]; }"},
		{"w 0:0 placement", other + "distribute[block]@ double w[N]; main { ON NEST t = w[i]; }"},
		{"u 0:0 0:0 placement", "parameter (n=9); real u(n,n), v(n,n) @distribute (gen_block(k),*) :: u, v@ " +
			"ON NEST t = u(i,j) END; end"},
		{"u 0:0 0:0 placement", "subroutine f(n); real u(n,n), v(n,n) @distribute (block,*) :: u, v@ " +
			"ON NEST t = u(i,j) END; end"},
		{"u 0:0 0:0 placement", "parameter (n=9); real u(n,n), v(0:8,n) @distribute v(block,block)@ " +
			"@align u(:,:) with v(:,:)@ ON NEST t = u(i,j) END; end"},
		{"u 0:0 0:0 placement", "parameter (n=9); real u(n,n), v(n,n) @distribute v(block,block)@ " +
			"@align u(i,j) with v(:,j)@ ON NEST t = u(i,j) END; end"},
		{"u 0:0 0:0 placement", "parameter (n=9); real u(n,n), v(n,n) @distribute (block,*) onto p :: u, v@ " +
			"ON NEST t = u(i,j) END; end"},
		{"u 0:0 0:0 placement", "parameter (n=9); real u(n,n), v(n,n) @distribute v(block,block)@ " +
			"@align u(i,j) with v(i+k,j)@ ON NEST t = u(i,j) END; end"},
		{"u 1:0 (0:0)", "real, allocatable :: u(:,:), v(:,:) @distribute (block,*) :: u, v@ " +
			"allocate(u(0:9,9), v(0:9,9)); ON NEST t = u(i-1,j) END; end"},
		{"u 0:0 0:0 placement", "real, allocatable :: u(:,:), v(:,:) @distribute (block,*) :: u, v@ " +
			"allocate(u(9,9), v(9,9)); deallocate(u); allocate(u(9,9)); ON NEST t = u(i-1,j) END; end"},
		{"u 0:0 0:0 subscript", "call f(u, v); end; subroutine f(u, v); parameter (n=40); " +
			"real*8 u(n,n), v(0:39,n) @inherit u, v@ ON NEST t = u(i,j) END; end"},
		{"v 1:0 0:0", "call f(v); end; subroutine f(v); parameter (n=40); real*8 v(0:39,n) @inherit v@ " +
			"ON NEST t = v(i-1,j) END; end"},
		{"u 1:0 0:0", "call f(u, v); end; subroutine f(u, v); real*8 u(:,:), v(:,:) @inherit u, v@ " +
			"ON NEST t = u(i-1,j) END; end"},
		{"u 1:0 0:0", "void f(void) { STALE } main { f(); @redistribute(u[][block])@ f(); }"},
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
