package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/program"
)

// DVM records serial code under several causes. In C, the runtime's calls for elements and for text count as the
// program's own work. In Fortran the first count partly as overhead, and the second as input and output.

// serialCode returns that of the place which may explain some seconds of a cause, the longest first.
func (s site) serialCode(cause account.Cause, seconds float64) []program.SerialCode {
	const mostError = 50 // the factor by which an estimate may be too low
	inC := s.language() == dvm.C
	all := slices.DeleteFunc(s.file.SerialCode(s.Node), func(code program.SerialCode) bool {
		switch cause {
		case account.Serial:
			return !inC && code.Task.IsFormatted()
		case account.Overhead:
			return inC || code.Task != program.Accessing
		case account.Remote:
			return !code.Task.IsFormatted() || !code.FetchesRemote
		}
		return cause != account.IO || !code.Task.IsFormatted()
	})
	if len(all) == 0 {
		return nil
	}
	longest := all[0].Seconds
	return slices.DeleteFunc(all, func(code program.SerialCode) bool {
		isTooShort := !code.IsGuess && mostError*code.Seconds*max(s.Entries, 1) < seconds
		return mostError*code.Seconds < longest ||
			isTooShort && code.Task != program.Computing && cause != account.Remote // there the fetching takes the time
	})
}

// callsRuntime reports whether some serial code does so for each element.
func callsRuntime(code program.SerialCode) bool { return code.Task != program.Computing }

// hasSerialCode reports whether the source shows any in the place.
func (s site) hasSerialCode() bool {
	work, _ := s.file.SerialWork(s.Node)
	return work != nil || len(s.serialCode(account.Serial, s.Costs[account.Serial])) > 0
}

// isOnlyRuntimeCalls reports whether the place's work is mostly such code, so that none of it counts as useful.
func (s site) isOnlyRuntimeCalls() bool {
	if s.language() != dvm.C || s.having("parallel") != nil {
		return false
	}
	code := s.serialCode(account.Serial, s.Costs[account.Useful]+s.Costs[account.Serial])
	return len(code) > 0 && callsRuntime(code[0])
}

var fixOfTask = map[program.Task]Action{
	program.Accessing: ParallelizeAccesses, program.Printing: WriteUnformatted, program.Scanning: ReadUnformatted,
}

// blameSerialCode names the statements behind an item, and adds a fix for each kind of them.
func blameSerialCode(it *Item, s site) {
	if it.Finding != Loss || it.Measures || it.SetsUp || it.Rival == account.Pipeline {
		return
	}
	it.Code = s.serialCode(it.Cause, s.Costs[it.Cause])
	var fixes []Fix
	for _, code := range it.Code {
		action := fixOfTask[code.Task]
		if callsRuntime(code) && !slices.ContainsFunc(fixes, func(f Fix) bool { return f.Action == action }) {
			fixes = append(fixes, Fix{Action: action, Gain: unknown, Name: code.Array})
		}
	}
	if fixes != nil { // such code may run at every step
		it.Obstacles = slices.DeleteFunc(it.Obstacles, func(o Obstacle) bool { return o == PaidOnce })
	}
	switch {
	case fixes == nil:
	case it.Cause == account.Serial && callsRuntime(it.Code[0]):
		it.Fixes = fixes
	case it.Cause == account.IO:
		it.Fixes = append(fixes, it.Fixes...)
	default:
		it.Fixes = append(it.Fixes, fixes...)
	}
}

// UnmeasuredCode returns the serial code in C that calls the runtime and may take long, where a run on one
// process cannot tell its time from that of the parallel loops.
func (r *Report) UnmeasuredCode() (all []program.SerialCode) {
	if r.Processes > 1 || r.IsTooShort || r.ByRecorder || r.Language() != dvm.C {
		return nil
	}
	floor := account.Floor * r.Time
	for _, p := range r.Places {
		s := site{Place: p, file: r.Sources.Of(p.Node.Source)}
		if p.Costs[account.Useful] >= floor && s.having("parallel") != nil {
			all = append(all, s.serialCode(account.Serial, floor)...)
		}
	}
	return slices.DeleteFunc(all, func(code program.SerialCode) bool { return !callsRuntime(code) })
}

// IsSequential reports whether the source shows a program with no directives.
func (r *Report) IsSequential() bool { return isSequentialProgram(r.Account, r.Sources.Program()) }

func isSequentialProgram(a *account.Account, p *program.Program) bool {
	return p != nil && !a.ByRecorder && !a.HasLoops && a.LoopEntries == 0 && p.IsSequential()
}
