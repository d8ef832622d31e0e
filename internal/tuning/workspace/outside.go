package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// followRelative lets a path that leaves the working folder lead to a copy.
func (f *follower) followRelative(m mention, folder, written string) error {
	if m.kind == data && !strings.Contains(written, "..") { // most words are such, and lead nowhere
		return nil
	}
	path := filepath.Join(folder, written)
	if f.isShared(physical(path)) && m.isWritten() {
		return fmt.Errorf("%s writes to %s, which is shared and not copied, so a trial would change your file; "+
			"--share is only for what the program reads", m.place(), m.spelling)
	}
	if e := f.entries[physical(path)]; e != nil && e.role == shared && e.Mode.IsDir() && m.isListedPlainly() {
		return fmt.Errorf("%s runs find on %s, which is shared, and find does not look behind the link that a trial "+
			"gets; write find -H there", m.place(), m.spelling)
	}
	if m.isLoose && !isSmallFile(path) {
		return nil
	}
	isProse := !strings.Contains(written, "/") && m.kind != command && m.kind != script
	if !strings.Contains(written, "..") || isProse || f.holds(path) {
		return nil
	}
	// Each part of the way must be there, as in ../run/../data.
	for _, part := range strings.Split(written, "/") {
		folder = filepath.Join(folder, part)
		info, err := os.Lstat(folder)
		switch {
		case err != nil && f.holds(folder): // a trial may make it
		case err != nil:
			f.search(m, filepath.Dir(folder), false)
			return nil
		case f.holds(folder):
		case isEnvironment(folder) && !isWithin(f.Working, folder):
			return f.add(folder, shared, m.place())
		case info.IsDir() && (folder != path || isWithin(f.Working, folder)):
			f.addPassage(folder)
		case f.isSystem(folder) || !info.IsDir() && !isWritable(folder) && !isSmallFile(folder):
			return f.add(folder, shared, m.place())
		case info.IsDir():
			return f.add(folder, copied, m.place())
		default: // a source may include its neighbours
			f.search(m, filepath.Dir(folder), false)
			return f.add(folder, copied, m.place())
		}
	}
	f.search(m, path, true)
	return nil
}

// search lets the entries of a folder count if something names them. A mere text does not open one such as /tmp.
func (f *follower) search(m mention, folder string, withFolders bool) {
	if f.holds(folder) {
		return
	}
	f.addPassage(folder)
	if m.kind != data || !isCommon(folder) || folder == filepath.Dir(f.Working) {
		f.searched[folder] = f.searched[folder] || withFolders
	}
}

// followAbsolute redirects a path to a copy, or refuses it, unless a write to it can destroy nothing.
func (f *follower) followAbsolute(m mention, written string) error {
	path := physical(filepath.Clean(written))
	isFixed := m.isCompiled() || m.kind == foreign
	switch rest, isInside := strings.CutPrefix(written, f.Working+"/"); {
	case isDevice(filepath.Clean(written)) || isDevice(path):
		return nil
	case isInside && !isFixed && !f.holds(path):
		return f.followRelative(m, f.Working, rest)
	case f.isShared(path):
		return f.followRelative(m, path, "")
	case m.kind == executable && isSource(strings.TrimRight(path, ".")):
		return nil // a compiler notes where its sources were
	case f.holds(path) && !isFixed:
		return f.redirect(m, path)
	case m.kind == executable && f.readInPlace[path] != "":
		return nil
	case f.holds(path) && !m.isOnlyRead() && (m.kind != foreign || isWithin(path, f.Working)):
		return f.refuse(m)
	case f.holds(path) && m.isOnlyRead():
		f.readInPlace[path] = m.place()
		return nil
	case f.holds(path), m.isLoose && !isSmallFile(path) && !f.isSmallFolder(path):
		return nil
	case m.kind == foreign && entering().MatchString(m.before) && !f.isBroad(path) && !f.isInstalled(path) &&
		len(List(path)) > 0 && isWritable(path):
		return f.refuse(m)
	case f.isAbove(path) && m.kind != executable:
		return f.followAbove(m, path)
	case f.isBroad(path), m.kind == foreign && StampAt(path).Mode.IsDir(), f.isInstalled(path) &&
		StampAt(path).Mode.IsDir():
		return f.protect(m, path)
	case f.isInstalled(path) && !m.isWritten():
		return nil
	}
	if m.kind == foreign && appending().MatchString(m.before) && !m.gathersResults() {
		f.launchersLogs = append(f.launchersLogs, path)
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && isStarted(m, path) &&
		!f.isProjectScript(path):
		return f.add(path, tool, m.place())
	case err == nil && !isWritable(path) && !info.IsDir():
		return f.add(path, tool, m.place())
	case err == nil && (!isWritable(path) || !info.IsDir() && !info.Mode().IsRegular()):
		return nil
	case f.hasNothingToLose(path):
		return f.followNew(m, path)
	case m.isOnlyRead():
		f.readInPlace[path] = m.place()
		return f.add(path, input, m.place())
	case m.kind == executable && f.entries[path] != nil && f.entries[path].role == input:
		return f.add(path, input, m.place())
	case m.kind == foreign && !m.isReplaced() && !m.gathersResults():
		return nil
	case isFixed:
		return f.refuse(m)
	}
	if err := f.add(path, copied, m.place()); err != nil {
		return err
	}
	return f.redirect(m, path)
}

// followAbove treats the full path of a folder above the working one as ".." is treated.
func (f *follower) followAbove(m mention, path string) error {
	switch {
	case m.kind == source && !m.isOnlyRead(), m.kind == foreign && entering().MatchString(m.before):
		return f.refuse(m)
	case m.kind == source, m.kind == foreign:
		return nil
	case m.kind == script && assigned().MatchString(m.before) && !strings.Contains(m.before, "export"):
		return nil // each use of the variable is followed
	}
	f.search(m, path, true)
	f.wholeWords[m.spelling] = !strings.HasSuffix(m.spelling, "/")
	return f.spell(m, m.spelling, path)
}

// isStarted reports whether a file with an execute bit is a program, which a whole tree may have by chmod -R.
func isStarted(m mention, path string) bool {
	isProgram := IsCompiled(path) || strings.HasPrefix(Text(path), "#!") ||
		(m.kind == command || m.kind == script) && starting().MatchString(m.before)
	return isProgram && !m.isWritten() && !m.isSourced()
}

var goingUp = text.Pattern(`(\$0|\$\{0|BASH_SOURCE|__file__).*(/\.\.|parent)|` +
	`dirname.*dirname.*(\$0|BASH_SOURCE|__file__)`)

// isProjectScript reports whether a script outside finds the project's top from its own place, so that only a copy of
// it works on the copy. One in a folder bin is a general tool.
func (f *follower) isProjectScript(path string) bool {
	top := filepath.Dir(path)
	for !isWithin(f.Working, top) {
		top = filepath.Dir(top)
	}
	isOwn := f.isAbove(top) || isWithin(path, physical(f.expand("~")))
	return isOwn && filepath.Base(filepath.Dir(path)) != "bin" && goingUp().MatchString(Text(path))
}

func isDevice(path string) bool {
	return isWithin(path, "/dev") && !isWithin(path, "/dev/shm") || isWithin(path, "/proc") || isWithin(path, "/sys")
}

func isSmallFile(path string) bool {
	const largest = 64 << 20
	stamp := StampAt(path)
	return stamp.Mode.IsRegular() && stamp.Size <= largest
}

func (s *Snapshot) isSmallFolder(path string) bool {
	const largest, most = 64 << 20, 2000
	if !StampAt(path).Mode.IsDir() || s.isBroad(path) || s.isInstalled(path) {
		return false
	}
	var size, count int64
	return s.walk(path, func(e *entry) error {
		size, count = size+e.Size, count+1
		if size > largest || count > most {
			return fs.SkipAll
		}
		return nil
	}) == nil
}

// protect refuses a write that cannot be redirected, if a pattern of its path matches a file with something to lose.
// Otherwise it watches the pattern.
func (f *follower) protect(m mention, pattern string) error {
	folder, isFixed := physical(existingPart(filepath.Dir(pattern))), m.isCompiled() && !m.isOnlyRead()
	willBeCopied := !isFixed && m.kind != foreign && !f.isBroad(folder) && !f.isInstalled(folder) && !f.isBroad(pattern)
	mayBeWritten := m.isReplaced() || isFixed
	if !mayBeWritten || willBeCopied || f.holds(folder) && !isFixed || isDevice(folder) {
		return nil
	}
	if top, _, _ := strings.Cut(strings.TrimPrefix(pattern, "/"), "/"); strings.ContainsAny(top, "*?[") ||
		m.kind == executable && "/"+top == pattern {
		return nil // such as "/%s", which is the end of a path
	}
	matches, _ := filepath.Glob(pattern) // a bad pattern matches nothing
	for _, folder := range slices.Clone(matches) {
		if entering().MatchString(m.before) {
			inside, _ := filepath.Glob(filepath.Join(folder, "*"))
			matches = append(matches, inside...)
		}
		for _, word := range m.copied() {
			inside, _ := filepath.Glob(filepath.Join(folder, filepath.Base(patternOf(f.expand(word)))))
			matches = append(matches, inside...)
		}
	}
	for _, path := range matches {
		if StampAt(path).Mode.IsRegular() && isWritable(path) && !f.hasNothingToLose(path) && !f.isShared(path) {
			m.spelling = path
			return f.refuse(m)
		}
	}
	if m.isReplaced() && !StampAt(pattern).Mode.IsDir() {
		f.watch(m, pattern)
	}
	return nil
}

var entering = text.Pattern(`(^|[\s;&(])(cd|pushd|-t)\s+["']?$`)

// hasNothingToLose reports whether a path is free, empty, or as an earlier trial left it.
func (f *follower) hasNothingToLose(path string) bool {
	now := StampAt(path)
	was, isOurs := f.history[path]
	return now == Stamp{} || now.Mode.IsRegular() && now.Size == 0 || isOurs && was == now
}

// followNew redirects an argument or a setting of the program, so that what is written there is compared.
// Scripts also name locks and counters, which must outlast a trial. Those are only watched.
func (f *follower) followNew(m mention, path string) error {
	folder := filepath.Dir(path)
	if !StampAt(folder).Mode.IsDir() || folder == "/" { // such as the end of a tag
		return nil
	}
	numbered, _ := filepath.Glob(path + "[._0-9-]*") // a bad pattern matches nothing
	isPrefix := m.kind == script && !m.isWritten() && slices.ContainsFunc(numbered, func(other string) bool {
		return StampAt(other).Mode.IsRegular() && !f.hasNothingToLose(other)
	})
	if m.kind != command && m.kind != data && !isPrefix {
		f.watch(m, path)
		f.watch(m, path+"[._0-9-]*")
		if m.isCompiled() {
			return f.protect(m, path+"*") // it may be the beginning of a name
		}
		return nil
	}
	f.addPassage(folder)
	longer, _ := filepath.Glob(path + "?*") // a bad pattern matches nothing
	for _, other := range longer {
		if StampAt(other).Mode.IsRegular() {
			if err := f.add(other, copied, m.place()); err != nil {
				return err
			}
		}
	}
	return f.spell(m, m.spelling, path)
}

func (f *follower) refuse(m mention) error {
	remedy := "write it as a relative path"
	if m.kind == foreign {
		remedy = "move that script into this folder"
	}
	return fmt.Errorf("%s names %s, so a trial could change your own files there. That path cannot be "+
		"redirected to a copy; %s or, if it is only read, give --share with its path", m.place(), m.spelling, remedy)
}
