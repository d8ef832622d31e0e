// Package outline has the intervals of a run without their times: what names them,
// what makes a place, and which are the same in two versions of a program.
package outline

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// Outline is the intervals of a run, by ID. A parent comes before its children.
type Outline []*Node

// Node is what tells an interval from the others.
type Node struct {
	ID, Level int
	Parent    *Node // nil for the root
	Children  []*Node
	Site
	EndLine int64 // 0 if the input does not record it
	Count   int64
	Uses    [statfile.Operations]bool
	Place   Place // set by Outline.NamePlaces
}

// Site is what an interval is known by among its siblings.
type Site struct {
	Source string
	Line   int64
	Type   statfile.IntervalType
	Expr   int64
}

// Place is a source line, in any run of one version of a program. The intervals of a
// line are one place, whatever their callers and expressions.
type Place struct {
	// File is the source's name with only the folders that tell it from the run's other
	// sources, since builds in different folders are still one program.
	File   string
	Line   int64
	IsRoot bool // the root merely begins at the line of the first statement
}

// Root returns the interval that covers the whole run.
func (o Outline) Root() *Node { return o[0] }

// Add appends a node under its Parent, and sets its ID and Level.
func (o *Outline) Add(n *Node) {
	n.ID = len(*o)
	if n.Parent != nil {
		n.Level = n.Parent.Level + 1
		n.Parent.Children = append(n.Parent.Children, n)
	}
	*o = append(*o, n)
}

// NamePlaces sets the Place of every node.
func (o Outline) NamePlaces() {
	var sources text.Distinct
	for _, n := range o {
		sources.Add(n.Source)
	}
	namesakes := map[string][]string{}
	for _, source := range sources.Names {
		namesakes[baseName(source)] = append(namesakes[baseName(source)], source)
	}
	files := map[string]string{}
	for base, paths := range namesakes {
		shared := text.CommonPath(paths) + "/"
		for _, source := range paths {
			files[source] = strings.TrimPrefix(source, shared)
		}
		if len(paths) == 1 {
			files[paths[0]] = base
		}
	}
	for _, n := range o {
		n.Place = Place{File: files[n.Source], Line: n.Line, IsRoot: n.Parent == nil}
	}
}

func baseName(source string) string { return source[strings.LastIndexAny(source, `/\`)+1:] }

// IsParallel reports whether the interval is a parallel loop.
func (s Site) IsParallel() bool { return s.Type == statfile.TypeParallel }

// File returns the source's name in a form that is safe to show.
func (s Site) File() string { return cmp.Or(text.Escape(s.Source), "?") }

// Name returns "heat.fdv:25 USER 2". The root's type says nothing, and is left out.
func (s Site) Name(isRoot bool) string {
	name := s.File() + ":" + strconv.FormatInt(s.Line, 10)
	if !isRoot {
		name += " " + s.Type.String()
	}
	if s.Expr != statfile.NoExpr {
		name += " " + strconv.FormatInt(s.Expr, 10)
	}
	return name
}

// String names the interval.
func (n *Node) String() string { return n.Name(n.Parent == nil) }

// LineName names all the intervals of the node's line: "heat.fdv:29 PAR".
func (n *Node) LineName() string {
	line := n.Site
	line.Expr = statfile.NoExpr
	return line.Name(n.Parent == nil)
}

// Ancestry returns n, its parent and so on, and lastly the root. It leaves out the
// ones next to the root beyond most, so that a deep chain costs linear time.
func (o Outline) Ancestry(n *Node, most int) []*Node {
	var line []*Node
	for ; n.Parent != nil && len(line) < most-1; n = n.Parent {
		line = append(line, n)
	}
	return append(line, o.Root())
}
