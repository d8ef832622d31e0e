// Statconv converts a DVM statistics file for another machine or DVM version, or
// exports it to other tools.
//
// Usage:
//
//	statconv [flags] IN OUT
//	statconv --to FORMAT -o OUT IN...
//
// Run statconv --help for the flags.
package main

import (
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
)

func main() { cli.Main(run) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Program{
		Name: "statconv",
		About: `statconv converts a DVM statistics file for another machine or DVM version,
or exports it to other tools.

Usage: statconv [flags] IN OUT
       statconv --to FORMAT -o OUT IN...

IN and OUT may be -, or the same file. What no flag changes stays as in IN.`,
		Default: &cli.Command{Args: "[FILE...]", Define: define, Details: `Examples:
  statconv --arch s390x sts.gz+ big-endian.sts.gz+
  statconv --buffer-size fit --anonymize sts.gz+ bug-report.sts.gz+
  statconv --generation classic --allow-loss sts.gz+ old.sts.gz+
  statconv --to trace -o run.json sts.gz+
  statconv --to csv -o sweep.csv runs/*.gz+`},
	}.Run(args, stdin, stdout, stderr)
}

func define(flags *pflag.FlagSet) cli.Action {
	conversion := defineConversion(flags)
	var conversionFlags []string
	flags.VisitAll(func(f *pflag.Flag) { conversionFlags = append(conversionFlags, f.Name) })
	export, in := defineExport(flags), cli.InputFlags(flags)

	return func(env *cli.Env, args []string) error {
		if flags.Changed("to") {
			if i := slices.IndexFunc(conversionFlags, flags.Changed); i >= 0 {
				return cli.Usage("--%s is for a conversion, and does not go with --to", conversionFlags[i])
			}
			return export.run(env, in, args)
		}
		if flags.Changed("output") {
			return cli.Usage("-o goes with --to; a conversion is: statconv [flags] IN OUT")
		}
		if len(args) != 2 {
			return cli.Usage("a conversion takes two files; usage: statconv [flags] IN OUT")
		}
		return conversion.run(env, in, args[0], args[1])
	}
}
