package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dvmstat/dvmstat/internal/evidence/directive"
	"github.com/dvmstat/dvmstat/internal/outline"
	"github.com/dvmstat/dvmstat/statfile"
)

// Kind is a kind of statement, in Fortran or in C.
type Kind func() *regexp.Regexp

func kind(pattern string) Kind {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) })
}

const sentinel = `(^\s*[!c*]dvm\$|#\s*pragma\s+dvm|\bDVM\()`

// The kinds that a loss can be traced to.
var (
	Parallel       = kind(sentinel + `\s*parallel\b`)
	Redistribution = kind(sentinel + `.*\b(redistribute|realign)\b`)
	RemoteAccess   = kind(sentinel + `.*\b(remote_access|prefetch)\b`)
	Shadow         = kind(sentinel + `.*\b(shadow_renew|shadow_start|shadow_wait|across)\b`)
	Reduction      = kind(sentinel + `.*\breduction`)
	Actual         = kind(sentinel + `.*\b(get_)?actual\b`)
	InputOutput    = kind(
		`^(\s*\d+)?\s+(if\s*\(.*\)\s*)?(read|write|print)\s*[(*\d'"]|^(read|write|print)\b|` +
			`\b(f?printf|f?scanf|fread|fwrite|f?puts)\s*\(`)

	anyDirective = kind(sentinel)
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
	if found := f.Program().Between(number, number); len(found) > 0 && found[0].EndLine > number {
		words = anyDirective().FindString(words) + " " + found[0].Text
	}
	return Statement{Line: number, Text: strings.Join(strings.Fields(words), " ")}
}

// Head returns the directive or the loop that an interval begins with.
func (f *File) Head(iv *outline.Node) Statement {
	if d := f.Program().Parallel(iv.Line); d != nil && iv.Type == statfile.TypeParallel {
		return f.statement(d.Line)
	}
	return f.statement(iv.Line)
}

// OwnLines returns the lines of an interval that are not blank, and lie outside its children.
func (f *File) OwnLines(iv *outline.Node) (lines []int64) {
	inChild := make([]bool, len(f.Lines)+1)
	for _, child := range iv.Children {
		for number := max(child.Line, 1); child.Source == iv.Source &&
			number <= min(child.EndLine, int64(len(f.Lines))); number++ {
			inChild[number] = true
		}
	}
	first, last := max(iv.Line, 1), min(iv.EndLine, int64(len(f.Lines)))
	if loop := f.Program().Around(iv.Line + 1); loop != nil && loop.Line == iv.Line {
		last = max(last, loop.EndLine) // a sequential loop's is only the last line that the runtime saw
	}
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
	next := int64(0)
	for _, number := range f.OwnLines(iv) {
		if number < next {
			continue
		}
		if s := f.statement(number); k().MatchString(s.Text) || k().MatchString(f.line(number)) {
			found = append(found, s)
		}
		for _, d := range f.Program().Between(number, number) {
			next = d.EndLine + 1
		}
	}
	return found
}

// Directives returns those among an interval's own lines. The file may be nil.
func (f *File) Directives(iv *outline.Node) (found []*directive.Directive) {
	if f == nil {
		return nil
	}
	if iv.Type == statfile.TypeParallel {
		if d := f.Program().Parallel(iv.Line); d != nil {
			return []*directive.Directive{d}
		}
	}
	for _, number := range f.OwnLines(iv) {
		found = append(found, f.Program().Between(number, number)...)
	}
	return found
}

// SerialLoops returns the outermost loops among an interval's own lines that hold no
// directive, and that none shares out.
func (f *File) SerialLoops(iv *outline.Node) (found []Statement) {
	program, own := f.Program(), f.OwnLines(iv)
	next := iv.Line + 1
	if iv.Parent == nil {
		next = 0
	}
	for _, loop := range program.Loops {
		if _, isOwn := slices.BinarySearch(own, loop.Line); !isOwn || loop.Line < next {
			continue
		}
		if program.Parallel(loop.Line) != nil {
			next = loop.EndLine + 1
		} else if len(program.Between(loop.Line, loop.EndLine)) == 0 {
			found, next = append(found, f.statement(loop.Line)), loop.EndLine+1
		}
	}
	return found
}
