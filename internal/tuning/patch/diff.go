package patch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

func parse(diff []byte) ([]*gitdiff.File, error) {
	if first, _, _ := bytes.Cut(diff, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) { // it was saved on Windows
		diff = bytes.ReplaceAll(diff, []byte("\r\n"), []byte("\n"))
	}
	files, _, err := gitdiff.Parse(bytes.NewReader(withOneName(diff)))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "gitdiff: "))
	}
	if len(files) == 0 {
		return nil, errors.New("it holds no unified diff; make one with git diff or diff -u")
	}
	return files, nil
}

// NamesFrom reports whether a diff is git's, and each file that it changes passes a test.
func NamesFrom(diff []byte, exists func(name string) bool) bool {
	files, err := parse(diff)
	return err == nil && !slices.ContainsFunc(files, func(file *gitdiff.File) bool {
		return file.NewOIDPrefix == "" || !file.IsNew && !exists(file.OldName)
	})
}

// applyDiff leaves out the files of a repository that lie outside the working folder, and that nothing there uses.
func (f *Files) applyDiff(diff []byte, folder string) error {
	files, err := parse(diff)
	if err != nil {
		return err
	}
	prefix := folder + "/"
	if folder == "" {
		prefix = f.prefixOf(files)
	}
	files = slices.DeleteFunc(files, func(file *gitdiff.File) bool {
		name := fromWorking(file, file.OldName, prefix)
		_, isUsed := f.Content(name)
		return folder != "" && !file.IsNew && !isUsed && !filepath.IsLocal(name)
	})
	if len(files) == 0 {
		return fmt.Errorf("it changes only files outside %s, which this program does not use", folder)
	}
	for _, file := range files {
		if err := f.applyFile(file, prefix); err != nil {
			return err
		}
	}
	return nil
}

var (
	plainHeader = text.Pattern(`(?m)^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+).*\n@@`)
	backupName  = text.Pattern(`(?i)(^|[._-])(old|orig\w*|bak|backup|saved?)($|[._-])|~$`)
)

// withOneName makes the two names in each header of a plain diff the same. It takes the first, since the second
// is a changed copy, unless the first is a backup.
func withOneName(diff []byte) []byte {
	if bytes.Contains(diff, []byte("diff --git ")) {
		return diff
	}
	return plainHeader().ReplaceAllFunc(diff, func(header []byte) []byte {
		names := plainHeader().FindSubmatch(header)[1:]
		if bytes.Contains(header, []byte("/dev/null")) || bytes.Contains(header, []byte("1970-01-01")) {
			return header
		}
		name, first := names[0], path.Base(string(names[0]))
		stem, _, _ := strings.Cut(path.Base(string(names[1])), ".")
		if backupName().MatchString(first) || strings.HasPrefix(first, stem) && len(names[1]) < len(name) {
			name = names[1]
		}
		return fmt.Appendf(nil, "--- %s\n+++ %[1]s\n@@", name)
	})
}

// prefixOf returns the folders that a diff's names have before those of the user's files.
func (f *Files) prefixOf(files []*gitdiff.File) string {
	const deepest = 32
	for depth := range deepest {
		for _, file := range files {
			parts := strings.SplitAfterN(file.OldName, "/", depth+1)
			name := path.Clean(parts[len(parts)-1])
			if _, exists := f.Content(name); exists && !file.IsNew && len(parts) > depth && !f.leadsBack(name) {
				return strings.Join(parts[:depth], "")
			}
		}
	}
	if files[0].NewMode == 0 && strings.HasPrefix(files[0].NewName, "b/") { // git's own are read without it
		return "b/"
	}
	return ""
}

// leadsBack reports whether a name such as ../here/a.c is a longer one for a file of the working folder.
func (f *Files) leadsBack(name string) bool {
	content, _ := f.Content(name)
	for rest := name; !filepath.IsLocal(name) && strings.Contains(rest, "/"); {
		_, rest, _ = strings.Cut(rest, "/")
		if other, exists := f.Content(rest); exists && other == content && filepath.IsLocal(rest) {
			return true
		}
	}
	return false
}

// fromWorking returns a name of a diff as a path from the working folder. Git names files from the top of a
// repository, and a plain diff has another first folder on each side.
func fromWorking(file *gitdiff.File, name, prefix string) string {
	depth := strings.Count(prefix, "/")
	if parts := strings.SplitN(name, "/", depth+1); file.NewOIDPrefix == "" && len(parts) > depth {
		return path.Clean(parts[depth])
	}
	relative, _ := filepath.Rel("/"+prefix, "/"+name) // both are absolute
	return filepath.ToSlash(relative)
}

func (f *Files) applyFile(file *gitdiff.File, prefix string) error {
	name := fromWorking(file, cmp.Or(file.OldName, file.NewName), prefix)
	content, exists := f.Content(name)
	isEmptyBefore := len(file.TextFragments) == 1 && file.TextFragments[0].OldPosition == 0
	switch {
	case !exists && !file.IsNew && !isEmptyBefore:
		return fmt.Errorf("there is no file %s", cmp.Or(file.OldName, file.NewName))
	case exists && file.IsNew:
		return fmt.Errorf("it creates %s, which exists; if you have applied the patch, take it back first", name)
	case file.IsBinary && file.BinaryFragment == nil:
		return fmt.Errorf("it lacks the content of the binary file %s; make it with git diff --binary", name)
	}
	if err := locate(file.TextFragments, content); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	var result strings.Builder
	if err := gitdiff.Apply(&result, strings.NewReader(content), file); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if file.IsRename {
		f.Changed[name] = File{IsGone: true}
	}
	if file.IsRename || file.IsCopy {
		name = fromWorking(file, file.NewName, prefix)
	}
	f.Changed[name] = File{Content: result.String(), IsGone: file.IsDelete, IsExecutable: file.NewMode&0o111 != 0}
	return nil
}

// locate moves each hunk to the nearest place that has its lines, since an earlier patch may have moved them.
// It also gives the hunks the file's line ends.
func locate(hunks []*gitdiff.TextFragment, content string) error {
	lines, next := slices.Collect(strings.Lines(content)), 0
	for _, h := range hunks {
		if h.OldLines == 0 {
			continue
		}
		at := nearest(lines, side(h, gitdiff.Line.Old), next, int(h.OldPosition)-1)
		if at < 0 && nearest(lines, side(h, gitdiff.Line.New), 0, 0) >= 0 {
			return fmt.Errorf("the change at line %d is there already; stattune needs your files without it, so take "+
				"it back with patch -R or git stash", h.OldPosition+h.LeadingContext)
		}
		if at < 0 {
			return fmt.Errorf("the lines that it expects from line %d on are not there", h.OldPosition)
		}
		h.OldPosition, next = int64(at+1), at
		end := lines[at][len(strings.TrimRight(lines[at], "\r\n")):]
		for i, line := range h.Lines {
			if line.Old() {
				h.Lines[i].Line = lines[next]
				next++
			} else if !line.NoEOL() {
				h.Lines[i].Line = strings.TrimRight(line.Line, "\r\n") + cmp.Or(end, "\n")
			}
		}
	}
	return nil
}

func side(h *gitdiff.TextFragment, has func(gitdiff.Line) bool) (lines []string) {
	for _, line := range h.Lines {
		if has(line) {
			lines = append(lines, line.Line)
		}
	}
	return lines
}

// nearest returns the index, from some least one on, at which lines have some others, or -1.
func nearest(lines, wanted []string, least, usual int) (found int) {
	distance := func(at int) int { return max(at-usual, usual-at) }
	isSame := func(a, b string) bool { return strings.TrimRight(a, "\r\n") == strings.TrimRight(b, "\r\n") }
	found = -1
	for at := least; at+len(wanted) <= len(lines) && len(wanted) > 0; at++ {
		if (found < 0 || distance(at) < distance(found)) && slices.EqualFunc(lines[at:at+len(wanted)], wanted, isSame) {
			found = at
		}
	}
	return found
}
