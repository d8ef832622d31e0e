package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
)

// docs/tuning.md describes the folder. Each file appears whole or not at all. A trial's record is
// written before it starts, so a search that is killed knows what it left running.

const (
	formatVersion = 3
	manifestName  = "stattune.json"

	recordEnding, banEnding, logEnding = ".trial.json", ".failed", ".log"
)

// The endings of a trial's files.
const (
	StatisticsEnding = ".sts.gz+"
	OutputEnding     = ".out"
	ErrorsEnding     = ".err"
)

type manifest struct {
	Version int      `json:"version"`
	Command []string `json:"command"`
	Origin  string   `json:"origin,omitempty"` // of the latest search
	// Inputs has what that origin is a hash of, so that a later search can say what has changed.
	Inputs map[string]string `json:"inputs,omitempty"`
}

// ban keeps a search from a configuration that failed, until the user removes its file.
type ban struct {
	dvm.Choice
	Reason string `json:"reason"`
}

// Folder is the stored state of a search.
type Folder struct {
	Path string
	manifest

	all        []*Trial // by number, of every origin
	lastNumber int
	own        fs.FileInfo // once it is prepared
	hasOnlyOwn bool        // the user keeps no file in it
}

// ReadFolder reads the records, but no statistics. It returns an empty folder if no search has used the path.
func ReadFolder(path string) (*Folder, error) {
	f := &Folder{Path: path}
	err := readJSON(filepath.Join(path, manifestName), &f.manifest)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return f, nil
	case err != nil:
		return nil, err
	case f.Version < 1 || f.Version > formatVersion:
		return nil, fmt.Errorf("%s has format version %d, and this release reads 1 to %d", path, f.Version,
			formatVersion)
	}
	names, _ := fs.Glob(os.DirFS(path), "[0-9]*-t[0-9]*/[0-9]*") // the pattern is valid
	seen := map[string]bool{}
	for _, name := range names {
		digits, _, _ := strings.Cut(filepath.Base(name), ".")
		number, _ := strconv.Atoi(digits)
		stem := filepath.Join(path, filepath.Dir(name), digits)
		if seen[stem] {
			continue
		}
		seen[stem], f.lastNumber = true, max(f.lastNumber, number)
		t, err := readTrial(stem, number)
		if err != nil {
			return nil, err
		}
		if t != nil {
			f.all = append(f.all, t)
		}
	}
	slices.SortStableFunc(f.all, func(a, b *Trial) int { return a.Number - b.Number })
	return f, nil
}

// readTrial returns nil if the files hold no more than a log. A trial of version 1 has no origin.
func readTrial(stem string, number int) (*Trial, error) {
	t, banned := &Trial{Number: number, Log: stem + logEnding}, ban{}
	banErr := readJSON(stem+banEnding, &banned)
	if banErr == nil && !banned.IsValid() {
		banErr = fmt.Errorf("%s: it names no grid and threads; remove it to try that configuration again",
			stem+banEnding)
	}
	if banErr != nil && !errors.Is(banErr, fs.ErrNotExist) {
		return nil, banErr
	}
	switch err := readJSON(stem+recordEnding, t); {
	case err == nil && !t.isValid():
		return nil, fmt.Errorf("%s: it is not a record of a trial; remove the files of that number", stem+recordEnding)
	case err == nil:
		if t.IsFailure() && banErr != nil {
			t.Outcome = Excused
		}
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case banErr == nil:
		t.Choice, t.Purpose, t.Outcome, t.Reason = banned.Choice, Search, Failed, banned.Reason
	case exists(stem + StatisticsEnding):
		t.Purpose, t.Outcome = Search, Good
	default:
		return nil, nil
	}
	return t, nil
}

var placeName = text.Pattern(`^run(-\d+)?$`)

func (t *Trial) isValid() bool {
	hasPlace := t.Place == "" || placeName().MatchString(t.Place)
	return t.IsValid() && t.Origin != "" && hasPlace && !slices.ContainsFunc(t.Variant, func(c edit.Change) bool {
		return c.Kind == edit.Try && len(c.Variables) == 0 ||
			(c.Kind == edit.Stage || c.Kind == edit.Fill) && len(c.Settings) == 0 ||
			c.Kind == edit.Compiler && len(c.Additions) == 0 || c.Kind == edit.UserPatch && len(c.Names) == 0
	})
}

// IsFolder reports whether a path is the folder of a search.
func IsFolder(path string) bool { return exists(filepath.Join(path, manifestName)) }

// IsRecord reports whether a name is that of a trial's record.
func IsRecord(name string) bool { return strings.HasSuffix(name, recordEnding) }

// RecordBeside returns the name that the record of a statistics file would have, or "".
func RecordBeside(statistics string) string {
	if stem, _, found := strings.Cut(filepath.Base(statistics), StatisticsEnding); found {
		return filepath.Join(filepath.Dir(statistics), stem+recordEnding)
	}
	return ""
}

// ParseRecord reads the record of one trial.
func ParseRecord(name string, content io.Reader) (*Trial, error) {
	t := &Trial{}
	err := decodeJSON(name, content, t)
	if err == nil && !t.isValid() {
		err = fmt.Errorf("%s: it is not a record of a trial", name)
	}
	return t, err
}

// All returns the trials of every search, by number.
func (f *Folder) All() []*Trial { return slices.Clone(f.all) }

// Forget leaves a trial out from now on, and keeps its files.
func (f *Folder) Forget(t *Trial) {
	f.all = slices.DeleteFunc(f.all, func(other *Trial) bool { return other == t })
}

// Trials returns those of the latest search, by number.
func (f *Folder) Trials() []*Trial {
	return slices.DeleteFunc(slices.Clone(f.all), func(t *Trial) bool { return t.Origin != f.Origin })
}

// File returns the path of one of a trial's files.
func (t *Trial) File(ending string) string { return strings.TrimSuffix(t.Log, logEnding) + ending }

// Add numbers a trial, and stores it.
func (f *Folder) Add(t *Trial) error {
	f.lastNumber++
	t.Number, t.Origin = f.lastNumber, f.Origin
	t.Log = f.logOf(t.Number, t.Choice)
	if err := t.Save(); err != nil {
		return err
	}
	f.all = append(f.all, t)
	return nil
}

func (f *Folder) logOf(number int, c dvm.Choice) string {
	name := fmt.Sprintf("%s-t%d", text.Join(c.Grid, "x"), c.Threads)
	if c.DevicesEach > 0 {
		name += fmt.Sprint("-g", c.DevicesEach)
	}
	return filepath.Join(f.Path, name, fmt.Sprintf("%03d", number)+logEnding)
}

// Move files a trial under another configuration.
func (f *Folder) Move(t *Trial, c dvm.Choice) error {
	old, log := *t, f.logOf(t.Number, c)
	if err := os.MkdirAll(filepath.Dir(log), 0o777); err != nil {
		return err
	}
	t.Choice, t.Log = c, log
	for _, ending := range []string{logEnding, OutputEnding, ErrorsEnding, StatisticsEnding, recordEnding} {
		if err := os.Rename(old.File(ending), t.File(ending)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	os.Remove(filepath.Dir(old.Log)) // unless it has other trials
	return nil
}

// Drop forgets a trial that came to nothing, through no fault of the program.
func (f *Folder) Drop(t *Trial) error {
	f.Forget(t)
	for _, ending := range []string{logEnding, OutputEnding, ErrorsEnding, StatisticsEnding, banEnding} {
		os.Remove(t.File(ending)) // it may have none
	}
	err := os.Remove(t.File(recordEnding))
	os.Remove(filepath.Dir(t.Log)) // unless it has other trials
	return err
}

// Save writes the trial's record.
func (t *Trial) Save() error {
	if err := os.MkdirAll(filepath.Dir(t.Log), 0o777); err != nil {
		return err
	}
	if !t.IsFailure() {
		os.Remove(t.File(banEnding)) // it seldom has one
	} else if err := writeJSON(t.File(banEnding), ban{Choice: t.Choice, Reason: t.Reason}); err != nil {
		return err
	}
	return writeJSON(t.File(recordEnding), *t)
}

type stored interface {
	manifest | ban | Trial | Summary
}

func readJSON[T stored](path string, value *T) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return decodeJSON(path, file, value)
}

func decodeJSON[T stored](name string, content io.Reader, value *T) error {
	const largest = 64 << 20
	if err := json.NewDecoder(io.LimitReader(content, largest)).Decode(value); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func writeJSON[T stored](path string, value T) error {
	return safefile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Period returns when a trial of the latest search was made.
func (f *Folder) Period(t *Trial) result.Period {
	ended := t.Started.Add(time.Duration(t.Elapsed * float64(time.Second)))
	p := result.Period{Since: t.Started, Started: t.Started, Ended: ended}
	for _, other := range f.Trials() {
		if !other.Started.IsZero() && other.Started.Before(p.Since) {
			p.Since = other.Started
		}
	}
	return p
}

// Parts returns those of a trial's result, with the paths at which they are kept.
func (f *Folder) Parts(t *Trial) []result.Part {
	parts := slices.Clone(t.Result)
	for i, p := range parts {
		switch {
		case p.Name == result.Output:
			parts[i].Path = t.File(OutputEnding)
		case p.Name == result.Errors && p.Hash == "":
			parts[i].Path = os.DevNull
		case p.Name == result.Errors:
			parts[i].Path = t.File(ErrorsEnding)
		default:
			parts[i].Path = f.Content(p.Hash)
		}
	}
	return parts
}
