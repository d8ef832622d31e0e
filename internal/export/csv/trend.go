package csv

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/trend"
)

// History writes a row for each loop of each version.
func History(w io.Writer, h *trend.History) error {
	out := csv.NewWriter(w)
	out.Write(strings.Fields("version label runs loop source line type count time cost step"))
	steps := map[int]trend.Step{}
	for _, s := range h.Steps {
		steps[s.Version] = s
	}
	for i, v := range h.Versions {
		for id, p := range v.Parts {
			step, isStep := steps[i]
			change := ""
			if isStep && (id == 0 || step.Part != nil && step.Part.Loop == p.Loop) {
				change = number(step.Change())
			}
			out.Write([]string{
				fmt.Sprint(i), name(v.Label), fmt.Sprint(len(v.Runs)), name(p.Loop.Name), name(p.Node.Source),
				fmt.Sprint(p.Node.Line),
				p.Node.Type.String(), fmt.Sprint(p.Node.Count), number(p.Time), number(p.Costs.Sum()), change,
			})
		}
	}
	out.Flush()
	return out.Error()
}
