package wording

import (
	"math"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

func TestRanksAreNamedBriefly(t *testing.T) {
	for want, numbers := range map[string][]int{"rank 3": {3}, "ranks 3, 7 and 11": {3, 7, 11}, "ranks 0-4,9": {0, 1, 2, 3, 4, 9}} {
		clitest.Equal(t, want, ranks(numbers))
	}
}

func TestClaimsPromiseOnlyWhatIsKnown(t *testing.T) {
	run := corpus.Analyze(t, corpus.Tree(2, 1, corpus.Chain))
	clitest.Equal(t, "serial work, or a wrong grid. Mending it saves about 250 µs of 1.00 ms (25%).", claim(run.Root().Times.Execution, advice.Item{Cause: account.Serial, Rival: account.Grid, Gain: 0.00025}))
	clitest.Contains(t, claim(run.Root().Times.Execution, advice.Item{Cause: account.GPUIdle, Rival: account.GPUIdle, Seconds: 0.0005, Gain: math.NaN()}), "for 500 µs", "cannot tell how much")
}

func TestEveryCauseHasARemedy(t *testing.T) {
	report := advice.Of(repeats.New(account.Of(corpus.Analyze(t, corpus.Tree(2, 1, corpus.Chain)))))
	for cause := range account.Causes {
		if words := remedy(report, advice.Item{Cause: cause, Largest: report.Outline.Root(), Calls: 9}); !strings.HasSuffix(words, ".") {
			t.Errorf("%v: %q", cause, words)
		}
	}
}

func TestChangesInWords(t *testing.T) {
	side := func(intervals int) []*account.Account {
		return []*account.Account{account.Of(corpus.Analyze(t, corpus.Tree(1, intervals, corpus.Siblings)))}
	}
	for intervals, want := range map[int]string{40: "as long as", 50: "25.0% more time than", 30: "25.0% less time than", 120: "3.00 times as long as", 2: "1/20 of the time of"} {
		clitest.Equal(t, "B takes "+want+" A.", Change(compare.Of([]string{"a", "b"}, [][]*account.Account{side(40), side(intervals)}), 1))
	}
}
