package source

import (
	"io/fs"
	"os"
	"path/filepath"
)

// aliases tells which of a model's files are one file under two names, so that it is patched once.
type aliases map[int64][]namedFile // by size

type namedFile struct {
	name string
	info fs.FileInfo
}

// ownName returns the one name that the model uses for what lies at a path. A patch cannot follow a symbolic
// link, so that is the name of a link's target.
func (m *Model) ownName(path string) string {
	name := m.NameOf(path)
	info, err := os.Stat(path)
	if err != nil { // it lies in an archive
		return name
	}
	for _, known := range m.aliases[info.Size()] {
		if os.SameFile(known.info, info) {
			return known.name
		}
	}
	top, topErr := filepath.EvalSymlinks(absolute(m.Top))
	target, err := filepath.EvalSymlinks(absolute(path))
	if topErr == nil && err == nil && isWithin(target, top) {
		inside, _ := filepath.Rel(top, target) // both are absolute
		name = filepath.ToSlash(inside)
	}
	m.aliases[info.Size()] = append(m.aliases[info.Size()], namedFile{name, info})
	return name
}
