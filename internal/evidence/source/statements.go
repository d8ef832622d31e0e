package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dvmstat/dvmstat/internal/outline"
	"github.com/dvmstat/dvmstat/statfile"
)

// Kind is a kind of statement, in Fortran or in C.
type Kind func() *regexp.Regexp

func kind(pattern string) Kind {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) })
}

const directive = `(^\s*[!c*]dvm\$|#\s*pragma\s+dvm|\bDVM\()`

// The kinds that a loss can be traced to.
var (
	Redistribution = kind(directive + `.*\b(redistribute|realign)\b`)
	RemoteAccess   = kind(directive + `.*\b(remote_access|prefetch)\b`)
	Shadow         = kind(directive + `.*\b(shadow_renew|shadow_start|shadow_wait|across)\b`)
	Reduction      = kind(directive + `.*\breduction`)
	Actual         = kind(directive + `.*\b(get_)?actual\b`)
	InputOutput    = kind(`^(\s*\d+)?\s+(if\s*\(.*\)\s*)?(read|write|print)\s*[(*\d'"]|^(read|write|print)\b|\b(f?printf|f?scanf|fread|fwrite|f?puts)\s*\(`)

	anyDirective = kind(directive)
	mainProgram  = kind(`^\s*program\s+\w|\bmain\s*\(`)
	loop         = kind(`^[\s\d]*(\w+\s*:\s*)?do\b|^[\s\d]*do\d|\b(for|while)\s*\(|\bDO\s*\(`)
)

// fits reports whether the intervals begin where the file has a loop or a directive.
// A few may not, since macros can hide a loop.
func (f *File) fits(intervals []*outline.Node) bool {
	if len(intervals) == 1 && intervals[0].Parent == nil && !f.beginsProgram(intervals[0].Line) {
		return false
	}
	misses := 0
	for _, iv := range intervals {
		if iv.Line > int64(len(f.Lines)) || iv.EndLine > int64(len(f.Lines))+1 {
			return false
		}
		line := f.line(iv.Line)
		switch isDirective := anyDirective().MatchString(line); {
		case iv.Parent == nil, iv.Type < statfile.TypeSequential:
		case iv.Type == statfile.TypeSequential && !loop().MatchString(line),
			iv.Type == statfile.TypeParallel && !isDirective && !loop().MatchString(line),
			iv.Type == statfile.TypeUser && !isDirective:
			misses++
		}
	}
	return misses <= len(intervals)/10
}

// beginsProgram is the only test for a run with one interval: its first line has a
// statement, in a file that has a directive or a main program.
func (f *File) beginsProgram(number int64) bool {
	isProgram := func(line string) bool { return anyDirective().MatchString(line) || mainProgram().MatchString(line) }
	return strings.TrimSpace(f.line(number)) != "" && slices.ContainsFunc(f.Lines, isProgram)
}

func (f *File) line(number int64) string {
	if number < 1 || number > int64(len(f.Lines)) {
		return ""
	}
	return f.Lines[number-1]
}

// Statement is a line of a file, or a directive with its continuation lines.
type Statement struct {
	Line int64
	Text string
}

func (f *File) statement(number int64) Statement {
	words := f.line(number)
	for next := number + 1; continues(words, f.line(next)); next++ {
		more := f.line(next)
		if end := anyDirective().FindStringIndex(more); end != nil {
			more = more[min(end[1]+1, len(more)):] // with its mark of continuation
		}
		words = strings.TrimRight(words, `&\`) + " " + more
	}
	return Statement{Line: number, Text: strings.Join(strings.Fields(words), " ")}
}

// continues knows the marks of C, of free-form Fortran, and in column 6 of fixed-form Fortran.
func continues(line, next string) bool {
	marked := strings.HasSuffix(line, "&") || strings.HasSuffix(line, `\`)
	return next != "" && anyDirective().MatchString(line) && (marked || len(next) > 5 && next[4] == '$' && next[5] != ' ')
}

// Head returns the directive or the loop that an interval begins with.
func (f *File) Head(iv *outline.Node) Statement {
	if iv.Type == statfile.TypeParallel {
		for number := iv.Line; number == iv.Line || anyDirective().MatchString(f.line(number)); number-- {
			if s := f.statement(number); anyDirective().MatchString(s.Text) && strings.Contains(strings.ToLower(s.Text), "parallel") {
				return s
			}
		}
	}
	return f.statement(iv.Line)
}

// OwnLines returns the lines of an interval that are not blank, and lie outside its children.
func (f *File) OwnLines(iv *outline.Node) (lines []int64) {
	inChild := make([]bool, len(f.Lines)+1)
	for _, child := range iv.Children {
		for number := max(child.Line, 1); child.Source == iv.Source && number <= min(child.EndLine, int64(len(f.Lines))); number++ {
			inChild[number] = true
		}
	}
	first, last := max(iv.Line, 1), min(iv.EndLine, int64(len(f.Lines)))
	if iv.Parent == nil { // it covers the procedures that it calls too
		last = int64(len(f.Lines))
	}
	for number := first; number <= last; number++ {
		if !inChild[number] && f.line(number) != "" {
			lines = append(lines, number)
		}
	}
	return lines
}

// Statements returns those of a kind among an interval's own lines.
func (f *File) Statements(iv *outline.Node, k Kind) (found []Statement) {
	for _, number := range f.OwnLines(iv) {
		if k().MatchString(f.line(number)) {
			found = append(found, f.statement(number))
		}
	}
	return found
}
