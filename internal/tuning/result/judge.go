package result

import (
	"cmp"
	"io"
	"math"
	"os"
	"slices"
	"strings"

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
	// Such a number may have turned out to be a time.
	others := slices.DeleteFunc(slices.Clone(r.Exceptions), func(e Exception) bool { return e.Reason == Single })
	r.Exceptions = slices.DeleteFunc(r.Exceptions, func(e Exception) bool {
		return e.Reason == Single && slices.ContainsFunc(others, func(o Exception) bool {
			isSame := o.Numbers == "" || o.Numbers == e.Numbers
			return o.Part == e.Part && o.Line == e.Line && isSame && o.Reason != Clock
		})
	})
	byPlace := func(a, b Exception) int { return cmp.Or(cmp.Compare(a.Part, b.Part), a.Line-b.Line) }
	slices.SortStableFunc(r.Exceptions, byPlace)
	r.Exceptions = joinedByReason(r.Exceptions)
	return r.Report, nil
}

// joinedByReason makes one of those that a line has for the same reason.
func joinedByReason(exceptions []Exception) (joined []Exception) {
	positions := map[Exception]int{}
	for _, e := range exceptions {
		key := Exception{Part: e.Part, Line: e.Line, Reason: e.Reason}
		if i, isKnown := positions[key]; !isKnown {
			positions[key], joined = len(joined), append(joined, e)
		} else if e.Numbers != "" && (e.Reason != Single || !strings.Contains(joined[i].Numbers, e.Numbers)) {
			joined[i].Numbers = strings.TrimPrefix(joined[i].Numbers+", "+e.Numbers, ", ")
		}
	}
	return joined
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
			if e.Part == p.Name && e.Line == r.position && e.Reason != Varies && e.Reason != Single &&
				e.Reason != Each {
				excused += 1 + strings.Count(e.Numbers, ",")
			}
		}
		isClock := slices.ContainsFunc(exceptions, func(e Exception) bool {
			return e.Reason == Clock && e.Part == p.Name && e.Line == r.position
		})
		mayBeTime := timeWord().Match(r.text) && j.rules.Sources.sourceOf(&r.line).whole != ofNoClock
		if !isClock && !mayBeTime && (len(r.numbers) > excused || p.isFile() && excused == 0) {
			return true, nil
		}
	}
	return false, r.err
}
