package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/program"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// choice is one --try.
type choice struct {
	name   string
	values []string
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (s *settings) addChoice(word string) error {
	name, list, hasValues := strings.Cut(word, "=")
	switch {
	case !hasValues || !variableName.MatchString(name):
		return fmt.Errorf("%q is not a name and its values, such as BLOCK=16,32,64", word)
	case slices.Contains([]string{"grid", "processes", "threads", "flags", "DVMH_NUM_THREADS"}, name):
		return fmt.Errorf("stattune chooses %s itself", name)
	}
	i := slices.IndexFunc(s.choices, func(c choice) bool { return c.name == name })
	if i < 0 {
		i, s.choices = len(s.choices), append(s.choices, choice{name: name})
	}
	s.choices[i].values = append(s.choices[i].values, splitValues(list)...)
	return nil
}

// splitValues parts a list at its commas, but not at those after a backslash or within quotes. Quotes around a
// whole value go, and others stay.
func splitValues(list string) (values []string) {
	var value []byte
	var quote byte
	end := func() {
		if last := len(value) - 1; last > 0 && strings.ContainsAny(string(value[:1]), `"'`) &&
			bytes.IndexByte(value[1:], value[0]) == last-1 {
			value = value[1:last]
		}
		values, value = append(values, string(value)), nil
	}
	for i := 0; i < len(list); i++ {
		switch b := list[i]; {
		case strings.HasPrefix(list[i:], `\,`):
			value = append(value, ',')
			i++
		case b == ',' && quote == 0:
			end()
		case b == quote, quote == 0 && (b == '"' || b == '\'') && strings.IndexByte(list[i+1:], b) >= 0:
			value, quote = append(value, b), quote^b
		default:
			value = append(value, b)
		}
	}
	end()
	return values
}

// takeChoices gives the baseline the first value of a name that a command has. It runs without any other.
func (s *settings) takeChoices(commands string) {
	for _, c := range s.choices {
		for i, value := range c.values {
			v := dvm.Variable{Name: c.name, Value: value}
			s.lab.Values = append(s.lab.Values, value)
			if i == 0 && strings.Contains(commands, "{"+c.name+"}") {
				s.lab.Defaults = append(s.lab.Defaults, v)
			} else if slices.Index(c.values, value) == i {
				s.search.Tries = append(s.search.Tries, edit.Change{Kind: edit.Try, Variables: []dvm.Variable{v}})
			}
		}
	}
}

// findChanges tells the search what the lab can change.
func (s *settings) findChanges(env *cli.Env, l *lab.Lab) {
	s.search.Parameters = l.Parameters()
	if l.Build == "" {
		return
	}
	if l.Parameters() == nil {
		env.Say("stages and weights are not tried, since no usr.par was found; copy $dvmdir/par/usr.par to this folder")
	}
	s.search.MayAddFlag = strings.Contains(l.Build, "{flags}")
	s.search.Edits = sync.OnceValue(func() []edit.Change { return s.findEdits(env, l) })
}

func (s *settings) findEdits(env *cli.Env, l *lab.Lab) []edit.Change {
	paths, err := source.UnitsBelow(l.Working, store.IsFolder)
	if err != nil {
		env.Say("warning: no edits are tried: " + err.Error())
		return nil
	}
	// A folder may hold several programs. A command that names sources says which.
	if named := slices.DeleteFunc(slices.Clone(paths),
		func(path string) bool { return !s.names(path) }); len(named) > 0 {
		paths = named
	}
	model := s.library.WithNeighbours(l.Working, []string{l.Working}, paths)
	for _, refusal := range model.Refusals() {
		env.Say("warning: no edits are tried in " + refusal.Error())
	}
	built := slices.DeleteFunc(slices.Clone(model.Programs), func(p *program.Program) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return p.Has(model.File(model.NameOf(path))) })
	})
	if run := slices.DeleteFunc(slices.Clone(built),
		func(p *program.Program) bool { return !s.runs(p) }); len(run) == 1 {
		built = run
	}
	return edit.Safe(slices.DeleteFunc(slices.Clone(model.Edits()), func(e edit.Proposal) bool {
		return !slices.ContainsFunc(built, func(p *program.Program) bool { return p.Has(e.Directive.File) })
	}))
}

// words returns the last part of each word of both commands.
func (s *settings) words() (all []string) {
	for _, word := range strings.Fields(s.lab.Build + " " + strings.Join(s.lab.Launcher.Command, " ")) {
		all = append(all, filepath.Base(strings.Trim(word, `'";`)))
	}
	return all
}

func (s *settings) names(path string) bool { return slices.Contains(s.words(), filepath.Base(path)) }

// runs reports whether a command names the executable of a program, by the usual name.
func (s *settings) runs(p *program.Program) bool {
	return p.Main != nil && s.names(strings.TrimSuffix(p.Main.File.Name, filepath.Ext(p.Main.File.Name)))
}
