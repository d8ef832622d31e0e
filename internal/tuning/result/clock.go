package result

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Programs print dates and times of day in countless forms, and models have such times too. So no form is known
// here. A piece of a line is a stamp if it tells when its own run was made.

// Period is when a run was made.
type Period struct {
	Since          time.Time // the search began, and so the program may have been compiled
	Started, Ended time.Time // with its time in a queue
}

// token is a row of digits, or of letters.
type token struct {
	from, to int
	text     string
	roles    role
}

// role is what a token can be in a stamp.
type role uint8

const (
	year role = 1 << iota
	month
	day
	wholeDate
	timeOfDay
	dateName // any word near a day, in whatever language
)

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= 0x80 }

func tokensOf(content []byte) (all []token) {
	whole := string(content)
	for at := 0; at < len(content); {
		belongs, end := isLetter, at
		if isDigit(content[at]) {
			belongs = isDigit
		}
		for end < len(content) && belongs(content[end]) {
			end++
		}
		if end > at {
			all = append(all, token{from: at, to: end, text: strings.ToLower(whole[at:end])})
		}
		at = max(end, at+1)
	}
	return all
}

// calendar finds the stamps of one run.
type calendar struct {
	Period
	dates map[string]role
}

const skew = 90 * time.Second // between the clocks of two hosts

// A node may not know the user's time zone.
var zones = []*time.Location{time.Local, time.UTC}

func calendarOf(p Period) calendar {
	const longestBuild, longestSearch = time.Hour, 400 * 24 * time.Hour
	c := calendar{Period: p, dates: map[string]role{}}
	c.Since = p.Since.Add(-longestBuild)
	if p.Ended.Sub(c.Since) > longestSearch {
		c.Since = p.Started
	}
	layouts := map[role]string{year: "2006 06", month: "1 01 Jan January", day: "2 02",
		wholeDate: "20060102 02012006 01022006 060102 020106"}
	for at := c.Since; at.Before(p.Ended.Add(time.Hour)); at = at.Add(time.Hour) {
		for _, zone := range zones {
			for r, layout := range layouts {
				for written := range strings.FieldsSeq(strings.ToLower(at.In(zone).Format(layout))) {
					c.dates[written] |= r
				}
			}
		}
	}
	return c
}

// hasTime reports whether a clock showed a time of day between some moment and the run's end.
func (c calendar) hasTime(since time.Time, cycle time.Duration, fields ...string) bool {
	shown, unit := time.Duration(0), time.Hour
	for i, field := range fields {
		value, err := strconv.Atoi(field)
		if err != nil || len(field) > 2 || value >= 60 || i == 0 && value >= 24 {
			return false
		}
		shown, unit = shown+time.Duration(value)*unit, unit/60
	}
	since = since.Add(-skew - time.Minute)
	return slices.ContainsFunc(zones, func(zone *time.Location) bool {
		h, m, s := since.In(zone).Clock()
		wait := (shown - time.Duration(h*3600+m*60+s)*time.Second + 24*time.Hour) % cycle
		return since.Add(wait).Before(c.Ended.Add(skew))
	})
}

// stamped is a line whose tokens have their roles.
type stamped struct {
	calendar
	content []byte
	tokens  []token
	numbers []*token
	isDated bool
	cycle   time.Duration // of its clock
}

func (c calendar) read(content []byte) []token {
	s := stamped{calendar: c, content: content, tokens: tokensOf(content), cycle: 24 * time.Hour}
	var short, long role
	fields := 0
	for i := range s.tokens {
		t := &s.tokens[i]
		t.roles = c.dates[t.text]
		if isDigit(t.text[0]) {
			s.numbers = append(s.numbers, t)
		} else if t.text == "am" || t.text == "pm" {
			t.roles, s.cycle = timeOfDay, 12*time.Hour
		}
		if len(t.text) > 2 {
			long |= t.roles
		} else {
			short |= t.roles
		}
		fields += min(int(t.roles), 1)
	}
	s.isDated = long&wholeDate != 0 || long != 0 && short&day != 0
	hasTime := s.markTimes(":") || s.markTimes("") || s.markJoinedTimes()
	const fewestFields, mostFields = 3, 5 // more are a row of small numbers
	isShortDate := fields >= fewestFields && fields <= mostFields && (short|long)&(year|month|day) == year|month|day
	if !hasTime && !s.isDated && !isShortDate {
		return nil
	}
	s.markNames()
	return s.tokens
}

// gap returns what stands between a number and the one before it.
func (s *stamped) gap(i int) string {
	return string(bytes.TrimSpace(s.content[s.numbers[i-1].to:s.numbers[i].from]))
}

// markTimes finds hours, minutes and seconds that a separator parts. Without one, any short word may, but a long run
// then needs a date beside them.
func (s *stamped) markTimes(separator string) (found bool) {
	const longestWord = 8
	since, fewest := s.Started, 2
	switch {
	case separator != "" && s.isDated:
		since = s.Since
	case separator == "" && !s.isDated && s.Ended.Sub(since) > time.Hour:
		return false
	case separator == "" && !s.isDated:
		fewest = 3
	}
	for i := 0; i < len(s.numbers); i++ {
		fields := []string{s.numbers[i].text}
		for j := i + 1; j < min(i+3, len(s.numbers)); j++ {
			if gap := s.gap(j); gap != separator && (separator != "" || len(gap) > longestWord) {
				break
			}
			fields = append(fields, s.numbers[j].text)
		}
		if len(fields) >= fewest && s.hasTime(since, s.cycle, fields...) {
			i, found = s.markTime(i, len(fields)), true
		} else if separator != "" { // the minutes and seconds of another time are none
			i += len(fields) - 1
		}
	}
	return found
}

// fraction matches that of a second. Other digits after a comma are the next field of a table.
var fraction = text.Pattern(`^(\.\d|:\d{1,3}\b|,(\d{3}|\d{6}|\d{9})[\s\]+-])`)

// markTime includes a fraction of the second, and returns the last number that it has marked.
func (s *stamped) markTime(first, count int) int {
	const fortransFields = 8 // of date_and_time, whose last has the milliseconds
	last := first + count - 1
	if next := last + 1; count != 2 && next < len(s.numbers) {
		isLastField := s.gap(next) == "" && s.isDated && next == len(s.numbers)-1 && s.gap(last) == "" &&
			len(s.numbers) >= fortransFields
		if isLastField || fraction().Match(s.content[s.numbers[last].to:]) {
			last = next
		}
	}
	for _, t := range s.numbers[first : last+1] {
		t.roles |= timeOfDay
	}
	return last
}

// markJoinedTimes finds those such as 061755, beside a date or at the end of one.
func (s *stamped) markJoinedTimes() (found bool) {
	const dateLength = 8
	for i, t := range s.numbers {
		digits := t.text
		if len(digits) > dateLength && s.dates[digits[:dateLength]] != 0 {
			digits = digits[dateLength:]
		} else if !s.isDated || t.roles != 0 {
			continue
		}
		digits = strings.Repeat("0", len(digits)%2) + digits
		var fields []string
		for pair := range slices.Chunk([]byte(digits), 2) {
			fields = append(fields, string(pair))
		}
		if (len(fields) == 2 || len(fields) == 3) && s.hasTime(s.Started, s.cycle, fields...) {
			s.markTime(i, 1)
			found = true
		}
	}
	return found
}

func (s *stamped) markNames() {
	const reach = 2 // as in Fri Jan 1
	for i, t := range s.tokens {
		for j := max(i-reach, 0); t.roles&day != 0 && j < min(i+reach, len(s.tokens)); j++ {
			if near := &s.tokens[j]; !isDigit(near.text[0]) {
				near.roles |= dateName
			}
		}
	}
}

// isStamp reports whether a whole line is one, with the date and the time of day.
func (c calendar) isStamp(content []byte) bool {
	var roles role
	for _, t := range c.read(content) {
		isZone := func(zone *time.Location) bool { return strings.EqualFold(c.Ended.In(zone).Format("MST"), t.text) }
		if t.roles == 0 && !slices.ContainsFunc(zones, isZone) {
			return false
		}
		roles |= t.roles
	}
	return roles&timeOfDay != 0 && roles&year != 0
}

// withSameStamps returns the second line with the stamps of the first.
func withSameStamps(a, b []byte, ofA, ofB calendar) []byte {
	first := ofA.read(a)
	if first == nil {
		return b
	}
	second := ofB.read(b)
	if len(first) != len(second) {
		return b
	}
	shared := ^role(0)
	if !slices.ContainsFunc(second, func(t token) bool { return t.roles&day != 0 && !hasDay(first, t.text) }) {
		shared &^= dateName
	}
	var joined []byte
	end := 0
	for i, t := range second {
		if first[i].roles&t.roles&shared != 0 {
			joined, end = append(append(joined, b[end:t.from]...), a[first[i].from:first[i].to]...), t.to
		}
	}
	return append(joined, b[end:]...)
}

func hasDay(tokens []token, written string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.roles == day && t.text == written })
}
