package result

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

var (
	someDigits = text.Pattern(`\d+`)
	madeUp     = text.Pattern(`[._-][A-Za-z0-9]{6,10}(/|$|\.)`) // as by mktemp
	wordInName = text.Pattern(`^.([A-Z]?[a-z]+|[A-Z]+)[/.]?$`)
)

// counterpart finds a part among others. A file's name may hold the grid or a date, so its numbers may differ,
// and so may a part that is made up.
func counterpart(p Part, own, others []Part) int {
	named := func(name string) func(Part) bool { return func(other Part) bool { return other.Name == name } }
	if i := slices.IndexFunc(others, named(p.Name)); i >= 0 {
		return i
	}
	const mostLookedAt = 256
	best, mostShared := -1, -1
	for i, other := range others {
		if best >= 0 && i > best+mostLookedAt {
			break
		}
		if !areAlike(p.Name, other.Name) || slices.ContainsFunc(own, named(other.Name)) {
			continue
		}
		if shared := sharedNumbers(p.Name, other.Name); shared > mostShared {
			best, mostShared = i, shared
		}
	}
	return best
}

func areAlike(name, other string) bool {
	if withoutDigits(name) == withoutDigits(other) {
		return true
	}
	return madeUp().ReplaceAllString(name, "#") == madeUp().ReplaceAllString(other, "#") &&
		(hasNoWord(name, other) || hasNoWord(other, name))
}

// sharedNumbers counts those that two names have in the same places, such as the step beside a time of day.
func sharedNumbers(name, other string) (count int) {
	first, second := someDigits().FindAllString(name, -1), someDigits().FindAllString(other, -1)
	for i := range min(len(first), len(second)) {
		if first[i] == second[i] {
			count++
		}
	}
	return count
}

// hasNoWord reports whether a name has letters by chance where it is unlike another.
func hasNoWord(name, other string) bool {
	return slices.ContainsFunc(madeUp().FindAllString(name, -1), func(piece string) bool {
		return !strings.Contains(other, piece) && !wordInName().MatchString(piece)
	})
}
