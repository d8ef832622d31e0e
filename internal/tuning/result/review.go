package result

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

type review struct {
	*Judge
	*Report
	runs     []*Run
	ofClocks map[place][]int // the numbers that are times or rates
}

// blame keeps the first difference of a run.
func (r *review) blame(run *Run, d Difference) {
	d.Trial = r.reference.ID
	known := r.Differences[run.ID]
	if known == nil || cmp.Or(cmp.Compare(d.Part, known.Part), d.Line-known.Line) < 0 {
		r.Differences[run.ID] = &d
	}
}

// excuseTimes names those that other clocks have shown.
func (r *review) excuseTimes() {
	times := map[timeKey]Exception{}
	for _, run := range r.runs {
		maps.Copy(times, r.deltas[run.ID].times)
	}
	for _, key := range slices.SortedFunc(maps.Keys(times), func(a, b timeKey) int { return a.index - b.index }) {
		r.ofClocks[key.place] = append(r.ofClocks[key.place], key.index)
		r.Exceptions = append(r.Exceptions, times[key])
	}
}

// judgeWords excuses those that differ between the reference and its repeats, or with other clocks.
func (r *review) judgeWords() {
	loose := map[place][]int{}
	for _, run := range r.runs {
		for at, w := range r.deltas[run.ID].words {
			fields, reason := r.rules.Clocks.chosenWords(place{at.part, w.rank}), Chosen
			if run.Candidate == r.reference.Candidate {
				fields, reason = w.fields, Words
			}
			if fields != nil && w.fields != nil {
				loose[at] = append(loose[at], fields...)
				r.Exceptions = append(r.Exceptions,
					Exception{Part: at.part, Line: at.line, Text: w.Expected, Reason: reason})
			}
		}
	}
	for _, run := range r.runs {
		moved := r.movedTimers(run)
		for at, w := range r.deltas[run.ID].words {
			if !moved[at] && (!areAmong(w.fields, loose[at]) || !areAmong(w.overflows, r.ofClocks[at])) {
				r.blame(run, w.Difference)
				r.VariesElsewhere = true
			}
		}
	}
}

// movedTimers returns the lines with times that only have each other's words and counts in a run, as when the longest
// comes first.
func (r *review) movedTimers(run *Run) map[place]bool {
	balance, moved := map[string]int{}, map[place]bool{}
	for at, w := range r.deltas[run.ID].words {
		if times := r.ofClocks[at]; times != nil && w.fields != nil && w.overflows == nil {
			balance[withoutTimes(w.Expected, times)]++
			balance[withoutTimes(w.Found, times)]--
			moved[at] = true
		}
	}
	maps.DeleteFunc(balance, func(_ string, count int) bool { return count == 0 })
	if len(balance) > 0 {
		return nil
	}
	return moved
}

// withoutTimes returns the words and whole numbers of a line, but for the numbers at some indexes.
func withoutTimes(printed string, times []int) string {
	l := line{text: []byte(printed)}
	l.split()
	rest := string(l.shape)
	for i, n := range l.numbers {
		if !slices.Contains(times, i) && n.unit == 0 {
			rest += fmt.Sprint(" ", n.value)
		}
	}
	return rest
}

func areAmong(some, all []int) bool {
	return !slices.ContainsFunc(some, func(one int) bool { return !slices.Contains(all, one) })
}

func (r *review) judgeNumbers() {
	var open []*series
	var clocks []clock
	hasTime, hasVaryingTime := map[place]bool{}, map[columnKey]bool{}
	for at := range r.ofClocks {
		hasTime[at] = true
	}
	for _, s := range r.allSeries() {
		if reason := s.followsRun(); reason == "" {
			open = append(open, s)
		} else {
			r.excuse(s, reason)
			if (reason == Time || reason == Timer || reason == Rate) && !s.isSurelyTheTime() {
				r.doubt(s)
			}
			if reason == Time || reason == Timer {
				clocks, hasTime[s.example.place] = append(clocks, s.asClock()), true
				hasVaryingTime[s.key] = hasVaryingTime[s.key] || s.variesLikeTime()
			}
		}
	}
	for _, s := range open {
		if s.isRateOf(clocks) {
			r.excuse(s, Rate)
			continue
		}
		// A coarse time repeats by chance in some lines of its column.
		isLikeOthers := hasVaryingTime[s.key] && s.isCoarse() && s.isPlainlyTimer() && s.fitsInRuns(perSecond(s.label))
		if s.origin != steady && (isLikeOthers || hasTime[s.example.place] && s.isShare()) {
			r.excuse(s, Timer)
			continue
		}
		isTick := s.example.expected == 0 && s.variesLikeTime() && s.fitsInRuns(1)
		if r.rules.IsReplayed && s.origin != steady && (s.spread(r.reference.Candidate) > 0 || isTick) {
			r.excuse(s, Timer)
			continue
		}
		if s.spread(r.reference.Candidate) > 0 && !s.isRace() {
			r.excuse(s, Varies)
			r.IsDoubtful = r.IsDoubtful || s.variesWidely()
		}
		for _, o := range s.observations {
			hasMoved := o.cell != nil && o.cell.unit == 0 && r.movedTimers(o.run)[o.cell.place]
			if o.cell != nil && !hasMoved && (!s.isNearRepeats(o) || s.isRace()) {
				r.blame(o.run, o.cell.Difference)
				r.WantsRepeat = r.WantsRepeat || s.mayVary()
				r.VariesElsewhere = r.VariesElsewhere || s.varies(0)
				r.IsUnsettled = r.IsUnsettled || s.isUnsettled
			}
		}
	}
}

// doubt notes the runs in which a number differs that only their times or its words excuse.
func (r *review) doubt(s *series) {
	r.IsUnsettled = r.IsUnsettled || s.isUnsettled
	for _, o := range s.observations {
		if o.cell != nil {
			r.Unproved = append(r.Unproved, o.run.ID)
		}
	}
}

func (r *review) excuse(s *series, reason Reason) {
	c := s.example
	if reason == Time || reason == Rate || reason == Timer {
		r.ofClocks[c.place] = append(r.ofClocks[c.place], s.key.index)
	}
	e := Exception{Part: c.part, Line: c.line, Reason: reason, IsColumn: s.isWhole}
	if c.Kind != InBinary {
		e.Text, e.Numbers = c.Expected, c.printed
	}
	r.Exceptions = append(r.Exceptions, e)
}

// allSeries returns one for each number that differs in some run, or for each column in which many do.
func (r *review) allSeries() (all []*series) {
	var sound []*Run // of the others, only a part was read
	keys := map[columnKey]bool{}
	for _, run := range r.runs {
		if d := r.deltas[run.ID]; d.fatal == nil {
			sound = append(sound, run)
			for key := range d.columns {
				keys[key] = true
			}
		}
	}
	for key := range keys {
		all = append(all, r.seriesOf(key, sound)...)
	}
	slices.SortFunc(all, func(a, b *series) int {
		return cmp.Or(cmp.Compare(a.example.part, b.example.part), a.example.line-b.example.line,
			a.key.index-b.key.index)
	})
	return all
}

// seriesOf takes a column as a whole if its repeats differ in many lines, as the times of steps do. Otherwise each
// number stands alone: one time must not excuse the results in other lines of the same shape.
func (r *review) seriesOf(key columnKey, runs []*Run) (all []*series) {
	const many = 8
	examples, isLong, variesOften := map[int]*cell{}, false, false
	var named context
	for _, run := range runs {
		col := r.deltas[run.ID].columns[key]
		if col == nil {
			continue
		}
		named, isLong = col.context, isLong || col.count > mostCells
		variesOften = variesOften || col.count >= many && run.Candidate == r.reference.Candidate
		for i := range col.cells {
			examples[col.cells[i].line] = cmp.Or(examples[col.cells[i].line], &col.cells[i])
		}
	}
	lines := slices.Sorted(maps.Keys(examples))
	isPooled := isLong || variesOften
	if isPooled {
		lines = lines[:1:1]
		if variesOften && !timeWords().MatchString(named.label) {
			lines = append(lines, r.steadyLines(key, runs, examples)...)
		}
		if !variesOften {
			lines = append(lines, r.looseLines(key, runs)...)
		}
	}
	for i, line := range lines {
		isWhole := isPooled && i == 0
		s := &series{context: named, example: examples[line], key: key, reference: r.reference}
		s.isWhole, s.isSparse, s.sources = isWhole, isWhole && !variesOften, r.rules.Sources
		for _, run := range runs {
			s.observe(run, r.deltas[run.ID].columns[key], lines[1:])
		}
		s.coarsen()
		all = append(all, s)
	}
	return all
}

// looseLines returns the few of a long column in which repeats differ, as that of a time above a table does.
func (r *review) looseLines(key columnKey, runs []*Run) (lines []int) {
	for _, run := range runs {
		if col := r.deltas[run.ID].columns[key]; col != nil && run.Candidate == r.reference.Candidate {
			for _, c := range col.cells {
				lines = append(lines, c.line)
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// steadyLines returns those of a varying column that repeat exactly, where a timer would not: they have more digits, or
// the column's other lines all vary. They hold results, which only share their shape with the times.
func (r *review) steadyLines(key columnKey, runs []*Run, examples map[int]*cell) (lines []int) {
	const fineSteps, tick = 1e5, 1e-3 // of a coarse clock
	var repeats []*column
	for _, run := range runs {
		if col := r.deltas[run.ID].columns[key]; col != nil && run.Candidate == r.reference.Candidate {
			repeats = append(repeats, col)
		}
	}
	if slices.ContainsFunc(repeats, (*column).fades) {
		return nil
	}
	isDense := slices.ContainsFunc(repeats, (*column).isDense)
	var apart []int // these need no others like them
	for _, line := range slices.Sorted(maps.Keys(examples)) {
		c := examples[line]
		if !slices.ContainsFunc(repeats, func(col *column) bool { return col.stride == 0 || !col.skips(line) }) {
			lines, apart = append(lines, line), append(apart, line)
			continue
		}
		isBeyond := !slices.ContainsFunc(repeats, func(col *column) bool {
			return col.stretches[0].from <= line && line <= col.stretches[len(col.stretches)-1].to
		})
		isFine := c.unit > 0 && math.Abs(c.expected) > fineSteps*c.unit
		if (isFine || isDense && isBeyond) &&
			!slices.ContainsFunc(repeats, func(col *column) bool { return col.mayDifferIn(line) }) {
			lines = append(lines, line)
			isAlone := examples[line-repeats[0].stride] == nil && examples[line+repeats[0].stride] == nil
			isOnTick := math.Abs(math.Remainder(c.expected, tick)) < tick/1000
			if isDense && isBeyond && (isAlone || isFine && !isOnTick) {
				apart = append(apart, line)
			}
		}
	}
	if len(lines) < fewestOfStretch {
		return apart
	}
	return lines
}
