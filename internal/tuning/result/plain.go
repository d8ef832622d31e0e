package result

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var plural = text.Pattern(`(?i)(process|processor|thread|rank|core|node)e?s\b`)

// plain returns two lines without what tells when and where their runs were made, and with "processes" in the singular.
func (c *comparer) plain(a, b *line) (first, second line) {
	const longest = 1024
	if len(a.text) >= longest {
		return *a, *b
	}
	x, y := withoutPlace(a.text, c.hosts), withoutPlace(b.text, c.hosts)
	same := withSameStamps(x, y, c.calendars[0], c.calendars[1])
	if (!bytes.Equal(x, a.text) || !bytes.Equal(same, y)) && len(c.excused) < mostCells {
		c.excused = append(c.excused, Exception{Part: c.part.Name, Line: a.position, Text: clip(a.text), Reason: Clock})
	}
	plainly := func(l *line, content []byte) line {
		p := line{position: l.position, printed: l.text, text: plural().ReplaceAll(inSeconds(content), []byte("$1"))}
		p.split()
		return p
	}
	return plainly(a, x), plainly(b, same)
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

var (
	copysName = text.Pattern(`\.work/run(-\d+)?`)
	duration  = text.Pattern(`(^|[^\d.])(\d{1,4}: ?\d\d?: ?\d\d?(\.\d+)?\b|\d\d?:\d\d(\.\d\d?)?($|[^\d.])|` +
		`(\d+\s*(h[a-z]*|ч\pL*)[.,]?\s*)?\d{1,4}\s*(m|min[a-z]*|мин\pL*)[.,]?\s*\d\d?(\.\d+)?\s*` +
		`(s|secs?|seconds?|с|сек\pL*)($|[^\pL]))`)
	durationsField = text.Pattern(`(\d+)(\.\d+)?`)
)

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

// inSeconds makes one number of a time such as 0:01:02 or 1m2.5s.
func inSeconds(content []byte) []byte {
	return duration().ReplaceAllFunc(content, func(written []byte) []byte {
		seconds, fields := 0.0, durationsField().FindAllSubmatchIndex(written, -1)
		for _, at := range fields {
			value, _ := strconv.ParseFloat(string(written[at[2]:at[3]]), 64) // they are digits
			seconds = 60*seconds + value
		}
		return fmt.Appendf(nil, "%s %.0f%s", written[:fields[0][0]], seconds, written[fields[len(fields)-1][3]:])
	})
}
