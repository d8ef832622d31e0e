package store

import "path/filepath"

// Summary is the account that a search ended with.
type Summary struct {
	Title      string      `json:"title"`
	Origin     string      `json:"origin,omitempty"` // of the trials that it is about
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
	s.Origin = f.Origin
	return writeJSON(path, s)
}

// ReadSummary returns that of a search in a folder of results, or nil.
func ReadSummary(folder string) *Summary { return readSummary(folder, summaryName) }

func readSummary(folder, name string) *Summary {
	s := &Summary{}
	if !IsFolder(folder) || readJSON(filepath.Join(folder, name), s) != nil {
		return nil
	}
	return s
}

// Safety is what is known of the user's files after a search.
type Safety struct {
	// So many files were found unchanged after each build and run, in the working folder and outside it.
	Inside, Outside int
	HasOpenJobs     bool // which have not been checked after
	Strays          []Stray
}

// Stray is a file outside every copy that has been written during the search.
type Stray struct {
	Path    string
	Place   string // that names it
	Earlier string // where its earlier content is; empty if it had none
}
