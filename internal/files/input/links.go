package input

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// A link in an archive may stand before or after its target, and a tar cannot go back.
// So an archive whose links lead to something is read a second time, if it is a file.

// linkIndex is what one pass has learnt of an archive's names.
type linkIndex struct {
	wanted  map[string]bool   // by regular member: it holds a run or a source, or is hidden and may
	targets map[string]string // by link
	links   []string          // those that are not hidden, in order
}

func (x *linkIndex) addLink(m member) {
	x.targets[m.name] = m.target
	if !isHidden(m.name) {
		x.links = append(x.links, m.name)
	}
}

// resolve returns the names under which wanted members are to be read again, and the
// links that may stand for runs, but lead to nothing in the archive.
func (x *linkIndex) resolve() (aliases map[string][]string, loose []string) {
	const longestChain = 8
	aliases = map[string][]string{}
	files := slices.Sorted(maps.Keys(x.wanted))
	for _, link := range x.links {
		target := link
		for i := 0; i < longestChain && x.targets[target] != ""; i++ {
			target = x.targets[target]
		}
		wanted, isFile := x.wanted[target]
		if wanted {
			aliases[target] = append(aliases[target], link)
		}
		first, _ := slices.BinarySearch(files, target+"/")
		isFolder := target == "."
		for _, file := range files[first:] {
			below, within := strings.CutPrefix(file, target+"/")
			isFolder = isFolder || within
			if !within || !isHidden(target) { // the search has been there
				break
			}
			aliases[file] = append(aliases[file], link+"/"+below)
		}
		if !isFile && !isFolder && (namedLikeRun(link) || namedLikeRun(target) || path.Ext(target) == "") {
			loose = append(loose, link)
		}
	}
	return aliases, loose
}

func (s *search) followLinks(archive *Stream, index *linkIndex) bool {
	skip := func(link, why string) bool {
		stream := &Stream{Name: archive.Name + "/" + link, Found: true, Disk: archive.Disk}
		return s.yield(stream.failed(fmt.Errorf("it is a link to %s, %s", index.targets[link], why)))
	}
	aliases, loose := index.resolve()
	for _, link := range loose {
		if !skip(link, "which is not in the archive") {
			return false
		}
	}
	if len(aliases) == 0 {
		return true
	}
	if archive.File != nil {
		again := *s
		again.aliases = aliases
		return again.file(archive.Name, true)
	}
	for _, target := range slices.Sorted(maps.Keys(aliases)) {
		for _, link := range aliases[target] {
			index.targets[link] = target
			if dvm.LanguageOf(link) == dvm.NoLanguage &&
				!skip(link, "and only an archive in a file of its own can be read twice") {
				return false
			}
		}
	}
	return true
}

// yieldAliases is the second pass.
func (s *search) yieldAliases(archive *Stream, all members, aliases map[string][]string, layers int) bool {
	for m, err := range all {
		if err != nil {
			return s.broken(archive, explain(err))
		}
		if links := aliases[m.name]; m.content != nil && !s.yieldCopies(archive, m.content, links, layers) {
			return false
		}
	}
	return true
}

func (s *search) yieldCopies(archive *Stream, content io.Reader, names []string, layers int) bool {
	var kept safefile.Spool
	defer kept.Close()
	if len(names) > 1 {
		if _, err := io.Copy(&kept, content); err != nil {
			return s.broken(archive, err)
		}
	}
	for _, name := range names {
		if len(names) > 1 {
			content = kept.Reader()
		}
		if _, more := s.entry(archive, name, content, layers); !more {
			return false
		}
	}
	return true
}
