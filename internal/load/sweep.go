package load

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Sweep judges a set's runs. The baseline is a path to the reference for speed-ups, or empty.
func (l *Loader) Sweep(s *Set, baseline string, o sweep.Options) ([]*sweep.Program, error) {
	sound := l.Sound(s)
	if len(sound) == 0 {
		return nil, errors.New("no run is left to sweep")
	}
	if baseline == "" {
		return sweep.Of(sound, o), nil
	}
	reference, err := l.Accounts([]string{baseline}, KeepAccounts)
	if err != nil {
		return nil, err
	}
	o.Baseline = l.Sound(reference)
	s.Skipped = append(s.Skipped, reference.Skipped...)
	if !repeats.AreRepeats(o.Baseline) {
		return nil, fmt.Errorf("--baseline %s must hold whole runs of one program in one configuration", baseline)
	}
	// A sequential build looks like a run on one process, and must not pass for its repeat.
	others := slices.DeleteFunc(slices.Clone(sound), func(run *account.Account) bool {
		return slices.ContainsFunc(o.Baseline, func(b *account.Account) bool { return b.Identity.Exact == run.Identity.Exact })
	})
	if len(others) > 0 {
		sound = others
	}
	programs := sweep.Of(sound, o)
	if !slices.ContainsFunc(programs, func(p *sweep.Program) bool { return p.HasBaseline }) {
		return nil, fmt.Errorf("--baseline %s is a run of none of these %d programs", baseline, len(programs))
	}
	return programs, nil
}
