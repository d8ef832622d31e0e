// Package workspace keeps trials away from the user's files. It takes a snapshot of all that the commands
// can reach, makes fresh copies in which every path leads to the copy, and checks that the originals stay
// as they were.
package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// The limits of what is copied for each trial.
const (
	MostBytes = 4 << 30
	mostFiles = 100_000
)

// Options say what a snapshot holds.
type Options struct {
	Working string // the user's folder
	Store   string // a private folder for the snapshot, which must be left out by IsSkipped if it lies in Working
	// Commands are the shell lines that will run in a copy, and Input is the text that they will read.
	Commands []string
	Input    string
	Builds   bool     // one of the commands makes the executables anew
	Needed   []string // names that Lacks has given
	Shared   []string // paths that copies link to, since they are large and only read

	IsSkipped  func(path string) bool // neither copied nor checked
	IsLeftover func(path string) bool // checked, but no part of a copy
	// Logs are the files that this process writes to.
	Logs []fs.FileInfo
}

// Snapshot is the user's files as they were when a search began.
type Snapshot struct {
	Options
	// IsGuarded says that trials cannot write to the shared files, so a change of those outside is somebody else's.
	IsGuarded bool
	IsLinked  bool // the working folder lies in another one than its given path says

	entries map[string]*entry // by path, which is absolute and has no link in it
	trees   []string          // the folders of which it has all, the working one first
	top     string            // the folder that holds all that a copy has

	words          map[string]bool   // the parts of all paths that texts have, with and without their extensions
	sourced        map[string]bool   // the names of the files that a script or a Makefile includes
	tails          map[string]string // the ends of some spellings, which stay as they are
	pipes          []string          // that are named ones
	readInPlace    map[string]string // the files that a source reads by their full paths, and where it does
	spellings      map[string]string // the paths that a copy must not use, as they are written, and what each names
	wholeWords     map[string]bool   // those of them that do not count as the beginning of a longer path
	variables      map[string]string // of the environment, that the user's files name
	ofBuild        map[string]bool   // those of them that a Makefile names
	programs       map[string]string // where PATH has those that the commands and scripts start
	strays         map[string]*stray
	foreignChanges []Stray
	launchersLogs  []string
	bytes          int64
	changed        *ChangeError // once Check has found one
	isNeeded       bool         // it has the only copy of a file that could not be put back
	isClosed       bool         // nothing leads out of the working folder
	habits
}

// entry is one file, folder or link.
type entry struct {
	path string
	role role
	Stamp
	cause string // the place that names it, if it lies outside the working folder

	stored      string // the path of its content in the store, if that has it
	hash        string
	link        string // as it is written
	target      string // where a link leads in the end
	isUnchecked bool   // somebody else has changed it
	mayBeInput  bool   // though it is live
	isRelocated bool   // its text has paths to redirect
}

type role uint8

const (
	copied   role = iota
	leftover      // by DVM
	live          // another process is writing it, such as tee
	unread        // for lack of permission
	shared        // a copy links to it
	input         // a source only reads it, by its full path
	inShared      // it lies in a shared folder
	tool          // a program outside, which is only started
	passage       // a folder outside, of which a copy has only some entries
)

// Take makes a snapshot. It fails, before it copies anything, if trials could not be kept from the user's files.
func Take(ctx context.Context, o Options) (*Snapshot, error) {
	given, err := filepath.Abs(o.Working)
	if err != nil {
		return nil, err
	}
	o.Working = physical(given)
	s := &Snapshot{
		Options: o, entries: map[string]*entry{}, top: filepath.Dir(o.Working), isClosed: true,
		IsLinked:  physical(filepath.Dir(given)) != filepath.Dir(o.Working),
		spellings: map[string]string{given: o.Working, o.Working: o.Working},
		tails:     map[string]string{}, readInPlace: map[string]string{},
		sourced: map[string]bool{}, variables: map[string]string{}, strays: map[string]*stray{},
		programs: map[string]string{},
		words:    map[string]bool{}, wholeWords: map[string]bool{}, ofBuild: map[string]bool{},
	}
	if err := s.gather(); err != nil {
		return nil, err
	}
	if err := s.fitsLimit(); err != nil {
		return nil, err
	}
	return s, s.keep(ctx)
}

// sorted returns the entries, each folder before its content.
func (s *Snapshot) sorted() []*entry {
	return slices.SortedFunc(maps.Values(s.entries), func(a, b *entry) int { return cmp.Compare(a.path, b.path) })
}

func (s *Snapshot) fitsLimit() error {
	const named = 5
	if s.bytes <= MostBytes {
		return nil
	}
	files := slices.DeleteFunc(s.sorted(), func(e *entry) bool { return e.role != copied || !e.Mode.IsRegular() })
	slices.SortStableFunc(files, func(a, b *entry) int { return cmp.Compare(b.Size, a.Size) })
	var largest []string
	for _, e := range files[:min(len(files), named)] {
		largest = append(largest, fmt.Sprintf("%s (%s%s)", s.Name(e.path), text.Bytes(e.Size), e.why()))
	}
	return fmt.Errorf("each trial runs in a copy of your files, and those have %s, which is over the limit of %s; "+
		"the largest are %s; move away what the program does not need, and give --share PATH for a large file or "+
		"folder that it only reads", text.Bytes(s.bytes), text.Bytes(int64(MostBytes)), strings.Join(largest, ", "))
}

func (e *entry) why() string {
	if e.cause == "" {
		return ""
	}
	return ", reached through " + e.cause
}

// Name returns a path as the user would write it in the working folder.
func (s *Snapshot) Name(path string) string {
	name, err := filepath.Rel(s.Working, path)
	if err != nil || strings.HasPrefix(name, filepath.Join("..", "..", "..")) {
		return path
	}
	return name
}

// keep stores the content of the files. Those that no copy holds are stored too while there is room, so
// that they can be put back.
func (s *Snapshot) keep(ctx context.Context) error {
	if err := Remove(s.Store); err != nil {
		return err
	}
	if err := os.MkdirAll(s.Store, 0o700); err != nil {
		return err
	}
	room := MostBytes - s.bytes
	for number, e := range s.sorted() {
		if !e.Mode.IsRegular() || e.role == passage || e.role != copied && (e.Size > room || !isWritable(e.path)) {
			continue
		}
		if e.role != copied {
			room -= e.Size
		}
		err := s.keepFile(ctx, e, filepath.Join(s.Store, strconv.Itoa(number)))
		if err != nil {
			return fmt.Errorf("%s cannot be copied for the trials: %w", s.Name(e.path), err)
		}
	}
	return nil
}

func (s *Snapshot) keepFile(ctx context.Context, e *entry, stored string) error {
	from, err := os.Open(e.path)
	if errors.Is(err, fs.ErrPermission) {
		e.role = unread
		return nil
	}
	if errors.Is(err, fs.ErrNotExist) { // another program's temporary file
		delete(s.entries, e.path)
		return nil
	}
	if err != nil {
		return err
	}
	defer from.Close()
	hash := sha256.New()
	if err := write(stored, io.TeeReader(interruptible{ctx, from}, hash), 0o600); err != nil {
		return err
	}
	e.stored, e.hash = stored, fmt.Sprintf("%x", hash.Sum(nil))
	if content := Text(stored); e.role == copied && !s.isSource(e.path) {
		e.isRelocated = s.respell(content, func(string) string { return "" }) != content
	}
	return nil
}

type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// Fingerprints returns, by name, something that changes with each file or variable that a trial gets.
func (s *Snapshot) Fingerprints() map[string]string {
	all := map[string]string{}
	for _, e := range s.entries {
		switch name := s.Name(e.path); {
		case e.Mode.IsDir() && isWithin(e.path, s.Working) && isEmpty(e.path): // a program may write there if it can
			all[name] = "empty"
		case e.role == leftover || e.role == live && !e.mayBeInput || e.Mode.IsDir():
		case e.link != "" && e.role == inShared: // it may lead on through links that no copy has
			target := physical(e.path)
			all[name] = fmt.Sprint(s.Name(target), StampAt(target).Size, StampAt(target).Modified)
		case e.link != "":
			all[name] = e.link
		case e.hash != "":
			all[name] = fmt.Sprintf("%.16s %o", e.hash, e.Mode.Perm()&0o100)
		default:
			all[name] = fmt.Sprint(e.Size, e.Modified)
		}
	}
	for name, path := range s.programs {
		all["the program "+name] = path
	}
	for name, value := range s.variables {
		all["$"+name] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(value)))
	}
	return all
}

func isEmpty(folder string) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && len(entries) == 0
}

// Has reports whether the user had a file when the snapshot was taken.
func (s *Snapshot) Has(path string) bool { return s.entries[path] != nil }

// Unreadable returns the names of what the copies lack, since it cannot be read.
func (s *Snapshot) Unreadable() (names []string) {
	for _, e := range s.sorted() {
		if e.role == unread {
			names = append(names, s.Name(e.path))
		}
	}
	return names
}

// Original returns the content of a file, by its name in the working folder.
func (s *Snapshot) Original(name string) (content string, exists bool) {
	e := s.entries[physical(filepath.Join(s.Working, name))]
	if e == nil {
		return "", false
	}
	data, err := os.ReadFile(e.stored)
	return string(data), err == nil
}

// Sources returns the code of the files of C and Fortran, without their comments: of those with some last names or,
// for nil, of all. Of very many it returns none.
func (s *Snapshot) Sources(names []string) (codes []string) {
	const most = 8 << 20
	size := 0
	for _, e := range s.entries {
		if isSource(e.path) && (names == nil || slices.Contains(names, filepath.Base(e.path))) {
			codes = append(codes, withoutComments(e.path, Text(e.stored)))
			size += len(codes[len(codes)-1])
		}
		if size > most {
			return nil
		}
	}
	return codes
}

// Close removes the snapshot.
func (s *Snapshot) Close() error {
	if s.isNeeded {
		return nil
	}
	return Remove(s.Store)
}
