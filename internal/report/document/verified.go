package document

import (
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/verify"
)

// Verified ends a verification: with its verdict, the likely mistake, and what was checked.
func Verified(r *verify.Report, safety store.Safety) (d Document) {
	s := d.section(text.Count(r.Trials, "run") + " made to verify the program")
	s.say(Warning, wording.ForeignChanges(safety)...)
	if r.Verdict == store.Same {
		s.say(Verdict, wording.Verified(r))
	} else {
		s.say(Sentence, wording.Verified(r))
	}
	s.say(Warning, wording.Unset(r))
	s.say(Sentence, wording.Finding(r)...)
	s.say(Sentence, wording.GridsVerified(r)...)
	s.say(Warning, wording.InSource(r)...)
	s.say(Sentence, wording.Unseen(r)...)
	s.say(Sentence, wording.Unconfirmed(r))
	if c := r.Correction; c != nil {
		s.say(Heading, "The likely mistake")
		s.say(Sentence, wording.Mistake(c))
		s.say(Diff, wording.Lines(c.Diff))
		s.say(Sentence, wording.StillDiffers(r), "To apply the change:")
		s.say(Code, wording.ApplyCommand(c.Path))
	}
	s.say(Heading, "What was checked")
	s.say(Point, wording.Checked(r)...)
	s.say(Point, wording.Unchanged(safety))
	return d
}
