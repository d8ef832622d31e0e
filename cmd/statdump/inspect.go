package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/inventory"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
)

var infoCommand = cli.Command{
	Name: "info", Args: "FILE...", Summary: "show each file's format, hosts and counts",
	Details: `Examples:
  statdump info sts.gz+
  statdump info --json runs/*.gz+`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		asJSON, in := cli.JSONFlag(flags, "one object a line"), cli.InputFlags(flags)
		return func(env *cli.Env, paths []string) (failure error) {
			separator := ""
			for _, path := range paths {
				var info *inventory.Info
				err := in.Stream(env, path, func(r *statfile.Reader) (err error) {
					info, err = inventory.Take(cli.Name(path), r)
					return err
				})
				switch {
				case err != nil:
					env.Report(err)
					failure = cli.Exit(1)
					continue
				case *asJSON:
					json.Info(env.Stdout, info)
				default:
					env.Stdout.WriteString(separator)
					env.Screen().Info(info)
					separator = "\n"
				}
				env.WarnAgain(info.Name, info.Warnings...)
			}
			return failure
		}
	},
}

var recordsCommand = cli.Command{
	Name: "records", Args: "FILE", Summary: "show every record as it is stored",
	Details: `Examples:
  statdump records sts.gz+ --rank 0,2-5
  statdump records --json - < sts.gz+`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		var ranks text.Ranges
		cli.Parsed(flags, &ranks, "rank", "", "only the ranks in `LIST`, such as 0,2-5; they count from 0", text.ParseRanges)
		asJSON, in := cli.JSONFlag(flags, "one process a line"), cli.InputFlags(flags)
		return func(env *cli.Env, args []string) error {
			name, screen := cli.Name(args[0]), env.Screen()
			env.HideProgress() // the records show it
			return in.Stream(env, args[0], func(r *statfile.Reader) error {
				if ranks.Last() >= r.Count() {
					return fmt.Errorf("%s has no rank %d: its ranks are 0 to %d", name, ranks.Last(), r.Count()-1)
				}
				for p, err := range r.All() {
					switch {
					case err != nil:
						return err
					case ranks != nil && !ranks.Has(p.Rank):
					case *asJSON:
						json.Records(env.Stdout, r.Header(), r.Count(), p)
					default:
						screen.Records(r.Header(), r.Count(), p)
					}
				}
				env.Warn(name, r.Warnings()...)
				return nil
			})
		}
	},
}
