package result

import (
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// timersHeading matches that of a list of timers, and no banner such as "Time integration".
var timersHeading = text.Pattern(`\b(times?|timers?|timings?|seconds|время)` +
	`(\W*(in )?[mu]?s(ec\w*)?\b|\W*$|\W*%|\s{2})`)

var sharesHeading = text.Pattern(`(?i)%|percent|\bpct\b|share|fraction|доля|процент`)

var unitInHeading = text.Pattern(`\s*([(\[][^)\]]*[)\]]|,\s+m?s(ec)?\b)`)

// headingOf returns the part of a heading that is about one number. Others may be about the time of a model.
func headingOf(heading string, l *line, index int) string {
	if len(l.numbers) == 1 || l.letters() != "" {
		return timersHeading().FindString(heading)
	}
	heading = unitInHeading().ReplaceAllStringFunc(heading, strings.NewReplacer(" ", "", ",", "_").Replace)
	names := strings.FieldsFunc(heading, func(r rune) bool { return strings.ContainsRune(" \t,;|#", r) })
	if len(names) != len(l.numbers) {
		return ""
	}
	return names[index]
}

const unitWords = `(?:[mun]?s|[mu]?secs?|(?:milli|micro)?seconds?|elapsed|м?сек\pL*|(?:мк?)?с|` +
	`[kmgt]?flops?(?:/s)?|[kmg]?op/s|[kmg]i?b(?:/s)?|[kmg]?lups)`

var (
	// The words between two numbers may end what is said of the first, and begin what is said of the second.
	endOfFirst    = text.Pattern(`^(?:.*[,;|]|(?:\W*` + unitWords + `\b)+)(\P{L}*\pL.*)`)
	onlyUnit      = text.Pattern(`^\P{L}*(in )?` + unitWords + `\P{L}*$`)
	startOfSecond = text.Pattern(`[,;|].*|\pL+\s*[:=]$`)
)

// labelOf returns the words that are about a number, with # in its place.
func labelOf(l *line, index int) string {
	from, to := 0, len(l.text)
	if index > 0 {
		from = l.numbers[index-1].to
	}
	if index+1 < len(l.numbers) {
		to = l.numbers[index+1].from
	}
	before := strings.ToLower(clip(l.text[from:l.numbers[index].from]))
	after := strings.ToLower(clip(l.text[l.numbers[index].to:to]))
	if m := endOfFirst().FindStringSubmatch(before); index > 0 && m != nil && !onlyUnit().MatchString(m[1]) {
		before = strings.TrimSpace(m[1])
	}
	if index+1 < len(l.numbers) {
		after = startOfSecond().ReplaceAllString(after, "")
	}
	return before + "#" + after
}
