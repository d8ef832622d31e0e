// Package check judges the processes of a finished run, for batch scripts.
package check

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/health"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Limits are the lost percentages past which a process is in each state.
type Limits struct{ Warn, Error float64 }

// NoLimits puts no process in a state for what it lost.
func NoLimits() Limits { return Limits{math.Inf(1), math.Inf(1)} }

// Result is the verdict on one file.
type Result struct {
	State            health.State
	Processes        []Process
	MessagesRecorded bool
	Warnings         []string
}

// Process is one process's line. Rates and shares are of the run's execution time.
type Process struct {
	*statfile.Process
	State              health.State
	CallsPerSecond     float64
	MessagesPerSecond  float64
	BusyPerCall        float64 // seconds outside communication; NaN without calls
	Idle, Wait, Unused float64 // shares
}

// Judge checks a run. One with warnings is at least in the warning state.
func Judge(run *analysis.Run, limits Limits) Result {
	result, root := Result{Warnings: run.Warnings}, run.Root()
	if run.Lacks.Has(analysis.LacksRanks) {
		result.Warnings = append(slices.Clone(run.Warnings),
			"the figures of some ranks are not recorded, so those cannot be judged")
	}
	if len(result.Warnings) > 0 {
		result.State = health.Warning
	}
	perRun := func(v float64) float64 {
		if v == 0 {
			return 0
		}
		return v / root.Times.Execution
	}
	allCalls := countCalls(run)
	for _, m := range root.Members {
		calls, messages := allCalls[m.Process.Rank], 0.0
		for i := range m.Process.Intervals {
			iv := &m.Process.Intervals[i]
			messages += float64(iv.Sent.Calls)
			result.MessagesRecorded = result.MessagesRecorded || iv.Sent.Calls > 0 || iv.Received.Calls > 0
		}
		p := Process{
			Process: m.Process, CallsPerSecond: perRun(calls), MessagesPerSecond: perRun(messages),
			BusyPerCall: math.NaN(),
			Idle:        perRun(root.Lag(m)), Wait: perRun(m.Times.Communication), Unused: perRun(root.Unused(m)),
		}
		if calls > 0 {
			p.BusyPerCall = (m.Times.Execution - m.Times.Communication) / calls
		}
		p.State = health.Of(100*p.Unused, limits.Warn, limits.Error)
		if math.IsNaN(p.Unused) {
			p.State = health.Warning
		}
		result.State = max(result.State, p.State)
		result.Processes = append(result.Processes, p)
	}
	return result
}

// countCalls returns, by rank, the collective calls that it took part in. A run gives
// each of the processors that shared an interval its share of every call.
func countCalls(run *analysis.Run) map[int]float64 {
	calls := map[int]float64{}
	for _, iv := range run.Intervals {
		for _, m := range iv.Members {
			var shares float64
			for _, o := range m.Operations {
				if o.Calls > 0 {
					shares += o.Calls
				}
			}
			sharing := sharers(run, iv, m)
			if iv.Parent != nil { // whose figures include these
				sharing -= sharers(run, iv.Parent, iv.Parent.Member(m.Process.Rank))
			}
			calls[m.Process.Rank] += float64(shares * sharing)
		}
	}
	return calls
}

func sharers(run *analysis.Run, iv *analysis.Interval, m *analysis.Member) float64 {
	if iv.Shared { // its calls make up for any missing ranks
		return float64(len(iv.Members))
	}
	if stated := m.Record().Processors; stated > 0 {
		return float64(stated)
	}
	return float64(len(run.Processes) + len(run.Missing))
}
