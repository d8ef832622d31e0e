package dvm

import (
	"path"
	"slices"
	"strings"
)

// Language is that of a source file.
type Language uint8

// The languages that DVM compiles.
const (
	NoLanguage Language = iota
	FixedFortran
	FreeFortran
	C // or C++
)

// LanguageOf tells the language by a name's extension, as compilers do.
func LanguageOf(name string) Language {
	switch strings.ToLower(path.Ext(name)) {
	case ".fdv", ".f", ".ftn", ".for", ".hpf":
		return FixedFortran
	case ".f90", ".f95", ".f03", ".f08":
		return FreeFortran
	case ".cdv", ".c", ".h", ".cpp", ".cc", ".cxx", ".hpp":
		return C
	}
	return NoLanguage
}

// DialectOf returns the name of the dialect that an extension stands for, or "" for plain C and Fortran.
func DialectOf(name string) string {
	switch strings.ToLower(path.Ext(name)) {
	case ".cpp", ".cc", ".cxx", ".hpp":
		return "C++"
	case ".hpf":
		return "HPF"
	}
	return ""
}

// IsFortran reports whether the language is Fortran in either form.
func (l Language) IsFortran() bool { return l == FixedFortran || l == FreeFortran }

// IsInclude reports whether a name has an extension that included files usually have.
func IsInclude(name string) bool {
	endings := []string{".inc", ".fi", ".fh", ".h90", ".cmn", ".com", ".def"}
	return slices.Contains(endings, strings.ToLower(path.Ext(name)))
}
