package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// document is a text that may name files.
type document struct {
	name    string
	content string
	kind    documentKind
	isLoose bool     // nothing names it, so it may be unused
	folders []string // that its relative paths may begin in
}

type documentKind uint8

const (
	command    documentKind = iota
	script                  // or a Makefile, or a part of one
	data                    // that the program may read
	source                  // only its strings count, and they cannot be rewritten
	executable              // likewise
	foreign                 // a script outside, of which there is no copy
)

// isCompiled reports whether only the strings of the document count, and nothing can rewrite them.
func (d *document) isCompiled() bool { return d.kind == source || d.kind == executable }

// mention is a path as a document has it.
type mention struct {
	*document
	line     int
	spelling string
	before   string // on its line
	after    string
}

func (m mention) place() string {
	if m.kind == command || m.kind == executable {
		return m.name
	}
	return fmt.Sprintf("line %d of %s", m.line, m.name)
}

var (
	// A word may have variables of the shell or of make.
	pathWord = text.Pattern(`("\$\{?\w+\}?"/|\\ |\$\(\w+\)|\$\{\w+\}|[^\s'"` + "`" +
		`;:,()<>{}|&=*?%#\\\x00-\x1f])+`)
	namedVariable = text.Pattern(`^=\$[^\s'";&|<>]+`)
	restOfPath    = text.Pattern(`^[^'"$*%;<>|&\r]*`)
	flagPrefix    = text.Pattern(`^(-[A-Za-z]|@|-)[./~$]`)
	quoted        = text.Pattern(`"[^"]*"|'[^']*'`)
	scriptRemark  = text.Pattern(`^\s*(#[^A-Z$!]|alias )`)
)

// mentions calls visit for each word that may be a path.
func (d *document) mentions(visit func(m mention) error) error {
	reach := 100 // or else a long line of data takes its length squared
	if d.kind == command || d.kind == script || d.kind == foreign {
		reach = 1000
	}
	begun := "" // a command that goes on in this line
	for i, line := range strings.Split(d.content, "\n") {
		if d.isComment(line) {
			continue
		}
		earlier := begun[max(len(begun)-reach, 0):]
		begun = ""
		if head, goesOn := strings.CutSuffix(line, `\`); goesOn && (d.kind == script || d.kind == foreign) {
			begun = earlier + head
		}
		searched, done := line, 0
		if d.kind == source {
			searched = onlyStrings(line)
		} else if code, _, _ := strings.Cut(line, " # "); d.kind == script && !strings.ContainsAny(code, `"'`) {
			searched = code
		}
		for _, at := range pathWord().FindAllStringIndex(searched, -1) {
			from := at[0]
			if flag := flagPrefix().FindStringSubmatch(line[from:at[1]]); flag != nil {
				from += len(flag[1])
			}
			if from < done {
				continue
			}
			done = d.endOfPath(line, from, at[1])
			m := mention{document: d, line: i + 1, spelling: line[from:done]}
			m.before, m.after = earlier+line[max(from-reach, 0):from], line[done:min(done+reach, len(line))]
			if err := visit(m); err != nil {
				return err
			}
		}
	}
	return nil
}

// endOfPath lets a word go on past blanks, commas and the like, where that leads to something that exists.
func (d *document) endOfPath(line string, from, to int) int {
	const longest, separators = 4096, " =,"
	line = line[:min(to+longest, len(line))]
	if to == len(line) || !strings.ContainsRune(separators, rune(line[to])) || !strings.Contains(line[from:to], "/") ||
		!strings.ContainsAny(line[from:from+1], `/~$."`) {
		return to
	}
	if variable := namedVariable().FindString(line[to:]); variable != "" { // as in Re=$RE
		return to + len(variable)
	}
	expand := func(word string) string {
		if strings.HasPrefix(word, "../") {
			return filepath.Join(d.folders[0], word)
		}
		return os.ExpandEnv(strings.Replace(word, "~/", "$HOME/", 1))
	}
	end := to + len(strings.TrimRight(restOfPath().FindString(line[to:]), " "))
	longer := expand(line[from:end])
	existing := existingPart(longer)
	if !filepath.IsAbs(longer) || len(existing) <= len(expand(line[from:to])) {
		return to
	}
	if rest := strings.TrimPrefix(longer, existing); strings.ContainsAny(rest, separators) && len(rest) < end-to {
		end -= len(rest) - strings.IndexAny(rest, separators)
	}
	return end
}

func (d *document) isComment(line string) bool {
	// A batch system reads lines such as #SBATCH -o FILE.
	return (d.kind == script || d.kind == foreign) && scriptRemark().MatchString(line)
}

var (
	inC     = text.Pattern(`"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'|(?s:/\*.*?\*/)|//.*`)
	inFree  = text.Pattern(`"[^"\n]*"|'[^'\n]*'|!.*`)
	inFixed = text.Pattern(`(?m)^[cC*].*|^     !|"[^"\n]*"|'[^'\n]*'|!.*`)
)

// withoutComments keeps the lines of a source where they are. An include may be in any language, and is left whole.
func withoutComments(path, content string) string {
	pattern := map[dvm.Language]func() *regexp.Regexp{
		dvm.C: inC, dvm.FreeFortran: inFree, dvm.FixedFortran: inFixed,
	}[dvm.LanguageOf(path)]
	if pattern == nil || dvm.IsInclude(path) && !strings.Contains(content, "#") {
		return content
	}
	return pattern().ReplaceAllStringFunc(content, func(piece string) string {
		if piece[0] == '"' || piece[0] == '\'' {
			return piece
		}
		return strings.Repeat("\n", strings.Count(piece, "\n"))
	})
}

// onlyStrings blanks all of a line of source but for its strings, or leaves a line that includes a file.
func onlyStrings(line string) string {
	if strings.Contains(line, "#include") {
		return line
	}
	kept := []byte(strings.Repeat(" ", len(line)))
	for _, at := range quoted().FindAllStringIndex(line, -1) {
		copy(kept[at[0]:], line[at[0]:at[1]])
	}
	return string(kept)
}

var (
	appending = text.Pattern(`(>>|\btee -a)\s*["']?$`)
	replacing = text.Pattern(`(>|\s-o|\btee|\bof=)\s*["']?$|(^|[\s;&|@(-])(mv|rm|strip)\s[^;&|<]*$`)
	copying   = text.Pattern(`(^|[\s;&|@(-])(cp|mv|ln|install|rsync)\s([^;&|<]*)$`)
	lastWord  = text.Pattern(`^[^\s;&|]*\s*($|[;&|#]|\d?>)`)
	reading   = text.Pattern(`(?i)\binclude\b|"rb?"|O_RDONLY|action\s*=\s*['"]read['"]`)
)

// isReplaced reports whether the line shows that a command destroys what the path holds.
func (m mention) isReplaced() bool {
	return !m.isCompiled() && !appending().MatchString(m.before) && replacing().MatchString(m.before) ||
		m.copied() != nil
}

// isWritten reports whether it does that, or appends.
func (m mention) isWritten() bool {
	return m.isReplaced() || !m.isCompiled() && appending().MatchString(m.before)
}

var (
	passingOn = text.Pattern(`(\b(cat|tail|head)\s[^;&|<]+|\$[@*]"?\s*)>>\s*["']?$|\btee -a\s*["']?$`)
	// An argument of the program, an archive, or the target of a copy in Python.
	asOutput = text.Pattern(`(\bdvm run\s.*\s[^-\s]\S*\s+|\s\./\S+\s+|` +
		`\btar\s+-?c\w*f\s+|shutil\.\w+\(.*,\s*)["']?$`)
	openedToWrite = text.Pattern(`^["']\s*,\s*["'][wa]b?["']`)
	logName       = text.Pattern(`(?i)log[^/]*$`)
)

// gathersResults reports whether a script puts a file or the program's output at the path. A launcher's own
// notes in its log are harmless.
func (m mention) gathersResults() bool {
	return passingOn().MatchString(m.before) && !logName().MatchString(m.spelling) ||
		asOutput().MatchString(m.before) || openedToWrite().MatchString(m.after)
}

var (
	gitCommand = text.Pattern(`(^|[;&|(@]|\b(then|do))\s*git\s+(-C\s+\S+\s+)?$`)
	gitChange  = text.Pattern(`^(commit|add|checkout|switch|stash|reset|restore|clean|` +
		`pull|push|merge|apply|rm|mv|tag)$`)
	gitsListing = text.Pattern(`^\s*(list|show|-l|--(list|points-at|contains|merged|sort))\b`)
	wordsEnd    = text.Pattern("^\\s*($|[|)`;>])")
)

// changesRepository reports whether a word is such a command of git, which finds the user's own above the copy.
func (m mention) changesRepository() bool {
	onlyLists := (m.spelling == "tag" || m.spelling == "stash") && gitsListing().MatchString(m.after) ||
		m.spelling == "tag" && wordsEnd().MatchString(m.after)
	return !onlyLists && (m.kind == command || m.kind == script && !isMakefile(m.name)) &&
		gitChange().MatchString(m.spelling) &&
		gitCommand().MatchString(m.before)
}

// copied returns the words that a command such as cp puts at the path, or nil.
func (m mention) copied() []string {
	if command := copying().FindStringSubmatch(m.before); command != nil && !m.isCompiled() &&
		lastWord().MatchString(m.after) {
		return strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(command[3]))
	}
	return nil
}

// isSourced reports whether a script or a Makefile includes the path.
func (m mention) isSourced() bool { return m.kind == script && sourcing().MatchString(m.before) }

// isOnlyRead reports whether a line of source shows that.
func (m mention) isOnlyRead() bool {
	return m.kind == source && reading().MatchString(m.before+" "+m.after)
}

func isSource(name string) bool { return dvm.LanguageOf(name) != dvm.NoLanguage || dvm.IsInclude(name) }

func isMakefile(path string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(path)), "makefile")
}

func stemOf(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

var plainFind = text.Pattern(`\bfind\s+(["']?[^-\s]\S*\s+)*["']?$`)

// isListedPlainly reports whether find begins at the word, and would not follow a link there.
func (m mention) isListedPlainly() bool {
	return plainFind().MatchString(m.before) && !strings.HasSuffix(m.spelling, "/")
}
