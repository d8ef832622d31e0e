package build

import (
	"bytes"
	"debug/elf"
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

// age makes all that a compiler has made older than any source, so that make builds it again. Other programs stay as
// they are, with the objects of plain tools, or make would replace the input that the user has made with them.
func age(c *workspace.Copy, program string) error {
	longAgo := time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC)
	var old, tools []string
	for name, stamp := range workspace.List(c.Root) {
		path := filepath.Join(c.Root, name)
		switch {
		case !stamp.Mode.IsRegular():
		case path == program || madeByCompiler().MatchString(name):
			old = append(old, path)
		case stamp.Mode&0o111 == 0 || !workspace.IsCompiled(path):
		case !job.HasRuntime(path):
			tools = append(tools, path)
		case program == "":
			old = append(old, path)
		}
	}
	for _, tool := range tools {
		symbols := sourcesOf(tool)
		old = slices.DeleteFunc(old, func(path string) bool {
			return filepath.Ext(path) == ".o" && (stemOf(path) == tool || symbols[stemOf(filepath.Base(path))])
		})
	}
	for _, path := range old {
		if err := workspace.SetTime(path, longAgo); err != nil {
			return err
		}
	}
	return nil
}

// sourcesOf returns the names, without their endings, of those that an executable's symbols show.
func sourcesOf(executable string) map[string]bool {
	stems := map[string]bool{}
	file, err := elf.Open(executable)
	if err != nil {
		return nil
	}
	defer file.Close()
	symbols, _ := file.Symbols() // a stripped one has none
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FILE {
			stems[stemOf(filepath.Base(symbol.Name))] = true
		}
	}
	return stems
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
