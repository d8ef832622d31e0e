package trial

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Difference is the first line in which a run's output departs from that of another trial.
type Difference struct {
	Trial    int    `json:"trial"` // the other one
	Line     int    `json:"line"`
	Expected string `json:"expected"` // empty where that output has ended, as is Found
	Found    string `json:"found"`
}

// column is one of the numbers in all lines of a shape.
type column struct {
	shape string
	index int
}

// standard is the output that others must agree with, and what its repeats have shown to vary.
type standard struct {
	*output
	precision
	choice dvm.Choice

	scales       map[column]float64
	looseNumbers map[column]bool
	looseLines   map[int]bool // by index: their words vary
	isDoubtful   bool         // one of the loose numbers may be a result
}

func newStandard(o *output, c dvm.Choice, p precision) *standard {
	s := &standard{
		output: o, precision: p, choice: c,
		scales: map[column]float64{}, looseNumbers: map[column]bool{}, looseLines: map[int]bool{},
	}
	for _, l := range o.lines {
		for i, n := range l.numbers {
			if at, size := (column{l.shape, i}), math.Abs(n.value); size > s.scales[at] && !math.IsInf(size, 0) {
				s.scales[at] = size
			}
		}
	}
	return s
}

// learn takes what differs between two runs of one candidate for no part of the result, and returns
// the lines that were not yet known. The runs took about some seconds. Outputs of different lengths
// teach nothing.
//
// A program that reads edges which were never renewed can also print another result each time. So
// a number that looks like a result is learnt only from runs on one core, which have no edges.
func (s *standard) learn(first, second *output, seconds float64, isAlone bool) (lines []string) {
	if first.count != second.count {
		return nil
	}
	for i, a := range first.lines {
		b, isNew := second.lines[i], false
		if a.shape != b.shape || len(a.numbers) != len(b.numbers) {
			isNew, s.looseLines[i] = !s.looseLines[i], true
		}
		for k := 0; k < len(a.numbers) && !s.looseLines[i]; k++ {
			at, n := column{a.shape, k}, a.numbers[k]
			if n.isMeasurement || s.agree(n, b.numbers[k], s.scales[at]) {
				continue
			}
			isTime := n.mayBeTime(seconds) && b.numbers[k].mayBeTime(seconds)
			if !isAlone && (n.isNamedResult || n.hasExponent && !isTime) {
				continue
			}
			s.isDoubtful = s.isDoubtful || !isAlone && n.unit > 0 && (!isTime || n.hasExponent)
			isNew, s.looseNumbers[at] = isNew || !s.looseNumbers[at], true
		}
		if isNew {
			lines = append(lines, a.text)
		}
	}
	return lines
}

// compare returns nil if an output agrees with the standard.
func (s *standard) compare(o *output, c dvm.Choice) *Difference {
	for i := range max(len(s.lines), len(o.lines)) {
		var expected, found line
		if i < len(s.lines) {
			expected = s.lines[i]
		}
		if i < len(o.lines) {
			found = o.lines[i]
		}
		isLast := i == len(o.lines)-1
		if !s.linesAgree(i, expected, found, c) || isLast && s.count != o.count && len(s.lines) == len(o.lines) {
			return &Difference{Line: cmp.Or(found.position, expected.position), Expected: clip(expected.text),
				Found: clip(found.text)}
		}
	}
	return nil
}

func clip(text string) string { return fmt.Sprintf("%.200s", strings.ToValidUTF8(text, "?")) }

func (s *standard) linesAgree(index int, expected, found line, c dvm.Choice) bool {
	switch {
	case expected.text == "" || found.text == "":
		return false
	case s.looseLines[index]:
		return true
	case expected.shape != found.shape || len(expected.numbers) != len(found.numbers):
		return false
	}
	for k, a := range expected.numbers {
		at, b := column{expected.shape, k}, found.numbers[k]
		isFree := a.isMeasurement || s.looseNumbers[at] && !math.IsNaN(b.value) || isCount(a, b, s.choice, c)
		if !isFree && !s.agree(a, b, s.scales[at]) {
			return false
		}
	}
	return true
}

// isCount reports whether two numbers are the same figure of their runs' configurations.
func isCount(a, b number, ofA, ofB dvm.Choice) bool {
	figures := func(c dvm.Choice) []int {
		return append([]int{c.Processes(), c.Threads, c.Cores(), c.DevicesEach}, c.Padded(dvm.MostAxes).Grid...)
	}
	inB := figures(ofB)
	for i, figure := range figures(ofA) {
		if a.unit == 0 && b.unit == 0 && a.value == float64(figure) && b.value == float64(inB[i]) {
			return true
		}
	}
	return false
}

// firstNaN returns the first line with a result that is not a number, or nil.
func (o *output) firstNaN() *line {
	for i, l := range o.lines {
		if slices.ContainsFunc(l.numbers, func(n number) bool { return math.IsNaN(n.value) && !n.isMeasurement }) {
			return &o.lines[i]
		}
	}
	return nil
}

// hasResult reports whether anything in the standard is left to compare.
func (s *standard) hasResult() bool {
	for i, l := range s.lines {
		for k, n := range l.numbers {
			if !n.isMeasurement && !s.looseLines[i] && !s.looseNumbers[column{l.shape, k}] {
				return true
			}
		}
	}
	return false
}
