package advice

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// fixRemote looks for an array that a loop fetches from again and again, and surely does not change.
func fixRemote(_ *Report, it *Item, s site) {
	accesses := s.having("remote_access")
	if len(accesses) == 0 {
		it.offer(Fix{Action: FetchOnce, Gain: unknown, Unseen: true})
		return
	}
	for _, d := range accesses {
		loop, arrays := d.Stmt.Around((*syntax.Stmt).IsLoop), d.Items("remote_access")
		if loop == nil || len(arrays) == 0 || d.HasGroup("remote_access") {
			continue
		}
		answered := func(answer program.Answer) bool {
			return slices.ContainsFunc(arrays, func(e *syntax.Expr) bool {
				return s.program.Changes(loop, d, e) == answer
			})
		}
		switch {
		case answered(program.Yes):
			it.Obstacles = []Obstacle{ChangesEachStep}
		case answered(program.Unknown):
			it.Obstacles = []Obstacle{MayChange}
		case loop.Loop.Index != nil && !arrays[0].Mentions(loop.Loop.Index):
			f := Fix{Action: FetchOnce, Gain: unknown, Name: arrays[0].Text, Line: loop.Line()}
			if len(accesses) == 1 && it.Cause == account.Remote {
				f.Gain = it.Seconds * (1 - 1/max(it.Calls, 1))
			}
			it.Obstacles = nil
			it.offer(f)
			return
		case loop.Loop.Index != nil && it.Obstacles == nil:
			it.hinder(FetchesOthers)
		}
	}
}

func fixRedistribution(_ *Report, it *Item, _ site) {
	if it.Calls <= float64(it.Places) {
		it.hinder(PaidOnce)
		return
	}
	it.hinder(MayNeedDistribution)
}

func fixOutput(_ *Report, it *Item, _ site) {
	if it.Calls <= float64(it.Places) {
		it.hinder(PaidOnce)
		return
	}
	it.offer(Fix{Action: WriteLess, Gain: unknown})
}
