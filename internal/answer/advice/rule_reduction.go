package advice

import "github.com/dvmstat/dvmstat/internal/evidence/directive"

func mendReduction(r *Report, it *Item, s site) {
	if it.Rival != it.Cause || !s.isLoop() || s.Node.Parent == nil {
		return
	}
	// A loop that does nothing but enter this one, again and again in each step, may be gathering one sum.
	const many = 4
	around := s.Node.Parent
	passes := float64(around.Count)
	if len(around.Children) == 1 && passes > 1 && it.Calls >= many*passes {
		it.offer(Fix{Action: JoinReductions, Gain: it.Seconds * (1 - passes/it.Calls), Line: around.Line})
		return
	}
	// Deferring hides the messages behind a later loop, and only Fortran outside regions can.
	isLast := around.Children[len(around.Children)-1].Place == s.Node.Place
	if isLast || !s.language().IsFortran() || it.Messages < it.Seconds/3 {
		return
	}
	reductions := s.having("reduction")
	if s.file == nil && !r.ThreadUse.Timed && r.Devices == 0 {
		it.offer(Fix{Action: DeferReduction, Gain: unknown, Unseen: true})
	} else if len(reductions) == 1 && !reductions[0].InRegion && reductions[0].Group("reduction") == "" {
		grouped := directive.Grouped(reductions[0], "reduction", "later")
		it.offer(Fix{
			Action: DeferReduction, Gain: unknown, Line: reductions[0].Line,
			Edit: s.spell("REDUCTION_GROUP later", grouped, "REDUCTION_START later", "REDUCTION_WAIT later"),
		})
	}
}
