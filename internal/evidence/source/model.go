package source

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Model is some sources as programs.
type Model struct {
	Top      string // the folder that the names of its files begin in
	Programs []*program.Program
	Unread   []Problem // among the files that it was to read

	library *Library
	folders []string // that includes may lie in
	files   map[string]*syntax.File
	aliases aliases
	held    int64               // of the library's memory
	widest  *Model              // with the sources of subfolders, if they help
	texts   map[string]*content // by the files' own names
	edits   []edit.Proposal
	isKnown bool // the edits are
}

// Model reads some files, with what they include from some folders. Each list is read once.
func (l *Library) Model(top string, folders, paths []string) *Model {
	key := strings.Join(slices.Concat([]string{top}, folders, []string{""}, paths), "\x00")
	if known := l.models[key]; known != nil {
		return known
	}
	m := &Model{
		Top: top, library: l, folders: slices.Concat(folders, l.includeFolders()), files: map[string]*syntax.File{},
		aliases: aliases{}, texts: map[string]*content{},
	}
	var files []*syntax.File
	isUnit := map[*syntax.File]bool{}
	for _, path := range paths {
		if f, kind := m.read(path); f == nil {
			m.Unread = append(m.Unread, Problem{Kind: kind, Path: path})
		} else if !isUnit[f] {
			files, isUnit[f], f.Flags = append(files, f), true, m.flagsOf(path)
		}
	}
	m.Programs = program.Read(files, func(name string) *syntax.File {
		f, _ := m.read(filepath.Join(top, name))
		return f
	})
	if l.models == nil {
		l.models = map[string]*Model{}
	}
	l.models[key] = m
	return m
}

// treeMemory is what the tree and the flow take for a byte of a source.
const treeMemory = 64

func (m *Model) read(path string) (*syntax.File, ProblemKind) {
	name, kind := m.NameOf(path), Missing
	if f := m.files[name]; f != nil {
		return f, Misfit
	}
	for _, folder := range m.folders {
		inside, err := filepath.Rel(absolute(folder), absolute(path))
		if err != nil || !filepath.IsLocal(inside) {
			continue
		}
		c, problem := m.library.open(folder, inside)
		switch kind = problem; {
		case c == nil:
		case int64(len(c.text))*treeMemory > m.library.room():
			return nil, TooLarge
		default:
			return m.add(name, m.ownName(path), c), Misfit
		}
	}
	return nil, kind
}

// add returns the file for some content. Its names in one folder are one file, since they include the same.
func (m *Model) add(name, ownName string, c *content) *syntax.File {
	first := name
	if path.Dir(name) == path.Dir(ownName) {
		first = ownName
	}
	if m.files[first] == nil {
		m.held += int64(len(c.text)) * treeMemory
		m.library.held += int64(len(c.text)) * treeMemory
		m.files[first] = syntax.NewFile(first, c.text)
		m.files[first].OwnName, m.texts[ownName] = ownName, c
	}
	m.files[name] = m.files[first]
	return m.files[name]
}

// flagsOf returns those of a source, with folders named as the model's files are.
func (m *Model) flagsOf(path string) syntax.Flags {
	given := m.library.flagsOf(path)
	flags := syntax.Flags{Macros: given.Macros}
	for _, folder := range given.Folders {
		flags.Folders = append(flags.Folders, m.NameOf(folder))
	}
	return flags
}

// NameOf returns the name that the model has for a path.
func (m *Model) NameOf(path string) string {
	name, _ := filepath.Rel(absolute(m.Top), absolute(path)) // both are absolute
	return filepath.ToSlash(name)
}

// File returns the file with a name, or nil.
func (m *Model) File(name string) *syntax.File { return m.files[name] }

// Text returns the content of the source that an edit names.
func (m *Model) Text(source string) string { return m.texts[source].text }

// Edits returns the proposals for all its programs. A file whose bytes are not the text that was read,
// as in UTF-16, gets none.
func (m *Model) Edits() []edit.Proposal {
	if !m.isKnown {
		m.edits, m.isKnown = slices.DeleteFunc(edit.Find(m.Programs...), func(p edit.Proposal) bool {
			return m.texts[p.Source].isTranscoded()
		}), true
	}
	return m.edits
}

// IsWhole reports whether no program lacks a file.
func (m *Model) IsWhole() bool {
	return !slices.ContainsFunc(m.Programs, func(p *program.Program) bool { return !p.IsWhole() })
}

// Refusals returns why some files were not understood at all.
func (m *Model) Refusals() (all []error) {
	for _, p := range m.Programs {
		for _, u := range p.Units {
			if u.Refusal != nil {
				all = append(all, u.Refusal)
			}
		}
	}
	return all
}

// WithNeighbours returns the model of some files. If those are no whole program, it has the other sources in
// their folders too, and then those anywhere below the folders given, if they make it more whole.
func (l *Library) WithNeighbours(top string, folders, paths []string) *Model {
	m := l.Model(top, folders, paths)
	if m.IsWhole() {
		return m
	}
	var all, beside text.Distinct
	for _, path := range paths {
		all.Add(path)
		beside.Add(filepath.Dir(path))
	}
	add := func(others []string) {
		for _, other := range others {
			if slices.ContainsFunc(paths, func(path string) bool { return isFortran(path) == isFortran(other) }) {
				all.Add(other)
			}
		}
	}
	for _, folder := range beside.Names {
		add(l.unitsIn(folder))
	}
	m = l.Model(top, folders, all.Names)
	if m.IsWhole() {
		return m
	}
	for _, folder := range folders {
		add(l.unitsNear(folder))
	}
	if m.widest == nil {
		m.widest = m.orWider(l.Model(top, folders, all.Names), paths)
	}
	return m.widest
}

// orWider returns another model if that makes the programs of some files more whole. Otherwise it drops that one.
func (m *Model) orWider(wider *Model, paths []string) *Model {
	if wider == m || wider.Unread == nil && wider.lacks(paths) < m.lacks(paths) {
		return wider
	}
	maps.DeleteFunc(m.library.models, func(_ string, known *Model) bool { return known == wider })
	m.library.held -= wider.held
	return m
}

func isFortran(path string) bool { return dvm.LanguageOf(path).IsFortran() }

// lacks returns how many things are missing from the programs that have some files.
func (m *Model) lacks(paths []string) (count int) {
	for _, p := range m.Programs {
		if slices.ContainsFunc(paths, func(path string) bool { return p.Has(m.File(m.NameOf(path))) }) {
			count += p.Lacks()
		}
	}
	return count
}

// unitsIn returns the paths of the files in a folder, or in an archive's, that a compiler would be given.
func (l *Library) unitsIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // what cannot be read is unknown
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	for path := range l.archived {
		if filepath.Dir(path) == folder {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(paths, func(path string) bool { return !IsUnit(path) })
}

// IsUnit reports whether a name is that of a source, but not of a header or of what DVM's compiler leaves.
func IsUnit(name string) bool {
	ending := strings.ToLower(filepath.Ext(name))
	return dvm.LanguageOf(name) != dvm.NoLanguage && ending != ".h" && ending != ".hpp" &&
		!strings.Contains(name, ".DVMH")
}

// Model returns that of the set's files with their neighbours. The set must have a file.
func (s *Set) Model() *Model {
	if s.model == nil {
		var folders, paths []string
		for _, f := range s.Files {
			paths = append(paths, f.Path)
			if !slices.Contains(folders, f.folder) {
				folders = append(folders, f.folder)
			}
		}
		s.model = s.library.WithNeighbours(folders[0], folders, paths)
	}
	return s.model
}

// Program returns the one that has the most of the set's files, or nil if there are none. The set may be nil.
func (s *Set) Program() *program.Program {
	if s == nil || len(s.Files) == 0 {
		return nil
	}
	if s.program == nil {
		m := s.Model()
		count := func(p *program.Program) int {
			return len(slices.DeleteFunc(slices.Clone(s.Files),
				func(f *File) bool { return !p.Has(m.File(m.NameOf(f.Path))) }))
		}
		s.program = slices.MaxFunc(m.Programs, func(a, b *program.Program) int { return count(a) - count(b) })
	}
	return s.program
}

// Edits returns the proposals for the set's program.
func (s *Set) Edits() []edit.Proposal {
	p := s.Program()
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Model().Edits()),
		func(e edit.Proposal) bool { return !p.Has(e.Directive.File) })
}

// Tree returns the file as the set's program has it, or nil.
func (f *File) Tree() *syntax.File {
	m := f.set.Model()
	return m.File(m.NameOf(f.Path))
}
