package cost_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/cost"
)

func TestEachCauseFollowsItsLaw(t *testing.T) {
	for cause, law := range map[account.Cause]func(processes float64) float64{
		account.Useful:    func(p float64) float64 { return 8 / p },
		account.Serial:    func(p float64) float64 { return 2 * (1 - 1/p) },
		account.Overhead:  func(float64) float64 { return 0.5 },
		account.Reduction: func(p float64) float64 { return 0.1 + 0.2*math.Log(p) },
	} {
		var points []cost.Point
		for _, processes := range []float64{2, 4, 8, 16} {
			var place account.Costs
			place[cause] = law(processes)
			points = append(points, cost.Point{Processes: processes, Places: []account.Costs{place}})
		}
		clitest.Equal(t, law(64), cost.Extrapolate(points, 64).Time, cmpopts.EquateApprox(1e-9, 0))
	}
}

func TestEdges(t *testing.T) {
	const none = -1
	clitest.Equal(t, []float64{0, 2, 1, 8, 0.2}, []float64{
		cost.Edges([]int{1, 1}, nil, none), cost.Edges([]int{16, 1}, nil, none), cost.Edges([]int{4, 4}, nil, none),
		cost.Edges([]int{16, 1}, nil, 0), cost.Edges([]int{16, 1}, []float64{10, 1}, none),
	})
}
