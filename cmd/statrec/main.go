// Statrec records the stages of shell scripts as a DVM statistics file, and tells
// their health while they run.
//
// Usage:
//
//	statrec init TASKID SLOTS
//	statrec emit [--task ID] [--name TEXT] SLOT TYPE VALUE
//	statrec status [--warn D] [--error D] [--json]
//	statrec fini OUT
//
// Run statrec --help for more.
package main

import (
	"cmp"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
)

func main() { cli.Main(run) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Program{
		Name: "statrec",
		About: `statrec records the stages of shell scripts as a DVM statistics file, and tells
their health while they run.

Usage: statrec COMMAND [flags] ARGS

Example:
  statrec init 0 1
  statrec emit --name sort 0 1 1; sort big.txt > sorted.txt; statrec emit 0 1 0
  statrec fini job.sts.gz+`,
		Commands: []cli.Command{initCommand, emitCommand, statusCommand, finiCommand},
	}.Run(args, stdin, stdout, stderr)
}

// dirFlag defines --dir, and returns a function that gives the folder.
func dirFlag(flags *pflag.FlagSet) func() string {
	dir := flags.String("dir", "", "keep the recording in `DIR` (default $STATREC_DIR, or .statrec)")
	return func() string { return cmp.Or(*dir, os.Getenv("STATREC_DIR"), ".statrec") }
}

// number reads the argument with that name.
func number[N int | int64](name, argument string, least, most N) (N, error) {
	n, err := cli.Between(least, most)(argument)
	if err != nil {
		return 0, cli.Usage("%s: %w", name, err)
	}
	return n, nil
}
