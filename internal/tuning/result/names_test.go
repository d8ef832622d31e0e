package result

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestAFileIsPairedByTheNumbersThatStay(t *testing.T) {
	own := []Part{{Name: "u_120001_2.txt"}}
	clitest.Equal(t, 1, counterpart(own[0], own, []Part{{Name: "u_120107_10.txt"}, {Name: "u_120107_2.txt"}}))
}

func TestOnlyAChecksumThatStandsForNothingElseIsCompared(t *testing.T) {
	for name, differences := range map[string]int{"bin/prog": 0, "gone.dat": 1} {
		first, second := strings.Repeat("a1", 16)+"  "+name, strings.Repeat("7f", 16)+"  "+name
		runs := runsOf(t, first, first, second)
		runs[0].Program = "prog"
		clitest.Equal(t, differences, len(judged(t, Rules{}, runs).Differences))
	}
}
