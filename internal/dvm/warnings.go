package dvm

import (
	"slices"
	"strings"
)

// How the warnings of a reader begin that has left some of a file's bytes out.
const (
	WarnSalvaged   = "salvaged "
	WarnDamagedEnd = "the end of the file is damaged: "
	WarnIgnored    = "ignored "
)

// WarnOtherNames ends one more.
const WarnOtherNames = "names after the host name were ignored"

// WarnSecondRun ends the warning about ignored bytes that begin like a file.
const WarnSecondRun = ": they are another run, so two files were concatenated, and only the first is read"

// TellsOfDroppedData reports whether a warning is one of those.
func TellsOfDroppedData(warning string) bool {
	return slices.ContainsFunc([]string{WarnSalvaged, WarnDamagedEnd, WarnIgnored}, func(beginning string) bool {
		return strings.HasPrefix(warning, beginning)
	}) || strings.HasSuffix(warning, WarnOtherNames)
}

// WarnOtherSplit is for a run that goes between classic and DVMH.
const WarnOtherSplit = "classic files count user and I/O time by matrix column, and DVMH files by row, " +
	"so time will be split differently between program, runtime and I/O"
