// Package source finds the source files of a run, and the statements in them that
// its intervals are about. Names from a run never lead outside the folders that the
// user gave, nor to a file without a source's extension.
package source

import (
	"bytes"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// File is a source file whose lines fit the run.
type File struct {
	Name string // as the run has it
	Path string // where it was found
	*content

	folder string // in which it was looked for
	set    *Set
	own    map[*outline.Node][]*syntax.Stmt
}

// content is what a file holds, for all the runs that it fits.
type content struct {
	Lines []string // safe to show; line 1 is at index 0

	text    string // its bytes, unless those are UTF-16
	isUTF16 bool
}

// isTranscoded reports whether the text is not the file's own bytes. The content may be nil.
func (c *content) isTranscoded() bool { return c != nil && c.isUTF16 }

// IsTranscoded reports whether a file that has been read is in UTF-16.
func (l *Library) IsTranscoded(path string) bool { return l.read[filepath.Clean(path)].isTranscoded() }

// Set is the sources of one run.
type Set struct {
	Files    []*File // in the order of the run's intervals
	Problems []Problem

	byName  map[string]*File
	library *Library
	model   *Model // once it is asked for, as is program
	program *program.Program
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
	Refused // by the reader; the Path has its message
	NotKept // by the search that made the run, and it is not the user's own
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
	c := &content{text: string(data), isUTF16: !bytes.HasSuffix(data, decoded)}
	if c.isUTF16 {
		c.text = string(decoded)
	}
	for line := range strings.Lines(string(decoded)) {
		c.Lines = append(c.Lines, printable(strings.TrimRight(line, " \t\r\n")))
	}
	return c
}

func printable(line string) string {
	return text.Escape(expandTabs(strings.ToValidUTF8(line, "\uFFFD")))
}

func (s *Set) add(f *File) {
	f.set = s
	s.Files, s.byName[f.Name] = append(s.Files, f), f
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
