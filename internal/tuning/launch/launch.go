// Package launch turns a configuration into the command line and the variables that give it to a
// DVM program. It knows what the user's dvm script would override.
package launch

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
)

// The variables that give a run its configuration.
const (
	threadsVariable = "DVMH_NUM_THREADS"
	devicesVariable = "DVMH_NUM_CUDAS"
	perNodeVariable = "DVMH_PPN"
)

// Launcher says how to start a program. Only Command must be set.
type Launcher struct {
	Command   []string // with {grid}, {processes} and {threads} for a choice's
	Script    *Script  // that the first word names, if it does
	NodeCores int      // 0 if unknown
	// StatesDevices is set where some runs use GPUs. A choice without them must then say so.
	StatesDevices bool
	// IdlesHost gives a choice with one thread none, which leaves all the work to its GPUs.
	IdlesHost bool
	PerNode   int // the processes that the user's own settings put on one; 0 if they say nothing
}

// New returns the launcher of a command. It looks at the user's dvm script and environment.
func New(command []string) Launcher {
	l := Launcher{Command: command, Script: FindScript(command[0])}
	l.PerNode, _ = strconv.Atoi(l.Script.Value(perNodeVariable))
	threads, isSet := l.UsualThreads()
	l.NodeCores = max(l.PerNode, 0) * max(threads, 1) // a site's usual setting fills a node
	l.IdlesHost = isSet && threads == 0
	return l
}

// Threads returns the variable that sets some.
func Threads(count int) dvm.Variable {
	return dvm.Variable{Name: threadsVariable, Value: strconv.Itoa(count)}
}

// Usual returns the launcher of the program of a source, whose name may be empty.
func Usual(source string) Launcher {
	name := path.Base(strings.ReplaceAll(source, `\`, "/"))
	if dvm.LanguageOf(name) == dvm.NoLanguage {
		name = "prog"
	}
	return New([]string{"dvm", "run", "{grid}", "./" + strings.TrimSuffix(name, path.Ext(name))})
}

// WithRuns returns the launcher with what some runs show: their GPUs, and how many cores they
// took on a node when they needed several.
func (l Launcher) WithRuns(runs []*account.Account) Launcher {
	seen := 0
	for _, run := range runs {
		l.StatesDevices = l.StatesDevices || run.Devices > 0
		onHost := map[string]int{}
		for _, rank := range run.Ranks {
			onHost[rank.Host]++
		}
		if len(onHost) > 1 && onHost[""] == 0 {
			seen = max(seen, slices.Max(slices.Collect(maps.Values(onHost)))*run.Threads)
		}
	}
	if l.NodeCores == 0 {
		l.NodeCores = seen
	}
	return l
}

// Start returns the arguments and the variables of a run. Each of the user's own variables also
// fills in its {NAME}. A word that is just {grid} becomes one for each axis.
func (l Launcher) Start(c dvm.Choice, own ...dvm.Variable) (arguments []string, variables []dvm.Variable) {
	grid := text.Join(c.Grid, " ")
	variables = slices.Clone(own)
	for _, v := range l.variables(c) {
		if !slices.ContainsFunc(own, func(set dvm.Variable) bool { return set.Name == v.Name }) {
			variables = append(variables, v)
		}
	}
	threads := variables[slices.IndexFunc(variables, func(v dvm.Variable) bool { return v.Name == threadsVariable })]
	pairs := []string{"{grid}", grid, "{processes}", strconv.Itoa(c.Processes()), "{threads}", threads.Value}
	for _, v := range own {
		pairs = append(pairs, "{"+v.Name+"}", v.Value)
	}
	fill := Filler(own, pairs...)
	for _, word := range l.Command {
		if word == "{grid}" {
			arguments = append(arguments, strings.Fields(grid)...)
		} else {
			arguments = append(arguments, fill.Replace(word))
		}
	}
	if l.Script.overridden(variables) != nil && l.Script.Driver != "" {
		arguments[0] = l.Script.Driver
		variables = append(l.Script.others(variables), variables...)
	}
	return arguments, variables
}

// Filler returns what puts values in the places of some words such as {NAME}. It leaves ${NAME} to the shell if that
// has such a variable.
func Filler(variables []dvm.Variable, pairs ...string) *strings.Replacer {
	var kept []string
	for _, v := range variables {
		kept = append(kept, "${"+v.Name+"}", "${"+v.Name+"}")
	}
	return strings.NewReplacer(append(kept, pairs...)...)
}

func (l Launcher) variables(c dvm.Choice) (all []dvm.Variable) {
	if l.NodeCores > 0 {
		perNode := min(max(l.NodeCores/c.Threads, 1), c.Processes())
		if l.IdlesHost && l.PerNode > 0 { // the GPUs of a node decide that
			perNode = min(perNode, l.PerNode)
		}
		all = append(all, dvm.Variable{Name: perNodeVariable, Value: strconv.Itoa(perNode)})
	}
	if l.IdlesHost && c.Threads == 1 {
		c.Threads = 0
	}
	all = append(all, Threads(c.Threads))
	if c.DevicesEach > 0 || l.StatesDevices && c.Threads > 0 {
		all = append(all, dvm.Variable{Name: devicesVariable, Value: strconv.Itoa(c.DevicesEach)})
	}
	return all
}

// Line returns what to paste into a shell. It is safe to show.
func (l Launcher) Line(c dvm.Choice, own ...dvm.Variable) string {
	arguments, variables := l.Start(c, own...)
	for i := range arguments {
		arguments[i] = text.Escape(arguments[i])
	}
	for i := range variables {
		variables[i].Value = text.Escape(variables[i].Value)
	}
	return Shell(arguments, variables)
}

// Assignment returns a variable as a shell reads it.
func Assignment(v dvm.Variable) string { return v.Name + "=" + shellescape.Quote(v.Value) }

// Shell returns a command as a shell reads it.
func Shell(arguments []string, variables []dvm.Variable) string {
	var words []string
	for _, v := range variables {
		words = append(words, Assignment(v))
	}
	return strings.Join(append(words, shellescape.QuoteCommand(arguments)), " ")
}

// Obstacle says why a run will not get its configuration. It is empty if nothing is known to prevent that.
func (l Launcher) Obstacle(c dvm.Choice) string {
	if l.Script != nil && l.Script.Driver != "" {
		return ""
	}
	return l.Script.Obstacle(l.variables(c))
}

// Obstacle says which line of the script overrides one of some variables, or is empty.
func (s *Script) Obstacle(wanted []dvm.Variable) string {
	e := s.overridden(wanted)
	if e == nil {
		return ""
	}
	return fmt.Sprintf("line %d of %s sets %s, whatever the caller asks for; turn that line into a comment",
		e.line, s.Path, e.Variable)
}
