package csv

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
)

// Sweep writes a row for each configuration of each program or, with bestOnly, for the best of each count.
func Sweep(w io.Writer, programs []*sweep.Program, bestOnly bool) error {
	rows := [][]string{strings.Fields(
		`program label grid processes threads devices runs median low high speedup efficiency
		core_seconds cause fastest near_fastest cheapest near_cheapest best_of_count work_growth`)}
	for _, p := range programs {
		for _, c := range p.Rows {
			if bestOnly && !c.BestOfCount {
				continue
			}
			rows = append(rows, []string{
				name(p.Name), name(c.Label), gridCell(c.Grid), fmt.Sprint(c.Processes), fmt.Sprint(c.Threads),
				fmt.Sprint(c.Devices),
				fmt.Sprint(len(c.Runs)), number(c.Times.Median()), number(c.Times.Low()), number(c.Times.High()),
				number(c.Speedup), number(c.Efficiency), number(c.CoreSeconds()), c.CauseKey(),
				fmt.Sprint(c == p.Fastest), fmt.Sprint(c.NearFastest), fmt.Sprint(c == p.Cheapest),
				fmt.Sprint(c.NearCheapest),
				fmt.Sprint(c.BestOfCount), number(c.Work),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
