package predict

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

// Command is the words of a command line, with {grid}, {processes} and {threads} for a choice's.
type Command []string

// usualCommand returns the one that runs the program of a source, which may be unknown.
func usualCommand(source string) Command {
	name := path.Base(strings.ReplaceAll(source, `\`, "/"))
	if dvm.LanguageOf(name) == dvm.NoLanguage {
		name = "prog"
	}
	return Command{"dvm", "run", "{grid}", "./" + strings.TrimSuffix(name, path.Ext(name))}
}

// Arguments fills in a choice. A word that is just {grid} becomes one for each axis.
func (command Command) Arguments(c Choice) (arguments []string) {
	grid := text.Join(c.Grid, " ")
	fill := strings.NewReplacer("{grid}", grid, "{processes}", strconv.Itoa(c.Processes()), "{threads}",
		strconv.Itoa(c.Threads))
	for _, word := range command {
		if word == "{grid}" {
			arguments = append(arguments, strings.Fields(grid)...)
		} else {
			arguments = append(arguments, fill.Replace(word))
		}
	}
	return arguments
}

// Environment returns the variables that give a run its threads, and its GPUs if it has any.
func (c Choice) Environment() []string {
	variables := []string{fmt.Sprint("DVMH_NUM_THREADS=", c.Threads)}
	if c.DevicesEach > 0 {
		variables = append(variables, fmt.Sprint("DVMH_NUM_CUDAS=", c.DevicesEach))
	}
	return variables
}

// Line returns what to paste into a shell.
func (command Command) Line(c Choice) string {
	words := c.Environment()
	for _, argument := range command.Arguments(c) {
		words = append(words, shellescape.Quote(text.Escape(argument)))
	}
	return strings.Join(words, " ")
}

// Command returns the usual one for the program that the evidence is about.
func (e Evidence) Command() Command {
	switch {
	case len(e.Known) > 0:
		return usualCommand(e.Known[0].Typical.Outline.Root().Source)
	case e.Sources != nil && len(e.Sources.Files) == 1:
		return usualCommand(e.Sources.Files[0].Name)
	}
	return usualCommand("")
}
