// Statdump says what to change in a DVM program, whether it helped, and how to run it.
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
	"github.com/dvmstat/dvmstat/internal/files/check"
)

func main() { cli.Main(run) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Program{
		Name: "statdump",
		About: `statdump says what to change in a DVM program, whether it helped, and how to run it.

Usage: statdump [flags] FILE            the same as statdump summary FILE
       statdump COMMAND [flags] ARGS

A FILE may be packed, or be a folder or an archive of runs; - is standard input.
Write ./info for a file named like a command.`,
		Commands: []cli.Command{
			summaryCommand, patchCommand, sourceCommand, balanceCommand, compareCommand, trendCommand, sweepCommand,
			planCommand, htmlCommand, checkCommand, infoCommand, recordsCommand, bytesCommand, diffCommand, paCommand,
		},
		Default: &summaryCommand,
		Explain: check.PointToBytes,
	}.Run(args, stdin, stdout, stderr)
}
