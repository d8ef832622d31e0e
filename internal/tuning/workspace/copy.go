package workspace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Copy is a fresh one of a snapshot.
type Copy struct {
	Root   string // it holds all of the copy
	Folder string // the one in it that stands for the working folder

	snapshot *Snapshot
	top      string // what Root stands for
}

// At returns the copy in a folder, which need not have been made.
func (s *Snapshot) At(root string) *Copy { return s.copyAt(root, s.top) }

// Alone returns a copy that is just the working folder, or nil if trials need more than that.
func (s *Snapshot) Alone(folder string) *Copy {
	if !s.isClosed || s.usesFoldersName {
		return nil
	}
	return s.copyAt(folder, s.Working)
}

func (s *Snapshot) copyAt(root, top string) *Copy {
	root, _ = filepath.Abs(root) // it fails only if the current folder is gone
	c := &Copy{Root: filepath.Join(physical(filepath.Dir(root)), filepath.Base(root)), snapshot: s, top: top}
	c.Folder = c.pathOf(s.Working)
	return c
}

func (c *Copy) pathOf(original string) string {
	return filepath.Join(c.Root, strings.TrimPrefix(original, c.top))
}

// NameOf returns the name of an absolute path from the copy's folder.
func (c *Copy) NameOf(path string) string {
	name, _ := filepath.Rel(c.Folder, path) // both are absolute
	return name
}

// Original returns the content that a file has for the user.
func (c *Copy) Original(name string) (content string, exists bool) { return c.snapshot.Original(name) }

// Holds reports whether writing to a path stays in the copy.
func (c *Copy) Holds(path string) bool { return path != "" && isWithin(physical(path), c.Root) }

// Make fills the copy, in place of anything that was there.
func (c *Copy) Make() error { return c.make(MostBytes) }

// MakeTexts is like Make, but leaves out the files that are too large for a source.
func (c *Copy) MakeTexts() error { return c.make(16 << 20) }

func (c *Copy) make(largest int64) error {
	if err := c.canBeNamed(); err != nil {
		return err
	}
	if err := Remove(c.Root); err != nil {
		return err
	}
	entries := slices.DeleteFunc(c.snapshot.sorted(), func(e *entry) bool {
		return e.role == copied && e.Size > largest
	})
	times := timesOfCopies(entries)
	made := map[Stamp]*entry{}
	for _, e := range entries {
		if c.linkToTwin(e, made[e.Stamp]) {
			continue
		}
		made[e.Stamp] = e
		if err := c.makeEntry(e, times[e.Modified]); err != nil {
			return fmt.Errorf("a copy of %s cannot be made: %w", c.snapshot.Name(e.path), err)
		}
	}
	for _, e := range slices.Backward(entries) { // a folder may be read-only
		if e.role == passage && e.Mode.IsDir() { // it may keep others from its files
			if err := os.Chmod(c.pathOf(e.path), e.Mode.Perm()&0o755|0o700); err != nil {
				return err
			}
		}
		if e.role == copied && e.Mode.IsDir() {
			if err := os.Chmod(c.pathOf(e.path), e.Mode&(fs.ModePerm|fs.ModeSetgid)|0o500); err != nil {
				return err
			}
			if err := SetTime(c.pathOf(e.path), times[e.Modified]); err != nil {
				return err
			}
		}
	}
	return nil
}

// timesOfCopies dates back the times that are too recent. They keep their order, since make goes by that.
func timesOfCopies(entries []*entry) map[int64]time.Time {
	times, latest := map[int64]time.Time{}, Recently()
	for _, e := range entries {
		times[e.Modified] = time.Unix(0, e.Modified)
	}
	for _, own := range slices.Backward(slices.Sorted(maps.Keys(times))) {
		if !times[own].After(latest) {
			break
		}
		times[own], latest = latest, latest.Add(-time.Second)
	}
	return times
}

var plainPath = text.Pattern(`^[\pL\pN_./+@~:,\\-]*$`)

// NamesItself reports whether the copy's files or commands have its full path, so that it cannot be moved.
func (c *Copy) NamesItself() bool {
	return slices.ContainsFunc(c.snapshot.sorted(), func(e *entry) bool { return e.isRelocated }) ||
		slices.ContainsFunc(c.snapshot.Commands, func(line string) bool { return c.Relocate(line) != line })
}

// HasFullLinks reports whether links lead into the copy by its full path, which has the same effect.
func (c *Copy) HasFullLinks() bool {
	return slices.ContainsFunc(c.snapshot.sorted(), func(e *entry) bool {
		return e.role == copied && e.link != "" && isWithin(c.destination(e), c.Root)
	})
}

// canBeNamed sees that a path of the copy, put in place of one of the user's, stays one word of a script.
func (c *Copy) canBeNamed() error {
	added := strings.ReplaceAll(c.Root, c.snapshot.Working, "")
	if c.NamesItself() && !plainPath().MatchString(added) {
		return fmt.Errorf("your commands or scripts have full paths, which must lead to a copy in %s, and a shell "+
			"would split that name; give --dir a name without blanks or special characters", c.Root)
	}
	return nil
}

// linkToTwin keeps two names of one file so, since a script may write one and the program read the other. It reports
// whether it has.
func (c *Copy) linkToTwin(e, twin *entry) bool {
	if twin == nil || e.role != copied || twin.role != copied || !e.Mode.IsRegular() || e.hash != twin.hash {
		return false
	}
	first, _ := os.Lstat(e.path) // what has gone is no twin
	second, _ := os.Lstat(twin.path)
	return os.SameFile(first, second) && os.Link(c.pathOf(twin.path), c.pathOf(e.path)) == nil
}

func (c *Copy) makeEntry(e *entry, modified time.Time) error {
	path := c.pathOf(e.path)
	if e.role != copied && e.role != live && e.role != shared && e.role != passage {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	switch {
	case e.role == shared:
		return os.Symlink(e.path, path)
	case e.Mode.IsDir():
		return os.MkdirAll(path, 0o777)
	case e.link != "":
		return os.Symlink(c.destination(e), path)
	case e.stored == "":
		return nil
	}
	if err := c.makeFile(e, path); err != nil {
		return err
	}
	return SetTime(path, modified)
}

func (c *Copy) makeFile(e *entry, path string) error {
	const ownerReads fs.FileMode = 0o400 // the user may have read it through its group
	switch {
	case !e.isRelocated:
		return CopyFile(e.stored, path, e.Mode|ownerReads)
	case isScript(e), c.snapshot.sourced[filepath.Base(e.path)]:
		return WriteText(path, c.Relocate(Text(e.stored)), e.Mode|ownerReads)
	}
	return WriteText(path, c.RelocateInput(Text(e.stored)), e.Mode|ownerReads)
}

// destination returns where the copy of a link leads. It keeps its form, since a script may copy it elsewhere, or
// change a link on its way.
func (c *Copy) destination(link *entry) string {
	s := c.snapshot
	if place := s.entries[existingPart(link.target)]; !s.holds(link.target) && (place == nil || place.role != passage ||
		s.isSystem(link.target)) {
		return link.target
	}
	if filepath.IsAbs(link.link) && isWithin(link.link, s.Working) {
		return c.pathOf(link.link)
	}
	if filepath.IsAbs(link.link) {
		return c.pathOf(link.target)
	}
	if filepath.IsLocal(filepath.Join(s.Name(filepath.Dir(link.path)), link.link)) {
		return link.link
	}
	relative, _ := filepath.Rel(filepath.Dir(link.path), link.target) // both are absolute
	return relative
}

// Relocate makes the paths in a text mean in the copy what they mean to the user.
func (c *Copy) Relocate(content string) string { return c.snapshot.respell(content, c.pathOf) }

// Environment returns the variables whose values differ in the copy.
func (c *Copy) Environment() (all []dvm.Variable) {
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if moved := c.Relocate(value); moved != value && name != "PWD" && name != "_" {
			all = append(all, dvm.Variable{Name: name, Value: moved})
		}
	}
	return all
}

var (
	nameBefore = text.Pattern(`[\pL\pN_.~+-]$`)
	flagBefore = text.Pattern(`(^|[\s"'=,])-[A-Za-z]?$|:-$`)
	nameAfter  = text.Pattern(`^[\pL\pN_.~+@-]`)
)

// respell replaces each path that a copy must not use, where it is not a part of a longer name.
func (s *Snapshot) respell(content string, replacement func(path string) string) string {
	const context = 4 // bytes, for any character
	present := slices.DeleteFunc(slices.Collect(maps.Keys(s.spellings)),
		func(spelling string) bool { return !strings.Contains(content, spelling) })
	if len(present) == 0 {
		return content
	}
	slices.SortFunc(present, func(a, b string) int { return len(b) - len(a) })
	var result strings.Builder
	for at := 0; at < len(content); {
		before, rest := content[max(at-context, 0):at], content[at:]
		i := slices.IndexFunc(present, func(spelling string) bool {
			after, begins := strings.CutPrefix(rest, spelling)
			if s.wholeWords[spelling] && strings.HasPrefix(after, "/") {
				return false
			}
			return begins && !nameAfter().MatchString(after[:min(len(after), context)]) &&
				(!nameBefore().MatchString(before) || flagBefore().MatchString(before))
		})
		if i < 0 {
			result.WriteByte(content[at])
			at++
			continue
		}
		moved := replacement(s.spellings[present[i]])
		if strings.Contains(present[i], `\ `) {
			moved = strings.ReplaceAll(moved, " ", `\ `)
		}
		result.WriteString(moved + s.tails[present[i]])
		at += len(present[i])
	}
	return result.String()
}

// IsSourced reports whether a script or a Makefile includes a file of that name.
func (c *Copy) IsSourced(path string) bool { return c.snapshot.sourced[filepath.Base(path)] }
