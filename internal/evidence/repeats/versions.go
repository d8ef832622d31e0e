package repeats

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/statfile"
)

// version is the runs of one program, as far as anything shows.
type version struct {
	ends     map[outline.Place]*outline.Node // one interval of each place
	editions map[string]string               // by setup, since a problem may be sized in its source for each
	counts   map[string]outline.Outline      // by setup
	runs     []*account.Account
}

// ByProgram groups runs into programs, and versions of one. Runs belong together unless
// something shows that they differ: the main source's name, the lines on which loops
// begin or end, or, on one setup, the source's text or how often loops are entered. The
// places of one may be among those of the other, since a build may time fewer loops.
// Runs that have a record need no such guess.
func ByProgram(runs []*account.Account) (groups [][]*account.Account) {
	type kind struct {
		root           *outline.Node
		edition, setup string
	}
	var all []*version
	byRoot, byKind := map[outline.Place][]*version{}, map[kind]*version{}
	byRecord := map[string]*version{}
	for _, run := range runs {
		if name := run.Record.Version(); name != "" {
			if byRecord[name] == nil {
				byRecord[name] = &version{}
				all = append(all, byRecord[name])
			}
			byRecord[name].runs = append(byRecord[name].runs, run)
			continue
		}
		root := run.Outline.Root()
		key := kind{root: root, edition: run.Edition, setup: run.Key()}
		if byKind[key] == nil {
			v := closest(byRoot[root.Place], run)
			if v == nil {
				v = &version{
					ends: map[outline.Place]*outline.Node{}, editions: map[string]string{},
					counts: map[string]outline.Outline{},
				}
				all, byRoot[root.Place] = append(all, v), append(byRoot[root.Place], v)
			}
			v.absorb(run)
			byKind[key] = v
		}
		byKind[key].runs = append(byKind[key].runs, run)
	}
	for _, v := range all {
		groups = append(groups, v.runs)
	}
	return groups
}

// closest prefers, of the versions that a run may belong to, one with its text, or its counts, on some setup.
func closest(versions []*version, run *account.Account) (found *version) {
	for _, v := range versions {
		if !v.admits(run) {
			continue
		}
		if run.Edition != "" && slices.Contains(slices.Collect(maps.Values(v.editions)), run.Edition) {
			return v
		}
		for _, o := range v.counts {
			if countsAgree(o, run.Outline) {
				return v
			}
		}
		found = cmp.Or(found, v)
	}
	return found
}

func (v *version) admits(run *account.Account) bool {
	if known := v.editions[run.Key()]; known != run.Edition && known != "" && run.Edition != "" {
		return false
	}
	own, shared := map[outline.Place]bool{}, 0
	for _, n := range run.Outline {
		known := v.ends[n.Place]
		if own[n.Place] || known == nil {
			own[n.Place] = true
			continue
		}
		// The last line of a sequential loop is only the last that the runtime saw.
		if known.Type == n.Type && (n.Parent == nil || n.Type != statfile.TypeSequential) &&
			!outline.EndAlike(known, n) {
			return false
		}
		own[n.Place] = true
		shared++
	}
	fewer := min(len(own), len(v.ends))
	if sameSetup := v.counts[run.Key()]; sameSetup != nil {
		return shared == fewer && countsAgree(sameSetup, run.Outline)
	}
	return 10*shared >= 9*fewer // on another setup, a branch may go the other way
}

// countsAgree reports whether the places that two runs have are entered about as often.
// The steps to convergence may differ by a few.
func countsAgree(a, b outline.Outline) bool {
	const tolerance = 1.05
	inA, inB := entriesOf(a), entriesOf(b)
	for place, entries := range inA {
		if other, both := inB[place]; both && max(entries, other) > tolerance*min(entries, other) {
			return false
		}
	}
	return true
}

func entriesOf(o outline.Outline) map[outline.Place]float64 {
	entries := map[outline.Place]float64{}
	for _, n := range o {
		entries[n.Place] += float64(n.Count)
	}
	return entries
}

func (v *version) absorb(run *account.Account) {
	for _, n := range run.Outline {
		if known := v.ends[n.Place]; known == nil || known.EndLine == 0 {
			v.ends[n.Place] = n
		}
	}
	v.editions[run.Key()] = cmp.Or(v.editions[run.Key()], run.Edition)
	if len(run.Outline) > len(v.counts[run.Key()]) {
		v.counts[run.Key()] = run.Outline
	}
}
