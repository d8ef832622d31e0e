package analysis

import (
	"github.com/dvmstat/dvmstat/statfile"
)

// Split divides a member's own time in an interval by what the time was spent on.
// The parts add up to its Own.Execution. Unlike DVM's figures, they keep the work of
// the runtime apart from that of the program, and are the same in every generation.
type Split struct {
	Useful   float64 // the program's code, shared out
	Repeated float64 // the program's code, run by several ranks alike

	Messages [statfile.Operations]float64 // passing an operation's messages, waiting included
	Runtime  [statfile.Operations]float64 // the runtime's work for it: planning, packing, writing

	OtherMessages float64 // outside the operations
	Overhead      float64 // the rest of the runtime
	Measuring     float64 // collecting these statistics
}

// Split works out the parts of the member's own time from its record. [Member.Parts] has the result.
func (m *Member) Split() (s Split) {
	for _, c := range m.Record().Times {
		op, inOperation := operationOf(c.Row)
		switch {
		case c.Column == statfile.GroupMessagePassing: // its productive time is in barriers for measuring
			if c.Row == statfile.GroupDoLoop {
				op, inOperation = statfile.OpShadow, true
			}
			if inOperation {
				s.Messages[op] += c.Lost
			} else {
				s.OtherMessages += c.Lost
			}
		case c.Row == statfile.GroupUser:
			s.Useful += c.Productive
			s.Repeated += c.Lost
		case inOperation:
			s.Runtime[op] += c.Productive + c.Lost
		case c.Row == statfile.GroupStatistics:
			s.Measuring += c.Productive + c.Lost
		default:
			s.Overhead += c.Productive + c.Lost
		}
	}
	return s
}

func operationOf(row statfile.Group) (statfile.Operation, bool) {
	switch row {
	case statfile.GroupStartReduction, statfile.GroupWaitReduction, statfile.GroupReduction:
		return statfile.OpReduction, true
	case statfile.GroupStartShadow, statfile.GroupWaitShadow, statfile.GroupShadow:
		return statfile.OpShadow, true
	case statfile.GroupRedistribution:
		return statfile.OpRedistribution, true
	case statfile.GroupIO:
		return statfile.OpIO, true
	case statfile.GroupRemoteAccess:
		return statfile.OpRemote, true
	}
	return 0, false
}

// Edges says how a loop exchanges its shadow edges, as far as the records show.
type Edges struct {
	Across    bool // it has ACROSS
	Piecewise bool // it is run in pieces between messages: a pipeline with ACROSS, and an overlap without
}

// Pipelined reports whether ranks wait for each other's results in turn.
func (e Edges) Pipelined() bool { return e.Across && e.Piecewise }

// Overlapped reports whether the loop has the clause SHADOW_START or SHADOW_WAIT.
func (e Edges) Overlapped() bool { return e.Piecewise && !e.Across }

func (e Edges) with(other Edges) Edges {
	return Edges{Across: e.Across || other.Across, Piecewise: e.Piecewise || other.Piecewise}
}

func edgesOf(times statfile.Matrix) (e Edges) {
	for _, c := range times {
		isStart := c.Row == statfile.GroupStartShadow
		e = e.with(Edges{
			Across:    isStart && c.Column == statfile.GroupShadow,
			Piecewise: (isStart || c.Row == statfile.GroupWaitShadow) && c.Column == statfile.GroupDoLoop,
		})
	}
	return e
}
