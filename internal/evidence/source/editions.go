package source

import (
	"bytes"
	"crypto/sha256"
	"path/filepath"

	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Editions tells versions of a program apart by the text of their main source. It has
// a digest for each path that it has tried, empty if there is no such source.
type Editions map[string]string

// Near returns the digest of the source with that name beside a run, or above it up to
// the path given. It is empty if there is none.
func (e Editions) Near(name, run, given string) string {
	all := endings(name)
	if dvm.LanguageOf(name) == dvm.NoLanguage || all == nil {
		return ""
	}
	for _, folder := range foldersAbove(filepath.Clean(run), filepath.Clean(given)) {
		base := all[len(all)-1]
		path := filepath.Join(folder, base)
		if _, tried := e[path]; !tried {
			e[path] = digestOf(folder, base)
		}
		if e[path] != "" {
			return e[path]
		}
	}
	return ""
}

func digestOf(folder, name string) string {
	data, _ := (&Library{MaxMemory: largestFile}).readFile(folder, name)
	if data == nil {
		return ""
	}
	digest := sha256.Sum256(bytes.ReplaceAll(data, []byte("\r"), nil))
	return string(digest[:])
}
