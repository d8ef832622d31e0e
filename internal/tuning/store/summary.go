package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Summary is the account that a search ended with.
type Summary struct {
	Title      string      `json:"title"`
	Origin     string      `json:"origin,omitempty"` // of the trials that it is about
	Last       int         `json:"last,omitempty"`   // the number of the last trial before it
	Best       *Candidate  `json:"best,omitempty"`   // the answer of a search
	Paragraphs []Paragraph `json:"paragraphs"`
}

// Paragraph is a piece of it.
type Paragraph struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// KeepSummary stores that of a search in the folder.
func (f *Folder) KeepSummary(s Summary) error { return f.keep(summaryName, s) }

// KeepVerification stores that of --verify.
func (f *Folder) KeepVerification(s Summary) error { return f.keep(verificationName, s) }

func (f *Folder) keep(name string, s Summary) error {
	path := filepath.Join(f.Path, name)
	if known := readSummary(f.Path, name); exists(path) && (known == nil || known.Paragraphs == nil) {
		if _, err := f.MoveAside(path); err != nil {
			return err
		}
	}
	s.Origin, s.Last = f.Origin, f.lastNumber
	return writeJSON(path, s)
}

// Verification returns the summary of the last --verify, or nil.
func (f *Folder) Verification() *Summary { return readSummary(f.Path, verificationName) }

// Summary returns that of the last search that came to its end, or nil.
func (f *Folder) Summary() *Summary {
	s := readSummary(f.Path, summaryName)
	if s != nil && s.Last == 0 {
		f.place(s)
	}
	return s
}

var bestInWords = text.Pattern(`^Best so far: (\d+(?:x\d+)*)(?: with (\d+) threads)?`)

// place finds the trials and the answer of a summary of version 2, which has only words: its title counts the runs,
// and its verdict names a grid. The mark in best has the changes.
func (f *Folder) place(s *Summary) {
	mark, count := f.Mark(), 0
	fmt.Sscan(s.Title, &count) // without one, no trial fits
	runs := map[string]int{}
	for _, t := range f.all {
		if !t.IsRun() {
			continue
		}
		runs[t.Origin]++
		isMarked := strings.HasPrefix(mark, t.Origin)
		if runs[t.Origin] == count && (s.Last == 0 || isMarked || !strings.HasPrefix(mark, s.Origin)) {
			s.Origin, s.Last = t.Origin, t.Number
		}
	}
	for _, p := range s.Paragraphs {
		m := bestInWords().FindStringSubmatch(p.Text)
		for _, t := range f.all {
			isNamed := m != nil && text.Grid(t.Grid) == m[1] && fmt.Sprint(t.Threads) == cmp.Or(m[2], "1")
			isMarked := mark == t.Origin+t.Variant.Key()+"\n"+t.Choice.Key()
			if t.Origin == s.Origin && (isMarked || s.Best == nil && isNamed) {
				s.Best = &t.Candidate
			}
		}
	}
}

// Mark returns what best is a copy of: an origin and a variant's key, and a choice's on a second line.
func (f *Folder) Mark() string { return f.Text(BestName, MarkName) }

// Text returns the content of a file in the folder. It is empty if there is none, or if that is too large to show.
func (f *Folder) Text(names ...string) string {
	return textOf(filepath.Join(f.Path, filepath.Join(names...)), MostGiven)
}

func textOf(path string, most int64) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > most {
		return ""
	}
	data, _ := os.ReadFile(path) // what cannot be read is unknown
	return string(data)
}

func readSummary(folder, name string) *Summary {
	s := &Summary{}
	if !IsFolder(folder) || readJSON(filepath.Join(folder, name), s) != nil {
		return nil
	}
	return s
}

// MostGiven is how many bytes of the user's sources a search keeps.
const MostGiven = 16 << 20

// Given is what the user gave a search, as far as it is needed to show a run with its source after the user's own
// files have changed.
type Given struct {
	// The working folder and that of the results, as absolute paths.
	Working string `json:"working"`
	Results string `json:"results"`
	// Files has the sources and what patches change, by their names in the working folder. It is nil if they are
	// not known.
	Files map[string][]byte `json:"files"`
	Calls []Call            `json:"calls,omitempty"`
}

// Call is one of a compiler, in the unchanged build.
type Call struct {
	Folder string   `json:"folder"` // from the working one
	Words  []string `json:"words"`
}

// IsSource reports whether a file is one that the user wrote for a compiler.
func IsSource(name string) bool {
	return (dvm.LanguageOf(name) != dvm.NoLanguage || dvm.IsInclude(name)) && !strings.Contains(name, ".DVMH")
}

// GivenPath returns that of the file that holds what a search was given.
func (f *Folder) GivenPath(origin string) string { return f.Content("given-" + origin) }

// KeepGiven stores what the latest search was given.
func (f *Folder) KeepGiven(g Given) error {
	return safefile.Write(f.GivenPath(f.Origin), func(w io.Writer) error { return json.NewEncoder(w).Encode(g) })
}

// Given returns what a search was given, or nil if that was not kept.
func (f *Folder) Given(origin string) *Given {
	g := &Given{}
	if json.Unmarshal([]byte(textOf(f.GivenPath(origin), 2*MostGiven)), g) != nil {
		return nil
	}
	return g
}

// Safety is what is known of the user's files after a search.
type Safety struct {
	// So many files were found unchanged after each build and run, in the working folder and outside it.
	Inside, Outside int
	HasOpenJobs     bool // which have not been checked after
	Strays          []Stray
	// ReadByFullPath has the files for which trials gave the program their own copy, which nothing does in best/.
	ReadByFullPath []string
}

// Stray is a file outside every copy that has been written during the search.
type Stray struct {
	Path    string
	Place   string // that names it
	Earlier string // where its earlier content is; empty if it had none
}
