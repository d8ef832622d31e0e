package program

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// withoutTwins leaves out each unit that is an earlier one under another name, as through a link from another
// folder. One with a module stays, since other units may have taken that from it.
func withoutTwins(units []*syntax.Unit) (kept []*syntax.Unit) {
	byName := map[string][]*syntax.Unit{}
	for _, u := range units {
		name := u.File.OwnName
		isTwin := slices.ContainsFunc(byName[name], func(other *syntax.Unit) bool { return readAlike(u, other) })
		if !isTwin || u.HasModule {
			kept, byName[name] = append(kept, u), append(byName[name], u)
		}
	}
	return kept
}

// readAlike reports whether two units of one text have the same macros, includes and modules.
func readAlike(a, b *syntax.Unit) bool {
	return slices.Equal(a.File.Flags.Macros, b.File.Flags.Macros) && a.LacksFiles == b.LacksFiles &&
		slices.Equal(a.Used, b.Used) &&
		slices.EqualFunc(a.Includes, b.Includes, func(a, b *syntax.File) bool { return a.OwnName == b.OwnName })
}
