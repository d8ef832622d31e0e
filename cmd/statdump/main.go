// Statdump shows where the time of a DVM run went, and what its statistics file holds.
//
// Usage:
//
//	statdump [COMMAND] [flags] FILE...
//
// Run statdump --help for the commands.
package main

import (
	"io"

	"github.com/dvmstat/dvmstat/internal/cli"
)

func main() { cli.Main(run) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Program{
		Name: "statdump",
		About: `statdump shows where the time of a DVM run went, and what its statistics file holds.

Usage: statdump [flags] FILE            the same as statdump summary FILE
       statdump COMMAND [flags] ARGS

A FILE of - is standard input. Write ./info for a file named like a command.`,
		Commands: []cli.Command{summaryCommand, infoCommand, recordsCommand, paCommand, compareCommand, checkCommand, htmlCommand},
		Default:  &summaryCommand,
	}.Run(args, stdin, stdout, stderr)
}
