package build

import (
	"path/filepath"
	"regexp"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// The assignments of a Makefile, and those of make's command line, override the environment.

var (
	makefileName   = text.Pattern(`(?i)^(gnu)?make(file|conf|defs?)?($|[._-])|\.(mk|mak|make)$`)
	programsEnding = text.Pattern(`(?i)\.(sh|bash|py|pl|c|cpp|cdv|f|f90|for|fdv)$`)
)

// IsMakefile reports whether a file has the name of one, or of a part of one.
func IsMakefile(path string) bool {
	return makefileName().MatchString(filepath.Base(path)) && !programsEnding().MatchString(path)
}

var (
	includeLine   = text.Pattern(`(?m)^ *[-s]?include[ \t]+(.*)`)
	makesVariable = text.Pattern(`\$[({]\w+[)}]`)
)

// makefilesIn returns the last names of those of a copy, with what they include, and with the targets of links.
func makefilesIn(c *workspace.Copy, listing workspace.Listing) map[string]bool {
	names := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		path, err := filepath.EvalSymlinks(filepath.Join(c.Root, name))
		if err != nil || names[filepath.Base(path)] && !IsMakefile(name) {
			return
		}
		names[filepath.Base(path)] = true
		for _, m := range includeLine().FindAllStringSubmatch(workspace.Text(path), -1) {
			for included := range strings.FieldsSeq(m[1]) {
				pattern := makesVariable().ReplaceAllString(filepath.Base(included), "*")
				for other := range listing {
					isMatch, _ := filepath.Match(pattern, filepath.Base(other)) // a bad pattern matches nothing
					if isMatch && pattern != "*" && !IsMakefile(other) {
						add(other)
					}
				}
			}
		}
	}
	for name := range listing {
		if IsMakefile(name) {
			add(name)
		}
	}
	return names
}

// steeredMakefile gives some variables other values. What the Makefile adds to them stays.
func steeredMakefile(content string, variables []dvm.Variable, relocate func(string) string) string {
	escape := strings.NewReplacer("$", "$$", "#", `\#`)
	for _, v := range variables {
		assignment := regexp.MustCompile(`(?m)^((?:[^\s#:=][^\n#:=]*:[ \t]*| *)` + // it may be for one target
			`(?:(?:export|override|private) +)*` + v.Name + `[ \t]*[:?!]*=[ \t]*|` +
			`\t[ \t]*` + v.Name + `(?:[ \t]+[:?]*|[:?]+)=[ \t]*)` + // no recipe has that form
			`(?:\\\r?\n|[^\r\n])*`)
		content = assignment.ReplaceAllStringFunc(content, func(line string) string {
			if strings.Contains(line, "$("+v.Name+")") || strings.Contains(line, "${"+v.Name+"}") {
				return line
			}
			start := strings.Replace(assignment.FindStringSubmatch(line)[1], "!=", "=", 1) // the value is no command
			return start + escape.Replace(relocate(v.Value))
		})
	}
	return content
}

var makesCall = text.Pattern(`(?m)^.*(\bg?make|\$[({]MAKE[)}])\s(\\\r?\n|.)*=(\\\r?\n|.)*|` +
	`^\t.*=.*(\bdvm|\$[({]DVM[)}])\s.*`)

// steeredCalls does the same with the command lines of make in a Makefile or a script, and of dvm in a recipe.
func steeredCalls(content string, variables []dvm.Variable) string {
	return makesCall().ReplaceAllStringFunc(content, func(line string) string {
		for _, v := range variables {
			line = withValue(line, v)
		}
		return line
	})
}

// withValue does the same with a command that gives a variable a plain word.
func withValue(line string, v dvm.Variable) string {
	assignment := regexp.MustCompile(`(^|\s)` + v.Name + `=(?:[\w.+-]+|"[^"${]*"|'[^'{]*')($|[\s;])`)
	return assignment.ReplaceAllString(line,
		"${1}"+v.Name+"="+strings.ReplaceAll(shellescape.Quote(v.Value), "$", "$$")+"${2}")
}
