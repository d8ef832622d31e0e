package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

// redirect notes the shortest beginning of a word that leads into a copy. If that is a variable, its value is
// rewritten where it is set.
func (f *follower) redirect(m mention, path string) error {
	parts := strings.SplitAfter(m.spelling, "/")
	for count := 1; count <= len(parts); count++ {
		spelling := strings.TrimSuffix(strings.Join(parts[:count], ""), "/")
		expanded := f.expand(spelling)
		if !filepath.IsAbs(expanded) || !f.holds(physical(filepath.Clean(expanded))) {
			continue
		}
		if use := variableUse().FindString(spelling); use == strings.Trim(spelling, `"`) {
			name := strings.Trim(use, "$(){}")
			spelling = expanded
			if defined := f.definitions[name]; defined != "" {
				spelling = defined
			}
		}
		return f.spell(m, spelling, physical(filepath.Clean(expanded)))
	}
	return f.spell(m, m.spelling, path)
}

// varyingTail returns the end of a path from the first part, after its beginning, that has a variable of the scripts.
// The value that is known of one is only a guess, so that end stays as it is written.
func (f *follower) varyingTail(spelling string) string {
	for at := strings.Index(spelling, "/"); at >= 0; {
		part, _, goesOn := strings.Cut(spelling[at+1:], "/")
		name := strings.Trim(variableUse().FindString(part), "$(){}")
		if strings.Contains(part, "$") && (f.definitions[name] != "" || os.Getenv(name) == "") {
			return spelling[at:]
		}
		if !goesOn {
			break
		}
		at += len(part) + 1
	}
	return ""
}

// varyingDefinition returns one with such an end, if a path begins with its variable, or with one that is made of that.
func (f *follower) varyingDefinition(spelling string) string {
	const deepest = 5
	for range deepest {
		word := strings.TrimLeft(spelling, `"`)
		use := variableUse().FindString(word)
		if use == "" || !strings.HasPrefix(word, use) {
			break
		}
		spelling = f.definitions[strings.Trim(use, "$(){}")]
		if f.varyingTail(spelling) != "" {
			return spelling
		}
	}
	return ""
}

// spell notes what is to stand for some text in a copy.
func (f *follower) spell(m mention, spelling, path string) error {
	spelling = strings.TrimSuffix(spelling, "/")
	if defined := f.varyingDefinition(spelling); defined != "" && filepath.IsAbs(f.expand(defined)) {
		spelling, path = defined, physical(filepath.Clean(f.expand(defined)))
	}
	tail := f.varyingTail(spelling)
	head := f.expand(strings.TrimSuffix(spelling, tail))
	if tail != "" && filepath.IsAbs(head) && filepath.Join(physical(head), f.expand(tail)) == path {
		path, f.tails[spelling] = physical(head), tail
		if !f.holds(path) {
			f.addPassage(existingPart(path))
		}
	}
	if known := f.spellings[spelling]; known != "" && known != path { // its variable has another value here
		return f.refuse(m)
	}
	f.spellings[spelling] = path
	for written, simple := range f.simplified {
		if rest, begins := strings.CutPrefix(spelling, simple); begins && simple != "" {
			f.spellings[written+rest], f.tails[written+rest] = path, f.tails[spelling]
		}
	}
	return nil
}
