package build

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// A Makefile often makes a library only if it is missing.

// librariesOf returns the paths of those that hold the code of some sources, by their last names.
func librariesOf(root string, listing workspace.Listing, sources func() []string) (paths []string) {
	const largest = 256 << 20 // a larger one is not the user's own
	sources = sync.OnceValue(sources)
	for name, stamp := range listing {
		if ending := filepath.Ext(name); ending != ".a" && ending != ".so" || !stamp.Mode.IsRegular() ||
			stamp.Size > largest {
			continue
		}
		content, _ := os.ReadFile(filepath.Join(root, name)) // what cannot be read is not linked
		if slices.ContainsFunc(sources(), func(source string) bool { return holdsCodeOf(content, source) }) {
			paths = append(paths, filepath.Join(root, name))
		}
	}
	return paths
}

// removeLibrariesOf removes those that hold the code of a changed file.
func removeLibrariesOf(c *workspace.Copy, changed string) error {
	listing := workspace.List(c.Root)
	sources := func() []string { return withIncluders(c.Root, listing, changed) }
	for _, path := range librariesOf(c.Root, listing, sources) {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

const asideEnding = ".stattune-old"

// setLibrariesAside renames the user's own but for some, since other variables or flags may change any.
func setLibrariesAside(c *workspace.Copy, kept []string) (paths []string, err error) {
	listing := workspace.List(c.Root)
	paths = librariesOf(c.Root, listing, func() (names []string) {
		for name := range listing {
			names = append(names, filepath.Base(name))
		}
		return names
	})
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(kept, c.NameOf(path)) })
	for _, path := range paths {
		if err := os.Rename(path, path+asideEnding); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// bringBack restores those that a build has not made again, and returns their names.
func bringBack(c *workspace.Copy, libraries []string) (names []string, err error) {
	for _, path := range libraries {
		if workspace.StampAt(path).Size == 0 {
			names, err = append(names, c.NameOf(path)), os.Rename(path+asideEnding, path)
		} else {
			err = os.RemoveAll(path + asideEnding)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return names, nil
}

// withIncluders returns the last names of a file, and of the sources that may include it.
func withIncluders(root string, listing workspace.Listing, changed string) []string {
	all := []string{changed}
	for i := 0; i < len(all); i++ {
		for name := range listing {
			base := filepath.Base(name)
			if isHeader(all[i]) && store.IsSource(base) && !slices.Contains(all, base) &&
				strings.Contains(workspace.Text(filepath.Join(root, name)), all[i]) {
				all = append(all, base)
			}
		}
	}
	return all
}

func isHeader(name string) bool {
	return dvm.IsInclude(name) || strings.HasPrefix(filepath.Ext(name), ".h")
}

// holdsCodeOf reports whether a library names a source among its symbols, as it is or after DVM's converter.
func holdsCodeOf(library []byte, source string) bool {
	return store.IsSource(source) && !isHeader(source) && (bytes.Contains(library, []byte("\x00"+source+"\x00")) ||
		bytes.Contains(library, []byte("\x00"+stemOf(source)+".DVMH.")))
}

// runWithoutLibraries builds without those of the user's sources. The unchanged program shows which of them no rule
// makes, and every variant keeps those.
func (b *Builder) runWithoutLibraries(ctx context.Context, c *workspace.Copy, v store.Variant,
	log string) (*Built, error) {
	first := b.Known(nil)
	var given []string
	if first != nil {
		given = first.Libraries
	}
	libraries, err := setLibrariesAside(c, given)
	if err != nil {
		return nil, err
	}
	built, failure := b.run(ctx, c, v, log)
	missing, err := bringBack(c, libraries)
	if err != nil {
		return nil, err
	}
	_, hasFailed := errors.AsType[Failure](failure)
	lacksProgram := failure == nil && workspace.StampAt(b.ProgramIn(c)).Modified <= longAgo.UnixNano()
	if (hasFailed || lacksProgram) && missing != nil && first == nil {
		built, failure = b.run(ctx, c, v, log)
	}
	if failure == nil {
		built.Libraries = append(missing, given...)
	}
	return built, failure
}
