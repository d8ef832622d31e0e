package result

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var decimalComma = text.Pattern(`((?:^|[\s;=:(])[-+]?\d+),(\d{3,})`)

var colour = text.Pattern(`\x1b\[[\d;]*m`)

var plural = text.Pattern(`(?i)(process|processor|thread|rank|core|node)e?s\b`)

// plain returns two lines without what tells when and where their runs were made, and with "processes" in the singular.
func (c *comparer) plain(a, b *line) (first, second line) {
	const longest = 1024
	if len(a.text) >= longest {
		return *a, *b
	}
	if c.isKnownPlain(a, b) {
		return *a, *b
	}
	textA, textB := colour().ReplaceAll(a.text, nil), colour().ReplaceAll(b.text, nil)
	x, y := withoutPlace(textA, c.hosts), withoutPlace(textB, c.hosts)
	same := withSameStamps(x, y, c.calendars[0], c.calendars[1])
	if (!bytes.Equal(x, textA) || !bytes.Equal(same, y)) && len(c.excused) < mostCells {
		c.excused = append(c.excused, Exception{Part: c.part.Name, Line: a.position, Text: clip(a.text), Reason: Clock})
	}
	if c.rules.Sources.mayHaveCommas(a) {
		x, same = decimalComma().ReplaceAll(x, []byte("$1.$2")), decimalComma().ReplaceAll(same, []byte("$1.$2"))
	}
	hasJoined := duration().Match(x)
	x = inSeconds(x)
	same = inUnitsOf(x, inSeconds(same))
	plainly := func(l *line, content []byte) line {
		p := line{position: l.position, rank: l.rank, printed: l.text, lead: l.lead, hasJoined: hasJoined}
		p.text = plural().ReplaceAll(content, []byte("$1"))
		p.split()
		return p
	}
	first, second = plainly(a, x), plainly(b, same)
	if bytes.Equal(first.text, a.text) && bytes.Equal(second.text, b.text) && len(c.plainShapes) < mostKinds {
		c.plainShapes[string(a.shape)]++
	}
	return first, second
}

// isKnownPlain saves that work in a long column of fractions, once many lines like two have needed none.
func (c *comparer) isKnownPlain(a, b *line) bool {
	const many, largest = 32, 1e6
	return c.plainShapes[string(a.shape)] >= many && bytes.Equal(a.shape, b.shape) &&
		slices.EqualFunc(a.numbers, b.numbers, func(x, y number) bool {
			return x.value == y.value || x.unit > 0 && x.value < largest
		})
}

// passStamp leaves out one of two lines if it holds nothing but the date or a host's name, and reports whether it has.
// A program that calls the command date prints such a line once for each process.
func (c *comparer) passStamp(a, b *reader) bool {
	for i, r := range []*reader{a, b} {
		if slices.Contains(c.hosts, string(r.text)) || c.calendars[i].isStamp(r.text) {
			a.isHeld, b.isHeld = r != a, r != b
			return true
		}
	}
	return false
}

var copysName = text.Pattern(`[^\s"'=:]*\.work/run(-\d+)?`) // the user may move the results between two calls

// hostsOf returns the names of those of two runs, also without their domains, and the longest first.
func hostsOf(a, b *Run) (names []string) {
	for _, host := range slices.Concat(a.Hosts, b.Hosts) {
		short, _, _ := strings.Cut(host, ".")
		names = append(names, host, short)
	}
	slices.SortFunc(names, func(x, y string) int { return cmp.Or(len(y)-len(x), cmp.Compare(x, y)) })
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return len(name) < 3 || isDigit(name[0]) })
}

// withoutPlace hides where a run was made.
func withoutPlace(content []byte, hosts []string) []byte {
	for _, host := range hosts {
		if bytes.Contains(content, []byte(host)) {
			content = bytes.ReplaceAll(content, []byte(host), []byte("@"))
		}
	}
	if bytes.Contains(content, []byte(".work/")) {
		content = copysName().ReplaceAll(content, []byte("@"))
	}
	return content
}
