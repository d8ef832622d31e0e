package syntax

import "strings"

// Flags are those of the compiler that change what a file says. A macro that they do not name may
// still be defined in some build, so an #if that tests it stays undecided.
type Flags struct {
	Folders []string // of -I, named as files are
	Macros  []Macro  // of -D and -U, in their order
}

// Macro is a -D or a -U.
type Macro struct {
	Name        string // with its parameters, if it has any
	Value       string
	IsUndefined bool
}

// commands returns the macros as a file of #define and #undef lines.
func (f Flags) commands() *File {
	var lines strings.Builder
	for _, m := range f.Macros {
		command := "#define "
		if m.IsUndefined {
			command = "#undef "
		}
		lines.WriteString(command + strings.Join(strings.Fields(m.Name+" "+m.Value), " ") + "\n")
	}
	return NewFile("flags.h", lines.String())
}
