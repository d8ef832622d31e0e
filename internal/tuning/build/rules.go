package build

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// What the text of the Makefiles shows of a build.

// MakeUses reports whether some Makefile of a copy has the value of a variable in it.
func MakeUses(c *workspace.Copy, variable string) bool {
	return someMakefileHas(c, regexp.MustCompile(`\$[({]`+variable+`[)}]`))
}

// MakeWrites reports whether one may put that value into a file, which a run may read.
func MakeWrites(c *workspace.Copy, variable string) bool {
	return someMakefileHas(c, regexp.MustCompile(`\$[({]`+variable+`[)}].*[^2]>\s*[^&/\s]`))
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

// madeWith returns the paths of the files whose rules use one of some variables.
func madeWith(c *workspace.Copy, variables []dvm.Variable) (paths []string) {
	listing, targets := workspace.List(c.Root), map[string]bool{}
	for _, content := range makefileTexts(c, listing) {
		for _, rule := range wholeRule().FindAllStringSubmatch(content, -1) {
			uses := func(v dvm.Variable) bool {
				return strings.Contains(rule[2], "$("+v.Name+")") || strings.Contains(rule[2], "${"+v.Name+"}")
			}
			for target := range strings.FieldsSeq(rule[1]) {
				name := filepath.Base(expanded(target, content))
				targets[name] = targets[name] || slices.ContainsFunc(variables, uses)
			}
		}
	}
	for name, stamp := range listing {
		if targets[filepath.Base(name)] && stamp.Mode.IsRegular() && workspace.Text(filepath.Join(c.Root, name)) != "" {
			paths = append(paths, filepath.Join(c.Root, name))
		}
	}
	return paths
}

var wholeRule = text.Pattern(`(?m)^([^\s#=:][^#=:\n]*):[^=\n].*((?:\n\t.*)+)`)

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
				names = append(names, filepath.Base(expanded(word, content)))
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
