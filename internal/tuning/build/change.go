package build

import (
	"cmp"
	"os"
	"path/filepath"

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
		if err := removeLibrariesOf(c, filepath.Base(name)); err != nil {
			return err
		}
		if err := Write(c, name, f); err != nil {
			return err
		}
	}
	return nil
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
