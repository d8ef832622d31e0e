package load

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Results is what stattune left in a folder.
type Results struct {
	Name     string    // its path, as messages have it
	Command  []string  // of its last call
	Searches []*Search // the latest first
	Verified *Search   // its Summary is that of --verify; may be nil
}

// Search is what stattune did with one set of files, commands and settings.
type Search struct {
	store.Given
	Origin  string         // empty for the runs of version 1, which have no records
	Trials  []*store.Trial // with their accounts
	Summary *store.Summary // nil unless it was the last to end

	IsEarlier bool     // stattune has been given something else since
	Changed   []string // the user's files that differ now from those given, other than by an applied Patch
	IsApplied bool     // the user's files have the Patch
	// Of the summary's answer: its diff, and the script that builds it. Either may be empty.
	Patch, Script string

	place   string            // the absolute path that the folder of results has now
	sources map[string]string // a digest of each that was given
}

// Results reads the folders of stattune among the paths that led to a set.
func (s *Set) Results(paths []string) (all []*Results, err error) {
	for i, path := range paths {
		if !store.IsFolder(path) {
			continue
		}
		r, err := s.readResults(path)
		if err != nil {
			return nil, err
		}
		r.Name, all = s.Names()[i], append(all, r)
	}
	return all, nil
}

func (s *Set) readResults(path string) (*Results, error) {
	folder, err := store.ReadFolder(path)
	if err != nil {
		return nil, err
	}
	r, summary := &Results{Command: folder.Command}, folder.Summary()
	byOrigin, byPath := map[string]*Search{}, map[string]*account.Account{}
	for run, origin := range s.origins {
		byPath[filepath.Clean(origin.path)] = run
	}
	for _, t := range slices.Backward(folder.All()) {
		if t.Step == store.OfVerify {
			continue
		}
		t.Account = byPath[t.File(store.StatisticsEnding)]
		if t.Grid == nil && t.Account != nil {
			t.Choice = t.Account.Choice()
		}
		if byOrigin[t.Origin] == nil {
			byOrigin[t.Origin] = newSearch(folder, t.Origin, summary)
			r.Searches = append(r.Searches, byOrigin[t.Origin])
		}
		byOrigin[t.Origin].Trials = append(byOrigin[t.Origin].Trials, t)
	}
	for _, search := range r.Searches {
		slices.Reverse(search.Trials)
	}
	if i := slices.Index(r.Searches, byOrigin[folder.Origin]); i > 0 { // it needed no new trial
		r.Searches = slices.Insert(slices.Delete(r.Searches, i, i+1), 0, byOrigin[folder.Origin])
	}
	if summary != nil && byOrigin[summary.Origin] == nil { // its trials have been removed
		byOrigin[summary.Origin] = newSearch(folder, summary.Origin, summary)
		r.Searches = append(r.Searches, byOrigin[summary.Origin])
	}
	if summary != nil {
		byOrigin[summary.Origin].conclude(folder, summary)
	}
	if verification := folder.Verification(); verification != nil {
		r.Verified = newSearch(folder, verification.Origin, nil)
		r.Verified.Summary = verification
		// --verify is no later search, though its build command seldom is the search's own.
		if verification.Origin == folder.Origin && len(r.Searches) > 0 && r.Searches[0].IsOfProgram(r.Verified) {
			r.Searches[0].IsEarlier = false
		}
	}
	return r, nil
}

// newSearch takes the folder's summary, which may be nil or of another search.
func newSearch(folder *store.Folder, origin string, summary *store.Summary) *Search {
	s := &Search{Given: givenTo(folder, origin), Origin: origin, IsEarlier: origin != folder.Origin}
	s.place, _ = filepath.Abs(folder.Path) // it has been read
	s.sources = map[string]string{}
	for name, content := range s.Files {
		if store.IsSource(name) {
			s.sources[name] = store.Digest(string(content))
		}
	}
	working := s.Working
	inside, err := filepath.Rel(s.Results, s.Working)
	if err == nil && isWithin(s.Results, s.Working) && !isWithin(s.place, s.Working) {
		working = filepath.Join(folder.Path, inside) // they may have been moved together
	}
	if summary != nil && summary.Origin == origin && summary.Best != nil {
		s.noteApplied(working, summary.Best.Variant.Without(edit.Try))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		if differs(filepath.Join(working, name), s.Files[name]) {
			s.Changed = append(s.Changed, name)
		}
	}
	s.Files = nil
	return s
}

// IsOfProgram reports whether another was given the same sources, whatever its commands were.
func (s *Search) IsOfProgram(other *Search) bool {
	return s.Origin == other.Origin || len(s.sources) > 0 && maps.Equal(s.sources, other.sources)
}

// noteApplied sets IsApplied if the files in a folder have a variant's text, and then takes those out of Files.
func (s *Search) noteApplied(working string, v store.Variant) {
	patched, err := changed(s.Files, v)
	if err != nil || len(patched.Changed) == 0 {
		return
	}
	for name, file := range patched.Changed {
		path := filepath.Join(working, name)
		if _, err := os.Stat(path); err != nil || differs(path, []byte(file.Content)) {
			return
		}
	}
	s.IsApplied = true
	for name := range patched.Changed {
		delete(s.Files, name)
	}
}

func isWithin(path, folder string) bool {
	inside, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(inside)
}

// differs reports whether there is a file with another content. A folder that is sent to someone has none around it.
func differs(path string, content []byte) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if info.Size() != int64(len(content)) {
		return true
	}
	now, err := os.ReadFile(path)
	return err == nil && !bytes.Equal(now, content)
}

func (s *Search) conclude(folder *store.Folder, summary *store.Summary) {
	s.Summary = summary
	if summary.Best == nil {
		return
	}
	if len(summary.Best.Variant.OfText().Without(edit.Try)) > 0 {
		s.Patch = folder.Text(store.PatchName)
	}
	if strings.HasPrefix(folder.Mark(), s.Origin+summary.Best.Variant.Key()+"\n") {
		s.Script = folder.Text(store.BestName, "build.sh")
	}
}

// Name returns the one that the folder of results has now, as seen from the working one.
func (s *Search) Name() string {
	if inside, err := filepath.Rel(s.Working, s.place); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return filepath.ToSlash(filepath.Join(filepath.Dir(s.FormerName()), filepath.Base(s.place)))
}

// FormerName returns the one that it had during the search, as seen from the working folder, or else its last part.
func (s *Search) FormerName() string {
	if inside, err := filepath.Rel(s.Working, s.Results); err == nil && isWithin(s.Results, filepath.Dir(s.Working)) {
		return filepath.ToSlash(inside)
	}
	return filepath.Base(s.Results)
}
