package syntax

import (
	"fmt"
	"testing"
)

func TestWhereFortranFindsAnInclude(t *testing.T) {
	files := map[string]*File{}
	for name, content := range map[string]string{
		"n.h": "n = 1", "inc/n.h": "n = 2", "src/n.h": "n = 3", "same/n.h": "n = 1", "inc/all.h": "include 'n.h'",
	} {
		files[name] = NewFile(name, content)
	}
	for _, c := range []struct {
		source, include string
		folders         []string
		want            string // the last file that is read, and the number of gaps
	}{
		{"a.f90", "n.h", nil, "n.h 0"},
		{"a.f90", "n.h", []string{"inc"}, "inc/n.h 0"},
		{"a.f90", "inc/all.h", nil, "n.h 0"},
		{"src/a.f90", "n.h", nil, "src/n.h 1"},
		{"src/a.f90", "n.h", []string{"src"}, "src/n.h 0"},
		{"same/a.f90", "n.h", nil, "same/n.h 0"},
	} {
		source := NewFile(c.source, "include '"+c.include+"'\nend")
		source.Flags.Folders = c.folders
		u := Read([]*File{source}, func(name string) *File { return files[name] })[0]
		if got := fmt.Sprint(u.Includes[len(u.Includes)-1].Name, " ", len(u.Gaps)); got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}
