package csv

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
)

// Sweep writes a row for each configuration of each program.
func Sweep(w io.Writer, s *sweep.Sweep) error {
	rows := [][]string{strings.Fields("program label grid processes threads devices runs median low high speedup efficiency core_seconds cause fastest near_fastest cheapest near_cheapest")}
	for _, p := range s.Programs {
		for _, c := range p.Configurations {
			cause := ""
			if leading := c.Leading(); leading != sweep.NoCause {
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
