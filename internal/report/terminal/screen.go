// Package terminal lays out the reports that people read as text.
package terminal

import (
	"bufio"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/dvmstat/dvmstat/internal/base/health"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

// Screen is where reports go.
type Screen struct {
	Out   *bufio.Writer
	Width int
	Color bool
	ASCII bool // for a terminal that has no other signs
}

// style is the parameter of an ANSI escape.
type style string

const (
	plain   style = ""
	bold    style = "1"
	dim     style = "2"
	alert   style = "1;33"
	failure style = "1;31"
	good    style = "32"
	yellow  style = "33"
	blue    style = "34"
	magenta style = "35"
)

func stateStyle(s health.State) style { return [...]style{good, alert, failure}[s] }

func (s Screen) paint(with style, words string) string {
	if !s.Color || with == plain || words == "" {
		return words
	}
	return "\x1b[" + string(with) + "m" + words + "\x1b[0m"
}

// toASCII keeps the width of what it replaces, so that columns stay in line.
var toASCII = strings.NewReplacer("µ", "u", "×", "x", "…", "~", "–", "-", "→", ">", "≥", ">", "Δ", "d",
	"›", ">",
	"├", "+", "└", "`", "│", "|", "█", "#", "▒", "=", "░", "-", "·", ".")

func (s Screen) line(words string) {
	if s.ASCII {
		words = toASCII.Replace(words)
	}
	s.Out.WriteString(words)
	s.Out.WriteByte('\n')
}

func (s Screen) heading(words string) {
	s.line("")
	s.wrap(bold, "", words)
}

// widths measures text the same way in every locale.
var widths = runewidth.Condition{StrictEmojiNeutral: true}

// wrap writes a paragraph after lead, and indents its other lines to match. It
// keeps a number with its unit, and breaks only words longer than a line.
func (s Screen) wrap(with style, lead, paragraph string) {
	if words, command, hasCommand := strings.Cut(paragraph, wording.BeforeCommand); hasCommand {
		s.wrap(with, lead, words+":")
		s.line(strings.Repeat(" ", widths.StringWidth(lead)+2) + s.paint(blue, command))
		return
	}
	room := max(s.Width-widths.StringWidth(lead), 8)
	var current string
	flush := func() {
		s.line(lead + s.paint(with, current))
		lead, current = strings.Repeat(" ", widths.StringWidth(lead)), ""
	}
	for _, word := range keepUnits(strings.Fields(paragraph)) {
		if len(current)+1+len(word) <= room { // spares measuring most words
			current = strings.TrimPrefix(current+" "+word, " ")
			continue
		}
		for piece := range strings.SplitSeq(widths.Wrap(word, room), "\n") {
			if current != "" && widths.StringWidth(current+" "+piece) > room {
				flush()
			}
			current = strings.TrimPrefix(current+" "+piece, " ")
		}
	}
	flush()
}

func keepUnits(words []string) (joined []string) {
	for _, word := range words {
		last := len(joined) - 1
		unit := strings.TrimRight(word, ",.:;)")
		if last >= 0 &&
			(unit == "s" || unit == "ms" || unit == "µs" || unit == "h" || unit == "d" || joined[last] == "rank") {
			joined[last] += " " + word
		} else {
			joined = append(joined, word)
		}
	}
	return joined
}

func (s Screen) warnings(warnings []string) {
	for _, w := range warnings {
		s.wrap(alert, "WARNING: ", text.Escape(w))
	}
}

// keepEnd shortens words from the left, since a path's end says the most.
func keepEnd(words string, width int) string {
	if excess := widths.StringWidth(words) - width; excess > 0 {
		return widths.TruncateLeft(words, excess+1, "…")
	}
	return words
}
