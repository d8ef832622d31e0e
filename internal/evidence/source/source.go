// Package source finds the source files of a run, and the statements in them that
// its intervals are about. Names from a run never lead outside the folders that the
// user gave, nor to a file without a source's extension.
package source

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/directive"
)

// File is a source file whose lines fit the run.
type File struct {
	Name string // as the run has it
	Path string // where it was found
	*content
}

// content is what a file holds, for all the runs that it fits.
type content struct {
	Lines []string // safe to show; line 1 is at index 0

	program *directive.Program // once it is asked for
}

// Set is the sources of one run.
type Set struct {
	Files    []*File // in the order of the run's intervals
	Problems []Problem

	byName map[string]*File
}

// Problem is why a source cannot be used.
type Problem struct {
	Kind ProblemKind
	Path string // of the file that was refused, or else the name that the run has
}

// ProblemKind is the reason.
type ProblemKind uint8

// The kinds.
const (
	Missing     ProblemKind = iota
	Misfit                  // its lines do not fit the intervals
	LinkOutside             // it is a link that leaves the folder
	NotSource               // by its extension
	TooLarge
	// ProblemKinds is their number.
	ProblemKinds
)

// Of returns the file with that name in the run, or nil. The set may be nil.
func (s *Set) Of(name string) *File {
	if s == nil {
		return nil
	}
	return s.byName[name]
}

func newContent(data []byte) *content {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	c := &content{}
	for line := range strings.Lines(strings.ToValidUTF8(string(decoded), "\uFFFD")) {
		c.Lines = append(c.Lines, text.Escape(expandTabs(strings.TrimRight(line, " \t\r\n"))))
	}
	return c
}

func expandTabs(line string) string {
	const stop = 8
	var b strings.Builder
	for {
		before, after, found := strings.Cut(line, "\t")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		b.WriteString(strings.Repeat(" ", stop-utf8.RuneCountInString(before)%stop))
		line = after
	}
}

// Program returns the file's directives and loops. The file may be nil, and then so is the result.
func (f *File) Program() *directive.Program {
	if f == nil {
		return nil
	}
	if f.program == nil {
		f.program = directive.Parse(f.Lines, dvm.LanguageOf(f.Name))
	}
	return f.program
}

// Programs returns those of all the files. The set may be nil.
func (s *Set) Programs() (all []*directive.Program) {
	if s == nil {
		return nil
	}
	for _, f := range s.Files {
		all = append(all, f.Program())
	}
	return all
}
