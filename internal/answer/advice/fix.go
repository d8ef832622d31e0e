package advice

import (
	"math"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/statfile"
)

// Fix is a change that applies to the program, as far as the evidence shows.
type Fix struct {
	Action Action
	Gain   float64 // what it should save; NaN if only a run can tell
	Grid   []int   // with all its axes, where it names one

	Name   string      // of the array in question
	Line   int64       // of the loop in question
	Change edit.Change // of a Patch, as is Diff
	Diff   string
	Unseen bool // the source is not available, so it may not apply
}

// Action is what a fix does.
type Action uint8

// The actions, by kind.
const (
	SetWeights Action = iota

	MeasuredGrid // one that the user ran
	EvenGrid     // it cuts only where the work is even
	SmallerEdges
	SpareDependence // it cuts no axis along which ranks wait in turn
	CutOneAxis
	UseAllAxes
	OneProcess

	LeaveHosts
	CheckNetwork

	TimeOuterLoops
	TimeNoLoops
	NoRegions
	SetStages
	FewerThreads

	ShareSlots
	RecordMore
	MarkLess
	WaitLess
	EvenTasks
	Parallelize
	ParallelizeAccesses
	MapAllAxes
	JoinReductions
	FetchOnce
	WriteLess
	WriteUnformatted
	ReadUnformatted
	Patch
	RenewEdges
	AddRegion
	KeepOnDevices
	SpareDevices
	ReuseBuffers
)

// Kind returns the action's kind as programs read it.
func (a Action) Kind() string {
	switch {
	case a == SetWeights:
		return "weights"
	case a < LeaveHosts:
		return "grid"
	case a < TimeOuterLoops:
		return "host"
	case a < ShareSlots:
		return "flag"
	}
	return "edit"
}

// Obstacle is why a fix that one would expect is not offered.
type Obstacle uint8

// The obstacles.
const (
	NoWeights   Obstacle = iota // the report's Balance says why
	GridUnknown                 // only runs can tell
	GridIsBest                  // of those that the user ran
	AlreadyOverlaps
	AllAxesDepend
	DependenceUncut
	ChangesEachStep
	MayChange
	FetchesOthers // in each pass
	MayNeedDistribution
	LoopsTooShort
	PaidOnce
	UnknownSlots
	EdgesAreCopied // to and from the GPUs
	WasTried       // by a search
)

var unknown = math.NaN()

// site is a place with its source.
type site struct {
	*account.Place
	file    *source.File // nil if it is not available
	program *program.Program
}

func (s site) isLoop() bool { return s.Node.Type == statfile.TypeParallel }

func (s site) language() dvm.Language { return dvm.LanguageOf(s.Node.Source) }

// having returns the place's directives with one of some clauses.
func (s site) having(clauses ...string) []*syntax.Directive {
	return s.file.Directives(s.Node, clauses...)
}

func (it *Item) offer(f Fix) { it.Fixes = append(it.Fixes, f) }

func (it *Item) hinder(o Obstacle) { it.Obstacles = append(it.Obstacles, o) }

type rule func(*Report, *Item, site)

var rules = [account.Causes]rule{
	account.Imbalance: fixImbalance, account.SlowHost: fixSlowHost, account.Serial: fixSerial,
	account.Grid: fixSpareAxes, account.Reduction: fixReduction, account.Shadow: fixShadow,
	account.Pipeline: fixPipeline, account.Remote: fixRemote, account.Redistribution: fixRedistribution,
	account.IO: fixOutput, account.Overhead: fixOverhead, account.IdleThreads: fixThreads,
	account.GPUIdle: fixIdleDevices, account.GPUCopies: fixCopies, account.GPUOther: fixDeviceWork,
}

func (r *Report) findFixes(it *Item, p *account.Place) {
	if r.ByRecorder && it.Cause != account.SlowHost {
		fixRecording(it)
	} else {
		s := site{Place: p, file: r.Sources.Of(p.Node.Source), program: r.Sources.Program()}
		rules[it.Cause](r, it, s)
		blameSerialCode(it, s)
		r.useMeasuredGrids(it)
	}
	if it.IsGuess { // their reasons would take the guess for a fact
		it.Obstacles = nil
	}
	it.settleGain()
}

// settleGain takes that of the best fix. The edits add up, and count as one.
func (it *Item) settleGain() {
	it.Gain = unknown
	edits := 0.0
	for i := range it.Fixes {
		f := &it.Fixes[i]
		f.Gain = min(f.Gain, it.Seconds) // it may save more in other items
		gain := f.Gain
		if f.Action == Patch && gain > 0 {
			edits += gain
			gain = min(edits, it.Seconds)
		}
		if gain > it.Gain || math.IsNaN(it.Gain) {
			it.Gain = gain
		}
	}
}

// fixRecording has the fixes for a program that DVM does not run.
func fixRecording(it *Item) {
	switch it.Cause {
	case account.Imbalance:
		it.offer(Fix{Action: ShareSlots, Gain: it.Seconds})
	case account.Serial:
		it.offer(Fix{Action: RecordMore, Gain: unknown})
	default:
		it.offer(Fix{Action: WaitLess, Gain: unknown})
	}
}
