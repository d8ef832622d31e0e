package store

import "path/filepath"

// Summary is the account that a search ended with.
type Summary struct {
	Title      string      `json:"title"`
	Paragraphs []Paragraph `json:"paragraphs"`
}

// Paragraph is a piece of it.
type Paragraph struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// KeepSummary stores one in the folder.
func (f *Folder) KeepSummary(s Summary) error {
	path := filepath.Join(f.Path, summaryName)
	if known := ReadSummary(f.Path); exists(path) && (known == nil || known.Paragraphs == nil) {
		if _, err := f.MoveAside(path); err != nil {
			return err
		}
	}
	return writeJSON(path, s)
}

// ReadSummary returns the one in a folder of results, or nil.
func ReadSummary(folder string) *Summary {
	s := &Summary{}
	if !IsFolder(folder) || readJSON(filepath.Join(folder, summaryName), s) != nil {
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
