package result

import (
	"cmp"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Judge compares runs with one reference. It reads each run once.
type Judge struct {
	reference *Run
	rules     Rules
	deltas    map[int]*delta
}

// NewJudge returns one for a reference.
func NewJudge(reference *Run, rules Rules) *Judge {
	return &Judge{reference: reference, rules: rules, deltas: map[int]*delta{reference.ID: {}}}
}

// Report is what some runs together show.
type Report struct {
	Differences map[int]*Difference // by the run; none for one that agrees
	Exceptions  []Exception
	// IsDoubtful says that a number which is no time differs widely between repeats. On one core, that
	// could only be the program's own doing.
	IsDoubtful bool
	// WantsRepeat says that another run of the reference might excuse a number that is now held against some run.
	WantsRepeat bool
	// VariesElsewhere says that such a number or word differs between the repeats of some other candidate.
	VariesElsewhere bool
}

// Review judges some runs, of which the reference is one. A further run can change the verdict on any of them.
func (j *Judge) Review(runs []*Run) (*Report, error) {
	for _, run := range runs {
		if j.deltas[run.ID] != nil {
			continue
		}
		d, err := deltaOf(j.reference, run, j.rules)
		if err != nil {
			return nil, err
		}
		j.deltas[run.ID] = d
	}
	r := &review{Judge: j, runs: runs, ofClocks: map[place][]int{}, Report: &Report{Differences: map[int]*Difference{}}}
	r.judgeNumbers()
	r.judgeWords()
	for _, run := range runs {
		if d := j.deltas[run.ID]; d.fatal != nil {
			r.blame(run, *d.fatal)
		} else {
			r.Exceptions = append(r.Exceptions, d.excused...)
		}
	}
	// Such a line may have turned out to hold a time.
	others := slices.DeleteFunc(slices.Clone(r.Exceptions), func(e Exception) bool { return e.Reason == Single })
	r.Exceptions = slices.DeleteFunc(r.Exceptions, func(e Exception) bool {
		return e.Reason == Single && slices.ContainsFunc(others, func(o Exception) bool {
			return o.Part == e.Part && o.Line == e.Line
		})
	})
	byPlace := func(a, b Exception) int { return cmp.Or(cmp.Compare(a.Part, b.Part), a.Line-b.Line) }
	slices.SortStableFunc(r.Exceptions, byPlace)
	r.Exceptions = slices.CompactFunc(r.Exceptions, func(a, b Exception) bool {
		return byPlace(a, b) == 0 && a.Reason == b.Reason
	})
	return r.Report, nil
}

// Compared returns the names of the reference's parts that hold something to compare. A printed text must have a
// number that is no exception.
func (j *Judge) Compared(report *Report) (names []string, err error) {
	return j.partsWith(report, func(number) bool { return true })
}

// HasValues reports whether they hold more than short whole numbers, which may only be the sizes in a heading.
func (j *Judge) HasValues(report *Report) (bool, error) {
	const largestSize = 1e5
	names, err := j.partsWith(report, func(n number) bool { return n.unit > 0 || math.Abs(n.value) > largestSize })
	return names != nil, err
}

func (j *Judge) partsWith(report *Report, counts func(number) bool) (names []string, err error) {
	for _, p := range j.reference.Parts {
		hasResult, err := j.hasResult(p, report.Exceptions, counts)
		if err != nil {
			return nil, err
		}
		if hasResult {
			names = append(names, p.Name)
		}
	}
	return names, nil
}

// timeWord excuses no number. It only keeps a short run's steady "0.00" from passing for a result.
var timeWord = text.Pattern(`(?i)^[^\d]*\b(time|elapsed|seconds|took)\b[^\d]*[\d.e+-]+[^\d]*$`)

func (j *Judge) hasResult(p Part, exceptions []Exception, counts func(number) bool) (bool, error) {
	const enough = 256 << 10
	file, err := os.Open(p.Path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	r := newReader(io.LimitReader(file, enough), p, j.rules)
	if isBinary(r.ahead(blockSize)) {
		return true, nil
	}
	for r.next() {
		r.split()
		r.numbers = slices.DeleteFunc(r.numbers, func(n number) bool { return !counts(n) })
		excused := 0
		for _, e := range exceptions {
			if e.Part == p.Name && e.Line == r.position && e.Reason != Varies && e.Reason != Single {
				excused++
			}
		}
		isClock := slices.ContainsFunc(exceptions, func(e Exception) bool {
			return e.Reason == Clock && e.Part == p.Name && e.Line == r.position
		})
		if !isClock && !timeWord().Match(r.text) && (len(r.numbers) > excused || p.isFile() && excused == 0) {
			return true, nil
		}
	}
	return false, r.err
}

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

// judgeWords excuses those that differ between the reference and its repeats.
func (r *review) judgeWords() {
	loose := map[place][]int{}
	for _, run := range r.runs {
		for at, w := range r.deltas[run.ID].words {
			if run.Candidate == r.reference.Candidate && w.fields != nil {
				loose[at] = append(loose[at], w.fields...)
				r.Exceptions = append(r.Exceptions,
					Exception{Part: at.part, Line: at.line, Text: w.Expected, Reason: Words})
			}
		}
	}
	for _, run := range r.runs {
		for at, w := range r.deltas[run.ID].words {
			if !areAmong(w.fields, loose[at]) || !areAmong(w.overflows, r.ofClocks[at]) {
				r.blame(run, w.Difference)
				r.VariesElsewhere = true
			}
		}
	}
}

func areAmong(some, all []int) bool {
	return !slices.ContainsFunc(some, func(one int) bool { return !slices.Contains(all, one) })
}

func (r *review) judgeNumbers() {
	var open []*series
	var clocks []clock
	hasTime := map[place]bool{}
	for _, s := range r.allSeries() {
		if reason := s.followsRun(); reason == "" {
			open = append(open, s)
		} else {
			r.excuse(s, reason)
			if reason == Time || reason == Timer {
				clocks, hasTime[s.example.place] = append(clocks, s.asClock()), true
			}
		}
	}
	for _, s := range open {
		if s.isRateOf(clocks) {
			r.excuse(s, Rate)
			continue
		}
		if hasTime[s.example.place] && s.isShare() {
			r.excuse(s, Timer)
			continue
		}
		isTick := s.example.expected == 0 && s.variesLikeTime() && s.fitsInRuns(1)
		if r.rules.IsReplayed && (s.spread(r.reference.Candidate) > 0 || isTick) {
			r.excuse(s, Timer)
			continue
		}
		if s.spread(r.reference.Candidate) > 0 {
			r.excuse(s, Varies)
			r.IsDoubtful = r.IsDoubtful || s.variesWidely()
		}
		for _, o := range s.observations {
			if o.cell != nil && !s.isNearRepeats(o) {
				r.blame(o.run, o.cell.Difference)
				r.WantsRepeat = r.WantsRepeat || s.mayVary()
				r.VariesElsewhere = r.VariesElsewhere || s.varies(0)
			}
		}
	}
}

func (r *review) excuse(s *series, reason Reason) {
	c := s.example
	if reason == Time || reason == Rate || reason == Timer {
		r.ofClocks[c.place] = append(r.ofClocks[c.place], s.index)
	}
	r.Exceptions = append(r.Exceptions, Exception{Part: c.part, Line: c.line, Text: c.Expected, Reason: reason})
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
		return cmp.Or(cmp.Compare(a.example.part, b.example.part), a.example.line-b.example.line, a.index-b.index)
	})
	return all
}

// seriesOf takes a column as a whole if its repeats differ in many lines, as the times of steps do. Otherwise each
// number stands alone: one time must not excuse the results in other lines of the same shape.
func (r *review) seriesOf(key columnKey, runs []*Run) (all []*series) {
	const many = 8
	examples, isLong, variesOften := map[int]*cell{}, false, false
	var label, heading, letters string
	for _, run := range runs {
		col := r.deltas[run.ID].columns[key]
		if col == nil {
			continue
		}
		label, heading, letters, isLong = col.label, col.heading, col.letters, isLong || col.count > mostCells
		variesOften = variesOften || col.count >= many && run.Candidate == r.reference.Candidate
		for i := range col.cells {
			examples[col.cells[i].line] = cmp.Or(examples[col.cells[i].line], &col.cells[i])
		}
	}
	lines := slices.Sorted(maps.Keys(examples))
	isPooled := isLong || variesOften
	if isPooled {
		lines = lines[:1:1]
		if variesOften && !timeWords().MatchString(label) {
			lines = append(lines, r.steadyLines(key, runs, examples)...)
		}
	}
	for i, line := range lines {
		isWhole := isPooled && i == 0
		s := &series{example: examples[line], index: key.index, label: label, reference: r.reference, isWhole: isWhole}
		s.heading, s.isSparse, s.sources = heading, isWhole && !variesOften, r.rules.Sources
		s.isOfClock = s.sources.timerLines[letters]
		for _, run := range runs {
			s.observe(run, r.deltas[run.ID].columns[key])
		}
		s.coarsen()
		all = append(all, s)
	}
	return all
}

// steadyLines returns those of a varying column that repeat exactly, with more digits than a timer would. They hold
// results, which only share their shape with the times.
func (r *review) steadyLines(key columnKey, runs []*Run, examples map[int]*cell) (lines []int) {
	const fewest, fineSteps = 4, 1e5
	varies, last := map[int]bool{}, math.MaxInt
	for _, run := range runs {
		if col := r.deltas[run.ID].columns[key]; col != nil && run.Candidate == r.reference.Candidate {
			for _, c := range col.cells {
				varies[c.line] = true
			}
			if col.count > len(col.cells) { // nothing is known of the later lines
				last = min(last, col.cells[len(col.cells)-1].line)
			}
		}
	}
	for _, line := range slices.Sorted(maps.Keys(examples)) {
		if c := examples[line]; line <= last && !varies[line] && c.unit > 0 && math.Abs(c.expected) > fineSteps*c.unit {
			lines = append(lines, line)
		}
	}
	if len(lines) < fewest {
		return nil
	}
	return lines
}
