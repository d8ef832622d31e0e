package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

func (s *search) top(path string) {
	s.root, s.seen = realPath(path), map[string]bool{}
	s.folder(path)
}

func realPath(path string) string {
	path, _ = filepath.Abs(path)
	path, _ = filepath.EvalSymlinks(path)
	return path
}

// folder reads only regular files: a pipe or a device could block for ever.
func (s *search) folder(path string) bool {
	entries, err := os.ReadDir(path)
	if err != nil && !s.yield((&Stream{Name: path, Found: true}).failed(err)) {
		return false
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return text.CompareNaturally(a.Name(), b.Name()) })
	for _, entry := range entries {
		below, mode := filepath.Join(path, entry.Name()), entry.Type()
		if isHidden(entry.Name()) || isDelivery(path, entry.Name()) {
			continue
		}
		if mode == fs.ModeSymlink {
			mode = s.follow(below)
		}
		if mode.IsDir() && !s.folder(below) || mode.IsRegular() && !s.file(below, true) {
			return false
		}
	}
	return true
}

// isDelivery reports whether a name in a folder is stattune's copy of the working folder, whose runs are no trials.
func isDelivery(folder, name string) bool {
	if name != "best" {
		return false
	}
	_, err := os.Stat(filepath.Join(folder, "stattune.json"))
	return err == nil
}

// follow returns the type of a link's target. It leaves a link as it is if the search
// reaches the target anyway, as with latest -> run7: that would count as a repeat.
func (s *search) follow(link string) fs.FileMode {
	info, err := os.Stat(link)
	if err != nil {
		return 0 // opening it tells what is wrong
	}
	target := realPath(link)
	inside, _ := filepath.Rel(s.root, target)
	above, _ := filepath.Rel(target, s.root)
	if filepath.IsLocal(inside) && !isHidden(inside) || filepath.IsLocal(above) || s.seen[target] {
		return fs.ModeSymlink
	}
	s.seen[target] = info.IsDir()
	return info.Mode().Type()
}

// isHidden reports whether a path passes through a name such as .git or ._sts.gz+.
func isHidden(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(name string) bool {
		return strings.HasPrefix(name, ".") && name != "." && name != ".."
	})
}
