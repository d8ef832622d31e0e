package source

import (
	"bytes"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/source/program"
)

// Library finds sources, and reads each file once. It is for one goroutine.
type Library struct {
	Given     []string               // folders that the user named
	MaxMemory int64                  // of the whole command; sources get a quarter
	OnRead    func(file fs.FileInfo) // may be nil

	archived map[string][]byte // by the name that package input gives; nil if too large
	read     map[string]*content
	models   map[string]*Model
	near     map[string][]string // the sources below each folder
	flags    []Flags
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
	run, given = filepath.Clean(run), filepath.Clean(given)
	return l.findAll(o, l.plan(run, given), slices.Concat(l.Given, []string{filepath.Dir(run)}))
}

// FindIn looks for them in one folder, and below it.
func (l *Library) FindIn(o outline.Outline, folder string) *Set {
	return l.findAll(o, [][]string{{folder}}, []string{folder})
}

// findAll looks in some lists of folders, and then below some others.
func (l *Library) findAll(o outline.Outline, search [][]string, tops []string) *Set {
	var names text.Distinct
	intervals := map[string][]*outline.Node{}
	for _, n := range o {
		if n.Source != "" {
			names.Add(n.Source)
			intervals[n.Source] = append(intervals[n.Source], n)
		}
	}
	s := &Set{byName: map[string]*File{}, library: l}
	for _, name := range names.Names {
		f, problem := l.find(name, intervals[name], search)
		if f == nil && problem.Kind == Missing {
			f = l.findBelow(name, intervals[name], tops)
		}
		if f == nil {
			s.Problems = append(s.Problems, problem)
		} else {
			s.add(f)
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
				f := &File{Name: name, Path: filepath.Join(folder, ending), content: c, folder: folder}
				found, fits := Problem{Kind: kind, Path: f.Path}, false
				if c != nil {
					found, fits = l.fit(f, intervals)
				}
				if fits {
					return f, Problem{}
				}
				if problem.Kind == Missing && found.Kind != Missing {
					problem = found
				}
			}
		}
		if problem.Kind != Missing {
			break
		}
	}
	return nil, problem
}

// findBelow looks in the subfolders of each of some folders, since a run records no more than a file's name. It
// takes none of several that fit and differ.
func (l *Library) findBelow(name string, intervals []*outline.Node, tops []string) (found *File) {
	all := endings(name)
	for _, top := range tops {
		for _, path := range l.unitsNear(top) {
			inside, err := filepath.Rel(top, path)
			if err != nil || filepath.Base(path) != all[len(all)-1] {
				continue
			}
			c, _ := l.open(top, inside)
			if c == nil {
				continue
			}
			f := &File{Name: name, Path: path, content: c, folder: top}
			if _, fits := l.fit(f, intervals); fits && found == nil {
				found = f
			} else if fits && found.text != c.text {
				return nil
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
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
	case dvm.LanguageOf(target) == dvm.NoLanguage && !dvm.IsInclude(target):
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

// All returns the sources of the programs with directives that lie in the folders given, or else in the
// current one, for when no run names them. It looks in subfolders if no main program lies directly there. Of
// several programs it takes the one that is named like one of some executables, if there is one.
func (l *Library) All(executables ...string) *Set {
	s, folders := &Set{byName: map[string]*File{}, library: l}, l.Given
	if folders == nil {
		folders = []string{"."}
	}
	compiled := l.compiled()
	for _, path := range compiled {
		if !slices.ContainsFunc(folders, func(folder string) bool {
			return isWithin(absolute(path), absolute(folder))
		}) {
			folders = append(slices.Clip(folders), filepath.Dir(path))
		}
	}
	for _, list := range []func(folder string) []string{l.unitsIn, l.unitsNear} {
		if compiled != nil {
			s.model = l.Model(folders[0], folders, compiled)
			break
		}
		var paths []string
		for _, folder := range folders {
			paths = append(paths, list(folder)...)
		}
		s.model = l.WithNeighbours(folders[0], folders, paths)
		isParallel := func(p *program.Program) bool { return p.Main != nil && p.Directives != nil }
		if slices.ContainsFunc(s.model.Programs, isParallel) {
			break
		}
	}
	programs := slices.DeleteFunc(slices.Clone(s.model.Programs),
		func(p *program.Program) bool {
			return p.Directives == nil && (compiled == nil || len(s.model.Programs) > 1)
		})
	if len(programs) == 0 {
		return s
	}
	rank := func(p *program.Program) int {
		name := filepath.Base(p.Units[0].File.Name)
		if slices.Contains(executables, name) || slices.Contains(executables,
			strings.TrimSuffix(name, filepath.Ext(name))) {
			return math.MaxInt32
		}
		return p.Axes() // spare axes cost nothing, and too few stop the program
	}
	s.program = slices.MaxFunc(programs, func(a, b *program.Program) int { return rank(a) - rank(b) })
	for _, u := range s.program.Units {
		path := filepath.Join(s.model.Top, u.File.Name)
		if c := s.model.texts[u.File.OwnName]; c != nil {
			s.add(&File{Name: u.File.Name, Path: path, content: c, folder: s.model.Top})
		}
	}
	return s
}
