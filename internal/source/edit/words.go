package edit

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// wordsIn returns the positions of the first and the last of a directive's words in a span. It
// fails unless they begin with a name, as they do not where a macro stands for them.
func wordsIn(d *syntax.Directive, at syntax.Span, name string) (first, last int, found bool) {
	first = slices.IndexFunc(d.Words, func(w syntax.Span) bool { return w.From == at.From })
	last = slices.IndexFunc(d.Words, func(w syntax.Span) bool { return w.To == at.To })
	found = first >= 0 && last >= first && strings.EqualFold(strings.ReplaceAll(d.Words[first].Source(), " ", ""),
		name) &&
		!slices.ContainsFunc(d.Words, func(w syntax.Span) bool { return !isOnOneLine(w) })
	return first, last, found
}

func isOnOneLine(s syntax.Span) bool { return !strings.Contains(s.Source(), "\n") }

// removeWords takes some words out of a directive, with the lines that they leave empty. Comments stay.
func removeWords(d *syntax.Directive, isRemoved []bool) (all []Replacement) {
	var lastKept syntax.Span
	var emptied []Replacement // since that line
	for first := 0; first < len(d.Words); {
		end := first
		for end < len(d.Words) && d.Words[end].Line() == d.Words[first].Line() {
			end++
		}
		line := d.File.Line(d.Words[first].Line())
		removal, isEmptied := removeLine(line, d.Words[end-1].To)
		if isEmptied && !slices.Contains(isRemoved[first:end], false) {
			emptied = append(emptied, removal)
		} else {
			all = slices.Concat(all, emptied, removeRuns(d.Words[first:end], isRemoved[first:end]))
			lastKept, emptied = line, nil
		}
		first = end
	}
	if emptied != nil && lastKept.File != nil {
		all = append(all, removeMark(lastKept)...)
	}
	return append(all, emptied...)
}

// removeLine removes a line of a directive, but for a comment after its last word. In C it fails if there is one.
func removeLine(line syntax.Span, wordsEnd int) (removal Replacement, isPossible bool) {
	removal = Replacement{From: line.From, To: min(line.To+len(line.LineEnd()), len(line.File.Text))}
	if line.File.Language == dvm.C {
		return removal, strings.Trim(line.File.Text[wordsEnd:line.To], " \t\\") == "" &&
			!strings.Contains(line.Source(), "*/")
	}
	if parts := syntax.SplitLine(line.Source(), line.File.Language); parts.Comment < parts.Limit {
		removal.To = line.From + parts.Comment
	}
	return removal, true
}

// removeMark takes away what says that the next line continues this one.
func removeMark(line syntax.Span) []Replacement {
	text := strings.TrimRight(line.Source(), " \t")
	end := len(text)
	switch line.File.Language {
	case dvm.FixedFortran:
		return nil
	case dvm.FreeFortran:
		end = syntax.SplitLine(text, dvm.FreeFortran).CodeEnd + len("&")
	}
	if end == 0 || end > len(text) || !strings.ContainsAny(text[end-1:end], `&\`) {
		return nil
	}
	return []Replacement{{From: line.From + len(strings.TrimRight(text[:end-1], " \t")), To: line.From + end}}
}

// removeRuns removes words of one line, with the blanks on one side of them.
func removeRuns(words []syntax.Span, isRemoved []bool) (all []Replacement) {
	for first := 0; first < len(words); first++ {
		if !isRemoved[first] {
			continue
		}
		last := first
		for last+1 < len(words) && isRemoved[last+1] {
			last++
		}
		r, text := Replacement{From: words[first].From, To: words[last].To}, words[first].File.Text
		if last+1 < len(words) && (first == 0 || words[last].Source() == ",") {
			r.To = len(text) - len(strings.TrimLeft(text[r.To:], " \t"))
		} else if first > 0 {
			r.From = len(strings.TrimRight(text[:r.From], " \t"))
		}
		all, first = append(all, r), last
	}
	return all
}

// removeDirective takes a whole one out.
func removeDirective(d *syntax.Directive) []Replacement {
	if d.File.Language != dvm.C {
		return removeWords(d, slices.Repeat([]bool{true}, len(d.Words)))
	}
	removal, isAlone := removeLine(d.File.Line(d.EndLine()), d.To)
	removal.From = d.File.Line(d.Line()).From
	if !isAlone || strings.TrimSpace(d.File.Text[removal.From:d.From]) != "" {
		removal = replace(d.Span, "")
	}
	return []Replacement{removal}
}

// spelling returns the name of a variable in the case in which it is written.
func spelling(e *syntax.Expr) string {
	if written := e.Source(); len(written) >= len(e.Text) && strings.EqualFold(written[:len(e.Text)], e.Text) &&
		e.File.Language != dvm.C {
		return written[:len(e.Text)]
	}
	return e.Text
}

// isCall reports whether some words of C are a name and one pair of parentheses with what they hold.
func isCall(words []syntax.Span, name string) bool {
	depth := 0
	for i, w := range words[min(1, len(words)):] {
		depth += nestingOf(w)
		if depth <= 0 {
			return i > 0 && i == len(words)-2 && words[0].Source() == name && words[1].Source() == "("
		}
	}
	return false
}

func nestingOf(word syntax.Span) int {
	switch word.Source() {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// splitAtCommas parts some words of C at the commas outside brackets.
func splitAtCommas(words []syntax.Span) (parts [][]syntax.Span) {
	depth, first := 0, 0
	for i, w := range words {
		depth += nestingOf(w)
		if depth == 0 && w.Source() == "," {
			parts, first = append(parts, words[first:i]), i+1
		}
	}
	if len(words) > 0 {
		parts = append(parts, words[first:])
	}
	return parts
}
