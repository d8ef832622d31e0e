package text

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Ranges is a selection of numbers, as pairs of a first and a last.
type Ranges [][2]int

// open ends a range that has no last number.
const open = math.MaxInt32

// ParseRanges reads a list such as "0,2-5,8-".
func ParseRanges(s string) (Ranges, error) {
	var ranges Ranges
	for item := range strings.SplitSeq(s, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(item), "-")
		if !isRange {
			to = from
		} else if to == "" {
			to = strconv.Itoa(open)
		}
		first, firstErr := strconv.ParseUint(from, 10, 31)
		last, lastErr := strconv.ParseUint(to, 10, 31)
		if firstErr != nil || lastErr != nil || first > last {
			return nil, fmt.Errorf("%q is not a list of numbers and rising ranges, such as 1,3-5", s)
		}
		ranges = append(ranges, [2]int{int(first), int(last)})
	}
	return ranges, nil
}

// Has reports whether n is selected.
func (r Ranges) Has(n int) bool {
	return slices.ContainsFunc(r, func(span [2]int) bool { return span[0] <= n && n <= span[1] })
}

// Last returns the largest number that the list names, or -1.
func (r Ranges) Last() int {
	last := -1
	for _, span := range r {
		last = max(last, span[0])
		if span[1] != open {
			last = max(last, span[1])
		}
	}
	return last
}

// Ranks names rising ranks briefly: "rank 3", "ranks 0,2-5". A list that would
// not fit on a line ends with the number left out.
func Ranks(ranks []int) string { return Numbered("rank", ranks) }

// Numbered is Ranks for other things that have numbers, such as lines.
func Numbered(noun string, numbers []int) string {
	const mostRanges = 8
	if len(numbers) == 1 {
		return fmt.Sprint(noun, " ", numbers[0])
	}
	var items []string
	for len(numbers) > 0 && len(items) < mostRanges {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		item := strconv.Itoa(numbers[0])
		if n > 1 {
			item += "-" + strconv.Itoa(numbers[n-1])
		}
		items, numbers = append(items, item), numbers[n:]
	}
	list := noun + "s " + strings.Join(items, ",")
	if len(numbers) > 0 {
		list += fmt.Sprintf(" and %d more", len(numbers))
	}
	return list
}
