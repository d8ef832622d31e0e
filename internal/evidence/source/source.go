// Package source finds the source files of a run, and the statements in them that
// its intervals are about. Names from a statistics file never lead outside the
// folders that the user gave.
package source

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/outline"
)

const largestFile = 16 << 20

// File is a source file whose lines fit the run.
type File struct {
	Name  string   // as the run has it
	Path  string   // where it was found
	Lines []string // safe to show; line 1 is at index 0
}

// Set is the sources of one run.
type Set struct {
	Files   []*File  // in the order of the run's intervals
	Missing []string // names
	Misfits []string // paths of files with the right name, whose lines do not fit
	byName  map[string]*File
}

// DefaultFolders returns where to look for the sources of the statistics file at path.
func DefaultFolders(path string) []string { return slices.Compact([]string{filepath.Dir(path), "."}) }

// Find looks for each source of a run in the folders, in order.
func Find(o outline.Outline, folders []string) *Set {
	var names text.Distinct
	var intervals [][]*outline.Node
	for _, iv := range o {
		if iv.Source == "" {
			continue
		}
		i := names.Add(iv.Source)
		if i == len(intervals) {
			intervals = append(intervals, nil)
		}
		intervals[i] = append(intervals[i], iv)
	}
	var roots []*os.Root
	for _, folder := range folders {
		if root, err := os.OpenRoot(folder); err == nil {
			defer root.Close()
			roots = append(roots, root)
		}
	}
	s := &Set{byName: map[string]*File{}}
	for i, name := range names.Names {
		s.add(name, intervals[i], roots)
	}
	return s
}

func (s *Set) add(name string, intervals []*outline.Node, roots []*os.Root) {
	misfit := ""
	for _, root := range roots {
		for _, ending := range endings(name) {
			lines, err := readLines(root, ending)
			if err != nil {
				continue
			}
			f := &File{Name: name, Path: filepath.Join(root.Name(), ending), Lines: lines}
			if f.fits(intervals) {
				s.Files, s.byName[name] = append(s.Files, f), f
				return
			}
			misfit = cmp.Or(misfit, f.Path)
		}
	}
	if misfit != "" {
		s.Misfits = append(s.Misfits, misfit)
	} else {
		s.Missing = append(s.Missing, name)
	}
}

// endings returns a path without more and more of its folders: it was compiled elsewhere.
func endings(name string) (all []string) {
	const deepest = 8
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
	for first := max(len(parts)-deepest, 0); first < len(parts); first++ {
		all = append(all, filepath.Join(parts[first:]...))
	}
	return all
}

func readLines(root *os.Root, name string) (lines []string, err error) {
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > largestFile {
		return nil, fs.ErrInvalid
	}
	content, err := root.ReadFile(name)
	for line := range strings.Lines(strings.ToValidUTF8(string(content), "\uFFFD")) {
		lines = append(lines, text.Escape(expandTabs(strings.TrimRight(line, " \t\r\n"))))
	}
	return lines, err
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

// Of returns the file with that name in the run, or nil. The set may be nil.
func (s *Set) Of(name string) *File {
	if s == nil {
		return nil
	}
	return s.byName[name]
}
