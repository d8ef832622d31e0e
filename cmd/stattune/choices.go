package main

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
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
