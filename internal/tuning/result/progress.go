package result

import (
	"bytes"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A program may report its progress every so many seconds. The clock then decides how many such lines a run has, and
// which step each shows.

var (
	conditional = text.Pattern(`\bif\s*\(([^{};]*)\)\s*\{([^{}]*)\}|\bif\s*\((.*)\)\s*then\s((?s).*?)\bend\s*if`)
	otherCause  = text.Pattern(`\|\||\.or\.`)
	twoTests    = text.Pattern(`&&|\.and\.`)
	elseBranch  = text.Pattern(`(?m)^\s*else`)
)

// cause is why a statement prints.
type cause uint8

const (
	byProgram cause = iota
	byClock
	byEither // so the last such line may be the program's answer
)

// progressStatements returns those of a file that run when a clock has passed a mark, which they then move on.
func progressStatements(code string, timers map[string]bool) map[string]cause {
	found := map[string]cause{}
	for _, m := range conditional().FindAllStringSubmatch(code, -1) {
		condition, body := m[1]+m[3], statementsOf(m[4])
		if m[2] != "" {
			body = statementsOf(m[2] + ";\n")
		}
		movesMark := func(statement string) bool {
			given := assignment().FindStringSubmatch(literal().ReplaceAllString(statement, ""))
			if given == nil || !mentions(condition, map[string]bool{given[1]: true}, "") {
				return false
			}
			isAdvanced := strings.Contains(statement, "+") && !twoTests().MatchString(condition)
			pause := regexp.MustCompile(`[-+]\s*` + given[1] + `\b|\b` + given[1] + `\s*\+`) // a least time has none
			return timers[given[1]] && pause.MatchString(condition) || isAdvanced && mentions(condition, timers, "")
		}
		why := byClock
		if otherCause().MatchString(condition) {
			why = byEither
		}
		if !elseBranch().MatchString(m[4]) && strings.ContainsAny(orderWord().ReplaceAllString(condition, ">"), "<>") &&
			slices.ContainsFunc(body, movesMark) {
			for _, statement := range body {
				found[strings.TrimSpace(statement)] = why
			}
		}
	}
	seen := map[string]bool{}
	for _, statement := range statementsOf(code) { // the same one may stand elsewhere too
		statement = strings.TrimSpace(statement)
		if seen[statement] && found[statement] == byClock {
			found[statement] = byEither
		}
		seen[statement] = true
	}
	return found
}

var orderWord = text.Pattern(`\.[gl][te]\.`)

// isProgress also keeps the first such line, and the last ones that are still to be compared.
func (r *reader) isProgress() bool {
	if !r.rules.Sources.hasProgress {
		return false
	}
	r.split()
	switch r.rules.Sources.sourceOf(&r.line).cause {
	case byProgram:
		return false
	case byEither:
		letters := r.letters()
		r.lastReports = slices.DeleteFunc(r.lastReports, func(l line) bool { return l.letters() == letters })
		last := line{position: r.position, text: slices.Clone(r.text), shape: []byte(letters)}
		r.lastReports = append(r.lastReports, last)
	}
	r.steps = append(r.steps[:min(len(r.steps), mostWords)], math.Inf(1))
	for _, n := range r.numbers {
		if n.unit == 0 {
			r.steps = append(r.steps, n.value)
		}
	}
	if r.progress.Reason == "" {
		r.progress = Exception{Line: r.position, Text: clip(r.text), Reason: Progress, IsColumn: true}
	}
	return true
}

// nextReport gives those after the end of the text.
func (r *reader) nextReport() bool {
	if len(r.lastReports) == 0 {
		return false
	}
	slices.SortFunc(r.lastReports, func(a, b line) int { return bytes.Compare(a.shape, b.shape) })
	r.position, r.text, r.lastReports = r.lastReports[0].position, r.lastReports[0].text, r.lastReports[1:]
	return true
}

// reportSameSteps reports whether two texts have such lines with the same whole numbers. They are then about the same
// steps, whatever has chosen them.
func (c *comparer) reportSameSteps(first, second *os.File) bool {
	var steps [2][]float64
	for i, file := range []*os.File{first, second} {
		r := newReader(io.NewSectionReader(file, 0, math.MaxInt64), c.part, c.rules)
		for r.next() { // comparing reports an error
		}
		steps[i] = r.steps
	}
	return slices.Equal(steps[0], steps[1])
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
