package source

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Flags are those of one command of a compiler that change what its sources say.
type Flags struct {
	Sources []string // the paths that they are for; nil for every source
	Folders []string // of -I
	Macros  []syntax.Macro
}

// ParseFlags finds -I, -D, -U and the sources among the words of a command that ran in a folder. It ignores
// all other words.
func ParseFlags(folder string, words []string) (f Flags) {
	resolve := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return absolute(filepath.Join(folder, path))
	}
	for i := 0; i < len(words); i++ {
		word := words[i]
		flag, value := word[:min(len(word), len("-I"))], word[min(len(word), len("-I")):]
		if slices.Contains([]string{"-I", "-D", "-U", "-o"}, word) && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch {
		case value == "":
		case flag == "-I":
			f.Folders = append(f.Folders, resolve(value))
		case flag == "-D":
			f.Macros = append(f.Macros, Define(value))
		case flag == "-U":
			f.Macros = append(f.Macros, syntax.Macro{Name: value, IsUndefined: true})
		case flag[0] != '-' && IsUnit(word):
			f.Sources = append(f.Sources, resolve(word))
		}
	}
	return f
}

// Define returns the macro that the argument of -D gives.
func Define(argument string) syntax.Macro {
	name, value, hasValue := strings.Cut(argument, "=")
	if !hasValue {
		value = "1"
	}
	return syntax.Macro{Name: name, Value: value}
}

// AddFlags tells the library how sources are compiled. Those for every source come before those for some. If
// several commands compile one source, it gets only the flags that they all have. Sets and models that were
// returned before stay as they are.
func (l *Library) AddFlags(all ...Flags) {
	l.flags, l.models = append(l.flags, all...), nil
}

// ForBuild returns a new library with the same limit and flags, for sources in some folders that some commands compile.
func (l *Library) ForBuild(folders []string, commands ...Flags) *Library {
	return &Library{Given: folders, MaxMemory: l.MaxMemory, flags: slices.Concat(l.flags, commands)}
}

// compiled returns the paths of the sources that flags name, and that exist. A build may also write some.
func (l *Library) compiled() []string {
	var paths text.Distinct
	for _, f := range l.flags {
		for _, path := range f.Sources {
			if exists(path) {
				paths.Add(path)
			}
		}
	}
	return paths.Names
}

func (l *Library) flagsOf(path string) (all Flags) {
	var own *Flags
	path = absolute(path)
	for _, f := range l.flags {
		switch {
		case f.Sources == nil:
			all.Folders, all.Macros = append(all.Folders, f.Folders...), append(all.Macros, f.Macros...)
		case !slices.ContainsFunc(f.Sources, func(source string) bool { return absolute(source) == path }):
		case own == nil:
			own = &Flags{Folders: f.Folders, Macros: f.Macros}
		default:
			own.Folders, own.Macros = common(own.Folders, f.Folders), common(own.Macros, f.Macros)
		}
	}
	if own != nil {
		all.Folders, all.Macros = append(all.Folders, own.Folders...), append(all.Macros, own.Macros...)
	}
	return all
}

func common[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(item T) bool { return !slices.Contains(b, item) })
}

// includeFolders returns those of all flags.
func (l *Library) includeFolders() (folders []string) {
	for _, f := range l.flags {
		for _, folder := range f.Folders {
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
