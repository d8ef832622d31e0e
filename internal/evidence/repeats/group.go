package repeats

import (
	"maps"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/outline"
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

// version is the runs of one program, as far as their outlines show.
type version struct {
	root   *outline.Node
	places map[outline.Place]bool
	runs   []*account.Account
}

// ByProgram groups runs whose roots have the same source and lines, and where the
// places of one are among those of the other: a build may time fewer loops, and a
// branch may not be taken.
func ByProgram(runs []*account.Account) (groups [][]*account.Account) {
	var all []*version
	byRoot, byOutline := map[outline.Place][]*version{}, map[*outline.Node]*version{}
	for _, run := range runs {
		root := run.Outline.Root()
		v := byOutline[root]
		if v == nil {
			v = versionOf(run.Outline)
			if i := slices.IndexFunc(byRoot[root.Place], v.resembles); i >= 0 {
				v = byRoot[root.Place][i].absorb(v)
			} else {
				all, byRoot[root.Place] = append(all, v), append(byRoot[root.Place], v)
			}
			byOutline[root] = v
		}
		v.runs = append(v.runs, run)
	}
	for _, v := range all {
		groups = append(groups, v.runs)
	}
	return groups
}

func versionOf(o outline.Outline) *version {
	v := &version{root: o.Root(), places: map[outline.Place]bool{}}
	for _, n := range o {
		v.places[n.Place] = true
	}
	return v
}

func (v *version) resembles(other *version) bool {
	if !outline.EndAlike(v.root, other.root) {
		return false
	}
	shared := 0
	for place := range v.places {
		if other.places[place] {
			shared++
		}
	}
	return 10*shared >= 9*min(len(v.places), len(other.places))
}

func (v *version) absorb(other *version) *version {
	maps.Copy(v.places, other.places)
	return v
}

// AreRepeats reports whether there are runs, and all have one program and one setup.
func AreRepeats(runs []*account.Account) bool {
	return len(BySetup(runs)) == 1 && len(ByProgram(runs)) == 1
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
