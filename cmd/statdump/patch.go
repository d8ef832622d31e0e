package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

var patchCommand = cli.Command{
	Name: "patch", Args: "PATH...", Summary: "print safe edits that make the program faster, as a diff",
	Details: `Each PATH is a source file, a folder of sources, or a run. With runs, the edits of the
slowest loops come first. Give -I, -D and -U as you give them to the compiler. No file is
changed.

Examples:
  statdump patch . > faster.patch && patch -p1 < faster.patch
  statdump patch prog.c --kind renewal --line 27
  statdump patch . -Iinclude -DN=1000 -USINGLE
  statdump patch src/ sts.gz+ --all`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		choice, sources := defineEditChoice(flags), wiring.CompilerFlags(flags)
		asJSON, in := cli.JSONFlag(flags, "each edit with its own diff"), wiring.InputFlags(flags)
		return func(env *cli.Env, args []string) error {
			given, err := sortPaths(args)
			if err != nil {
				return err
			}
			l := in.Loader(env)
			if err := sources.Attach(env, l); err != nil {
				return err
			}
			l.Sources.Given = given.within()
			model, err := given.read(env, l.Sources)
			if err != nil {
				return err
			}
			isWanted := given.wanted(model)
			all := slices.DeleteFunc(slices.Clone(model.Edits()), func(p edit.Proposal) bool {
				return !choice.has(p) || !isWanted(p.Source)
			})
			if err := given.orderByTime(l, all); err != nil {
				return err
			}
			return choice.print(env, model, all, *asJSON)
		}
	},
}

// editChoice is what the flags say of which edits to print.
type editChoice struct {
	kinds         []edit.Kind
	lines         text.Ranges
	showsWithheld bool
}

func defineEditChoice(flags *pflag.FlagSet) *editChoice {
	c := &editChoice{}
	flags.Func("kind", "only edits of these `KINDS`: inline, reduction, order, renewal", func(list string) error {
		for kind := range strings.SplitSeq(list, ",") {
			if !slices.Contains(edit.SourceKinds, edit.Kind(kind)) {
				return fmt.Errorf("%q is not inline, reduction, order or renewal", kind)
			}
			c.kinds = append(c.kinds, edit.Kind(kind))
		}
		return nil
	})
	flags.Func("line", "only edits at these `LINES`, such as 27 or 27,40-60", func(list string) error {
		lines, err := text.ParseRanges(list)
		c.lines = append(c.lines, lines...)
		return err
	})
	flags.BoolVar(&c.showsWithheld, "all", false,
		"also say why other edits are not offered, and all that was not understood")
	return c
}

func (c *editChoice) has(p edit.Proposal) bool {
	return (c.kinds == nil || slices.Contains(c.kinds, p.Kind)) &&
		(c.lines == nil || c.lines.Has(p.Line) || c.lines.Has(int(p.Directive.Line())))
}

func (c *editChoice) print(env *cli.Env, model *source.Model, all []edit.Proposal, asJSON bool) error {
	warnOfBugs(env, model)
	read := program.ReadingOf(model.Programs...)
	c.sayWhatWasRead(env, read)
	safe := edit.Safe(all)
	withheld := len(all) - len(safe)
	if !c.showsWithheld {
		all = slices.DeleteFunc(all, func(p edit.Proposal) bool { return p.Obstacle != nil })
	}
	for _, p := range all {
		if p.Obstacle != nil {
			env.Say(wording.EditPlace(p.Change) + ": " + wording.Withheld(p))
		} else {
			env.Say(fmt.Sprintf("%s: %s: %s", wording.EditPlace(p.Change), p.Kind, wording.Edit(p.Change)))
		}
	}
	if safe == nil {
		env.Say(wording.NoEdit(read))
	} else if model.Top != "." {
		env.Say("apply the diff with patch -p1 in " + model.Top)
	}
	if withheld > 0 && !c.showsWithheld {
		env.Say(text.Count(withheld, "edit") + " could not be proved safe, or may not pay; --all says why")
	}
	if asJSON {
		json.Patch(env.Stdout, model.Top, all, read)
		return nil
	}
	diff, err := edit.Patch(safe, func(name string) string { return model.Text(name) })
	env.Stdout.WriteString(diff)
	return err
}

// warnOfBugs names each once, even if several programs have its file or a link to it.
func warnOfBugs(env *cli.Env, model *source.Model) {
	isSaid := map[[2]string]bool{}
	for _, p := range model.Programs {
		for _, bug := range p.StaleReads() {
			if key := [2]string{bug.Directive.File.OwnName, wording.Bug(bug)}; !isSaid[key] {
				isSaid[key] = true
				env.Say("warning: " + wording.BugPlace(bug) + ": the program has a bug. " + wording.Bug(bug))
			}
		}
	}
}

func (c *editChoice) sayWhatWasRead(env *cli.Env, read program.Reading) {
	const most = 20
	env.Say(wording.Reading(read))
	for i, gap := range read.Gaps {
		if i == most && !c.showsWithheld {
			env.Say(fmt.Sprintf("%d more were not understood; --all names them", len(read.Gaps)-most))
			return
		}
		env.Say(wording.GapPlace(gap) + ": not understood: " + wording.Gap(gap))
	}
}

// patchPaths is the arguments by what they are.
type patchPaths struct{ files, folders, runs []string }

func sortPaths(args []string) (p patchPaths, err error) {
	for _, path := range args {
		info, err := os.Stat(path)
		switch {
		case path == "-":
			p.runs = append(p.runs, path)
		case err != nil:
			return p, err
		case !info.IsDir() && dvm.LanguageOf(path) != dvm.NoLanguage:
			p.files = append(p.files, path)
		case !info.IsDir() || store.IsFolder(path):
			p.runs = append(p.runs, path)
		default:
			p.folders = append(p.folders, path)
		}
	}
	return p, nil
}

// within returns the folders that sources may be read from.
func (p patchPaths) within() []string {
	folders := slices.Clone(p.folders)
	for _, path := range p.files {
		folders = append(folders, filepath.Dir(path))
	}
	return folders
}

// wanted returns a test of whether the user asked for the edits of a model's file. What a named source
// includes goes with it.
func (p patchPaths) wanted(model *source.Model) func(name string) bool {
	isNamed := map[string]bool{}
	for _, path := range p.files {
		if f := model.File(model.NameOf(path)); f != nil {
			isNamed[f.OwnName] = true
		}
	}
	return func(name string) bool { return len(p.files) == 0 || !source.IsUnit(name) || isNamed[name] }
}

// read also moves the folders that have no source to the runs.
func (p *patchPaths) read(env *cli.Env, library *source.Library) (*source.Model, error) {
	paths, folders := slices.Clone(p.files), p.folders
	p.folders = nil
	for _, folder := range folders {
		found, err := source.UnitsBelow(folder, store.IsFolder)
		if err != nil {
			return nil, err
		}
		if found == nil {
			p.runs = append(p.runs, folder)
		} else {
			p.folders, paths = append(p.folders, folder), append(paths, found...)
		}
	}
	if paths == nil {
		return nil, errors.New("no source in C or Fortran was found; name a source file, or its folder")
	}
	top := source.Top(p.files, p.folders)
	if len(p.files) > 0 {
		p.files = paths
	}
	model := library.WithNeighbours(top, append(p.within(), top), paths)
	for _, unread := range model.Unread {
		problem := wording.SourceTrouble(unread)
		if slices.Contains(p.files, unread.Path) || unread.Kind == source.TooLarge {
			return nil, errors.New(problem)
		}
		env.Say("warning: " + problem)
	}
	for _, path := range paths {
		if library.IsTranscoded(path) {
			return nil, fmt.Errorf("%s is in UTF-16, which DVM's compilers do not read; save it as UTF-8", path)
		}
	}
	return model, errors.Join(model.Refusals()...)
}

// orderByTime also uses runs that lie beside the sources, if they are of one program.
func (p patchPaths) orderByTime(l *load.Loader, all []edit.Proposal) error {
	paths := p.runs
	if paths == nil {
		paths, l.Observer = p.folders, &load.Quiet{}
	}
	if paths == nil || len(all) < 2 && p.runs == nil {
		return nil
	}
	runs, err := l.Accounts(paths, load.KeepAccounts)
	var evidence advice.Evidence
	if err == nil {
		evidence, err = ask.Evidence(l, runs)
	}
	if err != nil && p.runs != nil {
		return err
	}
	if err != nil {
		return nil
	}
	seconds := map[string]float64{}
	for at, place := range advice.PlacesOf(evidence.Repeats.Pooled, evidence.Sources) {
		seconds[fmt.Sprint(filepath.Base(at.File.Name), ":", at.From)] = place.Costs.Sum()
	}
	timeOf := func(p edit.Proposal) float64 {
		return cmp.Or(seconds[fmt.Sprint(filepath.Base(p.Source), ":", p.Directive.From)], math.Inf(-1))
	}
	slices.SortStableFunc(all, func(a, b edit.Proposal) int { return cmp.Compare(timeOf(b), timeOf(a)) })
	return nil
}
