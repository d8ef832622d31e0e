package build

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// A copy has what the user's own last build has left, and make would take that for up to date.

var madeByCompiler = text.Pattern(`\.(o|a|so|mod)$|\.DVMH[._]`)

// age makes all that a compiler has made older than any source, so that make builds it again. A plain tool stays as it
// is, or make would replace the input that the user has made with it.
func age(c *workspace.Copy, program string) error {
	longAgo := time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC)
	isTool := func(path string) bool {
		return path != program && job.IsExecutable(path) && workspace.IsCompiled(path) && !job.HasRuntime(path)
	}
	for name, stamp := range workspace.List(c.Root) {
		path := filepath.Join(c.Root, name)
		isOld := path == program || stamp.Mode&0o111 != 0 && workspace.IsCompiled(path) && job.HasRuntime(path) ||
			madeByCompiler().MatchString(name) && (filepath.Ext(name) != ".o" || !isTool(stemOf(path)))
		if stamp.Mode.IsRegular() && isOld {
			if err := workspace.SetTime(path, longAgo); err != nil {
				return err
			}
		}
	}
	return nil
}

func stemOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// removeLibrariesOf removes those that hold the code of a file, by its last name. A Makefile often makes one only if it
// is missing.
func removeLibrariesOf(c *workspace.Copy, changed string) error {
	const largest = 256 << 20 // a larger one is not the user's own
	var sources []string
	listing := workspace.List(c.Root)
	for name, stamp := range listing {
		if ending := filepath.Ext(name); ending != ".a" && ending != ".so" || !stamp.Mode.IsRegular() ||
			stamp.Size > largest {
			continue
		}
		if sources == nil {
			sources = withIncluders(c.Root, listing, changed)
		}
		content, _ := os.ReadFile(filepath.Join(c.Root, name)) // what cannot be read is not linked
		if slices.ContainsFunc(sources, func(source string) bool { return holdsCodeOf(content, source) }) {
			if err := os.Remove(filepath.Join(c.Root, name)); err != nil {
				return err
			}
		}
	}
	return nil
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
