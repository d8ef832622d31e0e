package search

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// tryPatches checks the arrays of each patch that pays at once, since all later steps build on it.
func (s *searcher) tryPatches() {
	if s.Builds == nil {
		return
	}
	for i, patch := range s.Builds.Patches {
		holder, d := s.best(), Decision{Verdict: NotTried}
		challenger := store.Candidate{Variant: s.withPatch(i)}
		s.fitQuestionTo(challenger.Variant)
		if holder != nil {
			challenger.Choice = s.gridFor(challenger.Variant, holder.Choice)
			d = s.contest([]string{patch.Name()}, holder, challenger, true)
		}
		d.Changes, d.Replaced = lacking(challenger.Variant, s.lead), lacking(s.lead, challenger.Variant)
		if d.Verdict.IsKept() {
			challenger.Choice = d.Trial.Choice
			s.checkDecision(&d, challenger)
		}
		if d.Verdict.IsKept() {
			s.lead = challenger.Variant
			s.result.Decisions = slices.DeleteFunc(s.result.Decisions, func(earlier Decision) bool {
				return len(lacking(earlier.Changes, d.Changes)) == 0
			})
		}
		s.fitQuestionTo(s.lead)
		s.decide(d)
	}
}

// withPatch returns a patch on top of those that are kept. One that does not apply there is another way to make the
// same change, and goes alone, or else it is part of a series.
func (s *searcher) withPatch(i int) store.Variant {
	all := store.Variant(s.Builds.Patches)
	for _, v := range []store.Variant{s.lead.With(all[i]), {all[i]}} {
		if s.Builds.Applies == nil || s.Builds.Applies(v) {
			return v
		}
	}
	return slices.Clone(all[:i+1])
}

// lacking returns the changes of a variant that another does not have.
func lacking(v, other store.Variant) store.Variant {
	return slices.DeleteFunc(slices.Clone(v), func(c edit.Change) bool {
		return slices.Contains(other.Names(), c.Name())
	})
}

// gridFor returns a choice, unless a variant's patches distribute the arrays along another number of axes.
func (s *searcher) gridFor(v store.Variant, usual dvm.Choice) dvm.Choice {
	before, after := s.program(), s.sources(v).Program()
	if before == nil || after == nil || before.Axes() == after.Axes() && len(before.Directives) > 0 {
		return usual
	}
	if plan := s.plan(v, func(*store.Trial) bool { return false }, 1); len(plan.Next) > 0 {
		return plan.Next[0].Choice
	}
	return usual
}

func (s *searcher) tryAllEdits() {
	if s.Builds == nil || s.Builds.Edits == nil {
		return
	}
	if edits := s.Builds.Edits(s.lead.Only(edit.UserPatch)); len(edits) > 0 {
		s.tryEdits(edits)
	}
}

// tryEdits tries them together, and in halves only if that fails or is slower.
func (s *searcher) tryEdits(edits store.Variant) {
	d := s.try(edits, false)
	if d.Verdict.IsKept() || d.Verdict == NotTried || len(edits) == 1 {
		s.decide(d)
		return
	}
	s.tryEdits(edits[:len(edits)/2])
	s.tryEdits(edits[len(edits)/2:])
}

// flags returns those of DVM's compiler that may pay, the likelier first. Both are about regions.
func (s *searcher) flags() (all []edit.Change) {
	p, best := s.program(), s.best()
	if s.Builds == nil || best == nil || p != nil && !p.Uses("region") {
		return nil
	}
	flag := func(name string) edit.Change { return edit.Change{Kind: edit.Flag, Flags: []string{name}} }
	if best.Threads == 1 && best.DevicesEach == 0 { // -noH would leave those idle
		all = append(all, flag("-noH"))
	}
	if best.trials[0].Account.Language() == dvm.C && !s.isFarBehindSerial(farBehind) {
		all = append(all, flag("-Ohost"))
	}
	if s.share(account.Useful) > s.share(account.Overhead, account.Serial, account.Shadow) {
		slices.Reverse(all)
	}
	return all
}

// tryFlags tries those of both compilers, on the parallel and on the serial build unless one is far behind.
func (s *searcher) tryFlags() {
	if s.Builds == nil {
		return
	}
	if !s.isFarBehindSerial(farBehind) {
		s.optimize(func(c edit.Change) Decision { return s.try(store.Variant{c}, true) })
	}
	s.tryEach(s.flags())
	if s.isSerialNear() {
		s.optimize(s.tryOnSerial)
	}
}

// optimize goes on to the next optimization only if one cannot be used, as where the nodes have older processors.
func (s *searcher) optimize(try func(c edit.Change) Decision) {
	baseline := s.baseline()
	if s.Builds.Optimizations == nil || baseline == nil {
		return
	}
	for _, c := range s.Builds.Optimizations(baseline.trials[0].Account.Language()) {
		d := try(c)
		s.decide(d)
		if d.Verdict != Broken {
			return
		}
	}
}
