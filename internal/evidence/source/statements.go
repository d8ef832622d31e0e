package source

import (
	"path"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
	"github.com/dvmstat/dvmstat/statfile"
)

func (f *File) line(number int64) string {
	if number < 1 || number > int64(len(f.Lines)) {
		return ""
	}
	return f.Lines[number-1]
}

// Quote is a line of a file, or a directive with its continuation lines.
type Quote struct {
	Line int64
	Text string
}

// Quotes returns those of the statements that are in this file, one for each line.
func (f *File) Quotes(statements []*syntax.Stmt) (all []Quote) {
	for _, s := range statements {
		if s.File != f.Tree() {
			continue
		}
		words := f.line(s.Line())
		if d := s.Directive; d != nil && d.EndLine() > d.Line() {
			words = printable(d.String())
		}
		all = append(all, Quote{Line: s.Line(), Text: strings.Join(strings.Fields(words), " ")})
	}
	slices.SortStableFunc(all, func(a, b Quote) int { return int(a.Line - b.Line) })
	return slices.Compact(all)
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
	if head := f.head(iv); head != nil {
		last = max(last, head.EndLine()) // a sequential loop's is only the last line that the runtime saw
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

// head returns the directive or the loop that an interval is, or nil.
func (f *File) head(iv *outline.Node) *syntax.Stmt {
	p := f.set.Program()
	if d := p.Parallel(f.Tree(), iv.Line); d != nil && iv.Type == statfile.TypeParallel {
		return d.Stmt
	}
	all := p.At(f.Tree(), iv.Line)
	if i := slices.IndexFunc(all, (*syntax.Stmt).IsLoop); i >= 0 && iv.Type != statfile.TypeUser && iv.Parent != nil {
		return all[i]
	}
	return nil
}

// body returns the outermost statements of an interval.
func (f *File) body(iv *outline.Node) (all []*syntax.Stmt) {
	p, head := f.set.Program(), f.head(iv)
	switch {
	case iv.Parent == nil && p.Main != nil:
		return p.Main.Body
	case head != nil && head.IsLoop():
		return head.Body
	case head != nil:
		return []*syntax.Stmt{head}
	}
	isWithin := func(s *syntax.Stmt) bool {
		return s != nil && (iv.Parent == nil || s.Line() >= iv.Line && s.Line() <= iv.EndLine)
	}
	return slices.DeleteFunc(slices.Clone(p.Statements(f.Tree())), func(s *syntax.Stmt) bool {
		return !isWithin(s) || isWithin(s.Parent)
	})
}

// Own returns the statements whose time an interval has as its own: those outside its children, with
// those of the procedures that they call. It leaves out what a parallel loop holds. The file may be nil.
func (f *File) Own(iv *outline.Node) (all []*syntax.Stmt) {
	if f == nil {
		return nil
	}
	if known, isKnown := f.own[iv]; isKnown {
		return known
	}
	p, called := f.set.Program(), map[*syntax.Procedure]bool{}
	var visit func(s *syntax.Stmt) bool
	visit = func(s *syntax.Stmt) bool {
		if slices.ContainsFunc(iv.Children, func(child *outline.Node) bool { return isIn(s, child) }) {
			return false
		}
		all = append(all, s)
		for _, callee := range p.Callees(s) {
			if callee != nil && !called[callee] {
				called[callee] = true
				syntax.Walk(callee.Body, visit)
			}
		}
		return !s.IsDirective("parallel")
	}
	syntax.Walk(f.body(iv), visit)
	if f.own == nil {
		f.own = map[*outline.Node][]*syntax.Stmt{}
	}
	f.own[iv] = all
	return all
}

func isIn(s *syntax.Stmt, iv *outline.Node) bool {
	switch {
	case !s.IsLoop() && !s.IsDirective("parallel") && iv.Type != statfile.TypeUser,
		path.Base(strings.ReplaceAll(iv.Source, `\`, "/")) != path.Base(s.File.Name):
		return false
	case iv.Type == statfile.TypeUser:
		return s.Line() >= iv.Line && s.EndLine() <= iv.EndLine
	}
	return s.Line() == iv.Line
}

// Directives returns those among an interval's own statements that have one of some clauses. The file may be nil.
func (f *File) Directives(iv *outline.Node, clauses ...string) (found []*syntax.Directive) {
	for _, s := range f.Own(iv) {
		if s.Directive.Has(clauses...) {
			found = append(found, s.Directive)
		}
	}
	return found
}

// SerialWork returns an interval's own statements in which every process may compute for long: the
// outermost loops that hold no parallel one, and operations on whole arrays. It also reports whether
// something that is not available may do so.
func (f *File) SerialWork(iv *outline.Node) (found []*syntax.Stmt, mayHideMore bool) {
	p, isFound := f.set.Program(), map[*syntax.Stmt]bool{}
	for _, s := range f.Own(iv) {
		mayHideMore = mayHideMore || s.Kind == syntax.Unknown || slices.Contains(p.Callees(s), nil)
		isFound[s] = isFound[s.Parent]
		if !isFound[s] && (s.IsLoop() && !p.HoldsParallelLoop(s) && !program.IsBrief(s) || program.IsOnWholeArrays(s)) {
			found, isFound[s] = append(found, s), true
		}
	}
	return found, mayHideMore
}
