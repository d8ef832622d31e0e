package source

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

var conditional = regexp.MustCompile(`(?m)^\s*#\s*(if|elif)`)

// Alone returns the name of the one file that surely is the whole program, with no need of -D or -I, or else "".
// Calls do not lead to a file that only has data, nor can a source show the order of modules. The set may be nil.
func (s *Set) Alone() string {
	p := s.Program()
	if p == nil || !p.IsWhole() || len(p.Units) > 1 {
		return ""
	}
	u := p.Units[0]
	hasNeighbours := len(s.library.unitsIn(filepath.Dir(s.Files[0].Path))) > 1
	takesFlags := u.Includes != nil || u.File.Flags.Macros != nil || conditional.MatchString(u.File.Text) ||
		slices.ContainsFunc(program.ReadingOf(p).Gaps, func(g *syntax.Gap) bool { return g.Cause == syntax.Undeclared })
	if hasNeighbours || takesFlags || slices.ContainsFunc(u.Shared, mayBeSetElsewhere) {
		return ""
	}
	return u.File.Name
}

// mayBeSetElsewhere reports whether a variable is extern, or in a COMMON block.
func mayBeSetElsewhere(s *syntax.Symbol) bool {
	return s.Has("extern") || strings.HasPrefix(s.Link, "/")
}
