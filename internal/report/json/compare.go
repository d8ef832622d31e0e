package json

import (
	"bufio"

	"github.com/dvmstat/dvmstat/statfile/analysis"
)

type comparedRun struct {
	File     runFile  `json:"file"`
	Warnings []string `json:"warnings"`
}

type match struct {
	site
	Runs []*matched `json:"runs"`
}

type matched struct {
	ID                int    `json:"id"`
	Processors        int    `json:"processors"`
	Execution         number `json:"execution"`
	Efficiency        number `json:"efficiency"`
	TimeChange        number `json:"time_change"`
	EfficiencyChange  number `json:"efficiency_change"`
	Speedup           number `json:"speedup"`
	ScalingEfficiency number `json:"scaling_efficiency"`
}

// Comparison writes several runs, matched interval by interval.
func Comparison(w *bufio.Writer, runs []*analysis.Run) {
	writeOpen(w, struct {
		Schema int           `json:"schema"`
		Runs   []comparedRun `json:"runs"`
	}{schema, each(runs, func(r *analysis.Run) comparedRun { return comparedRun{fileOf(r), list(r.Warnings)} })})
	matches := analysis.Compare(runs...)
	writeList(w, "intervals", "\n", len(matches), func(i int) []byte { return marshal(newMatch(matches[i])) })
	w.WriteString("}\n")
}

func newMatch(m analysis.Match) match {
	out := match{newSite(m.Any()), make([]*matched, len(m))}
	for i, iv := range m {
		if iv != nil {
			out.Runs[i] = &matched{iv.ID, len(iv.Members), number(iv.Times.Execution), number(iv.Efficiency()),
				number(m.TimeChange(i)), number(m.EfficiencyChange(i)), number(m.Speedup(i)), number(m.ScalingEfficiency(i))}
		}
	}
	return out
}
