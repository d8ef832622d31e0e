// Package wording has the sentences that the outputs share. Names in them are escaped.
package wording

import (
	"fmt"
	"math"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Where says what ran where: "4 processes × 1 thread (grid 2x2) on n1, n2; version 5.0, linux-amd64".
func Where(run *analysis.Run) string {
	what := text.Count(len(run.Processes), "process") + " × " + text.Count(run.Threads(), "thread")
	if len(run.Grid) > 1 && len(run.Processes) > 1 {
		what += " (grid " + text.Join(run.Grid, "x") + ")"
	}
	return what + onMachine(run)
}

// WhereSerial is Where for a serial build. Its file counts the threads that the runtime set up, and nothing used.
func WhereSerial(run *analysis.Run) string { return "The serial build, 1 process" + onMachine(run) }

func onMachine(run *analysis.Run) string {
	var hosts, devices text.Distinct
	for _, p := range run.Processes {
		hosts.Add(Host(p))
		for _, d := range p.Devices {
			devices.Add(Device(d))
		}
	}
	where := " on " + hosts.List(3)
	if run.Lacks.Has(analysis.LacksDevices) {
		where += ", with GPUs"
	} else if len(devices.Names) > 0 {
		where += ", with " + text.Count(run.Devices(), "GPU") + " (" + devices.List(2) + ")"
	}
	first := run.Processes[0]
	if run.Form != "" && first.Version == "" {
		return where
	}
	return where + text.Escape(fmt.Sprintf("; version %s, %s", first.Version, first.Platform))
}

// Headline says how long an interval took, and how efficiently.
func Headline(iv *analysis.Interval) string {
	return fmt.Sprintf("Took %s at %s efficiency", text.Seconds(iv.Times.Execution), text.Percent(iv.Efficiency()))
}

// Factors gives the POP factors. The second is no verdict on messages, so its name comes with a warning.
func Factors(iv *analysis.Interval) string {
	if math.IsNaN(iv.LoadBalance()) && text.Finite(iv.Total()+iv.Times.Productive()) {
		return "POP factors: not recorded."
	}
	return fmt.Sprintf("POP factors: load balance %s; communication efficiency, which counts repeated work too, %s.",
		text.Percent(iv.LoadBalance()), text.Percent(iv.CommunicationEfficiency()))
}

// StampMarks explains how the figures that rest on time stamps are marked, if they are.
func StampMarks(run *analysis.Run) string {
	switch run.Stamps.State {
	case analysis.StampsAbsent:
		return "Synchronization, variation and overlap are not recorded: " + timeline.WhyNoStamps(run) + "."
	case analysis.StampsPartial:
		return "≥ marks a lower bound: some time stamps are missing."
	case analysis.StampsUntrue:
		return "? marks a figure that depends on a wrong clock."
	}
	return ""
}

// LastToReductions names the rank that came last to an interval's reductions. It is empty if none clearly did.
func LastToReductions(iv *analysis.Interval) string {
	first, last := account.Arrivals(iv)
	if last == nil {
		return ""
	}
	return fmt.Sprintf("On the whole, %s came last to the reductions of this interval: it waits least in them, %s "+
		"against %s on rank %d. Synchronization does not show that waiting.", Rank(last.Process),
		text.Seconds(account.WaitInReductions(last)), text.Seconds(account.WaitInReductions(first)), first.Process.Rank)
}

// Unshared is what to say of an interval that is not shared.
const Unshared = "Its processes did not run it together, so idle time and imbalance are not defined."

// Members says on how many of the run's processes an interval ran.
func Members(run *analysis.Run, iv *analysis.Interval) string {
	if all := len(run.Processes) + len(run.Missing); len(iv.Members) < all {
		return fmt.Sprintf("%d of %d processes", len(iv.Members), all)
	}
	return text.Count(len(iv.Members), "process")
}
