// Package check judges the processes of a finished run, for batch scripts.
package check

import (
	"math"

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
	if len(run.Warnings) > 0 {
		result.State = health.Warning
	}
	perRun := func(v float64) float64 {
		if v == 0 {
			return 0
		}
		return v / root.Times.Execution
	}
	for _, m := range root.Members {
		calls, messages := countCalls(m.Process, len(root.Members)+len(run.Missing)), 0.0
		for i := range m.Process.Intervals {
			iv := &m.Process.Intervals[i]
			messages += float64(iv.Sent.Calls)
			result.MessagesRecorded = result.MessagesRecorded || iv.Sent.Calls > 0 || iv.Received.Calls > 0
		}
		p := Process{
			Process: m.Process, CallsPerSecond: perRun(calls), MessagesPerSecond: perRun(messages), BusyPerCall: math.NaN(),
			Idle: perRun(root.Lag(m)), Wait: perRun(m.Times.Communication), Unused: perRun(root.Unused(m)),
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

// countCalls returns the collective calls that p took part in. The file gives each
// of the processors that shared an interval its share of every call.
func countCalls(p *statfile.Process, processes int) (calls float64) {
	for i := range p.Intervals {
		iv := &p.Intervals[i]
		sharing := float64(iv.Processors)
		if iv.Processors <= 0 {
			sharing = float64(processes)
		}
		for op := range statfile.Operations {
			calls += float64(iv.Times.At(statfile.GroupUser, op.Group()).Calls * sharing)
		}
	}
	return calls
}
