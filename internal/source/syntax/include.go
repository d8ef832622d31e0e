package syntax

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/forms"
)

// include finds a file that a line names, where the compiler does. It returns nil if there is none.
//
// Advice is better with a likely file than with none, so it then looks where -I usually leads, and notes a gap.
func (u *Unit) include(open Opener, at Span, name string, isQuoted bool, depth int) *File {
	if depth >= deepestInclude {
		u.refuse(at, fmt.Sprintf("includes are nested more than %d deep", deepestInclude))
		return nil
	}
	if name == "mpi.h" || name == "mpif.h" { // DVM needs their folder in -I, but they are known without their text
		return nil
	}
	name = strings.ReplaceAll(name, `\`, "/")
	here, top := path.Dir(at.File.Name), path.Dir(u.File.Name)
	folders, sure := u.searchPath(here, name, isQuoted)
	searched := len(folders)
	if !u.isStandard(name) {
		folders = slices.Concat(folders, []string{here, top, path.Join(top, "include"), path.Join(top, "../include")})
	}
	for i, folder := range folders {
		f := open(path.Join(folder, name))
		if f == nil {
			continue
		}
		if i >= searched {
			u.Gaps = append(u.Gaps, NewGap(GuessedInclude, folder, at))
		} else if i >= sure && folder != "." {
			if rival := open(name); rival != nil && rival.Text != f.Text {
				u.Gaps = append(u.Gaps, NewGap(Overloaded, name, at))
			}
		}
		if !slices.Contains(u.Includes, f) {
			f.Language = u.File.Language // whatever its extension
			u.Includes = append(u.Includes, f)
			u.spent -= len(f.Text)
			u.checkLineEnds(f)
		}
		return f
	}
	return nil
}

// searchPath returns the folders in which to look for an include, and for how many of them that is sure. In
// Fortran, DVM looks in those of -I unless the name has a slash, and then in the working folder, which is not known:
// it is likely to be that of the source, or the top one.
func (u *Unit) searchPath(here, name string, isQuoted bool) (folders []string, sure int) {
	given, own := u.File.Flags.Folders, []string{path.Dir(u.File.Name), here}
	switch {
	case u.File.Language != dvm.C && strings.Contains(name, "/"):
		return slices.Concat(own, given), 0
	case u.File.Language != dvm.C:
		return slices.Concat(given, own), len(given)
	case isQuoted:
		return slices.Concat([]string{here}, given), len(given) + 1
	}
	return given, len(given)
}

// isStandard reports whether a header or a module is known without its text.
func (u *Unit) isStandard(name string) bool {
	return forms.New(u.File.Language, forms.Header, name).IsListed()
}

// lack notes a header or a module that was not found, and returns its gap unless it is a standard one.
func (u *Unit) lack(cause Cause, name string, at Span) *Gap {
	if u.isStandard(name) {
		u.Headers = append(u.Headers, name)
		return nil
	}
	u.LacksFiles = true
	return NewGap(cause, name, at)
}
