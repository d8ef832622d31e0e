package advice

func fixReduction(r *Report, it *Item, s site) {
	if it.Rival != it.Cause || !s.isLoop() || s.Node.Parent == nil {
		return
	}
	// A loop that does nothing but enter this one, again and again in each step, may be gathering one sum.
	const many = 4
	around := s.Node.Parent
	passes := float64(around.Count)
	if len(around.Children) == 1 && passes > 1 && it.Calls >= many*passes {
		it.offer(Fix{Action: JoinReductions, Gain: it.Seconds * (1 - passes/it.Calls), Line: around.Line})
	}
}
