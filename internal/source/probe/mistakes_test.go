package probe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
)

var (
	onGrid    = []dvm.Choice{{Grid: []int{2, 2}, Threads: 1}}
	onThreads = []dvm.Choice{{Grid: []int{1, 1}, Threads: 4}}
)

// tried returns what the corrections of a loop add to its directive, if its last value differs.
func tried(l *Loop, failing []dvm.Choice) (all []string) {
	for _, c := range l.Corrections(l.Values[len(l.Values)-1], failing) {
		all = append(all, strings.Trim(strings.TrimPrefix(c.Directive, l.Directive.String()), ", "))
	}
	return all
}

func TestACorrectionFitsTheRunsThatDiffer(t *testing.T) {
	l := planOf("a.c", "#pragma dvm array distribute[block]\ndouble a[9];\n#pragma dvm array align([i] with a[i])\n"+
		"double b[9];\nint main() {\ndouble w[2];\n#pragma dvm region\n{\n#pragma dvm parallel([i] on a[i])\n"+
		"for (int i = 1; i < 9; i++) { w[0] = b[i-1]; a[i] = w[0]; }\n}\n}\n").Loops[0]
	clitest.Equal(t, []string{"shadow_renew(b)", "private(w)", "shadow_renew(b) private(w)"}, tried(l, onGrid))
	clitest.Equal(t, []string{"private(w)"}, tried(l, onThreads))
	clitest.Equal(t, []string{"private(w)", "shadow_renew(b) private(w)"}, tried(l, append(onGrid, onThreads...)))
	clitest.Equal(t, []string{"w"}, l.Races())
}

func TestAFlagMayBeRaisedOrCleared(t *testing.T) {
	l := loopInC("", "if (a[i] > 1) s = 0;", "return s").Loops[0]
	clitest.Equal(t, []string{"reduction(max(s))", "reduction(min(s))"}, tried(l, onGrid))
}

func TestAReadAtAnUnknownDistanceMayNeedACorner(t *testing.T) {
	l := planOf("a.c", "#pragma dvm array distribute[block][block]\ndouble a[9][9];\n"+
		"#pragma dvm array align([i][j] with a[i][j])\ndouble b[9][9];\nint c[2];\nint main() {\n"+
		"#pragma dvm parallel([i][j] on a[i][j])\n"+
		"for (int i = 1; i < 8; i++) for (int j = 1; j < 8; j++) a[i][j] = b[i-c[0]][j-c[1]];\n}\n").Loops[0]
	clitest.Equal(t, []string{"shadow_renew(b(corner))"}, tried(l, onGrid))
}

func TestATiedArrayMayNeedAcross(t *testing.T) {
	l := planOf("a.c", "double a[9];\nint main() {\n#pragma dvm region\n{\n#pragma dvm parallel([i]) tie(a[i])\n"+
		"for (int i = 2; i < 8; i++) { double s = a[i-2]; a[i] = s + a[i+1]; }\n}\n}\n").Loops[0]
	clitest.Equal(t, []string{"across(a[2:1])"}, tried(l, onThreads))
	clitest.Equal(t, "[] [a] ", fmt.Sprint(l.Races(), l.Unordered(), " ", l.Undistributed))
	for _, loop := range []string{
		"for (int i = 2; i < 8; i += 2) a[i] = a[i-1];", "for (int i = 0; i < 2; i++) a[i] = a[i+2];",
		"for (int i = 2; i < 8; i++) if (i % 2) a[i] = a[i-1];",
	} {
		l := planOf("a.c", "double a[9];\nint main() {\n#pragma dvm region\n{\n#pragma dvm parallel([i]) tie(a[i])\n"+
			loop+"\n}\n}\n").Loops[0]
		clitest.Equal(t, 0, len(l.Unordered()))
	}
}

func TestTheArraysThatADummyInheritsAreWidened(t *testing.T) {
	const source = `      PROGRAM P
      REAL U(32), V(32)
CDVM$ DISTRIBUTE U(BLOCK)
CDVM$ ALIGN V(I) WITH U(I)
      CALL STEP(U, V)
      CALL STEP(V, U)
      END
      SUBROUTINE STEP(A, B)
      REAL A(32), B(32)
CDVM$ INHERIT A, B
CDVM$ PARALLEL (I) ON B(I), PRIVATE(FIRST, SECOND, THIRD, FOURTH, FIFTH)
      DO I = 3, 30
        B(I) = A(I-2)
      END DO
      END
`
	l := planOf("p.f", source).Loops[0]
	text, err := edit.Apply("p.f", []byte(source), l.Corrections(l.Values[0], onGrid)[0].Changes)
	clitest.Equal(t, nil, err)
	clitest.Contains(t, string(text), "SHADOW u(2:1)", "SHADOW v(2:1)", "SHADOW_RENEW(A)")
	clitest.Equal(t, 1, strings.Count(string(text), "CDVM$&"))
}

func TestAScalarThatACallWritesInARegionIsARace(t *testing.T) {
	const source = "program p\nreal a(9)\n!DVM$ DISTRIBUTE a(BLOCK)\n!DVM$ REGION\n!DVM$ PARALLEL (i) ON a(i)%s\n" +
		"do i = 1, 9\ncall set(f)\na(i) = f\nend do\n!DVM$ END REGION\nend\nsubroutine set(x)\ny = 1\nx = y\nend\n"
	clitest.Equal(t, []string{"f"}, planOf("p.f90", fmt.Sprintf(source, "")).Loops[0].Races())
	clitest.Equal(t, 0, len(planOf("p.f90", fmt.Sprintf(source, ", PRIVATE(f)")).Loops[0].Races()))
}

func TestALoopWithoutProbesMayFeedAnother(t *testing.T) {
	const loop = "!DVM$ PARALLEL (i) ON a(i)%s\ndo i = 1, 9\n%s\nend do\n"
	all := planOf("p.f90", "program p\nreal a(9), b(9)\n!DVM$ DISTRIBUTE (BLOCK) :: a, b\n"+
		fmt.Sprintf(loop, ", SHADOW_COMPUTE", "a(i) = 1")+fmt.Sprintf(loop, "", "b(i) = a(i)")+
		fmt.Sprintf(loop, "", "a(i) = b(i)")+"end\n").Loops
	clitest.Equal(t, []int{1, 0}, []int{len(all[1].UnprobedSources(all, 1)), len(all[2].UnprobedSources(all, 1))})
}

func TestARowThatASerialLoopPicksNeedsARenewal(t *testing.T) {
	for read, want := range map[string]string{
		"u[i-1][j] + u[i][j]": "shadow_renew(u)", "u[i-1][j-1]": "shadow_renew(u(corner))",
		"u[i][j-1]": "across(u[0:0][1:0])",
	} {
		l := planOf("a.c", "#pragma dvm array distribute[block][block]\ndouble u[9][9];\nint main() {\n"+
			"for (int i = 1; i < 8; i++) {\n#pragma dvm parallel([j] on u[i][j])\n"+
			"for (int j = 1; j < 8; j++) u[i][j] = "+read+";\n}\n}\n").Loops[0]
		clitest.Equal(t, []string{want}, tried(l, onGrid))
	}
}
