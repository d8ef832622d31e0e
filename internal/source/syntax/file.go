// Package syntax reads C and Fortran with DVM's directives into one kind of tree. Every node keeps
// its place in the original bytes. What cannot be read becomes an Unknown statement, never an error.
package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// File is a source as it is stored.
type File struct {
	Name     string // a path with slashes
	OwnName  string // the one under which it is patched, if it has several
	Text     string // its bytes, in any encoding that has ASCII
	Language dvm.Language
	Flags    Flags // with which it is compiled

	starts []int // of its lines
}

// NewFile returns the file with a name and content. In Fortran the content has the last word on the form.
func NewFile(name, content string) *File {
	f := &File{Name: name, OwnName: name, Text: content, Language: dvm.LanguageOf(name), starts: []int{0}}
	for i := range len(content) {
		if content[i] == '\n' {
			f.starts = append(f.starts, i+1)
		}
	}
	if f.Language.IsFortran() {
		f.Language = f.form()
	}
	return f
}

// LineAt returns the line that holds a byte, from 1.
func (f *File) LineAt(offset int) int64 {
	line, _ := slices.BinarySearch(f.starts, offset+1)
	return int64(line)
}

// Line returns a line without its line end.
func (f *File) Line(number int64) Span {
	from, to := f.starts[number-1], len(f.Text)
	if int(number) < len(f.starts) {
		to = f.starts[number]
	}
	if number == 1 && strings.HasPrefix(f.Text, byteOrderMark) {
		from = len(byteOrderMark)
	}
	return Span{File: f, From: from, To: from + len(strings.TrimRight(f.Text[from:to], "\r\n"))}
}

// Lines returns their number. What follows the last line end counts as one.
func (f *File) Lines() int64 { return int64(len(f.starts)) }

const byteOrderMark = "\xef\xbb\xbf"

// Span is some bytes of a file.
type Span struct {
	File     *File
	From, To int
}

// Line returns the first line of the span.
func (s Span) Line() int64 { return s.File.LineAt(s.From) }

// EndLine returns its last line.
func (s Span) EndLine() int64 { return s.File.LineAt(max(s.To-1, s.From)) }

// Source returns its bytes.
func (s Span) Source() string { return s.File.Text[s.From:s.To] }

// LineEnd returns the one that follows a line.
func (s Span) LineEnd() string {
	if strings.HasPrefix(s.File.Text[s.To:], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Indent returns the blanks with which a line begins.
func (s Span) Indent() string {
	return strings.TrimSuffix(s.Source(), strings.TrimLeft(s.Source(), " \t"))
}

// through extends a span to the end of a later one in the same file.
func (s Span) through(last Span) Span {
	if last.File == s.File {
		s.To = max(s.To, last.To)
	}
	return s
}

// The limits of reading. A unit that passes one is refused.
const (
	deepestInclude = 32
	deepestMacro   = 100
	deepestNesting = 500
	// A unit may have so many tokens beyond the bytes of its distinct files, after includes and macros.
	spareTokens = 300_000
)

// Unit is a file with all that it includes.
type Unit struct {
	File       *File
	Includes   []*File
	Procedures []*Procedure
	Hidden     []*Procedure // that only other flags of the compiler would keep
	Used       []*Unit      // that have the modules which it uses
	Directives []*Directive
	HasModule  bool
	Initial    []*Stmt   // declarations outside procedures
	Shared     []*Symbol // those with a Link
	Refusal    error     // why nothing of it was read
	Gaps       []*Gap    // each leaves all of its procedures in doubt
	Headers    []string  // the standard headers and modules that it uses
	LacksFiles bool      // some other include or module is not available

	headerPositions map[string]int  // among its tokens
	tested          map[string]bool // the names that an #if tests, and flags may define
	quoted          map[Span]bool   // the words that a macro gives to # or ##
	macros          map[string][]macroChange
	spent           int // tokens, less the bytes of its files
}

func (u *Unit) refuse(at Span, cause string) {
	if u.Refusal == nil {
		u.Refusal = fmt.Errorf("%s: line %d: %s", at.File.Name, at.Line(), cause)
	}
}

// checkDialect notes a file whose text may look like that of a language which is read, but is not.
func (u *Unit) checkDialect() {
	if dialect := dvm.DialectOf(u.File.Name); dialect != "" {
		u.Gaps = append(u.Gaps, NewGap(Dialect, dialect, Span{File: u.File}))
	}
	u.checkLineEnds(u.File)
}

func (u *Unit) checkLineEnds(f *File) {
	for at := 0; ; {
		next := strings.IndexByte(f.Text[at:], '\r')
		if next < 0 {
			return
		}
		at += next + 1
		if at < len(f.Text) && f.Text[at] != '\n' && f.Text[at] != '\r' {
			u.Gaps = append(u.Gaps, NewGap(LineEnds, "", Span{File: f, From: at - 1, To: at}))
			return
		}
	}
}

// spend counts tokens, and reports whether reading may go on.
func (u *Unit) spend(at Span, tokens int) bool {
	u.spent += tokens
	if u.spent > spareTokens {
		u.refuse(at, "its includes, modules or macros expand to too much text")
	}
	return u.Refusal == nil
}

// Opener returns the file with a path, or nil if it is not available.
type Opener func(name string) *File

// Read returns a unit for each file.
func Read(files []*File, open Opener) (units []*Unit) {
	library := &fortranLibrary{open: open, modules: map[string][]*fortranReader{}}
	for _, f := range files {
		u := &Unit{File: f, spent: -len(f.Text)}
		units = append(units, u)
		u.checkDialect()
		if f.Language == dvm.C {
			readC(u, open)
		} else {
			library.add(u)
		}
	}
	for _, r := range library.readers {
		r.read()
	}
	for _, u := range units {
		if u.Refusal != nil {
			u.Procedures, u.Hidden, u.Directives, u.Initial = nil, nil, nil, nil
		}
	}
	doubtReplaceable(units)
	return units
}
