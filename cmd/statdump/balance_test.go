package main

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

type balanced struct {
	Weights  [][]float64
	Gain     *float64
	Declined *string
}

func balanceOf(t *testing.T, args ...string) balanced {
	t.Helper()
	return clitest.JSON[balanced](t, statdump.OK(t, append([]string{"balance", "--json"}, args...)...))
}

func before(name string) string { return corpus.Testdata("balance/" + name + "/before") }

func TestBalanceSpeaksTheProgramsLanguage(t *testing.T) {
	clitest.Contains(t, statdump.OK(t, "balance", before("ramp")), "CoordWeightSign=1;", "CoordWeightList2=5.",
		"replaces the installed file", "If you compile with -Opl2")
	inC := statdump.OK(t, "balance", before("tilt"))
	clitest.Contains(t, inC, "ProcWeightList=3.")
	clitest.Lacks(t, inC, "CoordWeight")
	clitest.Lacks(t, inC, "-Opl2")
	withOpl2 := statdump.OK(t, "balance", "--opl2", before("ramp"))
	clitest.Contains(t, withOpl2, "ProcWeightList=5.")
	clitest.Lacks(t, withOpl2, "CoordWeight")
	clitest.Contains(t, statdump.OK(t, "balance", before("slow")), "Ranks 8, 9, 10 and 11 seem to be on slow hosts")
}

func TestBalanceDeclines(t *testing.T) {
	for path, reason := range map[string]string{
		before("even"): "would save only", before("diagonal"): "less than a quarter",
		corpus.Path(t, "heat-ppc32"): "no blocks", corpus.Testdata("studies/lower/4"): "--source would show",
	} {
		answer := balanceOf(t, path)
		clitest.Contains(t, *answer.Declined, reason)
		clitest.Equal(t, balanced{Declined: answer.Declined}, answer)
	}
}

func TestBalanceRewritesOnlyTheWeights(t *testing.T) {
	const head, tail = "/* \xe2\xe5\xf1\xe0; a=b " +
		"*/\r\nStatBufLength=9;\r\nCoordWeightSign=1;\r\n", "IsTimeVariation=1;\r\n"
	dir := corpus.Folder(t,
		map[string][]byte{"usr.par": []byte(head + "CoordWeightList1= 1, 1, /* c */\r\n 1, 1, 1;\r\n" + tail)})
	par := filepath.Join(dir, "usr.par")
	statdump.OK(t, "balance", before("hill"), "--par", par, "-o", par)
	numbers := regexp.MustCompile(`1\.\d+`).ReplaceAllString(string(corpus.Must(os.ReadFile(par))(t)), "1")
	clitest.Equal(t, head+"CoordWeightList1= 1, 1, /* c */\r\n 1, 1, 1;\r\n"+tail+"CoordWeightList2=1, 1, 1, 1;\r\n",
		numbers)

	// The runs under those weights are nearly even, and are not told to go back.
	refined := balanceOf(t, corpus.Testdata("balance/hill/after"), "--par", par).Weights[0]
	if math.Abs(refined[0]-1.8) > 0.1 {
		t.Errorf("the second round gives %v", refined)
	}
	if again := balanceOf(t, before("hill"), "--par", par).Weights[0]; again[0] < 2.2 {
		t.Errorf("a second round does not build on the first: %v", again)
	}
	statdump.Run("balance", before("hill"), "-o", par).Want(t, 2, "--par")
	statdump.Run("balance", before("hill"), "--par", corpus.Stored(t, "usr.par", []byte("A=1;\nB=2\nC=3;"))).Want(t, 1,
		"usr.par: line 2")
}
