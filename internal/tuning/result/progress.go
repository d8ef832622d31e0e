package result

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A program may report its progress every so many seconds. The clock then decides how many such lines a run has, and
// which step each shows.

var (
	conditional = text.Pattern(`\bif\s*\(([^{};]*)\)\s*\{([^{}]*)\}|\bif\s*\((.*)\)\s*then\s((?s).*?)\bend\s*if`)
	otherCause  = text.Pattern(`\|\||\.or\.|\belse`)
)

// progressStatements returns those of a file that run only when a clock has passed a mark, which they then move on.
func progressStatements(code string, timers map[string]bool) map[string]bool {
	found := map[string]bool{}
	for _, m := range conditional().FindAllStringSubmatch(code, -1) {
		condition, body := m[1]+m[3], statementsOf(m[4])
		if m[2] != "" {
			body = statementsOf(m[2] + ";\n")
		}
		movesMark := func(statement string) bool {
			given := assignment().FindStringSubmatch(literal().ReplaceAllString(statement, ""))
			return given != nil && timers[given[1]] && mentions(condition, map[string]bool{given[1]: true}, "")
		}
		isOnlyByClock := !otherCause().MatchString(literal().ReplaceAllString(m[0], ""))
		if isOnlyByClock && strings.ContainsAny(orderWord().ReplaceAllString(condition, ">"), "<>") &&
			slices.ContainsFunc(body, movesMark) {
			for _, statement := range body {
				found[strings.TrimSpace(statement)] = true
			}
		}
	}
	return found
}

var orderWord = text.Pattern(`\.[gl][te]\.`)

// isProgress also keeps the first such line.
func (r *reader) isProgress() bool {
	if !r.rules.Sources.hasProgress {
		return false
	}
	r.split()
	if !r.rules.Sources.sourceOf(&r.line).isProgress {
		return false
	}
	if r.progress.Reason == "" {
		r.progress = Exception{Line: r.position, Text: clip(r.text), Reason: Progress, IsColumn: true}
	}
	return true
}

// noteProgress names the lines that two readers of a part have left out.
func (c *comparer) noteProgress(a, b *reader) {
	for _, r := range []*reader{a, b} {
		if r.progress.Reason != "" {
			r.progress.Part = c.part.Name
			c.excused = append(c.excused, r.progress)
			return
		}
	}
}
