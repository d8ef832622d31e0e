package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// Cause is a reason for losing time.
type Cause uint8

// The causes. Those from CauseIO to CauseRedistribution are communication in that
// collective operation.
const (
	CauseSerial    Cause = iota // serial or repeated work
	CauseImbalance              // members with less work than the busiest
	CauseIO
	CauseReduction
	CauseShadow
	CauseRemote
	CauseRedistribution
	CauseMessages  // communication outside those operations
	CauseGPUCopies // copies to, from and between devices
	CauseGPUOther  // other time that the runtime counts as lost on a device
	causes
)

// String returns a short key, such as "serial", "reduction" or "gpu_copies".
func (c Cause) String() string {
	switch {
	case c >= causes:
		return fmt.Sprint("cause ", int(c))
	case c >= CauseIO && c <= CauseRedistribution:
		return statfile.Operation(c - CauseIO).String()
	}
	return [...]string{
		CauseSerial: "serial", CauseImbalance: "imbalance",
		CauseMessages: "messages", CauseGPUCopies: "gpu_copies", CauseGPUOther: "gpu_other",
	}[c]
}

// Finding is time lost to one cause in an interval itself, not in its children.
// Findings can overlap: imbalance in one interval is often waiting in the next.
type Finding struct {
	Interval *Interval
	Cause    Cause
	Seconds  float64 // summed over the members

	// Worst holds up to three members, with what each lost. For CauseImbalance
	// they are the busiest, with their CPU time.
	Worst []Share

	// One piece of code can be many intervals, through its expression or its
	// callers. Only the largest has a Finding; these sum up the others.
	Repeats       int
	RepeatSeconds float64
}

// Share is one process's part in a Finding.
type Share struct {
	Process *statfile.Process
	Seconds float64
}

// losses are one member's own. For CauseImbalance they hold its CPU time.
type losses [causes]float64

// measureLosses must run before children are added to their parents.
func measureLosses(parts []part) {
	for i := range parts {
		p := &parts[i]
		if i > 0 {
			p.parent = &parts[p.Record().Parent]
		}
		p.losses[CauseSerial] = p.Own.Insufficient
		p.losses[CauseImbalance] = p.Times.SystemCPU + p.Times.UserCPU
		p.losses[CauseMessages] = p.Own.Communication
		for op := range p.Operations {
			p.losses[CauseIO+Cause(op)] = p.Operations[op].Communication
			p.losses[CauseMessages] -= p.Operations[op].Communication
		}
		// The runtime counts device times in the parent too.
		for _, m := range p.Record().Measures {
			cause := CauseGPUOther
			if m.Metric.IsCopy() {
				cause = CauseGPUCopies
			}
			p.losses[cause] += positive(m.Lost)
			if p.parent != nil {
				p.parent.losses[cause] -= positive(m.Lost)
			}
		}
	}
}

func findLosses(run *Run, parts [][]*part) []Finding {
	type code struct {
		site  site
		cause Cause
	}
	var findings []Finding
	seen := map[code]int{}
	imbalances := findImbalances(run, parts)
	for _, iv := range run.Intervals {
		sum := sumLosses(parts[iv.ID])
		sum[CauseImbalance] = imbalances[iv.ID]
		for cause, seconds := range sum {
			if !(seconds > 1e-9) || !text.Finite(seconds) {
				continue
			}
			next := Finding{Interval: iv, Cause: Cause(cause), Seconds: seconds}
			key := code{site{Source: iv.Source, Line: iv.Line, Type: iv.Type}, next.Cause}
			if i, repeated := seen[key]; repeated {
				findings[i].absorb(next)
			} else {
				seen[key], findings = len(findings), append(findings, next)
			}
		}
	}
	// Less than a thousandth of the run is not worth anybody's look.
	negligible := run.Root().Total() / 1000
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Seconds+f.RepeatSeconds < negligible })
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Seconds, a.Seconds) })
	for i := range findings {
		findings[i].findWorst(parts[findings[i].Interval.ID])
	}
	return findings
}

func sumLosses(members []*part) (sum losses) {
	for _, m := range members {
		for cause, seconds := range m.losses {
			sum[cause] += seconds
		}
	}
	return sum
}

// findImbalances returns each interval's own imbalance, by ID. Work in a child
// that not all the members shared can only be uneven in the parent, so it counts
// there, less the imbalance that the child itself shows.
func findImbalances(run *Run, parts [][]*part) []float64 {
	own, inChildren := make([]float64, len(parts)), make([]float64, len(parts))
	for id, iv := range slices.Backward(run.Intervals) {
		if iv.Shared {
			var busiest, shortfall float64
			for _, m := range parts[id] {
				busiest = max(busiest, m.losses[CauseImbalance])
			}
			for _, m := range parts[id] {
				shortfall += busiest - m.losses[CauseImbalance]
			}
			own[id] = max(shortfall-inChildren[id], 0)
		}
		if iv.Parent != nil && (!iv.Shared || len(iv.Members) < len(iv.Parent.Members)) {
			inChildren[iv.Parent.ID] += own[id] + inChildren[id]
			for _, m := range parts[id] {
				m.parent.losses[CauseImbalance] += m.losses[CauseImbalance]
			}
		}
	}
	return own
}

func (f *Finding) absorb(other Finding) {
	f.Repeats++
	f.RepeatSeconds += min(f.Seconds, other.Seconds)
	if other.Seconds > f.Seconds {
		f.Interval, f.Seconds = other.Interval, other.Seconds
	}
}

func (f *Finding) findWorst(members []*part) {
	const most = 3
	var floor float64
	if f.Cause == CauseImbalance { // only those above the mean are to blame
		for _, m := range members {
			floor += m.losses[f.Cause] / float64(len(members))
		}
	}
	for _, m := range members {
		seconds := m.losses[f.Cause]
		at := len(f.Worst)
		for at > 0 && f.Worst[at-1].Seconds < seconds {
			at--
		}
		if seconds > floor && at < most {
			f.Worst = slices.Insert(f.Worst, at, Share{m.Process, seconds})
			f.Worst = f.Worst[:min(len(f.Worst), most)]
		}
	}
}
