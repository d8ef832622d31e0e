package build

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Change applies a variant's patches and edits to a copy.
func Change(c *workspace.Copy, v store.Variant) error {
	files, err := patch.Apply(v, c.Original)
	if err != nil {
		return Failure(err.Error())
	}
	for name, f := range files.Changed {
		if err := removeCompiled(c, filepath.Join(c.Folder, name)); err != nil {
			return err
		}
		if err := Write(c, name, f); err != nil {
			return err
		}
	}
	return nil
}

// removeCompiled removes the libraries that hold the code of a file. A Makefile often makes one only if it is missing.
func removeCompiled(c *workspace.Copy, source string) error {
	stem := strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))
	for name, stamp := range workspace.List(c.Root) {
		path, ending := filepath.Join(c.Root, name), filepath.Ext(name)
		if !stamp.Mode.IsRegular() || ending != ".a" && ending != ".so" {
			continue
		}
		isBeside := filepath.Dir(path) == filepath.Dir(source) && filepath.Dir(path) != c.Folder
		isMember := dvm.LanguageOf(source) != dvm.NoLanguage && hasMember(path, stem+".o")
		if isBeside && store.IsSource(source) || isMember {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// hasMember reports whether an archive has a file. It gives no answer for a huge one, which is not the user's own.
func hasMember(archive, name string) bool {
	const largest = 256 << 20
	if workspace.StampAt(archive).Size > largest {
		return false
	}
	content, _ := os.ReadFile(archive) // what cannot be read is not linked
	return regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(name) + `/`).Match(content)
}

// Write puts a changed file into a copy. A link to it stays one.
func Write(c *workspace.Copy, name string, f patch.File) error {
	path := filepath.Join(c.Folder, name)
	if !c.Holds(path) {
		return Failure(name + " is not part of the copy, so it cannot be changed")
	}
	if f.IsGone {
		return os.RemoveAll(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := cmp.Or(workspace.StampAt(path).Mode, 0o644)
	if f.IsExecutable {
		mode |= 0o111
	}
	if dvm.LanguageOf(name) == dvm.NoLanguage && !dvm.IsInclude(name) {
		f.Content = c.Relocate(f.Content)
	}
	return workspace.WriteText(path, f.Content, mode)
}
