package load

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// givenTo returns what a search was given. A folder of version 2 does not say. It is taken to lie in the working
// folder, and its best copy has the sources.
func givenTo(f *store.Folder, origin string) store.Given {
	if kept := f.Given(origin); kept != nil {
		return *kept
	}
	results, _ := filepath.Abs(f.Path) // it has been read
	g := store.Given{Working: filepath.Dir(results), Results: results}
	if origin != "" && strings.HasPrefix(f.Mark(), origin) {
		g.Files = sourcesBeforeBest(f)
	}
	return g
}

// changed returns some files with the changes of a variant.
func changed(files map[string][]byte, v store.Variant) (*patch.Files, error) {
	return patch.Apply(v.OfText(), func(name string) (string, bool) {
		content, exists := files[name]
		return string(content), exists
	})
}

// sourcesBeforeBest returns those in best with its patch taken back, or nil.
func sourcesBeforeBest(f *store.Folder) map[string][]byte {
	files, size := map[string][]byte{}, 0
	best := os.DirFS(filepath.Join(f.Path, store.BestName))
	err := fs.WalkDir(best, ".", func(name string, _ fs.DirEntry, err error) error {
		if store.IsSource(name) && size <= store.MostGiven {
			files[name] = []byte(f.Text(store.BestName, name))
			size += len(files[name])
		}
		return err
	})
	if err != nil || size > store.MostGiven {
		return nil
	}
	diff := f.Text(store.PatchName)
	if diff == "" {
		return files
	}
	back := edit.Change{Kind: edit.UserPatch, Names: []string{store.PatchName}, Diff: reversed(diff)}
	before, err := changed(files, store.Variant{back})
	if err != nil {
		return nil
	}
	for name, file := range before.Changed {
		files[name] = []byte(file.Content)
	}
	return files
}

var hunkHead, fileHead = text.Pattern(`^@@ -(\S+) \+(\S+) @@`), text.Pattern(`^(--- "?a|\+\+\+ "?b)/`)

// reversed takes a diff that neither makes nor removes a file.
func reversed(diff string) (back []byte) {
	for line := range strings.Lines(diff) {
		switch {
		case fileHead().MatchString(line):
		case line[0] == '+':
			line = "-" + line[1:]
		case line[0] == '-':
			line = "+" + line[1:]
		default:
			line = hunkHead().ReplaceAllString(line, "@@ -$2 +$1 @@")
		}
		back = append(back, line...)
	}
	return back
}
