package advice

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/directive"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/statfile"
)

// Fix is a change that applies to the program, as far as the evidence shows.
type Fix struct {
	Action Action
	Gain   float64 // what it should save; NaN if only a run can tell
	Grid   []int   // with all its axes, where it names one

	Name   string   // of the array in question
	Line   int64    // of the loop in question
	Edit   []string // the directives as they would become
	Unseen bool     // the source is not at hand, so it may not apply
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

	LeaveHosts
	CheckNetwork

	TimeLess
	ThreadAllLoops
	FewerThreads

	ShareSlots
	RecordMore
	WaitLess
	EvenTasks
	Parallelize
	MapAllAxes
	JoinReductions
	DeferReduction
	OverlapEdges
	SetStages
	FetchOnce
	Prefetch
	KeepDistribution
	WriteLess
	FuseLoops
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
	case a < TimeLess:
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
	PaidOnce
	UnknownSlots
)

var unknown = math.NaN()

// site is a place with its source.
type site struct {
	*account.Place
	file *source.File // nil if it is not at hand
}

func (s site) isLoop() bool { return s.Node.Type == statfile.TypeParallel }

func (s site) language() dvm.Language { return dvm.LanguageOf(s.Node.Source) }

// having returns the place's directives with one of some clauses.
func (s site) having(clauses ...string) []*directive.Directive {
	return slices.DeleteFunc(s.file.Directives(s.Node), func(d *directive.Directive) bool { return !d.Has(clauses...) })
}

// spell writes directives in the program's language.
func (s site) spell(texts ...string) (lines []string) {
	program := cmp.Or(s.file.Program(), &directive.Program{Language: s.language()})
	for _, text := range texts {
		lines = append(lines, program.Spell(text)...)
	}
	return lines
}

func (it *Item) offer(f Fix) { it.Fixes = append(it.Fixes, f) }

func (it *Item) hinder(o Obstacle) { it.Obstacles = append(it.Obstacles, o) }

type rule func(*Report, *Item, site)

var rules = [account.Causes]rule{
	account.Imbalance: mendImbalance, account.SlowHost: mendSlowHost, account.Serial: mendSerial,
	account.Grid: mendSpareAxes, account.Reduction: mendReduction, account.Shadow: mendShadow,
	account.Pipeline: mendPipeline, account.Remote: mendRemote, account.Redistribution: mendRedistribution,
	account.IO: mendOutput, account.Overhead: mendOverhead, account.IdleThreads: mendThreads,
	account.GPUIdle: mendIdleDevices, account.GPUCopies: mendCopies, account.GPUOther: mendDeviceWork,
}

func (r *Report) findFixes(it *Item, p *account.Place) {
	if r.ByRecorder && it.Cause != account.SlowHost {
		mendRecording(it)
	} else {
		rules[it.Cause](r, it, site{Place: p, file: r.Sources.Of(p.Node.Source)})
		r.useMeasuredGrids(it)
	}
	it.Gain = unknown
	for i := range it.Fixes {
		f := &it.Fixes[i]
		f.Gain = min(f.Gain, it.Seconds) // it may save more in other items
		if f.Gain > it.Gain || math.IsNaN(it.Gain) {
			it.Gain = f.Gain
		}
	}
}

// mendRecording has the fixes for a program that DVM does not run.
func mendRecording(it *Item) {
	switch it.Cause {
	case account.Imbalance:
		it.offer(Fix{Action: ShareSlots, Gain: it.Seconds})
	case account.Serial:
		it.offer(Fix{Action: RecordMore, Gain: unknown})
	default:
		it.offer(Fix{Action: WaitLess, Gain: unknown})
	}
}
