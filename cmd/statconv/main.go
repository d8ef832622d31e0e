// Statconv converts a DVM statistics file for another machine or DVM version, encodes
// the JSON of statdump records, or exports a file to other tools.
//
// Usage:
//
//	statconv [flags] IN OUT
//	statconv --to FORMAT -o OUT IN...
//	statconv --merge -o OUT IN...
//
// Run statconv --help for the flags.
package main

import (
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/internal/files/check"
)

func main() { cli.Main(run) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Program{
		Name:    "statconv",
		Explain: check.PointToBytes,
		About: `statconv converts a DVM statistics file for another machine or DVM version,
encodes the JSON of statdump records, or exports a file to other tools.

Usage: statconv [flags] IN OUT
       statconv --to FORMAT -o OUT IN...
       statconv --merge -o OUT IN...

IN and OUT may be -, or the same file. What no flag changes stays as in IN.`,
		Default: &cli.Command{Args: "[FILE...]", Define: define, Details: `Examples:
  statconv --arch s390x sts.gz+ big-endian.sts.gz+
  statconv --buffer-size fit --anonymize sts.gz+ bug-report.sts.gz+
  statconv --generation classic --allow-loss sts.gz+ old.sts.gz+
  statdump records --json sts.gz+ | jq '.names[2] = "node"' | statconv - edited.gz+
  statconv --to trace -o run.json sts.gz+
  statconv --to csv --per run -o sweep.csv runs/
  statconv --merge -o sts.gz+ ranks/`},
	}.Run(args, stdin, stdout, stderr)
}

func define(flags *pflag.FlagSet) cli.Action {
	conversion := defineConversion(flags)
	var conversionFlags []string
	flags.VisitAll(func(f *pflag.Flag) { conversionFlags = append(conversionFlags, f.Name) })
	merge := flags.Bool("merge", false, "join the files NAME_0.gz+, NAME_1.gz+ and so on into one run")
	conversionFlags = append(conversionFlags, "merge")
	export, in := defineExport(flags), wiring.InputFlags(flags)

	return func(env *cli.Env, args []string) error {
		l := in.Loader(env)
		if flags.Changed("per") && export.format != "csv" {
			return cli.Usage("--per goes with --to csv")
		}
		if export.sources.Given() && export.per != csv.AdviceGrain {
			return cli.Usage("--source goes with --to csv --per advice")
		}
		if flags.Changed("to") {
			if i := slices.IndexFunc(conversionFlags, flags.Changed); i >= 0 {
				return cli.Usage("--%s is for a conversion, and does not go with --to", conversionFlags[i])
			}
			return export.run(env, l, args)
		}
		if *merge {
			if *export.out == "" || len(args) == 0 {
				return cli.Usage("a merge needs -o OUT and its inputs; usage: statconv --merge -o OUT IN...")
			}
			return conversion.merge(env, l, args, *export.out)
		}
		if flags.Changed("output") {
			return cli.Usage("-o goes with --to or --merge; a conversion is: statconv [flags] IN OUT")
		}
		if len(args) != 2 {
			return cli.Usage("a conversion takes two files; usage: statconv [flags] IN OUT")
		}
		if err := wiring.Protect(wiring.Statistics, args[1]); err != nil {
			return err
		}
		if format := formatFor(args[1]); format != "" {
			env.Warn(args[1], "this will be a statistics file, whatever its name; for an export, use --to "+format+
				" -o OUT IN")
		}
		return conversion.run(env, l, args[0], args[1])
	}
}
