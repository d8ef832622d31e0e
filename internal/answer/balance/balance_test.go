package balance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/dev/made"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
)

func of(runs ...*account.Account) *balance.Answer { return balance.Of(repeats.New(runs...), nil, nil) }

func TestWhenWeightsAreGiven(t *testing.T) {
	first, last := made.Uneven(t, 3, 1, 1, 1), made.Uneven(t, 1, 1, 1, 3)
	slightly := made.Uneven(t, 1.12, 1, 1, 1)
	for name, c := range map[string]struct {
		runs []*account.Account
		want balance.Reason
	}{
		"one process":                  {[]*account.Account{made.Uneven(t, 1)}, balance.NoBlocks},
		"even work":                    {[]*account.Account{made.Uneven(t, 1.02, 1, 1, 1)}, balance.Even},
		"a large gain in one run":      {[]*account.Account{first}, balance.Helps},
		"a small gain in one run":      {[]*account.Account{slightly}, balance.Noise},
		"a small gain in repeats":      {[]*account.Account{slightly, slightly}, balance.Helps},
		"another rank in each half":    {[]*account.Account{first, last, first}, balance.Noise},
		"work along the diagonal":      {made.Stored(t, "balance/diagonal/before"), balance.Shape},
		"work that rises along a line": {made.Stored(t, "balance/ramp/before"), balance.Helps},
	} {
		t.Run(name, func(t *testing.T) {
			a := of(c.runs...)
			clitest.Equal(t, c.want, a.Declined)
			clitest.Equal(t, c.want != balance.Helps, a.Weights.AreEven())
		})
	}
}

func TestABusyRankGetsANarrowBlock(t *testing.T) {
	a := of(made.Uneven(t, 3, 1, 1, 1))
	clitest.Equal(t, "1 3.0 1.5 1.5", fmt.Sprintf("%v %.1f %.1f %.1f", a.Weights[0][0], slices.Max(a.Before),
		slices.Max(a.After), a.Gain))
}

func TestWeightsStartFromThoseOfTheRun(t *testing.T) {
	runs := repeats.New(made.Uneven(t, 3, 1))
	a := balance.Of(runs, dvm.Weights{{3, 1}}, nil) // the work is even, and only the blocks are not
	clitest.Equal(t, "[[1.0 1.0]]", fmt.Sprintf("%.1f", a.Weights))
}

func TestOnlyBlocksTakeWeights(t *testing.T) {
	runs := repeats.New(made.Stored(t, "balance/ramp/before")...)
	original := string(corpus.Read(t, "balance/ramp/ramp.f"))
	for format, want := range map[string]balance.Reason{
		"BLOCK": balance.Helps, "MULT_BLOCK(2)": balance.OtherFormats, "GEN_BLOCK(n)": balance.OtherFormats,
	} {
		text := strings.Replace(original, "BLOCK", format, 1)
		folder := corpus.Folder(t, map[string][]byte{"ramp.f": []byte(text)})
		sources := (&source.Library{MaxMemory: 1 << 30}).FindIn(runs.Typical.Outline, folder)
		clitest.Equal(t, want, balance.Of(runs, nil, sources).Declined)
	}
}

func TestNothingIsKnownOfAnUncutAxis(t *testing.T) {
	f := corpus.Timed([]int{4, 1}, 1, 1)
	f.Processes[0].Intervals[0].Times[0].Productive = 3
	a := of(made.Run(t, f))
	clitest.Equal(t, "NaN 0.0", fmt.Sprintf("%.1f %.1f", a.OnGrid([]int{2, 2}), a.OnGrid([]int{4, 1})))
}

func TestAPeakOfWorkIsTakenToBeFlat(t *testing.T) {
	weights := of(made.Uneven(t, 1, 2, 4, 1, 1)).Weights[0]
	mirrored := of(made.Uneven(t, 1, 1, 4, 2, 1)).Weights[0]
	slices.Reverse(mirrored)
	clitest.Equal(t, fmt.Sprintf("%.1f", weights), fmt.Sprintf("%.1f", mirrored))
}
