package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/directive"
	"github.com/dvmstat/dvmstat/statfile"
)

func mendOverhead(_ *Report, it *Item, s site) {
	switch {
	case it.Measures:
		it.offer(Fix{Action: TimeLess, Gain: s.Measuring})
	case it.Calls <= float64(it.Places):
		it.hinder(PaidOnce)
	default:
		it.offer(Fix{Action: FuseLoops, Gain: unknown})
	}
}

func mendThreads(_ *Report, it *Item, s site) {
	loops := s.having("parallel")
	inRegion := len(loops) > 0 && !slices.ContainsFunc(loops, func(d *directive.Directive) bool { return !d.InRegion })
	if it.Uneven || inRegion {
		it.offer(Fix{Action: FewerThreads, Gain: unknown})
		return
	}
	it.offer(Fix{Action: ThreadAllLoops, Gain: unknown})
	offerRegion(it, s)
}

// offerRegion spares loops with groups, which do not compile in a region.
func offerRegion(it *Item, s site) {
	f := Fix{Action: AddRegion, Gain: unknown, Unseen: s.file == nil}
	for _, d := range s.having("parallel") {
		hasGroup := d.Has("shadow_start", "shadow_wait") || d.Group("reduction") != "" || d.Group("remote_access") != ""
		if d.InRegion || hasGroup {
			continue
		}
		f.Line, f.Edit = d.Line, s.spell("REGION", d.Text, "END REGION")
		if s.language() == dvm.C {
			f.Edit = slices.Concat(s.spell("region"), []string{"{"}, s.spell(d.Text), []string{"}"})
		}
		break
	}
	if f.Unseen || f.Edit != nil {
		it.offer(f)
	}
}

func mendIdleDevices(_ *Report, it *Item, s site) { offerRegion(it, s) }

func mendCopies(_ *Report, it *Item, s site) {
	if s.file == nil || s.file.Program().Uses("actual", "get_actual") {
		it.offer(Fix{Action: KeepOnDevices, Gain: unknown, Unseen: s.file == nil})
	}
}

func mendDeviceWork(_ *Report, it *Item, _ site) {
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
