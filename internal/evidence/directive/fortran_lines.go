package directive

import (
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// statement is a Fortran statement or directive, joined from its lines and without comments.
type statement struct {
	line, endLine int64
	text          string
	isDirective   bool
}

// piece is one line's part of a statement.
type piece struct {
	text                   string
	isDirective            bool
	continues, isContinued bool // the one before it; by the next
}

const sentinelLength = len("!DVM$")

func hasSentinel(line, marks string) bool {
	return len(line) >= sentinelLength && strings.IndexByte(marks, line[0]) >= 0 &&
		strings.EqualFold(line[1:sentinelLength], "dvm$")
}

// formOf allows for the compiler's flags, which override the extension.
func formOf(lines []string, byExtension dvm.Language) dvm.Language {
	flush, indented := false, false
	for _, line := range lines {
		trimmed := strings.TrimSpace(line)
		switch {
		case hasSentinel(line, "cC*"):
			return dvm.FixedFortran
		case hasSentinel(trimmed, "!") && len(line) < lastColumn && freePiece(line).isContinued:
			return dvm.FreeFortran
		case hasSentinel(line, "!"):
			flush = true
		case hasSentinel(trimmed, "!"):
			indented = true
		}
	}
	if indented && !flush {
		return dvm.FreeFortran
	}
	return byExtension
}

const lastColumn = 72 // in fixed form

func fixedPiece(line string) piece {
	if runes := []rune(line); len(runes) > lastColumn {
		line = string(runes[:lastColumn])
	}
	isDirective := hasSentinel(line, "cC*!#dD")
	switch {
	case line == "", !isDirective && strings.IndexByte("cC*!#dD", line[0]) >= 0:
		return piece{}
	case len(line) <= sentinelLength && isDirective:
		return piece{}
	case isDirective:
		return piece{
			text: withoutComment(line[sentinelLength+1:]), isDirective: true, continues: line[sentinelLength] != ' ',
		}
	case len(line) > sentinelLength && line[:sentinelLength] == "     " && !strings.Contains(" 0", line[5:6]):
		return piece{text: withoutComment(line[sentinelLength+1:]), continues: true}
	}
	return piece{text: withoutComment(line)}
}

func freePiece(line string) (p piece) {
	line = strings.TrimSpace(line)
	p.isDirective = hasSentinel(line, "!")
	if p.isDirective {
		line = line[sentinelLength:]
	}
	if strings.HasPrefix(line, "#") {
		return piece{}
	}
	p.text, p.isContinued = strings.CutSuffix(withoutComment(strings.TrimPrefix(line, "&")), "&")
	return p
}

// withoutComment also empties the strings, so that nothing in them is taken for code.
func withoutComment(line string) string {
	var code strings.Builder
	var quote rune
	for _, r := range line {
		switch {
		case quote == 0 && r == '!':
			return strings.TrimSpace(code.String())
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case r == quote:
			quote = 0
		case quote == 0:
			code.WriteRune(r)
		}
	}
	return strings.TrimSpace(code.String())
}

func statementsOf(lines []string, form dvm.Language) (all []statement) {
	pieceOf := fixedPiece
	if form == dvm.FreeFortran {
		pieceOf = freePiece
	}
	var parts [][]string // like all
	isOpen := false
	for i, line := range lines {
		p := pieceOf(line)
		if p.text == "" {
			continue
		}
		last := len(all) - 1
		if last < 0 || !p.continues && !isOpen || all[last].isDirective != p.isDirective {
			all = append(all, statement{line: int64(i + 1), isDirective: p.isDirective})
			parts = append(parts, nil)
			last++
		}
		all[last].endLine, isOpen = int64(i+1), p.isContinued
		parts[last] = append(parts[last], strings.Fields(p.text)...)
	}
	for i := range all {
		all[i].text = strings.Join(parts[i], " ")
	}
	return all
}
