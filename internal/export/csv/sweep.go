package csv

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// Sweep writes a row for each configuration of each program.
func Sweep(w io.Writer, programs []*sweep.Program) error {
	rows := [][]string{strings.Fields("program label grid processes threads devices runs median low high speedup efficiency core_seconds cause fastest near_fastest cheapest near_cheapest")}
	for _, p := range programs {
		for _, c := range p.Rows {
			cause := ""
			if leading := c.Leading(); leading != account.Useful {
				cause = leading.String()
			}
			rows = append(rows, []string{
				name(p.Name), name(c.Label), gridCell(c.Grid), fmt.Sprint(c.Processes), fmt.Sprint(c.Threads), fmt.Sprint(c.Devices), fmt.Sprint(len(c.Runs)),
				number(c.Times.Median()), number(c.Times.Low()), number(c.Times.High()), number(c.Speedup), number(c.Efficiency), number(c.CoreSeconds()), cause,
				fmt.Sprint(c == p.Fastest), fmt.Sprint(c.NearFastest), fmt.Sprint(c == p.Cheapest), fmt.Sprint(c.NearCheapest),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
