package load

import (
	"path/filepath"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// SourcesOf finds the sources of one of a set's runs: for one of stattune, those that it was built from. It returns
// nil if none are wanted.
func (l *Loader) SourcesOf(s *Set, run *account.Account) *source.Set {
	if l.Sources == nil {
		return nil
	}
	origin, b := s.origins[run], build{mayBeUsers: true}
	if run.Record.Origin != "" {
		b = l.buildOf(filepath.Dir(filepath.Dir(origin.path)), run.Record.Origin, origin.variant.OfText())
	}
	if b.library != nil {
		if kept := b.library.FindIn(run.Outline, b.folder); kept.Files != nil || !b.mayBeUsers {
			return kept
		}
	}
	if !b.mayBeUsers {
		return &source.Set{Problems: []source.Problem{{Kind: source.NotKept, Path: run.Outline.Root().Place.File}}}
	}
	return l.Sources.Find(run.Outline, origin.path, text.InputName(origin.given))
}

// build is the sources of a variant of a search.
type build struct {
	library    *source.Library // nil if they were not kept
	folder     string          // in which it has them, like those of an archive
	mayBeUsers bool            // nothing shows that the user's own differ
}

type buildKey struct{ results, origin, variant string }

func (l *Loader) buildOf(results, origin string, v store.Variant) build {
	key := buildKey{results: results, origin: origin, variant: v.Key()}
	if l.builds == nil {
		l.builds = map[buildKey]build{}
	}
	if _, isKnown := l.builds[key]; !isKnown {
		l.builds[key] = l.readBuild(results, origin, v)
	}
	return l.builds[key]
}

func (l *Loader) readBuild(results, origin string, v store.Variant) (b build) {
	folder, err := store.ReadFolder(results)
	if err != nil {
		return b
	}
	b.mayBeUsers = len(v.Without(edit.Try)) == 0 && (folder.Origin == origin || folder.Origin == "")
	given := givenTo(folder, origin)
	files, err := changed(given.Files, v)
	if given.Files == nil || err != nil {
		return b
	}
	b.folder = folder.GivenPath(origin)
	var commands []source.Flags
	for _, call := range given.Calls {
		if flags := source.ParseFlags(filepath.Join(b.folder, call.Folder), call.Words); flags.Sources != nil {
			commands = append(commands, flags)
		}
	}
	b.library = l.Sources.ForBuild([]string{b.folder}, commands...)
	for name := range files.Changed {
		given.Files[name] = nil // a patch may have made it
	}
	for name := range given.Files {
		if content, exists := files.Content(name); exists && store.IsSource(name) {
			b.library.Keep(filepath.Join(b.folder, name), strings.NewReader(content))
		}
	}
	return b
}
