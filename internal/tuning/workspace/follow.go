package workspace

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// The commands name scripts, Makefiles and sources, which name further files. Following those names
// finds what a trial may reach outside the working folder. A short text that nothing names may still be an
// input, or an old note that mentions anything. So it adds only small files and folders.

type follower struct {
	*Snapshot
	definitions  map[string]string
	isVarying    map[string]bool     // it is given several values
	alternatives map[string][]string // the values that it gets under a condition, or from the command
	simplified   map[string]string   // what each variable with a default has been written as
	isRead       map[string]bool
	isDefined    map[string]bool // the included files whose variables are known
	// searched has the folders outside whose entries count if something names them. It is true for those
	// that are named alone, as in -I.., whose folders count too.
	searched map[string]bool
	history  map[string]Stamp // of the files outside that earlier trials made
	texts    []string         // of the documents so far
}

func (s *Snapshot) followTexts() error {
	f := &follower{
		Snapshot: s, definitions: map[string]string{}, isRead: map[string]bool{},
		simplified: map[string]string{},
		isVarying:  map[string]bool{}, alternatives: map[string][]string{},
		isDefined: map[string]bool{}, searched: map[string]bool{}, history: s.readStrays(),
	}
	if err := f.addNeeded(); err != nil {
		return err
	}
	here := []string{s.Working}
	documents := []*document{{name: "the standard input", content: s.Input, kind: data, folders: here}}
	for _, line := range s.Commands {
		documents = append(documents, &document{name: "the command", content: line, kind: command, folders: here})
	}
	for len(documents) > 0 {
		f.narrowLogins(documents)
		for _, d := range documents {
			f.define(d)
			f.noteHabits(d)
		}
		slices.SortStableFunc(documents, func(a, b *document) int { return int(a.kind) - int(b.kind) }) // sources first
		for _, d := range documents {
			if err := d.mentions(f.followEach); err != nil {
				return err
			}
		}
		if err := f.addNamed(); err != nil {
			return err
		}
		documents = f.newlyNamed(f.isNamed)
		if documents == nil {
			documents = f.newlyNamed(mayBeInput)
		}
	}
	f.noteVariablesOfOthers()
	if err := f.checkPipes(); err != nil {
		return err
	}
	return f.addLibraries()
}

func (f *follower) follow(m mention) error {
	if set := assigned().FindStringSubmatch(m.before); set != nil && m.kind == script &&
		!refersTo(m.spelling, set[1]) {
		defer func() { f.definitions[set[1]] = m.spelling }() // for the lines that follow
	}
	if err := f.followVariable(m); err != nil {
		return err
	}
	if m.changesRepository() {
		return fmt.Errorf("%s runs git %s, which would change your own repository; leave that line out for the search",
			m.place(), m.spelling)
	}
	path := f.expand(m.spelling)
	f.noteWords(m, path)
	if m.isSourced() {
		f.defineIncluded(m, path)
	}
	isSystemsOwn := m.kind == executable && (strings.HasPrefix(m.spelling, "$TMPDIR") || m.spelling == "~")
	isCode := m.kind == executable && !strings.Contains(m.spelling, "/") && strings.HasPrefix(m.spelling, "$")
	if isSystemsOwn || isCode || strings.Contains(path, ":/") { // the entries of a list are followed where it is set
		return nil
	}
	if before, rest, _ := strings.Cut(path, "/"); strings.HasPrefix(path, "$") { // such as the folder of the script
		path = rest
		if strings.HasSuffix(before, "..") {
			path = "../" + rest
		}
	} else if strings.HasSuffix(strings.TrimRight(m.before, `"'`), ")") {
		path = strings.TrimPrefix(path, "/")
	}
	if temporaryIn().MatchString(m.before) && filepath.IsAbs(path) && !f.holds(physical(existingPart(path))) {
		return nil // the guard sees what is made there
	}
	isPartial := strings.Contains(path, "$") || strings.IndexAny(m.after, "*?%{") == 0
	isOwnName := isPartial && ownName().MatchString(path+m.after)
	if isPartial && filepath.IsAbs(path) && !(isOwnName && isCommon(filepath.Dir(path))) {
		if err := f.protect(m, patternOf(path+restOfWord().FindString(m.after))); err != nil {
			return err
		}
	}
	if isOwnName && filepath.IsAbs(path) && !f.holds(physical(existingPart(path))) {
		f.watch(m, patternOf(path+restOfWord().FindString(m.after)))
		return nil
	}
	if strings.IndexAny(m.after, "*?") == 0 && !filepath.IsAbs(path) {
		if err := f.followMatches(m, patternOf(path+restOfWord().FindString(m.after))); err != nil {
			return err
		}
	}
	if isPartial {
		path, _, _ = strings.Cut(path, "$")
		path = path[:strings.LastIndex(path, "/")+1]
	}
	switch {
	case filepath.IsAbs(path):
		return f.followAbsolute(m, path)
	case m.kind == foreign || path == "":
		return nil
	case !strings.Contains(path, "/") && (m.kind == command || m.kind == script && starting().MatchString(m.before)):
		if err := f.followProgram(m, path); err != nil {
			return err
		}
	}
	folders := m.folders
	if strings.Contains(path, "..") { // of several places, it is meant for those from which it leads to something
		leadsNowhere := func(folder string) bool { return !has(folder, path) }
		if some := slices.DeleteFunc(slices.Clone(folders), leadsNowhere); len(some) > 0 {
			folders = some
		}
	}
	for _, folder := range folders {
		if err := f.followRelative(m, folder, path); err != nil {
			return err
		}
	}
	if entered := filepath.Join(m.folders[0], path); m.kind != data && entering().MatchString(m.before) &&
		!slices.Contains(m.folders, entered) {
		m.folders = append(slices.Clip(m.folders), entered) // for the words that follow
	}
	return nil
}

var (
	sourcing = text.Pattern(`(^|[;&]\s*)\s*(-?s?include|\.|source)\s+["']?$`)
	// A name that no earlier run can have had.
	ownName     = text.Pattern(`^[^$]*\$(\$|\{?(SLURM_JOB_?ID|PBS_JOBID|LSB_JOBID))`)
	temporaryIn = text.Pattern(`\bmktemp\b[^;|&]*\s(-\w*p\s*|--tmpdir=)"?$`)
	restOfWord  = text.Pattern(`^[^\s'";,<>|&]*`)
	computed    = text.Pattern(`\$[\d@*]|\$\w+|\$\([^)]*\)?|\$?\{[^}]*\}?|%[\d.]*l?[a-z]|\$`)
)

// patternOf returns what matches a path whatever its computed parts are.
func patternOf(path string) string { return filepath.Clean(computed().ReplaceAllString(path, "*")) }

func (f *follower) noteWords(m mention, path string) {
	isProse := m.kind == executable && m.before+m.after != "" && !strings.ContainsAny(path, "./")
	if m.isLoose || isProse || m.kind == foreign && !filepath.IsLocal(path) {
		return
	}
	if m.isSourced() {
		f.sourced[filepath.Base(path)] = true
	}
	for part := range strings.SplitSeq(path, "/") {
		f.words[part], f.words[stemOf(part)+".*"] = true, true
	}
	if strings.HasSuffix(m.before, "*") || strings.HasSuffix(m.before, "%") {
		f.words["*"+path] = true
	}
}

var starting = text.Pattern(`(^|[;&|(@]|\b(then|do|else|exec|time))\s*$`)

// followProgram adds a script on PATH that a command starts, or one of the user's own that a script starts.
func (f *follower) followProgram(m mention, name string) error {
	found, err := exec.LookPath(name)
	if err != nil {
		return nil
	}
	path := physical(found)
	if f.holds(path) {
		return nil
	}
	f.programs[name] = path
	if f.isInstalled(path) || m.kind == script && (!isWithin(found, f.expand("~")) || IsCompiled(found)) {
		return nil
	}
	if f.isProjectScript(path) {
		return fmt.Errorf("%s starts %s, which works on the files around it, so a trial could change your own; start "+
			"it as %s, and trials get a copy", m.place(), name, f.Name(path))
	}
	return f.add(path, tool, "")
}

// addLibraries makes the shared ones in the user's home folder part of a search's inputs.
func (f *follower) addLibraries() error {
	for _, folder := range filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")) {
		libraries, _ := filepath.Glob(filepath.Join(f.resolve(folder), "*.so*")) // a bad pattern matches nothing
		for _, library := range libraries {
			path := physical(library)
			if !isWithin(path, physical(f.expand("~"))) || f.isInstalled(path) || f.holds(path) {
				continue
			}
			if err := f.add(path, input, "LD_LIBRARY_PATH"); err != nil {
				return err
			}
		}
	}
	return nil
}

// Names reports whether the commands, or the texts that they lead to, have the name of a file.
func (s *Snapshot) Names(name string) bool { return s.words[name] }

// isNamed reports whether the documents so far name a file. A source may also be named by what is made of it.
func (f *follower) isNamed(path string) bool {
	name := filepath.Base(path)
	return f.words[name] || f.words["*"+filepath.Ext(name)] && (isSource(name) || HasScriptEnding(name)) ||
		isSource(name) && f.words[stemOf(name)+".*"] ||
		isMakefile(name) && (f.words["make"] || f.words["gmake"] || f.words["$(MAKE)"])
}

// addNamed adds those entries of the searched folders that something names.
func (f *follower) addNamed() error {
	for folder, withFolders := range f.searched {
		children, _ := os.ReadDir(folder) // what cannot be read has none
		for _, child := range children {
			path := filepath.Join(folder, child.Name())
			if !f.isNamed(path) || f.holds(path) || child.IsDir() && (!withFolders || isWithin(f.Working, path)) {
				continue
			}
			if err := f.add(path, copied, "the folder "+f.Name(folder)); err != nil {
				return err
			}
		}
	}
	return nil
}

var (
	reportName = text.Pattern(`(?i)\.(log|out|err|patch|diff|d|[oe]\d+)$|^(output|error)$`)
	proseName  = text.Pattern(`(?i)\.(md|html|tex)$|^readme`) // no program follows the paths in such a text
)

// mayBeInput reports whether a file may be a short input, whose name the program computes.
func mayBeInput(path string) bool {
	const largest = 64 << 10
	stamp := StampAt(path)
	return stamp.Size <= largest && stamp.Mode&0o111 == 0 && !isSource(path) && !isMakefile(path) &&
		!HasScriptEnding(path) && !reportName().MatchString(filepath.Base(path))
}

// newlyNamed reads the files that pass a test, and have not been read.
func (f *follower) newlyNamed(passes func(path string) bool) (all []*document) {
	for _, e := range f.sorted() {
		path := cmp.Or(e.target, e.path)
		isWanted := e.role == tool || e.role == copied && !f.isRead[path] && passes(e.path) && f.holds(path)
		if !isWanted || f.isRead[path] || proseName().MatchString(filepath.Base(path)) {
			continue
		}
		f.isRead[path] = true
		d := &document{name: f.Name(e.path), content: Text(path), kind: data, folders: []string{filepath.Dir(path)}}
		d.isLoose = e.role != tool && !f.isNamed(e.path) && !f.words[stemOf(filepath.Base(path))]
		switch {
		case d.content == "" && !f.isRebuilt(path):
			d.content, d.kind = StringsOf(path)+upwardLibraries(path), executable
		case e.role == tool:
			d.kind = foreign
		case f.isSource(path):
			d.kind, d.content = source, withoutComments(path, d.content)
		case isScript(e), f.sourced[filepath.Base(path)]:
			d.kind = script
		}
		if !isMakefile(path) && d.folders[0] != f.Working {
			d.folders = append(d.folders, f.Working)
		}
		all = append(all, d)
	}
	return all
}

var scriptEndings = []string{".sh", ".mk", ".make", ".cmake", ".def", ".py", ".job", ".pbs", ".slurm", ".sbatch",
	".lsf"}

// HasScriptEnding reports whether a name is that of a script, which need not be executable.
func HasScriptEnding(path string) bool { return slices.Contains(scriptEndings, filepath.Ext(path)) }

func isScript(e *entry) bool {
	return isMakefile(e.path) || e.Mode&0o111 != 0 || HasScriptEnding(e.path) ||
		filepath.Base(e.path) == "CMakeCache.txt"
}

// isSource knows that a name such as make.def or paths.inc may also be that of a script's part.
func (s *Snapshot) isSource(path string) bool {
	return isSource(path) && !s.sourced[filepath.Base(path)] && !isMakefile(path)
}

// isRebuilt reports whether an executable of the user's will be made anew, so that the paths in it do not count.
func (f *follower) isRebuilt(path string) bool { return f.Builds && f.holds(path) }
