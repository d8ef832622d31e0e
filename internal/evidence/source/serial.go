package source

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/statfile"
)

// SerialCode returns that whose time an interval has as its own, in any file, the longest first. Its seconds
// are for one entry. The file may be nil.
func (f *File) SerialCode(iv *outline.Node) []program.SerialCode {
	if f == nil || iv.Type == statfile.TypeParallel {
		return nil
	}
	statements := f.Own(iv)
	if head := f.head(iv); head != nil {
		statements = slices.Concat([]*syntax.Stmt{head}, statements)
	}
	return f.set.Program().SerialCode(statements)
}

// FirstLine returns that of a statement in any file, safe to show.
func FirstLine(s *syntax.Stmt) Quote {
	words := strings.Fields(printable(s.File.Line(s.Line()).Source()))
	return Quote{Line: s.Line(), Text: strings.Join(words, " ")}
}
