package analysis

import (
	"math"

	"github.com/dvmstat/dvmstat/statfile"
)

// FromFigures completes a run that was filled in from figures, such as those of a text
// report. Its intervals and members must have all but their own times. It sets each
// member's Own and Parts, and the Findings.
//
// Own times are what the children leave. The runtime's work is one sum in such
// figures. What input and output do not explain goes to the operation that is likeliest
// to have caused it. A member that is not recorded gets an even share of what the
// recorded ones leave.
func FromFigures(run *Run) {
	byRank := map[*statfile.Process][]part{}
	for _, p := range run.Processes {
		byRank[p] = make([]part, len(p.Intervals))
	}
	parts := make([][]*part, len(run.Intervals))
	for id, iv := range run.Intervals {
		share := iv.unrecordedShare()
		for _, m := range iv.Members {
			own := *m
			if math.IsNaN(m.Times.Execution) {
				own.Times = share
			}
			p := &byRank[m.Process][m.Index]
			p.Member, parts[id] = &own, append(parts[id], p)
			if m.Index > 0 { // its parent came earlier, and has been copied
				byRank[m.Process][m.Record().Parent].takeOut(&own)
			}
		}
	}
	for id, iv := range run.Intervals {
		operations := iv.ownOperations()
		for i, p := range parts[id] {
			p.divide(&operations)
			iv.Members[i].Own, iv.Members[i].Parts = p.Own, p.Parts
		}
	}
	if run.Lacks.Has(LacksRanks) { // they would name ranks on no evidence
		return
	}
	for _, own := range byRank {
		measureLosses(own)
	}
	run.Findings = findLosses(run, parts)
}

// spent lists the figures that add up to the execution time.
func (t *Times) spent() [6]*float64 {
	return [...]*float64{&t.UserCPU, &t.SystemCPU, &t.IO, &t.InsufficientUser, &t.InsufficientSystem, &t.Communication}
}

func (iv *Interval) unrecordedShare() Times {
	rest, unrecorded := iv.Times, 0.0
	for _, m := range iv.Members {
		if math.IsNaN(m.Times.Execution) {
			unrecorded++
			continue
		}
		for i, figure := range rest.spent() {
			*figure -= *m.Times.spent()[i]
		}
	}
	rest.Execution = 0
	for _, figure := range rest.spent() {
		*figure /= unrecorded
		rest.Execution += *figure
	}
	return rest
}

// takeOut subtracts a child's figures.
func (m *Member) takeOut(child *Member) {
	m.Times.Execution -= child.Times.Execution
	for i, figure := range m.Times.spent() {
		*figure -= *child.Times.spent()[i]
	}
	for op := range m.Operations {
		m.Operations[op].Communication -= positive(child.Operations[op].Communication)
	}
}

// operationShare is an operation in an interval itself.
type operationShare struct {
	calls    float64
	messages float64 // its part of the communication
}

func (iv *Interval) ownOperations() (own [statfile.Operations]operationShare) {
	communication := iv.Times.Communication
	for _, child := range iv.Children {
		communication -= child.Times.Communication
	}
	for op, o := range iv.Operations {
		for _, child := range iv.Children {
			o.Calls -= child.Operations[op].Calls
			o.Communication -= positive(child.Operations[op].Communication)
		}
		own[op] = operationShare{calls: o.Calls, messages: min(positive(ratio(o.Communication, communication)), 1)}
	}
	return own
}

// divide sets Own and Parts, once the member's figures are its own. Rounding can leave them just below 0.
func (m *Member) divide(operations *[statfile.Operations]operationShare) {
	t := &m.Times
	for _, figure := range t.spent() {
		*figure = positive(*figure)
	}
	m.Own = OwnTimes{
		Execution: positive(t.Execution), Productive: t.Productive(), Insufficient: t.Insufficient(),
		Communication: t.Communication,
	}
	m.Parts = Split{Useful: t.UserCPU, Repeated: t.InsufficientUser, Overhead: t.SystemCPU + t.InsufficientSystem}
	m.Parts.Runtime[statfile.OpIO], m.Parts.OtherMessages = t.IO, t.Communication
	for op := range m.Operations {
		seconds := &m.Operations[op].Communication
		if math.IsNaN(*seconds) {
			*seconds = float64(operations[op].messages * t.Communication)
		}
		*seconds = min(positive(*seconds), m.Parts.OtherMessages)
		m.Parts.Messages[op] = *seconds
		m.Parts.OtherMessages -= *seconds
	}
	// Of the runtime's work on input and output, one process's share is productive, and the rest is called serial.
	repeatedIO := min(t.IO*float64(max(m.Record().Processors-1, 0)), t.InsufficientSystem)
	m.Parts.Runtime[statfile.OpIO] += repeatedIO
	m.Parts.Overhead -= repeatedIO
	for _, op := range []statfile.Operation{statfile.OpRedistribution, statfile.OpRemote} {
		if operations[op].calls > 0.5 {
			m.Parts.Runtime[op] += m.Parts.Overhead
			m.Parts.Overhead = 0
		}
	}
}
