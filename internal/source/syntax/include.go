package syntax

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/forms"
)

// include finds a file that a line names, where the compiler does: beside that line's file unless the
// name is in angle brackets, and then in the folders of -I. It returns nil if there is none.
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
	folders := u.File.Flags.Folders
	if u.File.Language != dvm.C {
		folders = slices.Concat([]string{top}, folders)
	}
	if isQuoted {
		folders = slices.Concat([]string{here}, folders)
	}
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
