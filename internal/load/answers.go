package load

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/answer/predict"
	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// Sweep judges a set's runs. The baseline is a path to the reference for speed-ups, or empty.
func (l *Loader) Sweep(s *Set, baseline string, o sweep.Options) ([]*sweep.Program, error) {
	sound := l.Sound(s)
	if len(sound) == 0 {
		return nil, errors.New("no run is left to sweep")
	}
	sound = slices.DeleteFunc(sound, func(run *account.Account) bool { return o.Cores > 0 && run.Cores() > o.Cores })
	if len(sound) == 0 {
		return nil, fmt.Errorf("no run has as few as %s", text.Count(o.Cores, "core"))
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
		return slices.ContainsFunc(o.Baseline, func(b *account.Account) bool {
			return b.Identity.Exact == run.Identity.Exact
		})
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

// Sides returns a set's paths as the sides of a comparison.
func (s *Set) Sides() (sides []compare.Input) {
	for i, name := range s.Names() {
		sides = append(sides, compare.Input{Path: name, Runs: s.ByPath[i]})
	}
	for _, skipped := range s.Skipped {
		if skipped.Crashed && skipped.Argument < len(sides) {
			sides[skipped.Argument].Crashed++
		}
	}
	return sides
}

// Versions returns a set's paths as the versions of a history, without those that have no
// sound run. A single path stands for what lies directly in it.
func (l *Loader) Versions(s *Set) ([]compare.Input, error) {
	for i := range s.ByPath {
		l.dropFlawed(s, i)
	}
	versions := slices.DeleteFunc(s.Sides(), func(v compare.Input) bool { return len(v.Runs) == 0 })
	if len(s.Paths) == 1 && len(versions) == 1 {
		versions = nil
		top := text.CommonPath(repeats.Names(s.All()))
		for _, run := range s.All() {
			name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(filepath.ToSlash(run.Name), top), "/"), "/")
			if len(versions) == 0 || versions[len(versions)-1].Path != name {
				versions = append(versions, compare.Input{Path: name})
			}
			versions[len(versions)-1].Runs = append(versions[len(versions)-1].Runs, run)
		}
	}
	if len(versions) < 2 {
		return nil, errors.New("a history needs whole runs of two versions or more, each a file or a folder of repeats")
	}
	return versions, nil
}

// Program returns the runs of a set as one program, which they must be.
func (l *Loader) Program(s *Set) (*repeats.Program, error) {
	programs := repeats.Group(l.Distinct(s))
	if len(programs) > 1 {
		var names text.Distinct
		for _, p := range programs {
			names.Add(p.Name)
		}
		return nil, fmt.Errorf(
			"%s holds runs of %d programs or versions (%s); name the folder of one, or use statdump sweep",
			strings.Join(s.Names(), ", "), len(programs), names.List(3))
	}
	return programs[0], nil
}

// Evidence returns what there is to advise on in a set: the repeats of its fastest configuration.
func (l *Loader) Evidence(s *Set) (advice.Evidence, error) {
	p, err := l.Program(s)
	if err != nil {
		return advice.Evidence{}, err
	}
	fastest := p.Fastest().Repeats
	return advice.Evidence{Repeats: fastest, Sources: l.SourcesOf(s, fastest.Typical), Study: p}, nil
}

// Knowledge returns what there is to plan from in a set, which may have no runs.
func (l *Loader) Knowledge(s *Set) (e predict.Evidence, err error) {
	if len(l.Sound(s)) == 0 {
		if l.Sources != nil {
			e.Sources = l.Sources.All()
		}
		return e, nil
	}
	p, err := l.Program(s)
	if err != nil {
		return e, err
	}
	return predict.Evidence{Known: p.Configurations, Sources: l.SourcesOf(s, p.Fastest().Typical)}, nil
}
