package dvm_test

import (
	"fmt"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

func weightsIn(content string, language dvm.Language) string {
	f, err := dvm.ParseParFile("usr.par", []byte(content))
	if err != nil {
		return err.Error()
	}
	w, err := f.Weights([]int{2, 2}, language)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(w)
}

func TestWeightsThatARunHad(t *testing.T) {
	for content, want := range map[string]string{
		"\uFEFFCoordWeightList2 = 3, /* 9, */ 1.5, 7;": "[[1 1] [3 1.5]]",
		"CoordWeightList1=9,9; CoordWeightList1=2,1;":  "[[2 1] [1 1]]",
		"CoordWeightSign=0; CoordWeightList1=2,1;":     "[[1 1] [1 1]]",
		"A=1;\nCoordWeightList1=2,\n-1;":               `usr.par: line 3: "-1" in CoordWeightList1 is not a positive`,
		"A=1;\n/* never":                               "usr.par: line 2: the comment is never closed",
		"A=1;\n\nB=2":                                  "usr.par: line 3: the statement B does not end with ;",
		"A=1;\nsome words;":                            "usr.par: line 2: this is no statement",
		"A\x00=\x001\x00":                              "UTF-16",
		"ProcWeightList=2,1,1,1;":                      "takes ProcWeightList only roughly",
	} {
		clitest.Contains(t, weightsIn(content, dvm.FixedFortran), want)
	}
	clitest.Equal(t, "[[9 3] [8 4]]", weightsIn("ProcWeightList=6,3,2,1; CoordWeightList1=5,1;", dvm.C))
}

func TestACopyKeepsAllElse(t *testing.T) {
	f := corpus.Must(dvm.ParseParFile("", []byte("ProcWeightList=1, /* \xff */ 1;\nProcWeightSign = 0 ; X=1;")))(t)
	clitest.Equal(t, "ProcWeightList=6, /* \xff */ 3, 2, 1;\nProcWeightSign = 1 ; X=1;",
		string(f.With(dvm.Weights{{3, 1}, {2, 1}}.Settings(dvm.C))))
}

func TestGrids(t *testing.T) {
	clitest.Equal(t, [][]int{{6, 1}, {3, 2}, {2, 3}, {1, 6}}, dvm.Grids(6, 2))
	clitest.Equal(t, []int{1, 2}, []int{dvm.Coordinate([]int{2, 4}, 6, 0), dvm.Coordinate([]int{2, 4}, 6, 1)})
}
