package workspace

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var (
	variableUse = text.Pattern(`\$\((\w+)\)|\$\{(\w+)\}|\$(\w+)`)
	assignment  = text.Pattern(`(?m)(?:^|[\s;])(\w+)[ \t]*[:?]?=[ \t]*["']?([^\s;'"#]+)`)
	assigned    = text.Pattern(`(?:^|[\s;])(\w+)[ \t]*[:?]?=[ \t]*["']?$`)
	withDefault = text.Pattern(`\$\{(\w+):?([-=?])([^{}]*|\$\{\w+\}[^{}]*)\}`)
	ifUnset     = text.Pattern(`(?m)^(\w+)[ \t]*\?=.*`)
	parentCall  = text.Pattern(`\$\((shell +)?dirname "?(\$PWD|\$\((PWD|CURDIR|pwd)\))"?\)`)
	conditional = text.Pattern(`^\s|\b(then|else)\b|&&|\|\||\)\s`)
	isList      = text.Pattern(`^(LD_|DYLD_)?(LIBRARY_|C|MAN|PYTHON)?PATH$`)
	gitTop      = text.Pattern(`\$\((shell +)?git (-C (\$\([^()]*\)|"\$\([^()]*\)"|\S+) )?` +
		`rev-parse --show-toplevel[^()]*\)|` +
		"`git rev-parse --show-toplevel[^`]*`")

	momentInName = text.Pattern(`(/[\w.-]*)\$\(date [^()]*%[sSNT][^()]*\)`)

	inRecipe   = text.Pattern(`\$\$([A-Z{])`) // a variable of the shell, as a Makefile writes it
	phonyLine  = text.Pattern(`(?m)^\.PHONY.*`)
	anyRule    = text.Pattern(`(?m)^[^\s.%#][^=\n]*:([^=]|$)`)
	sideTarget = text.Pattern(`(?m)^((?:un)?install|dist|release|backup|deploy|\w*clean\w*) *:[^=\n]*\n((?:\t.*\n?)+)`)

	identifier       = text.Pattern(`[A-Za-z_]\w*`)
	variableLookup   = text.Pattern(`(?:\$?(?i:env|environ|getenv)[[({.]["']?|\$[({]?)(\w+)`) // as in Perl or awk
	batchVariable    = text.Pattern(`^(SLURM|PBS|LSB)_`)
	changingVariable = text.Pattern(`^(_|PWD|OLDPWD|SHLVL|PATH|HOME|TERM|TMPDIR|DISPLAY|HOSTNAME|USER|SSH_.*)$`)
)

// simplify writes the other forms of a variable in a script as what they will give.
func (f *follower) simplify(d *document) {
	if d.isCompiled() || d.kind == data {
		return
	}
	d.content = withDefault().ReplaceAllStringFunc(d.content, func(use string) string {
		m := withDefault().FindStringSubmatch(use)
		if isDigit := m[1][0] <= '9'; isDigit && !strings.ContainsAny(m[3], "/~$") { // an argument of the script
			return "${" + m[1] + "}"
		}
		isAssigned := f.definitions[m[1]] != "" || strings.Contains(d.content, m[1]+"=") &&
			!strings.Contains(d.content, m[1]+"="+use) && !strings.Contains(d.content, m[1]+`="`+use)
		if m[2] == "?" || os.Getenv(m[1]) != "" || isAssigned {
			f.simplified[use] = "${" + m[1] + "}"
		} else {
			f.simplified[use] = m[3]
		}
		return f.simplified[use]
	})
	d.content = ifUnset().ReplaceAllStringFunc(d.content, func(line string) string {
		if os.Getenv(ifUnset().FindStringSubmatch(line)[1]) != "" {
			return ""
		}
		return line
	})
	if isMakefile(d.name) {
		d.content = f.withoutSideTargets(d.content)
	}
	d.content = momentInName().ReplaceAllString(d.content, "${1}$$$$") // no earlier run can have had it either
	d.content = strings.ReplaceAll(d.content, "${0%/*}", ".")
	d.content = parentCall().ReplaceAllString(d.content, "..")
	d.content = strings.ReplaceAll(d.content, "$(dir $(CURDIR))", "../")
	top := f.Working
	for top != filepath.Dir(top) && !has(top, ".git") {
		top = filepath.Dir(top)
	}
	if d.kind == foreign || !has(top, ".git") {
		return
	}
	d.content = gitTop().ReplaceAllStringFunc(d.content, func(call string) string { // git would find the user's own
		if top != f.Working {
			f.addPassage(top)
		}
		f.spellings[call] = top
		way, _ := filepath.Rel(f.Working, top) // both are absolute
		return way
	})
}

// withoutSideTargets blanks the recipes of a Makefile's targets such as install, if nothing asks for them.
func (f *follower) withoutSideTargets(content string) string {
	rest := phonyLine().ReplaceAllString(content, "")
	return sideTarget().ReplaceAllStringFunc(content, func(rule string) string {
		name := sideTarget().FindStringSubmatch(rule)[1]
		before, after, _ := strings.Cut(rest, rule)
		isFirst := !anyRule().MatchString(before)
		if isFirst || f.words[name] || slices.Contains(strings.Fields(before+after), name) {
			return rule
		}
		return strings.Repeat("\n", strings.Count(rule, "\n"))
	})
}

// define notes the variables that a document sets. The first value that may lead anywhere is taken.
func (f *follower) define(d *document) {
	if d.isCompiled() {
		return
	}
	f.noteVariables(d)
	f.simplify(d)
	for line := range strings.Lines(d.content) {
		if d.isComment(line) {
			continue
		}
		for _, m := range assignment().FindAllStringSubmatch(line, -1) {
			name, value := m[1], m[2]
			if refersTo(value, name) {
				continue
			}
			f.definitions[name] = cmp.Or(f.definitions[name], value)
			f.isVarying[name] = f.isVarying[name] || d.kind != data && value != f.definitions[name]
			mayBeSkipped := d.kind == command || d.kind == script && conditional().MatchString(line)
			if mayBeSkipped && !slices.Contains(f.alternatives[name], value) {
				f.alternatives[name] = append(f.alternatives[name], value)
			}
		}
	}
}

// followEach follows a word with each value that the variable at its beginning may have.
func (f *follower) followEach(m mention) error {
	const deepest = 5
	word := strings.Trim(m.spelling, `"`)
	for range deepest {
		use := variableUse().FindString(word)
		if use == "" || !strings.HasPrefix(word, use) {
			break
		}
		name := strings.Trim(use, "$(){}")
		usual := f.definitions[name]
		for _, value := range f.alternatives[name] {
			f.definitions[name] = value
			err := f.follow(m)
			f.definitions[name] = usual
			if err != nil {
				return err
			}
		}
		word = usual
	}
	return f.follow(m)
}

// defineIncluded notes the variables of an included file before the lines that use them, and those of its own includes.
func (f *follower) defineIncluded(m mention, path string) {
	if strings.HasPrefix(path, "$") { // such as the folder of the script
		_, path, _ = strings.Cut(path, "/")
	}
	for _, folder := range m.folders {
		file := path
		if !filepath.IsAbs(path) {
			file = filepath.Join(folder, path)
		}
		if f.isDefined[file] || f.isSystem(file) {
			continue
		}
		f.isDefined[file] = true
		d := &document{content: Text(file), kind: script, folders: append([]string{filepath.Dir(file)}, m.folders...)}
		f.define(d)
		d.mentions(func(inner mention) error { // it cannot fail
			if inner.isSourced() {
				f.defineIncluded(inner, f.expand(inner.spelling))
			}
			return nil
		})
	}
}

func refersTo(value, name string) bool {
	return strings.Contains(value, "$"+name) || strings.Contains(value, "${"+name+"}")
}

// expand fills in the variables of a word, as far as they are known. Within a path, one with several values is not.
func (f *follower) expand(word string) string {
	const deepest, longest = 5, 4096
	word = strings.NewReplacer(`"`, "", `\ `, " ").Replace(word)
	word = inRecipe().ReplaceAllString(word, "$$$1")
	for depth := 0; depth < deepest && len(word) < longest && strings.ContainsAny(word, "$~"); depth++ {
		if word == "~" || strings.HasPrefix(word, "~/") {
			word = "$HOME" + word[1:]
		}
		word = variableUse().ReplaceAllStringFunc(word, func(use string) string {
			name := strings.Trim(use, "$(){}")
			if f.isVarying[name] && !strings.HasPrefix(word, use) || isList().MatchString(name) {
				return use
			}
			if name == "PWD" || name == "CURDIR" {
				return "."
			}
			return cmp.Or(f.definitions[name], os.Getenv(name), use)
		})
	}
	return word
}

// BuildVariables returns the names of those in the environment that commands, Makefiles and scripts use.
func (c *Copy) BuildVariables() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(c.snapshot.ofBuild)) {
		if c.snapshot.ofBuild[name] {
			names = append(names, name)
		}
	}
	return names
}

// noteVariables notes those of the environment that a text names. A script has many ways to use one, such as ifdef.
func (f *follower) noteVariables(d *document) {
	uses := identifier
	if d.kind == data {
		uses = variableLookup
	}
	for line := range strings.Lines(d.content) {
		if d.isComment(line) {
			continue
		}
		for _, m := range uses().FindAllStringSubmatch(line, -1) {
			name := m[len(m)-1]
			if d.isLoose && batchVariable().MatchString(name) { // it may be the job that runs this search
				continue
			}
			if value, isSet := os.LookupEnv(name); isSet && !changingVariable().MatchString(name) {
				f.variables[name] = value
				isUsed := d.kind != foreign && (!d.isLoose || isMakefile(d.name)) // an idle script may have secrets
				f.ofBuild[name] = f.ofBuild[name] || isUsed && !batchVariable().MatchString(name)
			}
		}
	}
}

var installedPackages = text.Pattern(`(^|/)(\.\w|(site|dist)-packages/|node_modules/)`)

// noteVariablesOfOthers does so for the scripts that nothing names, since a name may be computed or imported.
func (f *follower) noteVariablesOfOthers() {
	for path, e := range f.entries {
		if e.role == copied && e.Mode.IsRegular() && !f.isRead[path] && isScript(e) &&
			!installedPackages().MatchString(f.Name(path)) {
			f.noteVariables(&document{name: f.Name(path), content: Text(path), kind: script, isLoose: true})
		}
	}
}

// followVariable follows the value of one in the environment, if a string in a program is its name.
func (f *follower) followVariable(m mention) error {
	isString := m.kind == source || m.kind == executable && m.before+m.after == "" ||
		m.kind == script && strings.HasSuffix(m.name, ".py")
	value := os.Getenv(m.spelling)
	if !isString || value == "" || changingVariable().MatchString(m.spelling) ||
		m.kind == executable && !filepath.IsAbs(value) {
		return nil
	}
	f.variables[m.spelling] = value
	variable := &document{name: "the variable " + m.spelling, content: value, kind: command, folders: m.folders}
	return variable.mentions(f.follow)
}
