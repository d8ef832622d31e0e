package html

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// ledgerData is the account of each configuration of a program, to set any two side by side.
type ledgerData struct {
	Places         []string            `json:"places"`
	Configurations []configurationData `json:"configurations"`
}

type configurationData struct {
	Name  string `json:"name"`
	Cores int    `json:"cores"`
	Time  number `json:"time"`
	Runs  int    `json:"runs"`
	Run   *int   `json:"run,omitempty"` // its position, if the page has one in full
	// Costs are each a position in Places, one in pageData.Causes, and seconds.
	Costs [][3]number `json:"costs"`
}

// newLedger names the places that take the most of some run, and sums up the others.
func newLedger(p *repeats.Program, mostPlaces int, positions map[*account.Account]int) (data ledgerData) {
	l := repeats.LineUp(p.Configurations...)
	order := byLargestShare(p, l)
	named := min(len(order), mostPlaces)
	for _, place := range order[:named] {
		data.Places = append(data.Places, clip(wording.PlaceInSweep(l.Places[place])))
	}
	data.Places = append(data.Places, text.Count(len(order)-named, "smaller place"))
	for i, c := range p.Configurations {
		sums := make([]account.Costs, len(data.Places))
		for position, place := range order {
			sums[min(position, named)].Add(l.Costs[i][place])
		}
		out := configurationData{
			Name: clip(wording.Setup(c.Setup)), Cores: c.Cores(), Time: number(c.Times.Median()), Runs: len(c.Runs),
		}
		out.Costs = notableCosts(sums, c.Times.Median())
		if position, shown := positions[c.Typical]; shown {
			out.Run = &position
		}
		data.Configurations = append(data.Configurations, out)
	}
	return data
}

func byLargestShare(p *repeats.Program, l repeats.Ledger) []int {
	order, shares := make([]int, len(l.Places)), make([]float64, len(l.Places))
	for place := range l.Places {
		order[place] = place
		for i, c := range p.Configurations {
			shares[place] = max(shares[place], l.Costs[i][place].Sum()/c.Times.Median())
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	return order
}

func notableCosts(places []account.Costs, wall float64) [][3]number {
	costs := [][3]number{}
	for place, byCause := range places {
		for cause, seconds := range byCause {
			if math.Abs(seconds) > wall/1e4 {
				costs = append(costs, [3]number{number(place), number(cause), number(seconds)})
			}
		}
	}
	return costs
}
