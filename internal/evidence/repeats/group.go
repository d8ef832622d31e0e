package repeats

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// BySetup groups runs that were given the same, in the order of their setups.
func BySetup(runs []*account.Account) (groups [][]*account.Account) {
	bySetup := func(a, b *account.Account) int { return a.Compare(b.Setup) }
	for _, run := range slices.SortedStableFunc(slices.Values(runs), bySetup) {
		if last := len(groups) - 1; last < 0 || bySetup(groups[last][0], run) != 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], run)
	}
	return groups
}

// AreRepeats reports whether there are runs, and all have one program and one setup.
func AreRepeats(runs []*account.Account) bool {
	return len(BySetup(runs)) == 1 && len(ByProgram(runs)) == 1
}

// AreVersions reports whether some sets of runs look like the history of a program. All are whole and have one main
// source. They are three sets or more that share their setups, or one set of as many versions on one setup.
func AreVersions(sets [][]*account.Account) bool {
	const fewest = 3
	all := slices.Concat(sets...)
	isStranger := func(run *account.Account) bool {
		return run.Flaw != "" || run.Outline.Root().Place.File != all[0].Outline.Root().Place.File
	}
	if slices.ContainsFunc(all, isStranger) {
		return false
	}
	setups := len(BySetup(all))
	if len(sets) == 1 {
		return setups == 1 && len(ByProgram(all)) >= fewest
	}
	configurations := 0
	for _, runs := range sets {
		configurations += len(BySetup(runs))
	}
	// The parts of one study have few setups in common, and single runs that are alike may be repeats.
	isShared := setups == 1 || configurations > len(sets) && 3*configurations >= 2*setups*len(sets)
	return len(sets) >= fewest && isShared && (len(all) > configurations || len(ByProgram(all)) > 1)
}

// AreRivals reports whether some sets of runs are better compared than swept: each has
// one setup, and either all have as many cores or no two are the same program.
func AreRivals(sides [][]*account.Account) bool {
	var firsts []*account.Account
	for _, runs := range sides {
		if len(BySetup(runs)) > 1 {
			return false
		}
		firsts = append(firsts, runs[0])
	}
	scaled := slices.ContainsFunc(firsts, func(run *account.Account) bool { return run.Cores() != firsts[0].Cores() })
	return !scaled || len(ByProgram(firsts)) == len(sides)
}
