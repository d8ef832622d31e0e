// Package cli is what the commands share: dispatch, help, common flags, writing
// outputs safely, warnings, progress and exit codes. It knows nothing of DVM.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Action runs a command on its arguments, once the flags are parsed.
type Action func(env *Env, args []string) error

// Command is one row of a program's table.
type Command struct {
	Name    string // empty in a program with one command
	Args    string // such as "FILE..."; it also says how many there must be
	Summary string
	Details string // more help, with examples
	TooMany string // what to use instead for more arguments
	Trouble int    // the exit code for wrong usage and failures, if 1 is one of its answers
	Define  func(flags *pflag.FlagSet) Action
}

// Program is a table of commands.
type Program struct {
	Name     string
	About    string
	Commands []Command
	Default  *Command          // for arguments that name no command
	Explain  func(error) error // may add to a reported error what to do next
}

// Run runs a command line, and returns the exit code.
func (p Program) Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	env := newEnv(p.Name, stdin, stdout, stderr)
	env.explain = p.Explain
	if len(args) > 0 && args[0] == "help" && !exists("help") {
		args = append(slices.Clone(args[1:]), "--help")
	}
	command, args, named := p.choose(args)
	title := p.Name
	if named {
		title += " " + command.Name
	}
	err := p.execute(env, command, title, args)
	if flushErr := env.Stdout.Flush(); flushErr != nil {
		err = fmt.Errorf("cannot write the output: %w", flushErr)
	}

	code := 1
	if exit, ok := errors.AsType[Exit](err); ok || err == nil {
		return int(exit)
	}
	env.Report(err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(stderr, "Try '%s --help'.\n", title)
		code = 2
	}
	return cmp.Or(command.Trouble, code)
}

// choose finds the command in the first argument that is not a flag or its value.
func (p Program) choose(args []string) (command Command, rest []string, named bool) {
	for _, c := range p.Commands {
		if len(args) > 0 && c.Name == args[0] { // spares defining the flags of all
			return c, args[1:], true
		}
	}
	if len(args) == 1 && p.Default != nil && exists(args[0]) {
		return *p.Default, args, false
	}
	all := pflag.NewFlagSet(p.Name, pflag.ContinueOnError)
	for _, c := range p.Commands {
		flags, _ := c.flags()
		all.AddFlagSet(flags)
	}
	all.SetInterspersed(false)
	all.SetOutput(io.Discard)
	if all.ParseAll(args, func(*pflag.Flag, string) error { return nil }) == nil && all.NArg() > 0 &&
		all.ArgsLenAtDash() != 0 {
		at := len(args) - all.NArg()
		if i := slices.IndexFunc(p.Commands, func(c Command) bool { return c.Name == args[at] }); i >= 0 {
			return p.Commands[i], slices.Concat(args[:at], args[at+1:]), true
		}
		if meant := p.resembling(args[at]); meant != "" && !exists(args[at]) {
			return refusal(Usage("%q is no command and no file; did you mean %s %s?", args[at], p.Name, meant)), nil,
				false
		}
	}
	if p.Default != nil {
		return *p.Default, args, false
	}
	return Command{Args: "COMMAND...", Define: func(*pflag.FlagSet) Action { return unknownCommand }}, args, false
}

// resembling returns the command that a word is a slip or two away from, if any.
func (p Program) resembling(word string) (name string) {
	closest := min(len(word)/2, 2) + 1
	for _, c := range p.Commands {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), c.Name)
		if distance < closest && !strings.ContainsAny(word, "./") {
			name, closest = c.Name, distance
		}
	}
	return name
}

func refusal(err error) Command {
	return Command{Define: func(*pflag.FlagSet) Action { return func(*Env, []string) error { return err } }}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func unknownCommand(_ *Env, args []string) error { return Usage("unknown command %q", args[0]) }

func (c Command) usage(title string) string { return strings.TrimSpace(title + " [flags] " + c.Args) }

func (c Command) flags() (*pflag.FlagSet, Action) {
	flags := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	action := c.Define(flags)
	flags.BoolP("help", "h", false, "show this help")
	flags.Bool("version", false, "show the version")
	return flags, action
}

func (p Program) execute(env *Env, c Command, title string, args []string) error {
	flags, action := c.flags()
	if err := flags.Parse(args); err != nil {
		// pflag takes a negative argument for a run of one-letter flags.
		unknown, ok := errors.AsType[*pflag.NotExistError](err)
		if ok && strings.IndexAny(unknown.GetSpecifiedShortnames(), "0123456789") == 0 {
			return Usage("-%s: no argument may be negative", unknown.GetSpecifiedShortnames())
		}
		return usageError{err}
	}
	if help, _ := flags.GetBool("help"); help {
		p.help(env.Stdout, c, title, flags)
		return nil
	}
	if version, _ := flags.GetBool("version"); version {
		fmt.Fprintln(env.Stdout, p.Name, Version())
		return nil
	}
	words := strings.Fields(c.Args)
	switch required := len(words) - strings.Count(c.Args, "["); {
	case flags.NArg() < required:
		return Usage("%s is missing; usage: %s", strings.TrimSuffix(words[flags.NArg()], "..."), c.usage(title))
	case flags.NArg() > len(words) && !strings.Contains(c.Args, "..."):
		return Usage("%s too many; usage: %s%s", text.Count(flags.NArg()-len(words), "argument"),
			c.usage(title), c.TooMany)
	}
	return action(env, flags.Args())
}

func (p Program) help(w io.Writer, c Command, title string, flags *pflag.FlagSet) {
	if title == p.Name {
		fmt.Fprintf(w, "%s\n\n", p.About)
	} else {
		fmt.Fprintf(w, "%s: %s.\n\nUsage: %s\n\n", title, c.Summary, c.usage(title))
	}
	if title == p.Name && len(p.Commands) > 0 {
		fmt.Fprintln(w, "Commands, each with its own --help:")
		for _, c := range p.Commands {
			fmt.Fprintf(w, "  %-22s %s\n", c.Name+" "+c.Args, c.Summary)
		}
		fmt.Fprintln(w)
	}
	const noise = "[=true|false]"
	fmt.Fprintf(w, "Flags:\n%s",
		strings.ReplaceAll(flags.FlagUsagesWrapped(80), noise, strings.Repeat(" ", len(noise))))
	if c.Details != "" {
		fmt.Fprintf(w, "\n%s\n", c.Details)
	}
}

// Exit is an error that only sets the exit code: its reason is already reported.
type Exit int

// Error names the code.
func (e Exit) Error() string { return fmt.Sprint("exit code ", int(e)) }

type usageError struct{ error }

// Usage returns an error for a wrong command line. It formats as fmt.Errorf does.
func Usage(format string, values ...any) error { return usageError{fmt.Errorf(format, values...)} }
