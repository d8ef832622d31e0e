// Package ask puts the runs that were loaded to the answers: it says which of them each question is about.
package ask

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
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Sweep judges a set's runs. The baseline is a path to the reference for speed-ups, or empty.
func Sweep(l *load.Loader, s *load.Set, baseline string, o sweep.Options) ([]*sweep.Program, error) {
	repeats.MarkShort(s.All())
	sound := l.Sound(s)
	if len(sound) == 0 {
		return nil, errors.New("there is no complete run to sweep")
	}
	sound = slices.DeleteFunc(sound, func(run *account.Account) bool { return o.Cores > 0 && run.Cores() > o.Cores })
	if len(sound) == 0 {
		return nil, fmt.Errorf("no run has as few as %s", text.Count(o.Cores, "core"))
	}
	if o.Settled == nil {
		o.Settled = func(c *repeats.Configuration) *account.Account {
			return advice.Settled(c.Pooled, l.SourcesOf(s, c.Typical))
		}
	}
	if baseline == "" {
		return sweep.Of(sound, o), nil
	}
	reference, err := l.Accounts([]string{baseline}, load.KeepAccounts)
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

// Sides returns the paths that led to a set as the sides of a comparison. A search stands for its winner's build.
func Sides(l *load.Loader, s *load.Set, paths []string) (sides []compare.Input) {
	shared := sharedBuild(s, paths)
	for i, name := range s.Names() {
		side := compare.Input{Path: name, Runs: s.ByPath[i]}
		if len(paths) > 1 && len(side.Runs) > 1 && side.Runs[0].Record.Version() != "" {
			if chosen := chooseBuild(l, repeats.Group(side.Runs), paths[i:i+1], shared); chosen != nil {
				side.Runs = chosen.Runs()
			}
		}
		sides = append(sides, side)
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
func Versions(l *load.Loader, s *load.Set, paths []string) ([]compare.Input, error) {
	l.DropFlawed(s)
	versions := slices.DeleteFunc(Sides(l, s, paths), func(v compare.Input) bool { return len(v.Runs) == 0 })
	if len(s.Paths) == 1 && len(versions) == 1 {
		if store.IsFolder(paths[0]) {
			l.Observer.Warn("this is a folder of stattune, so its \"versions\" are grids, and mix the builds that " +
				"were tried; statdump html shows the course of its search")
		}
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
	if ByNumber(versions) {
		l.Observer.Warn("the versions are taken in the order of the numbers in their names, with 9 before 10, " +
			"and not as the shell has sorted them")
	}
	if len(versions) < 2 {
		return nil, errors.New("a history needs whole runs of two versions or more, each a file or a folder of repeats")
	}
	return versions, nil
}

// Program returns the runs of a set as one program, which they must be. Of the versions that a
// search has recorded, it takes that of its winner, or else the fastest of the latest build.
func Program(l *load.Loader, s *load.Set) (*repeats.Program, error) {
	repeats.MarkShort(s.All())
	if slices.ContainsFunc(s.All(), func(run *account.Account) bool { return run.Flaw == "" }) {
		l.DropFlawed(s)
	}
	programs := repeats.Group(l.Distinct(s))
	if chosen := chooseBuild(l, programs, s.Paths, ""); chosen != nil {
		return chosen, nil
	}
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
func Evidence(l *load.Loader, s *load.Set) (advice.Evidence, error) {
	p, err := Program(l, s)
	if err != nil {
		return advice.Evidence{}, err
	}
	fastest := p.Fastest().Repeats
	return advice.Evidence{Repeats: fastest, Sources: l.SourcesOf(s, fastest.Typical), Study: p}, nil
}

// Knowledge returns what there is to plan from in a set, which may have no runs. A folder of
// stattune adds its command, and the configurations to avoid.
func Knowledge(l *load.Loader, s *load.Set) (e predict.Evidence, err error) {
	var record account.Record
	if len(l.Sound(s)) > 0 {
		p, err := Program(l, s)
		if err != nil {
			return e, err
		}
		e.Known, e.Sources, record = p.Configurations, l.SourcesOf(s, p.Fastest().Typical), p.Record()
		for _, c := range e.Known {
			c.Settle(advice.Settled(c.Pooled, e.Sources))
		}
	} else if l.Sources != nil {
		e.Sources = l.Sources.All()
	}
	for _, path := range s.Paths {
		folder, err := store.ReadFolder(path)
		if err != nil {
			return e, err
		}
		for _, t := range folder.Trials() {
			if t.Trying == nil || t.Variant.Key() == record.Variant {
				e.Failed = append(e.Failed, t.Avoided()...)
			}
		}
		if folder.Command != nil {
			e.Command = folder.Command
		}
	}
	return e, nil
}
