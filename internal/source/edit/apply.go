package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Apply returns a source with the changes that are to it.
func Apply(source string, data []byte, changes []Change) ([]byte, error) {
	edits, err := editsOf(syntax.NewFile(source, string(data)), changes)
	if err != nil {
		return nil, err
	}
	return udiff.ApplyBytes(data, edits)
}

// Diff returns the same as a unified diff, for patch -p1 and git apply. It is empty if nothing changes.
func Diff(source, content string, changes []Change) (string, error) {
	return diff(syntax.NewFile(source, content), changes)
}

// Diff returns that of the proposal alone.
func (p Proposal) Diff() string {
	own, _ := diff(p.Directive.File, []Change{p.Change}) // it was made for this text
	return own
}

// diff looks only at the lines around the changes, so that one diff for each edit of a long file is quick.
func diff(f *syntax.File, changes []Change) (string, error) {
	const context = udiff.DefaultContextLines
	edits, err := editsOf(f, changes)
	if err != nil || edits == nil {
		return "", err
	}
	first, from, to := max(f.LineAt(edits[0].Start)-context, 1), 0, len(f.Text)
	if first > 1 {
		from = f.Line(first).From
	}
	if after := f.LineAt(edits[len(edits)-1].End) + context + 2; after <= f.Lines() {
		to = f.Line(after).From
	}
	for i := range edits {
		edits[i].Start, edits[i].End = edits[i].Start-from, edits[i].End-from
	}
	unified, err := udiff.ToUnifiedDiff(Label("a/"+f.OwnName), Label("b/"+f.OwnName), f.Text[from:to], edits, context)
	if err != nil {
		return "", err
	}
	for _, hunk := range unified.Hunks {
		hunk.FromLine, hunk.ToLine = hunk.FromLine+int(first-1), hunk.ToLine+int(first-1)
	}
	return unified.String(), nil
}

// Patch returns the diffs of all the sources that some changes edit, given the content of each.
func Patch(changes []Change, contentOf func(source string) string) (string, error) {
	var sources text.Distinct
	bySource := map[string][]Change{}
	for _, c := range changes {
		if c.Source != "" {
			sources.Add(c.Source)
			bySource[c.Source] = append(bySource[c.Source], c)
		}
	}
	var patch strings.Builder
	for _, source := range sources.Names {
		diff, err := Diff(source, contentOf(source), bySource[source])
		if err != nil {
			return "", err
		}
		patch.WriteString(diff)
	}
	return patch.String(), nil
}

// Label quotes a path as both programs read it.
func Label(path string) string {
	if !strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }) {
		return path
	}
	var quoted strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}

// editsOf joins the replacements within each line, so that the line can be fitted to its columns.
func editsOf(f *syntax.File, changes []Change) (edits []udiff.Edit, err error) {
	var all []Replacement
	for _, c := range changes {
		if c.Source == f.OwnName {
			all = append(all, c.Replacements...)
		}
	}
	slices.SortStableFunc(all, func(a, b Replacement) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	done := 0
	for _, r := range all {
		if r.From < done || r.To < r.From || r.To > len(f.Text) {
			return nil, fmt.Errorf("%s: the edits do not fit the file, at byte %d", f.OwnName, r.From)
		}
		done = r.To
	}
	for len(all) > 0 {
		line, count := f.Line(f.LineAt(all[0].From)), 0
		isWithin := func(r Replacement) bool { return r.To <= line.To && r.To > line.From }
		for f.Language.IsFortran() && count < len(all) && isWithin(all[count]) {
			count++
		}
		if count == 0 {
			edits, all = append(edits, udiff.Edit{Start: all[0].From, End: all[0].To,
				New: string(all[0].Text)}), all[1:]
			continue
		}
		edits, all = append(edits, udiff.Edit{Start: line.From, End: line.To,
			New: refit(line, all[:count])}), all[count:]
	}
	return edits, nil
}

// refit edits a line of Fortran. What stood past the last column stays there.
func refit(line syntax.Span, all []Replacement) string {
	parts, code, done := syntax.SplitLine(line.Source(), line.File.Language), "", line.From
	for _, r := range all {
		code, done = code+line.File.Text[done:r.From]+string(r.Text), r.To
	}
	limit := max(line.From+parts.Limit, done)
	if parts.Comment < parts.Limit {
		limit = line.To
	}
	var lines []string
	for own := range strings.SplitSeq(code+line.File.Text[done:limit], line.LineEnd()) { // an edit may add lines
		lines = append(lines, syntax.Wrap(own, line.File.Language)...)
	}
	if tail := line.File.Text[limit:line.To]; tail != "" {
		lines[0] = fmt.Sprintf("%-*s", parts.Limit, strings.TrimRight(lines[0], " ")) + tail
	}
	return strings.Join(lines, line.LineEnd())
}
