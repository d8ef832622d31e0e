package source

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/statfile"
)

// fit returns Misfit unless the intervals begin where a file has a loop or a directive. A few may not.
func (l *Library) fit(f *File, intervals []*outline.Node) (problem Problem, fits bool) {
	m := l.Model(f.folder, []string{f.folder}, []string{f.Path})
	if m.Unread != nil {
		return m.Unread[0], false
	}
	if refusals := m.Refusals(); refusals != nil {
		return Problem{Kind: Refused, Path: refusals[0].Error()}, false
	}
	p, tree, misses := m.Programs[0], m.File(m.NameOf(f.Path)), 0
	problem = Problem{Kind: Misfit, Path: f.Path}
	// A run with one interval shows only that its first line has a statement.
	if len(intervals) == 1 && intervals[0].Parent == nil &&
		(strings.TrimSpace(f.line(intervals[0].Line)) == "" || p.Main == nil && p.Directives == nil) {
		return problem, false
	}
	for _, iv := range intervals {
		if iv.Line > int64(len(f.Lines)) || iv.EndLine > int64(len(f.Lines))+1 {
			return problem, false
		}
		if iv.Parent != nil && iv.Type >= statfile.TypeSequential && !begins(p, tree, iv) {
			misses++
		}
	}
	return problem, misses <= len(intervals)/10
}

func begins(p *program.Program, tree *syntax.File, iv *outline.Node) bool {
	fits := slices.ContainsFunc(p.At(tree, iv.Line), func(s *syntax.Stmt) bool {
		return s.IsLoop() && iv.Type != statfile.TypeUser || s.Kind == syntax.Directed &&
			iv.Type != statfile.TypeSequential
	})
	// What was not understood may be anything.
	return fits || slices.ContainsFunc(p.Statements(tree), func(s *syntax.Stmt) bool {
		return s.Kind == syntax.Unknown && s.Line() <= iv.Line && iv.Line <= s.EndLine()
	})
}
