package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Apply returns a source with the changes that are to it.
func Apply(source string, data []byte, changes []Change) ([]byte, error) {
	edits, err := editsOf(source, string(data), changes)
	if err != nil {
		return nil, err
	}
	return udiff.ApplyBytes(data, edits)
}

// Diff returns the same as a unified diff, for patch -p1 and git apply. It is empty if nothing changes.
func Diff(source, content string, changes []Change) (string, error) {
	edits, err := editsOf(source, content, changes)
	if err != nil {
		return "", err
	}
	return udiff.ToUnified(Label("a/"+source), Label("b/"+source), content, edits, udiff.DefaultContextLines)
}

// Diff returns that of the proposal alone.
func (p Proposal) Diff() string {
	diff, _ := Diff(p.Source, p.Directive.File.Text, []Change{p.Change}) // it was made for this text
	return diff
}

// Patch returns the diffs of all the sources that some changes edit, given the content of each.
func Patch(changes []Change, contentOf func(source string) string) (patch string, err error) {
	var done []string
	for _, c := range changes {
		if c.Source == "" || slices.Contains(done, c.Source) {
			continue
		}
		diff, err := Diff(c.Source, contentOf(c.Source), changes)
		if err != nil {
			return "", err
		}
		done, patch = append(done, c.Source), patch+diff
	}
	return patch, nil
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
func editsOf(source, content string, changes []Change) (edits []udiff.Edit, err error) {
	var all []Replacement
	for _, c := range changes {
		if c.Source == source {
			all = append(all, c.Replacements...)
		}
	}
	slices.SortStableFunc(all, func(a, b Replacement) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	done := 0
	for _, r := range all {
		if r.From < done || r.To < r.From || r.To > len(content) {
			return nil, fmt.Errorf("%s: the edits do not fit the file, at byte %d", source, r.From)
		}
		done = r.To
	}
	f := syntax.NewFile(source, content)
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
	lines := wrap(code+line.File.Text[done:limit], line.File.Language)
	if tail := line.File.Text[limit:line.To]; tail != "" {
		lines[0] = fmt.Sprintf("%-*s", parts.Limit, strings.TrimRight(lines[0], " ")) + tail
	}
	return strings.Join(lines, lineEnd(line))
}

// wrap continues a line of Fortran whose code passes the last column.
func wrap(line string, form dvm.Language) (lines []string) {
	const lastFreeColumn, codeColumn = 132, 6
	parts := syntax.SplitLine(line, form)
	limit, mark, start := parts.Limit, "", "     &"
	if form == dvm.FreeFortran {
		limit, mark, start = lastFreeColumn-len(" &"), " &", "&"
	}
	if parts.IsDirective {
		start = strings.TrimLeft(line, " \t")[:codeColumn-1] + "& "
	}
	for {
		code, _, _ := strings.Cut(line[min(parts.Code, len(line)):], "!")
		if parts.Code+len(strings.TrimRight(code, " \t")) <= limit {
			return append(lines, line)
		}
		cut := strings.LastIndexAny(line[:limit], ",() ") + 1
		if cut <= parts.Code+len(start) {
			cut = limit
		}
		lines, line = append(lines, strings.TrimRight(line[:cut], " ")+mark), start+strings.TrimLeft(line[cut:], " ")
		parts.Code = len(start)
	}
}

// lineEnd returns the one that a line has.
func lineEnd(line syntax.Span) string {
	if strings.HasPrefix(line.File.Text[line.To:], "\r\n") {
		return "\r\n"
	}
	return "\n"
}
