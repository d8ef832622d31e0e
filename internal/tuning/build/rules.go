package build

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// What the text of the Makefiles shows of a build.

// MakeUses reports whether some Makefile of a copy has the value of a variable in it.
func MakeUses(c *workspace.Copy, variable string) bool {
	return someMakefileHas(c, regexp.MustCompile(`\$[({]`+variable+`[)}]`))
}

var gitsListing = text.Pattern(`\bgit ls-files\b`)

// ListsFilesWithGit reports whether one asks a repository for them.
func ListsFilesWithGit(c *workspace.Copy) bool { return someMakefileHas(c, gitsListing()) }

var wholeSearch = text.Pattern(`\bfind\s+(\./?|\$[({](CURDIR|PWD)[)}])\s+-(i?name|type)\b[^\n]*\*\.[cfCF]`)

// SearchesAllFolders reports whether one takes its sources from wherever they lie below its own folder.
func SearchesAllFolders(c *workspace.Copy) bool { return someMakefileHas(c, wholeSearch()) }

var ruleLine = text.Pattern(`(?m)^([^\s#=:][^#=:\n]*):([^=;\n][^;\n]*)(;|\n\t)`)

// generatedSources returns the paths of those that a rule of a Makefile makes from another file.
func generatedSources(c *workspace.Copy) (paths []string) {
	listing := workspace.List(c.Root)
	var rules [][]string
	for _, content := range makefileTexts(c, listing) {
		rules = append(rules, ruleLine().FindAllStringSubmatch(content, -1)...)
	}
	for name, stamp := range listing {
		makes := func(rule []string) bool {
			from, _, _ := strings.Cut(strings.TrimSpace(rule[2]), " ")
			from = strings.Replace(filepath.Base(from), "%", stemOf(filepath.Base(name)), 1)
			_, hasOrigin := listing[filepath.Join(filepath.Dir(name), from)]
			return slices.ContainsFunc(strings.Fields(rule[1]), func(target string) bool {
				target = filepath.Base(target)
				return target == filepath.Base(name) || target == "%"+filepath.Ext(name) && hasOrigin
			})
		}
		if stamp.Mode.IsRegular() && store.IsSource(name) && slices.ContainsFunc(rules, makes) {
			paths = append(paths, filepath.Join(c.Root, name))
		}
	}
	return paths
}

// madeWith returns the paths of the files whose rules may use one of some variables: by name, through other variables,
// or in a template or a script.
func madeWith(c *workspace.Copy, variables []dvm.Variable) (paths []string) {
	listing, targets := workspace.List(c.Root), map[string]bool{}
	texts, byName := makefileTexts(c, listing), map[string][]string{}
	for name, stamp := range listing {
		if stamp.Mode.IsRegular() && !IsMakefile(name) {
			byName[filepath.Base(name)] = append(byName[filepath.Base(name)], filepath.Join(c.Root, name))
		}
	}
	uses := usesOf(variables, strings.Join(texts, "\n"))
	for _, content := range texts {
		isUsedIn := func(word string) bool {
			return slices.ContainsFunc(byName[filepath.Base(launch.Expanded(word, content))],
				func(path string) bool { return uses.MatchString(workspace.Text(path)) })
		}
		for _, rule := range wholeRule().FindAllStringSubmatch(content, -1) {
			isMadeWith := uses.MatchString(rule[2]) || slices.ContainsFunc(strings.Fields(rule[2]), isUsedIn)
			for target := range strings.FieldsSeq(rule[1]) {
				name := filepath.Base(launch.Expanded(target, content))
				targets[name] = targets[name] || isMadeWith
			}
		}
	}
	for name, isMadeWith := range targets {
		if isMadeWith && !madeByCompiler().MatchString(name) {
			paths = append(paths, slices.DeleteFunc(byName[name], workspace.IsCompiled)...)
		}
	}
	return paths
}

var definition = text.Pattern(`(?m)^\s*(?:export +|override +)*(\w+)\s*[:+?!]*=(.*)`)

// usesOf matches some variables where a text takes their values, and those that Makefiles make of them.
func usesOf(variables []dvm.Variable, makefiles string) *regexp.Regexp {
	var names []string
	for _, v := range variables {
		names = append(names, v.Name)
	}
	for {
		uses, known := regexp.MustCompile(`(\$[({]?|["'])(`+strings.Join(names, "|")+`)\b`), len(names)
		for _, m := range definition().FindAllStringSubmatch(makefiles, -1) {
			if uses.MatchString(m[2]) && !slices.Contains(names, m[1]) {
				names = append(names, m[1])
			}
		}
		if len(names) == known {
			return uses
		}
	}
}

var wholeRule = text.Pattern(`(?m)^([^\s#=:][^#=:\n]*):((?:[^=\n].*)?(?:\n\t.*)+)`)

// makesFileWith reports whether a file of the copy depends on a program by some rule. A variable may stand for either.
func makesFileWith(c *workspace.Copy, program string) bool {
	listing := workspace.List(c.Root)
	isData := map[string]bool{}
	for name, stamp := range listing {
		isData[filepath.Base(name)] = stamp.Mode.IsRegular() && stamp.Mode&0o111 == 0 &&
			!madeByCompiler().MatchString(name)
	}
	for _, content := range makefileTexts(c, listing) {
		namesOf := func(words string) (names []string) {
			for word := range strings.FieldsSeq(words) {
				names = append(names, filepath.Base(launch.Expanded(word, content)))
			}
			return names
		}
		for _, rule := range ruleLine().FindAllStringSubmatch(content, -1) {
			if slices.Contains(namesOf(rule[2]), filepath.Base(program)) &&
				slices.ContainsFunc(namesOf(rule[1]), func(name string) bool { return isData[name] }) {
				return true
			}
		}
	}
	return false
}

func someMakefileHas(c *workspace.Copy, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(makefileTexts(c, workspace.List(c.Root)), pattern.MatchString)
}

func makefileTexts(c *workspace.Copy, listing workspace.Listing) (texts []string) {
	makefiles := makefilesIn(c, listing)
	for name := range listing {
		if makefiles[filepath.Base(name)] {
			texts = append(texts, workspace.Text(filepath.Join(c.Root, name)))
		}
	}
	return texts
}
