package probe

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

func planOf(name, text string) *Plan {
	programs := program.Read([]*syntax.File{syntax.NewFile(name, text)}, func(string) *syntax.File { return nil })
	return New(programs[0], true)
}

const labelled = `      PROGRAM P
      REAL A(9), S, T
CDVM$ DISTRIBUTE A(BLOCK)
      T = 0
CDVM$ PARALLEL (I) ON A(I), REDUCTION(SUM(S))
      DO 10 I = 1, 9
         S = S + I
         T = T + I
   10 IF (I .GT. 2) A(I) = I
      PRINT *, S, T
      END
`

func TestAProbeStaysInsideItsConditionAndItsLoop(t *testing.T) {
	text := strings.Join(strings.Fields(planOf("p.f", labelled).Sources()["p.f"]), " ")
	clitest.Contains(t, text, "&then A(I) = I stta0 = stta0 + dble(abs(a(i)))", "end if 10 continue call sttsum(1,",
		"call sttsum(2, 1, dble(abs(t))", "call sttend() call sttrep(4, 4, 1, s, stta3)",
		"stta2 = stta2 + dble(abs((0 + i)))")
	clitest.Equal(t, 1, strings.Count(text, "REDUCTION"))
}

func TestWhatEachLoopHasProbesFor(t *testing.T) {
	const c = "#pragma dvm array distribute[block]\ndouble a[9];\nvoid f(double *out) {\nfloat s;\n" +
		"#pragma dvm parallel([i] on a[i]) %s\nfor (int i = 0; i < 8; i++) { %s }\n}\n"
	const fortran = "program p\nreal a(9), s(2), %s\nlogical bad\ninteger k(2)\n!DVM$ DISTRIBUTE a(BLOCK)\n" +
		"!DVM$ PARALLEL (i) ON a(i)%s\ndo i = 1, 9\n%s\nend do\nprint *, bad\nend\n"
	for want, l := range map[string]*Loop{
		"[a *out] []  ": planOf("a.c", fmt.Sprintf(c, "", "a[i] = 1; *out += a[i];")).Loops[0],
		"[a a] [a[i+1] on other grids]  a[i+1]": planOf("a.c",
			fmt.Sprintf(c, "", "a[i+1] = 1;")).Loops[0],
		"[s s] []  ":   planOf("a.c", fmt.Sprintf(c, "reduction(sum(s))", "s = a[i] + s - 1;")).Loops[0],
		"[a row] []  ": planOf("a.c", fmt.Sprintf(c, "", "double *row = out + i; a[i] = 1; row[0] = 2;")).Loops[0],
		"[s k] []  ": planOf("a.c",
			fmt.Sprintf(strings.Replace(c, "float s;", "float s; int k, n = 0;", 1), "reduction(maxloc(s, k))",
				"if (a[i] > s) { s = a[i]; k = n; } n++;")).Loops[0],
		"[s s] [] names ": planOf("a.f90",
			fmt.Sprintf(fortran, "shape(3)", ", REDUCTION(SUM(s))", "s(1) = s(1) + 1")).Loops[0],
		"[q q] []  ": planOf("a.c", strings.Replace(fmt.Sprintf(c, "", "q[i][0] = 1e5; q[i][1] = 1e-8;"), "void f",
			"double q[9][2];\nvoid f", 1)).Loops[0],
		"[a a] []  a[k]": planOf("a.c", fmt.Sprintf(c, "", "int k = out[i]; a[k] = 1;")).Loops[0],
		"[a] []  ": planOf("a.c", strings.Replace(fmt.Sprintf(c, "", "if (i > 2) s = 1; if (i < 3) s = 2; a[i] = s;"),
			"float s;", "float s;\nfor (int t = 0; t < 9; t++)", 1)).Loops[0],
		"[a st.sum] []  ": planOf("a.c", "struct { double sum; } st;\n"+
			fmt.Sprintf(c, "", "a[i] = 1; st.sum += 1;")+"double g() { return st.sum; }").Loops[0],
		"[b b] []  b[i]": planOf("a.c", "#pragma dvm array distribute[block]\ndouble b[10];\n"+
			fmt.Sprintf(c, "", "b[i] = 1;")).Loops[0],
		"[a p] []  ": planOf("a.c", fmt.Sprintf(c, "", "double *p = out + i; a[i] = 1; *p = 2;")).Loops[0],
		"[a] [*p]  ": planOf("a.c", fmt.Sprintf(c, "", "double *p = out + i; a[i] = 1; set(p);")).Loops[0],
		"[] [] values ": planOf("a.c", "struct { double sum; } st;\n"+
			fmt.Sprintf(c, "private(st)", "st.sum += 1;")).Loops[0],
		"[a q] []  ": planOf("a.c", "struct cell { double u; } g[9];\n"+
			fmt.Sprintf(c, "", "struct cell *q = &g[i]; a[i] = 1; q->u = 2;")).Loops[0],
		"[bad] []  ": planOf("a.f90", fmt.Sprintf(fortran, "x", "", "if (a(i) > 0) bad = .true.")).Loops[0],
		"[x k] [k]  ": planOf("a.f90",
			fmt.Sprintf(fortran, "x", ", REDUCTION(MAXLOC(x,k,2))", "k(1) = i; k(2) = 1")).Loops[0],
		"[x k] []  ": planOf("a.f90",
			fmt.Sprintf(fortran, "x", ", REDUCTION(MAXLOC(x,k,1))", "k(1) = i; k(2) = 1")).Loops[0],
	} {
		var names []string
		for _, v := range l.Values {
			names = append(names, v.Name)
		}
		clitest.Equal(t, want, fmt.Sprintf("%v %v %s %s", names, l.Unchecked, l.Obstacle, l.Stray))
	}
}

func TestAProbeFollowsEveryWriteOfItsElement(t *testing.T) {
	const c = "#pragma dvm array distribute[block]\ndouble a[9];\nvoid f() {\n" +
		"#pragma dvm parallel([i] on a[i])\nfor (int i = 0; i < 8; i++) { %s }\n}\n"
	for body, want := range map[string]string{
		"a[i] = 0; double *p = &a[i]; *p += 1;": "*p += 1; stta0",
		"if ((a[i] = i) > 5) a[i] = 5;":         "a[i] = 5; stta0",
	} {
		clitest.Contains(t, planOf("a.c", fmt.Sprintf(c, body)).Sources()["a.c"], want)
	}
	const fortran = "program p\nreal a(9)\n!DVM$ DISTRIBUTE a(BLOCK)\n!DVM$ PARALLEL (i) ON a(i)\ndo i = 1, 9\n" +
		"call set(a(i))\nend do\nend\nsubroutine set(x)\nx = 1\nend\n"
	clitest.Equal(t, 1, len(planOf("p.f90", fortran).Probed()))
}

func TestAChangeOfSerialCodeNeedsALaterProbe(t *testing.T) {
	plan := func(first, last int) *Plan {
		return planOf("a.c", fmt.Sprintf("#pragma dvm array distribute[block]\ndouble a[9];\nint main() {\n"+
			"for (int i = 0; i < 9; i++) a[i] = %d;\n#pragma dvm parallel([i] on a[i])\n"+
			"for (int i = 0; i < 9; i++) a[i] *= 2;\nfor (int i = 0; i < 9; i++) a[i] += %d;\n}\n", first, last))
	}
	clitest.Equal(t, "", plan(1, 1).UnseenChange(plan(2, 1)))
	clitest.Equal(t, "a.c:4", plan(1, 1).SerialChange(plan(2, 1)))
	clitest.Equal(t, "a.c:7", plan(1, 1).UnseenChange(plan(1, 2)))
}

func TestADifferenceInOneHalfMayLast(t *testing.T) {
	loop, value := &Loop{}, &Value{symbol: &syntax.Symbol{Type: syntax.Double}}
	report := func(size float64) *Report {
		return &Report{writers: []lastValues{{size: size, count: 9, when: 1, loop: loop, value: value}}}
	}
	d := &Difference{Loop: loop, Value: value}
	clitest.Equal(t, true, d.MayLast(report(1), report(2), Tolerance{}))
	clitest.Equal(t, false, d.MayLast(report(1), report(1), Tolerance{}))
}

func TestAnInfiniteValueHidesNoOther(t *testing.T) {
	report := func(moderate float64) *Report {
		value := &Value{symbol: &syntax.Symbol{Type: syntax.Double}}
		return &Report{arrays: map[string]lastValues{
			"u": {size: math.Inf(1), weighted: math.Inf(1), moderate: moderate, count: 9, when: 1, value: value},
		}}
	}
	clitest.Equal(t, []string{"u"}, CompareLast(report(4), report(4), Tolerance{}).Same)
	clitest.Equal(t, 0.25, CompareLast(report(4), report(5), Tolerance{}).Difference.Gap)
}

func TestAScratchArrayInARegionShouldBePrivate(t *testing.T) {
	l := planOf("a.c", "#pragma dvm array distribute[block]\ndouble a[9];\nvoid f(int n) {\ndouble w[4];\n"+
		"#pragma dvm region\n{\n#pragma dvm parallel([i] on a[i])\n"+
		"for (int i = 0; i < 9; i++) { for (int k = 0; k < n; k++) w[k] = i; a[i] = w[1]; }\n}\n}\n").Loops[0]
	clitest.Contains(t, fmt.Sprint(l.Unchecked), "a race between threads on the shared array w")
	clitest.Contains(t, l.Corrections(l.Values[0], onGrid)[0].Directive, "private(w)")
}

func TestWhatBoundsTheRoundingOfASum(t *testing.T) {
	const source = "#pragma dvm array distribute[block]\nfloat a[9];\nfloat sq(float x) { return x * x; }\n" +
		"void f(float s) {\n#pragma dvm parallel([i] on a[i]) reduction(sum(s))\nfor (int i = 0; i < 8; i++) %s;\n}\n"
	for statement, want := range map[string]string{
		"s += sq(a[i])":           "sttw0 = sttw0 + (double)(sq(a[i]))",
		"s = s + a[i] - a[i] * 2": "stta1 = stta1 + __builtin_fabs((double)(a[i]))",
		"if (a[i] > s) s = a[i]":  "&s, -1)",
		"s = fmaxf(s, a[i])":      "&s, -1)",
	} {
		clitest.Contains(t, planOf("a.c", fmt.Sprintf(source, statement)).Sources()["a.c"], want)
	}
}

func TestProbesDoNotMendAnEarlyUseOfAGroup(t *testing.T) {
	const source = "program p\nreal a(9)\n!DVM$ DISTRIBUTE a(BLOCK)\n!DVM$ REDUCTION_GROUP g\n" +
		"!DVM$ PARALLEL (i) ON a(i), REDUCTION(g:SUM(s))\ndo i = 1, 9\ns = s + i\nend do\n" +
		"!DVM$ PARALLEL (i) ON a(i)\ndo i = 1, 9\na(i) = %s\nend do\n" +
		"!DVM$ REDUCTION_START g\n!DVM$ REDUCTION_WAIT g\nprint *, s\nend\n"
	clitest.Contains(t, planOf("p.f90", fmt.Sprintf(source, "s")).Sources()["p.f90"], "(g:SUM(s))", "REDUCTION_WAIT")
	clitest.Lacks(t, planOf("p.f90", fmt.Sprintf(source, "1")).Sources()["p.f90"], "g:", "$ REDUCTION_WAIT")
}

func TestAProbeComesBeforeTheRestOfItsLine(t *testing.T) {
	const source = "program p\nreal a(3,9)\n!DVM$ DISTRIBUTE a(*,BLOCK)\n!DVM$ PARALLEL (i) ON a(*,i)\n" +
		"do i = 1, 9\ndo k = 1, 3; a(k,i) = k; end do; end do; print *, 1\nend\n"
	text := strings.Join(strings.Fields(planOf("p.f90", source).Sources()["p.f90"]), " ")
	clitest.Contains(t, text, "a(k,i) = k stta0 =", "end do; end do call sttsum(", "call sttend() print *, 1")
}

func TestABoundaryDoesNotStandForItsArray(t *testing.T) {
	last := lastOfMain([]lastValues{{count: 100, when: 1}, {count: 32, when: 7}, {count: 32, when: 8},
		{count: 10, when: 9, moderate: 3}})
	clitest.Equal(t, []float64{8, 3}, []float64{last.when, last.later})
}

func TestLoopsMatchOnlyIfTheyWriteTheSame(t *testing.T) {
	plan := planOf("p.f", labelled)
	clitest.Equal(t, true, planOf("p.f", strings.Replace(labelled, "A(I) = I", "A(I) = 2", 1)).AlignedWith(plan) != nil)
	clitest.Equal(t, true, planOf("p.f", strings.Replace(labelled, "A(I) = I", "T = 2", 1)).AlignedWith(plan) == nil)
}

func TestTheLikeliestCorrectionIsThePlantedMistake(t *testing.T) {
	for path, want := range map[string]string{
		"blur/blur.c:34": "corner img", "plate/plate.c:36": "renewal t", "power/power.f:31": "reduction wnorm",
		"relax/relax.c:31": "across p", "rod/rod.f:28": "narrow u",
	} {
		name, _, _ := strings.Cut(path, ":")
		got := ""
		for _, l := range planOf(name, string(corpus.Read(t, "bugs/"+name))).Loops {
			if l.Place() == path {
				first := l.Corrections(l.Values[0], onGrid)[0].Mistakes[0]
				got = fmt.Sprint(first.Kind, " ", first.Variable)
			}
		}
		clitest.Equal(t, want, got)
	}
}

func TestLastValuesAreFoundUnderAnyName(t *testing.T) {
	value := &Value{symbol: &syntax.Symbol{Type: syntax.Double}}
	report := func(sizes map[string]float64) *Report {
		r := &Report{arrays: map[string]lastValues{}}
		for name, size := range sizes {
			r.arrays[name] = lastValues{size: size, weighted: size, count: 9, when: size, value: value}
		}
		return r
	}
	reference := report(map[string]float64{"f": 1, "u": 2, "v": 3})
	for want, sizes := range map[string]map[string]float64{
		"[f u v] [] false": {"f": 1, "u": 3, "v": 2},
		"[f v] [] false":   {"f": 1, "v": 3},
		"[f u] [] true":    {"f": 1, "u": 2, "v": 3.001},
		"[f u] [v] false":  {"f": 1, "u": 2},
		"[f v] [u] false":  {"f": 1, "w": 2.5, "v": 3},
	} {
		c := CompareLast(reference, report(sizes), Tolerance{Double: 1e-9, Single: 1})
		clitest.Equal(t, want, fmt.Sprint(c.Same, c.Unknown, c.Difference != nil))
	}
	reference.arrays["stress"] = lastValues{size: 0.5, count: 9, when: 0.5, value: value, isResult: true}
	c := CompareLast(reference, report(map[string]float64{"f": 1, "u": 2, "v": 3}), Tolerance{})
	clitest.Equal(t, []string{"stress"}, c.Unknown)
}
