package syntax

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// include finds a file that a line names: beside that line's file, or where -I usually leads.
// It returns nil if the file is not available, or lies too deep.
func (u *Unit) include(open Opener, at Span, name string, depth int) *File {
	if depth >= deepestInclude {
		u.refuse(at, fmt.Sprintf("includes are nested more than %d deep", deepestInclude))
		return nil
	}
	name = strings.ReplaceAll(name, `\`, "/")
	here, top := path.Dir(at.File.Name), path.Dir(u.File.Name)
	for _, folder := range []string{here, top, path.Join(top, "include"), path.Join(top, "../include")} {
		f := open(path.Join(folder, name))
		if f == nil {
			continue
		}
		if !slices.Contains(u.Includes, f) {
			f.Language = u.File.Language // whatever its extension
			u.Includes = append(u.Includes, f)
			u.spent -= len(f.Text)
		}
		return f
	}
	return nil
}
