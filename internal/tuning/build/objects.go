package build

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/patch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

var compilersError = text.Pattern(`(?m)^([^\s:]+):\d+:(?:\d+:)?(?: fatal error| error|\n(?:.*\n){1,5}Error)`)

// notCompiled returns a source whose old object is still there, though a build should have compiled it, or "".
// A script without set -e links that object after an error, and a Makefile may have no rule for it.
func notCompiled(c *workspace.Copy, v store.Variant, calls []Compilation, printed string) string {
	tried := patchedAndLinked(c, v, calls, printed)
	for _, call := range calls {
		if call.IsSeen && slices.Contains(call.Words, "-c") && !slices.Contains(call.Words, "-o") {
			tried = append(tried, call.Words...)
		} else if i := slices.Index(call.Words, "-o"); call.IsSeen && i >= 0 && i+1 < len(call.Words) {
			tried = append(tried, call.Words[i+1])
		}
	}
	for _, m := range compilersError().FindAllStringSubmatch(printed, -1) {
		tried = append(tried, m[1])
	}
	newest := map[string]int64{}
	for name, stamp := range workspace.List(c.Root) {
		if stem, isObject := strings.CutSuffix(filepath.Base(name), ".o"); isObject {
			newest[stem] = max(newest[stem], stamp.Modified)
		}
	}
	for _, word := range tried {
		if (store.IsSource(word) || filepath.Ext(word) == ".o") &&
			newest[stemOf(filepath.Base(word))] == longAgo.UnixNano() {
			return word
		}
	}
	return ""
}

// notLinked returns an executable that is still the old one, though a call of dvm should have written it, or "".
func notLinked(c *workspace.Copy, calls []Compilation) string {
	for _, call := range calls {
		if !call.IsSeen || len(call.Words) < 2 || !linking().MatchString(call.Words[0]) ||
			slices.Contains(call.Words, "-c") {
			continue
		}
		output := stemOf(call.Words[len(call.Words)-1])
		if i := slices.Index(call.Words[:len(call.Words)-1], "-o"); i >= 0 {
			output = call.Words[i+1]
		}
		if workspace.StampAt(filepath.Join(c.Folder, call.Folder, output)).Modified == longAgo.UnixNano() {
			return output
		}
	}
	return ""
}

var linking = text.Pattern(`^(c|f|(c|cxx|f)link)$`)

// patchedAndLinked returns the sources that the user's patches change, also through an include, and whose objects the
// commands of a build name.
func patchedAndLinked(c *workspace.Copy, v store.Variant, calls []Compilation, printed string) (names []string) {
	files, err := patch.Apply(v.Only(edit.UserPatch), c.Original)
	if err != nil || len(files.Changed) == 0 {
		return nil
	}
	named := map[string]bool{}
	for _, word := range strings.Fields(printed) {
		named[filepath.Base(word)] = true
	}
	for _, call := range calls {
		for _, word := range call.Words {
			named[filepath.Base(word)] = true
		}
	}
	for _, listed := range slices.Sorted(maps.Keys(workspace.List(c.Root))) {
		path := filepath.Join(c.Root, listed)
		if !store.IsSource(listed) || !named[stemOf(filepath.Base(listed))+".o"] {
			continue
		}
		for changed := range files.Changed {
			if c.NameOf(path) == changed ||
				dvm.IsInclude(changed) && strings.Contains(workspace.Text(path), filepath.Base(changed)) {
				names = append(names, c.NameOf(path))
			}
		}
	}
	return names
}
