package source

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/outline"
)

// Library finds sources, and reads each file once. It is for one goroutine.
type Library struct {
	Given     []string               // folders that the user named
	MaxMemory int64                  // of the whole command; sources get a quarter
	OnRead    func(file fs.FileInfo) // may be nil

	archived map[string][]byte // by the name that package input gives; nil if too large
	read     map[string]*content
	held     int64
}

const largestFile = 16 << 20

func (l *Library) room() int64 { return l.MaxMemory/4 - l.held }

// Keep takes a source in an archive, as it passes.
func (l *Library) Keep(name string, r io.Reader) {
	most := min(l.room()/2, largestFile)
	data, err := io.ReadAll(io.LimitReader(r, most+1))
	if err != nil {
		return
	}
	if int64(len(data)) > most {
		data = nil
	}
	if l.archived == nil {
		l.archived = map[string][]byte{}
	}
	l.archived[filepath.Clean(name)] = data
	l.held += int64(len(data) + len(name))
}

// Find looks for each source of a run. It takes the run's path, and the one that led to it.
func (l *Library) Find(o outline.Outline, run, given string) *Set {
	var names text.Distinct
	intervals := map[string][]*outline.Node{}
	for _, n := range o {
		if n.Source != "" {
			names.Add(n.Source)
			intervals[n.Source] = append(intervals[n.Source], n)
		}
	}
	s, search := &Set{byName: map[string]*File{}}, l.plan(filepath.Clean(run), filepath.Clean(given))
	for _, name := range names.Names {
		f, problem := l.find(name, intervals[name], search)
		if f == nil {
			s.Problems = append(s.Problems, problem)
		} else {
			s.Files, s.byName[name] = append(s.Files, f), f
		}
	}
	return s
}

func (l *Library) find(name string, intervals []*outline.Node, search [][]string) (*File, Problem) {
	problem := Problem{Kind: Missing, Path: name}
	if dvm.LanguageOf(name) == dvm.NoLanguage {
		return nil, Problem{Kind: NotSource, Path: name}
	}
	for _, folders := range search {
		for _, folder := range folders {
			for _, ending := range endings(name) {
				c, kind := l.open(folder, ending)
				f := &File{Name: name, Path: filepath.Join(folder, ending), content: c}
				if c != nil && f.fits(intervals) {
					return f, Problem{}
				}
				if problem.Kind == Missing && kind != Missing {
					problem = Problem{Kind: kind, Path: f.Path}
				}
			}
		}
		if problem.Kind != Missing {
			break
		}
	}
	return nil, problem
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

// open returns a file's content, and what is wrong with the file if that is nil or does not fit.
func (l *Library) open(folder, name string) (*content, ProblemKind) {
	const lineMemory, byteMemory = 256, 8 // with what a listing and a page make of it
	path := filepath.Join(folder, name)
	if known := l.read[path]; known != nil {
		return known, Misfit
	}
	data, archived := l.archived[path]
	kind := TooLarge
	if !archived {
		data, kind = l.readFile(folder, name)
	}
	needed := int64(len(data))*byteMemory + int64(bytes.Count(data, []byte("\n")))*lineMemory
	switch {
	case data == nil:
		return nil, kind
	case needed > l.room():
		return nil, TooLarge
	case l.read == nil:
		l.read = map[string]*content{}
	}
	l.read[path] = newContent(data)
	l.held += needed
	return l.read[path], Misfit
}

func (l *Library) readFile(folder, name string) ([]byte, ProblemKind) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, Missing
	}
	defer root.Close()
	info, err := root.Stat(name)
	target, linkErr := filepath.EvalSymlinks(filepath.Join(folder, name))
	switch {
	case err != nil && linkErr == nil && filepath.IsLocal(name):
		return nil, LinkOutside
	case err != nil || !info.Mode().IsRegular():
		return nil, Missing
	case dvm.LanguageOf(target) == dvm.NoLanguage:
		return nil, NotSource
	case info.Size() > min(largestFile, l.room()):
		return nil, TooLarge
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return nil, Missing
	}
	if l.OnRead != nil {
		l.OnRead(info)
	}
	return data, Misfit
}

// All returns the sources with directives that lie directly in the folders given, or else in the
// current one, for when no run names them.
func (l *Library) All() *Set {
	s := &Set{byName: map[string]*File{}}
	folders := l.Given
	if folders == nil {
		folders = []string{"."}
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // what cannot be read is unknown
		for _, entry := range entries {
			if dvm.LanguageOf(entry.Name()) == dvm.NoLanguage {
				continue
			}
			c, _ := l.open(folder, entry.Name())
			f := &File{Name: entry.Name(), Path: filepath.Join(folder, entry.Name()), content: c}
			if c != nil && len(f.Program().Directives) > 0 {
				s.Files, s.byName[f.Name] = append(s.Files, f), f
			}
		}
	}
	return s
}
