package search

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Many programs print nothing that would show a wrong change. So nothing that takes a build is delivered
// until probes have compared its arrays with the baseline's, or else its output could be compared.

// compareArrays returns what is known of a candidate's, and the verdict that this gives its changes, or "".
func (s *searcher) compareArrays(c store.Candidate) (*store.Check, Verdict) {
	check, baseline := store.Check{Verdict: store.Unknown}, s.baseline()
	if s.Builds != nil && s.Builds.Arrays != nil && s.err == nil && baseline != nil {
		var err error
		check, err = s.Builds.Arrays(s.ctx, s.runProbed, baseline.Candidate, c)
		s.err = cmp.Or(s.err, err)
	}
	hasNoLoops := check.Loops == 0 && s.program() != nil && s.program().Main != nil
	mayDoOtherWork := check.ByLastValues || hasNoLoops && len(c.Variant.Only(edit.UserPatch)) > 0
	switch {
	case check.Verdict == store.Different && !check.IsOfGrid:
		return &check, Wrong
	case check.Verdict != store.Unknown:
	case !s.comparesOutput(), mayDoOtherWork && !s.Lab.Coverage().HasValues && !s.Lab.Coverage().IsByCheck:
		return &check, Unchecked
	}
	return &check, ""
}

func (s *searcher) comparesOutput() bool {
	coverage := s.Lab.Coverage()
	return coverage.IsByCheck || coverage.Compared != nil
}

func (s *searcher) runProbed(r store.Request) (*store.Trial, error) {
	if s.roomLeaving(0) == 0 {
		return nil, s.err
	}
	s.submit(r)
	s.drain()
	if s.err != nil {
		return nil, s.err
	}
	all := s.Lab.Trials()
	return all[len(all)-1], nil
}

// checkDecision takes back one that would keep changes whose arrays are wrong.
func (s *searcher) checkDecision(d *Decision, c store.Candidate) {
	before, after := s.program(), s.sources(c.Variant).Program()
	if before != nil && after != nil && len(after.StaleReads()) > len(before.StaleReads()) { // on any grid
		d.Verdict = Wrong
		d.Arrays = &store.Check{Verdict: store.Different, Reason: "a loop then reads edges that are not renewed"}
		return
	}
	if check, verdict := s.compareArrays(c); verdict != "" {
		d.Verdict, d.Arrays = verdict, check
	}
}

// improveSoundly takes the steps again without a patch that is found wrong only at their end, since all their times
// were those of another program.
func (s *searcher) improveSoundly() {
	s.improve()
	patches := s.lead.Only(edit.UserPatch)
	s.step = store.OfArrays
	s.checkWinner()
	isDropped := func(c edit.Change) bool {
		return slices.Contains(patches.Names(), c.Name()) && !slices.Contains(s.lead.Names(), c.Name())
	}
	if s.err != nil || !slices.ContainsFunc(patches, isDropped) {
		return
	}
	rejections := slices.DeleteFunc(s.result.Decisions, func(d Decision) bool {
		return !slices.ContainsFunc(d.Changes, isDropped)
	})
	builds := *s.Builds
	builds.Patches = slices.DeleteFunc(slices.Clone(builds.Patches), isDropped)
	s.Builds, s.result.Decisions, s.lead, s.serial = &builds, rejections, nil, nil
	s.fitQuestionTo(nil)
	s.improveSoundly()
}

// checkWinner drops changes from the winner, the latest first, until what is left is sound. A change is to blame if
// the winner is sound without it.
func (s *searcher) checkWinner() {
	s.checkPatches()
	for s.err == nil && s.Builds != nil {
		s.result.Arrays = nil
		winner := s.winner()
		if winner == nil || s.baseline() == nil {
			return
		}
		isRebuilt := len(winner.Variant.Built()) > 0
		if !isRebuilt && (s.comparesOutput() || winner.Key() == s.baseline().Key()) {
			return
		}
		check, verdict := s.compareArrays(winner.Candidate)
		if !isRebuilt { // a wrong program is often fastest where it is most wrong
			check.IsOfGrid = check.Verdict == store.Different
		}
		if verdict == "" || !isRebuilt || s.err != nil {
			s.result.Arrays = check
			return
		}
		s.reject(winner.Candidate, s.culprits(winner.Candidate, verdict), check, verdict)
	}
}

// checkPatches takes back those that make the result wrong on some grid, though the winner may have another.
func (s *searcher) checkPatches() {
	patches := s.lead.Only(edit.UserPatch)
	wrong := s.where(func(t *store.Trial) bool {
		return t.Difference != nil && t.Trying == nil && t.Variant.Only(edit.UserPatch).Key() == patches.Key()
	})
	if len(patches) == 0 || len(wrong) == 0 || s.best() == nil {
		return
	}
	there := store.Candidate{Choice: wrong[0].Choice, Variant: patches}
	if check, verdict := s.compareArrays(there); verdict == Wrong {
		s.reject(s.best().Candidate, s.culprits(there, verdict), check, verdict)
	}
}

// culprits returns the changes of the first decision after which a candidate's arrays are no longer sound.
func (s *searcher) culprits(c store.Candidate, verdict Verdict) store.Variant {
	built := c.Variant.Built()
	if verdict == Unchecked {
		return built
	}
	for count := len(built); ; {
		first := count - 1
		for first > 0 && isEdit(built[first]) && isEdit(built[first-1]) { // they were tried together
			first--
		}
		if first == 0 {
			return built[:count]
		}
		if _, verdict := s.compareArrays(store.Candidate{Choice: c.Choice, Variant: built[:first]}); verdict == "" {
			return built[first:count]
		}
		count = first
	}
}

func isEdit(c edit.Change) bool { return slices.Contains(edit.SourceKinds, c.Kind) }

// reject takes some changes out of both builds, and runs the candidate without them.
func (s *searcher) reject(c store.Candidate, changes store.Variant, check *store.Check, verdict Verdict) {
	isRejected := func(c edit.Change) bool {
		return slices.Contains(changes.Names(), c.Name()) || isEdit(c) && len(changes.Only(edit.UserPatch)) > 0
	}
	for i, d := range s.result.Decisions {
		if slices.ContainsFunc(d.Changes, isRejected) && (d.Verdict.IsKept() || d.Changes.IsSerial()) {
			s.result.Decisions[i].Verdict, s.result.Decisions[i].Arrays = verdict, check
		}
	}
	without := func(v store.Variant) store.Variant { return slices.DeleteFunc(slices.Clone(v), isRejected) }
	s.lead, s.serial = without(s.lead), without(s.serial)
	if !s.serial.IsSerial() {
		s.serial = nil
	}
	rest := store.Candidate{Choice: c.Choice, Variant: without(c.Variant)}
	if rest.Variant.IsSerial() == c.Variant.IsSerial() && !s.isTried(rest, 1) && s.room() > 0 {
		s.run(store.Request{Candidate: rest, Purpose: store.Search})
	}
}

// dependsOnGrid reports whether the winner's grid alone changes what the program computes.
func (s *searcher) dependsOnGrid() bool { return s.result.Arrays != nil && s.result.Arrays.IsOfGrid }
