package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/statfile"
)

func fixOverhead(r *Report, it *Item, s site) {
	switch {
	case r.Form != "" && !it.SetsUp: // figures do not say what the runtime worked for
		if s.timesInnerLoops() {
			it.offer(Fix{Action: TimeOuterLoops, Gain: unknown, Unseen: true})
		}
	case it.Measures:
		fixMeasuring(r, it, s)
	case it.Calls <= float64(it.Places) && (!it.SetsUp || s.having("parallel") == nil || r.LoopEntries < manyLoops):
		if r.Form == "" && !r.HidesManyLoops() && !isSequential(s.Node) {
			it.hinder(PaidOnce)
		}
	case s.having("region") != nil && r.Threads == 1 && r.Devices == 0 &&
		!(r.Language() == dvm.C && r.TimesRegionLoops()):
		it.offer(Fix{Action: NoRegions, Gain: unknown})
		it.hinder(LoopsTooShort)
	default:
		it.hinder(LoopsTooShort)
	}
}

// manyLoops is more entries than a program makes without a loop of steps.
const manyLoops = 20

// HidesManyLoops reports whether a place that is entered once may hold a loop of steps.
func (r *Report) HidesManyLoops() bool { return r.UntimedLoopEntries() >= manyLoops }

// TimesRegionLoops reports whether the source shows a loop in a region that has an interval. In C, that takes -noH.
func (r *Report) TimesRegionLoops() bool {
	return slices.ContainsFunc(r.Outline, func(n *outline.Node) bool {
		return n.Type == statfile.TypeParallel &&
			slices.ContainsFunc(r.Sources.Of(n.Source).Directives(n, "parallel"), (*syntax.Directive).InRegion)
	})
}

// fixMeasuring names what has made the intervals of the place.
func fixMeasuring(r *Report, it *Item, s site) {
	isMarked := func(n *outline.Node) bool { return n.Type == statfile.TypeUser && n.Parent != nil }
	switch {
	case s.timesInnerLoops():
		it.offer(Fix{Action: TimeOuterLoops, Gain: s.Measuring})
	case isMarked(s.Node), !s.isLoop() && slices.ContainsFunc(s.Node.Children, isMarked):
		it.offer(Fix{Action: MarkLess, Gain: s.Measuring})
	case r.TimesLoops():
		it.offer(Fix{Action: TimeNoLoops, Gain: s.Measuring})
	}
}

// timesInnerLoops reports whether the place has loops that only -e4 times: those within a parallel loop or,
// in Fortran, those around none. In C, the parallel loops within one may just have no interval.
func (s site) timesInnerLoops() bool {
	if s.isLoop() {
		return slices.ContainsFunc(s.Node.Children, isSequential)
	}
	return isSequential(s.Node) && len(s.Node.Children) == 0 && s.language().IsFortran()
}

func isSequential(n *outline.Node) bool { return n.Type == statfile.TypeSequential && n.Parent != nil }

func fixThreads(_ *Report, it *Item, s site) {
	loops := s.having("parallel")
	inRegion := len(loops) > 0 && !slices.ContainsFunc(loops, func(d *syntax.Directive) bool { return !d.InRegion() })
	it.offer(Fix{Action: FewerThreads, Gain: unknown})
	if !it.Uneven && !inRegion {
		offerRegion(it, s)
	}
}

// offerRegion spares loops with groups, which do not compile in a region.
func offerRegion(it *Item, s site) {
	fits := slices.ContainsFunc(s.having("parallel"), func(d *syntax.Directive) bool {
		return !d.InRegion() && !d.Has("shadow_start", "shadow_wait") && !d.HasGroup("reduction") &&
			!d.HasGroup("remote_access")
	})
	if s.file == nil || fits {
		it.offer(Fix{Action: AddRegion, Gain: unknown, Unseen: s.file == nil})
	}
}

func fixIdleDevices(_ *Report, it *Item, s site) { offerRegion(it, s) }

// fixCopies goes by what the copies are for, since ACTUAL has no effect on those of an operation.
func fixCopies(r *Report, it *Item, s site) {
	switch it.Subject() {
	case account.Shadow:
		it.hinder(EdgesAreCopied)
		if r.Processes > 1 {
			it.hinder(GridUnknown)
		}
	case account.Remote:
		fixRemote(r, it, s)
	case account.Redistribution:
		it.hinder(MayNeedDistribution)
	default:
		if s.file == nil || s.program.Uses("actual", "get_actual") {
			it.offer(Fix{Action: KeepOnDevices, Gain: unknown, Unseen: s.file == nil})
		}
	}
}

func fixDeviceWork(_ *Report, it *Item, _ site) {
	others := it.Device.LargestOthers()
	switch {
	case it.Device.Unknown > it.Device.Other:
		it.hinder(UnknownSlots)
	case len(others) > 0 && others[0] == statfile.MetricPageLock:
		it.offer(Fix{Action: ReuseBuffers, Gain: unknown})
	case len(others) > 0 && others[0] == statfile.MetricCompilation:
		it.hinder(PaidOnce)
	default:
		it.offer(Fix{Action: SpareDevices, Gain: unknown})
	}
}
