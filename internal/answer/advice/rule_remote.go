package advice

import (
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/directive"
)

func mendRemote(_ *Report, it *Item, s site) {
	accesses := s.having("remote_access")
	if len(accesses) == 0 {
		it.offer(Fix{Action: FetchOnce, Gain: unknown, Unseen: true})
		return
	}
	for _, d := range accesses {
		loop, arrays := s.file.Program().Around(d.Line), d.References("remote_access")
		if loop == nil || len(arrays) == 0 || d.Group("remote_access") != "" {
			continue
		}
		changes, isSure := false, len(accesses) == 1
		for _, array := range arrays {
			does, might := s.file.Program().Changes(loop, array.Name)
			changes, isSure = changes || does, isSure && !might
		}
		if changes {
			it.Obstacles = []Obstacle{ChangesEachStep}
			continue
		}
		if f, found := fetchAhead(it, s, d, loop); found {
			if !isSure {
				f.Gain = unknown
			}
			it.Obstacles = nil
			it.offer(f)
			return
		}
	}
}

// fetchAhead finds a way to fetch before a loop what it reads but does not change.
func fetchAhead(it *Item, s site, d *directive.Directive, loop *directive.Loop) (f Fix, found bool) {
	arrays := d.References("remote_access")
	f = Fix{Name: arrays[0].Name, Line: loop.Line}
	var sections []string
	isWhole, isRepeated := false, loop.Outer != nil
	for _, array := range arrays {
		section, whole := s.file.Program().Section(d, loop, array)
		sections, isWhole = append(sections, section), isWhole || whole
		isRepeated = isRepeated && !directive.Mentions(strings.Join(array.Subscripts, ","), loop.Outer.Index)
	}
	switch {
	case !isWhole:
		keyword := "REMOTE_ACCESS"
		if s.language() == dvm.C {
			keyword = "remote_access"
		}
		f.Action, f.Edit = FetchOnce, s.spell(keyword+"("+strings.Join(sections, ", ")+")")
		f.Gain = it.Seconds * (1 - 1/max(it.Calls, 1))
	case isRepeated && s.language().IsFortran() && !d.InRegion:
		// The messages go together, but each access keeps about half of its work.
		f.Action, f.Gain = Prefetch, it.Seconds-it.Runtime/2
		f.Edit = s.spell("REMOTE_GROUP ahead", "PREFETCH ahead", directive.Grouped(d, "remote_access", "ahead"))
	default:
		return f, false
	}
	return f, true
}

func mendRedistribution(_ *Report, it *Item, s site) {
	if it.Calls <= float64(it.Places) {
		it.hinder(PaidOnce)
		return
	}
	f := Fix{Action: KeepDistribution, Gain: unknown, Unseen: s.file == nil}
	if changes := s.having("redistribute", "realign"); len(changes) > 0 {
		program := s.file.Program()
		if loop := program.Around(changes[0].Line); loop != nil && program.SharesEveryDimension(loop) {
			f.Gain, f.Line = it.Seconds, loop.Line
		}
	}
	it.offer(f)
}

func mendOutput(_ *Report, it *Item, _ site) {
	if it.Calls <= float64(it.Places) {
		it.hinder(PaidOnce)
		return
	}
	it.offer(Fix{Action: WriteLess, Gain: unknown})
}
