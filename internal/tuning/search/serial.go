package search

import (
	"slices"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// At small sizes a program's directives may cost more than they give. So the serial build runs beside the
// search, with changes of its own, and the faster of the two wins.

// farBehind is how many times slower a build must be for further changes to be unlikely to close the gap.
const farBehind = 2.0

// Serial is the time of the serial build beside that of the best parallel run.
type Serial struct {
	Seconds  float64
	IsBound  bool // it was ended, and is slower than that
	Parallel float64
	Choice   dvm.Choice // of the parallel run
}

// keepToOneProcess does so for a program without directives, in which every process would do all the work.
func (s *searcher) keepToOneProcess() {
	s.asked = s.Question
	s.fitQuestionTo(nil)
	if s.result.HasNoDirectives {
		s.Observer.HasNoDirectives()
	}
}

// fitQuestionTo allows the user's grids again once a patch has added directives.
func (s *searcher) fitQuestionTo(v store.Variant) {
	p := s.sources(v).Program()
	s.Question, s.result.HasNoDirectives = s.asked, p != nil && p.IsWhole() && len(p.Directives) == 0
	if s.result.HasNoDirectives {
		s.Question.Candidates = []dvm.Choice{{Grid: []int{1}, Threads: 1}}
		s.Question.Threads, s.Question.From = nil, nil
	}
}

func (s *searcher) trySerialHere() {
	if s.Queue == 0 {
		s.trySerial()
	}
}

// trySerialInQueue needs a sign of bad scaling, since a job cannot be ended once it has lost.
func (s *searcher) trySerialInQueue() {
	const leastUseful, littleSlower = 0.5, 1.3
	best := s.best()
	if s.Queue == 0 || best == nil {
		s.reviewSerial()
		return
	}
	hasSmallRival := slices.ContainsFunc(s.leaders(s.lead), func(m *measured) bool {
		return 2*m.Cores() <= s.baseline().Cores() && m.times().Median() < littleSlower*best.times().Median()
	})
	if hasSmallRival || s.share(account.Useful) < leastUseful {
		s.trySerial()
	}
}

// reviewSerial takes up the serial build again if its result has turned out to be the right one.
func (s *searcher) reviewSerial() {
	i := slices.IndexFunc(s.result.Decisions, func(d Decision) bool {
		return d.Changes.IsSerial() && d.Verdict == Broken && d.Trial.Outcome == store.Good
	})
	if i >= 0 {
		d := &s.result.Decisions[i]
		d.Verdict, d.After, s.serial = Faster, d.Trial.Account.Time, d.Trial.Variant
	}
}

func (s *searcher) trySerial() {
	holder := s.best()
	if s.Builds == nil || holder == nil || s.result.HasNoDirectives || s.Question.LeastEfficiency > 0 {
		return
	}
	change := edit.SerialBuild(holder.trials[0].Account.Language())
	c := store.Candidate{
		Choice:  dvm.Choice{Threads: 1}.Padded(len(holder.Grid)),
		Variant: s.lead.Without(edit.Stage).With(change),
	}
	name := []string{change.Name()}
	own := func() []*store.Trial {
		return s.where(func(t *store.Trial) bool {
			return t.Outcome != store.Excused && t.Key() == c.Key() && slices.Equal(t.Trying, name)
		})
	}
	if len(own()) == 0 && s.room() > 0 {
		s.run(store.Request{
			Candidate: c, Purpose: store.Search, Trying: name, Against: holder.trials[0].Number, Bound: s.bound(holder),
		})
	}
	d := Decision{Verdict: NotTried}
	if trials := own(); len(trials) > 0 {
		d, _, _ = s.weigh(trials[:1], true)
	}
	if d.After > 0 {
		s.serial = c.Variant
	}
	d.Changes = store.Variant{change}
	s.decide(d)
}

// bestSerial returns the runs of the serial build with the changes that have paid for it, or nil.
func (s *searcher) bestSerial() *measured {
	if s.serial == nil {
		return nil
	}
	if all := s.leaders(s.serial); len(all) > 0 {
		return all[0]
	}
	return nil
}

// tryChoices gives the user's own to the serial build too, unless that is far behind.
func (s *searcher) tryChoices() {
	s.tryEach(s.Tries)
	for _, c := range s.Tries {
		if s.isSerialNear() {
			s.decide(s.tryOnSerial(c))
		}
	}
}

// repeatSerial keeps one lucky run from deciding between the two builds, which the proof does not compare.
func (s *searcher) repeatSerial() {
	if winner := s.winner(); winner != nil && winner.Variant.IsSerial() && len(winner.trials) == 1 && s.room() > 0 {
		s.run(store.Request{Candidate: winner.Candidate, Purpose: store.Repeat})
	}
}

func (s *searcher) isSerialNear() bool {
	serial := s.bestSerial()
	return serial != nil && serial.times().Median() < farBehind*s.winner().times().Median()
}

// tryPatchesOnSerial takes those whose gain was lost among the costs of the directives.
func (s *searcher) tryPatchesOnSerial() {
	for i, d := range s.result.Decisions {
		isPatch := len(d.Changes) == 1 && d.Changes[0].Kind == edit.UserPatch
		if !isPatch || d.Verdict != NoGain || !s.isFarBehindSerial(farBehind) ||
			s.Builds.Applies != nil && !s.Builds.Applies(s.serial.Only(edit.UserPatch).With(d.Changes...)) {
			continue
		}
		if again := s.tryOnSerial(d.Changes[0]); again.Verdict != NotTried {
			s.result.Decisions[i] = again
		}
	}
}

func (s *searcher) tryOnSerial(change edit.Change) Decision {
	holder := s.bestSerial()
	challenger := store.Candidate{Choice: holder.Choice, Variant: s.serial.With(change)}
	if change.Kind == edit.UserPatch { // the edits are for another text
		challenger.Variant = challenger.Variant.Without(edit.SourceKinds...)
	}
	d := s.contest([]string{change.Name()}, holder, challenger, true)
	if d.Verdict.IsKept() {
		s.serial = challenger.Variant
	}
	d.Changes, d.IsOfSerial = store.Variant{change}, true
	return d
}

func (s *searcher) isFarBehindSerial(factor float64) bool {
	best, serial := s.best(), s.bestSerial()
	return best != nil && serial != nil && best.times().Median() > factor*serial.times().Median()
}

func (s *searcher) serialTimes() *Serial {
	best := s.best()
	if best == nil {
		return nil
	}
	times := &Serial{Parallel: best.times().Median(), Choice: best.Choice}
	answer, _ := s.result.Time()
	patchesOf := func(v store.Variant) string { return v.Only(edit.UserPatch).Key() }
	// It would compare two programs.
	if !s.result.Best.Variant.IsSerial() && patchesOf(s.result.Best.Variant) != patchesOf(s.lead) {
		return nil
	}
	if !s.result.Best.Variant.IsSerial() {
		times.Parallel, times.Choice = answer, s.result.Best.Choice
	}
	if serial := s.bestSerial(); serial != nil {
		times.Seconds = s.find(serial.Candidate, anyTrial).times().Median()
		if s.result.Best.Variant.IsSerial() {
			times.Seconds = answer
			if answer >= times.Parallel { // the machine has slowed since, so only the search's times compare
				times.Seconds = serial.times().Median()
			}
		} else if p := s.result.Proof; p != nil && p.Candidate.Key() == serial.Key() {
			times.Seconds = p.After.Median()
		}
		return times
	}
	for _, t := range s.Lab.Trials() {
		if t.Step == store.OfSerial && t.Outcome == store.Slower {
			times.Seconds, times.IsBound = t.Bound, true
			return times
		}
	}
	return nil
}
