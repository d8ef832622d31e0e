package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// TopFindings returns the findings that a report shows. It leaves out GPU times that cannot be trusted.
func TopFindings(run *analysis.Run) (top []analysis.Finding) {
	const most = 5
	trustsGPUs := sync.OnceValue(func() bool { return account.TrustsDevices(run) })
	for _, f := range run.Findings {
		if len(top) == most {
			break
		}
		if f.Cause < analysis.CauseGPUCopies || trustsGPUs() {
			top = append(top, f)
		}
	}
	return top
}

// NoFindings is what to say instead if there are none.
const NoFindings = "No cause in any interval loses as much as 0.1% of the processor time."

// Loss says how much was lost, and to what.
func Loss(run *analysis.Run, f analysis.Finding) string {
	loss := text.Seconds(f.Seconds)
	if f.Cause < analysis.CauseGPUCopies { // a device's time is no part of the total
		loss += " (" + text.Percent(f.Seconds/run.Root().Total()) + ")"
	}
	return loss + " " + [...]string{
		analysis.CauseSerial:         "in serial or repeated work",
		analysis.CauseImbalance:      "to load imbalance",
		analysis.CauseIO:             "in I/O communication",
		analysis.CauseReduction:      "in reduction communication",
		analysis.CauseShadow:         "in shadow edge exchange",
		analysis.CauseRemote:         "in remote access",
		analysis.CauseRedistribution: "in redistribution",
		analysis.CauseMessages:       "in other communication",
		analysis.CauseGPUCopies:      "in GPU copies",
		analysis.CauseGPUOther:       deviceOverheads(f),
	}[f.Cause]
}

// deviceOverheads names the largest of what else than copies the worst process lost device time in.
func deviceOverheads(f analysis.Finding) string {
	if f.Cause != analysis.CauseGPUOther || len(f.Worst) == 0 {
		return ""
	}
	measures := slices.Clone(f.Interval.Member(f.Worst[0].Process.Rank).Measures())
	measures = slices.DeleteFunc(measures, func(m statfile.Measure) bool { return !(m.Lost > 0) || m.Metric.IsCopy() })
	slices.SortStableFunc(measures, func(a, b statfile.Measure) int { return cmp.Compare(b.Lost, a.Lost) })
	var metrics text.Distinct
	for _, m := range measures {
		metrics.Add(m.Metric.String())
	}
	if len(measures) > 0 && measures[0].Metric.Unit() == "" {
		return "in unknown GPU work (" + metrics.List(2) + ")"
	}
	return "in GPU overhead (" + metrics.List(2) + ")"
}

// Worst names the ranks that a finding is most about.
func Worst(f analysis.Finding) string {
	var shares []string
	for _, s := range f.Worst {
		shares = append(shares, Rank(s.Process)+" "+text.Seconds(s.Seconds))
	}
	if f.Cause == analysis.CauseImbalance {
		return "busiest: " + strings.Join(shares, ", ")
	}
	return "worst: " + strings.Join(shares, ", ")
}

// Repeats says what other intervals of the same code lost the same way, if any did.
func Repeats(f analysis.Finding) string {
	if f.Repeats == 0 {
		return ""
	}
	return fmt.Sprintf("plus %s in %s of this line", text.Seconds(f.RepeatSeconds),
		text.Count(f.Repeats, "other interval"))
}
