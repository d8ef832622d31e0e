package ask

import (
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

var digits, punctuation = text.Pattern(`[0-9]+`), text.Pattern(`[^\pL0-9]+`)

// ByNumber orders versions by the numbers in their names, if they differ in nothing else and come as a shell expands
// v*: v1 v10 v2. It reports whether that moved any.
func ByNumber(versions []compare.Input) bool {
	var names, bare []string // most locales sort without the punctuation
	for _, v := range versions {
		if digits().ReplaceAllString(v.Path, "0") != digits().ReplaceAllString(versions[0].Path, "0") {
			return false
		}
		names = append(names, v.Path)
		bare = append(bare, strings.ToLower(punctuation().ReplaceAllString(v.Path, "")))
	}
	if !slices.IsSorted(names) && !slices.IsSorted(bare) || slices.IsSortedFunc(names, text.CompareNaturally) {
		return false
	}
	slices.SortStableFunc(versions, func(a, b compare.Input) int { return text.CompareNaturally(a.Path, b.Path) })
	return true
}
