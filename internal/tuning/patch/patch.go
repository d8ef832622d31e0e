// Package patch applies a user's diff, and the other changes of a variant, to the texts of files. It reads and
// writes no file itself.
package patch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/dvmstat/dvmstat/internal/source/edit"
)

// Files is the user's files with some changes. Their names are paths with slashes from the working folder.
type Files struct {
	Original func(name string) (content string, exists bool)
	Changed  map[string]File
}

// File is one that has been changed.
type File struct {
	Content      string
	IsGone       bool
	IsExecutable bool // it has become so
}

// Apply returns the files with some changes: first the patches in their order, then the edits, and last probes.
func Apply(changes []edit.Change, original func(name string) (string, bool)) (*Files, error) {
	f := &Files{Original: original, Changed: map[string]File{}}
	for _, c := range changes {
		if c.Kind != edit.UserPatch {
			continue
		}
		if err := f.applyDiff(c.Diff, c.Folder); err != nil {
			return nil, fmt.Errorf("%s does not apply: %w", c.Names[0], err)
		}
	}
	isEdited := map[string]bool{"": true}
	for _, c := range changes {
		if isEdited[c.Source] {
			continue
		}
		content, _ := f.Content(c.Source) // without the file, the edits do not fit
		edited, err := edit.Apply(c.Source, []byte(content), changes)
		if err != nil {
			return nil, err
		}
		isEdited[c.Source], f.Changed[c.Source] = true, File{Content: string(edited)}
	}
	for _, c := range changes {
		for name, content := range c.Files {
			f.Changed[name] = File{Content: content}
		}
	}
	return f, nil
}

// Content returns that of a file now.
func (f *Files) Content(name string) (content string, exists bool) {
	if changed, isChanged := f.Changed[name]; isChanged {
		return changed.Content, !changed.IsGone
	}
	return f.Original(name)
}

// Diff returns all changes as one, for patch -p1 in the working folder.
func (f *Files) Diff() string {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f.Changed)) {
		before, existed := f.Original(name)
		from, to := edit.Label("a/"+name), edit.Label("b/"+name)
		if !existed {
			from = "/dev/null"
		}
		if f.Changed[name].IsGone {
			to = "/dev/null"
		}
		all.WriteString(udiff.Unified(from, to, before, f.Changed[name].Content))
	}
	return all.String()
}
