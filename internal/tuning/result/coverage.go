package result

import (
	"bytes"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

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
	if slices.ContainsFunc(exceptions, func(e Exception) bool { return e.Part == p.Name && e.Reason == Periodic }) {
		return false, nil
	}
	if isBinary(r.ahead(blockSize)) {
		return true, nil
	}
	left := j.leftOutOf(p, exceptions)
	for r.next() {
		r.split()
		if r.report != nil && !r.report.sharesLast && !r.report.endsAlike || j.mayBeSteadyTime(p, &r.line) {
			continue
		}
		checked := left.checkedIn(&r.line)
		isAllChecked := left.isEmpty() && len(checked) == len(r.numbers)
		if p.isFile() && isAllChecked || slices.ContainsFunc(checked, counts) {
			return true, nil
		}
	}
	return false, r.err
}

func (j *Judge) mayBeSteadyTime(p Part, l *line) bool {
	source, isKnown := j.rules.Sources.lines[l.letters()]
	return timeWord().Match(l.text) && !j.rules.Clocks.hasRead(p.Name) && (!isKnown || source.mayHaveTime)
}

// leftOut tells which numbers of a part are no results.
type leftOut struct {
	byLine   map[int][]Exception
	byShape  map[string][]int // the indexes of times, which may have repeated by chance in other lines
	calendar *calendar        // nil unless the part tells when or where its run was made
	hosts    []string
	part     string
	clocks   Clocks
}

func (j *Judge) leftOutOf(p Part, exceptions []Exception) leftOut {
	left := leftOut{byLine: map[int][]Exception{}, byShape: map[string][]int{}, part: p.Name, clocks: j.rules.Clocks}
	left.hosts = hostsOf(j.reference, j.reference)
	for _, e := range exceptions {
		if e.Part != p.Name || slices.Contains([]Reason{Varies, Single, Each, Name, Clocked}, e.Reason) {
			continue
		}
		if e.Reason == Clock && left.calendar == nil {
			c := calendarOf(j.reference.Period)
			left.calendar = &c
		}
		left.byLine[e.Line] = append(left.byLine[e.Line], e)
		example := line{text: []byte(e.Text)}
		example.split()
		for i := range example.numbers {
			if (e.IsColumn || example.letters() != "" && e.Reason != Setting) && e.names(&example, i) {
				left.byShape[string(example.shape)] = append(left.byShape[string(example.shape)], i)
			}
		}
	}
	return left
}

func (left leftOut) isEmpty() bool { return len(left.byLine) == 0 }

// names reports whether an exception is about one of the numbers of its line.
func (e Exception) names(l *line, index int) bool {
	n := l.numbers[index]
	return slices.Contains(strings.Split(e.Numbers, ", "), string(l.text[n.from:n.to])) ||
		e.Reason == Words && n.unit == 0 || e.IsColumn && index >= widestLine
}

// checkedIn returns the other numbers of a line.
func (left leftOut) checkedIn(l *line) (checked []number) {
	var stamps []token
	hasPlace := false
	if left.calendar != nil {
		stamps = left.calendar.read(l.text)
		hasPlace = !bytes.Equal(withoutPlace(l.text, left.hosts), l.text)
	}
	of := lineKey{left.part, l.kind()}
	for i, n := range l.numbers {
		if left.clocks.originOf(numberKeyOf(of, l, i), l.rank, n.value) >= likely {
			continue
		}
		isNamed := slices.ContainsFunc(left.byLine[l.position], func(e Exception) bool { return e.names(l, i) })
		isOwnDigits := func(t token) bool { return t.from >= n.from && t.to <= n.to && t.roles == 0 }
		isStamp := stamps != nil && !slices.ContainsFunc(stamps, isOwnDigits)
		isOfPlace := hasPlace && n.unit == 0
		if !isNamed && !isStamp && !isOfPlace && !slices.Contains(left.byShape[string(l.shape)], i) {
			checked = append(checked, n)
		}
	}
	return checked
}
