package main

import (
	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/wiring"
)

var sourceCommand = cli.Command{
	Name: "source", Args: "FILE", Summary: "list the program with its times and advice",
	Details: `Examples:
  statdump source sts.gz+
  statdump source sts.gz+ --source src --source lib --all`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		all := flags.Bool("all", false, "fold no lines")
		sources, in := wiring.SourceFlag(flags), wiring.InputFlags(flags)
		return func(env *cli.Env, args []string) error {
			diagnosis, err := diagnose(env, in, sources, args[0])
			if err != nil {
				return err
			}
			wiring.Screen(env).Source(diagnosis, *all)
			env.WarnAgain(diagnosis.Name, diagnosis.Warnings...)
			return nil
		}
	},
}

// diagnose advises on the run at path, with its sources if they can be found.
func diagnose(env *cli.Env, in *wiring.Input, sources *wiring.Sources, path string) (*wording.Diagnosis, error) {
	l := in.Loader(env)
	if err := sources.Attach(env, l); err != nil {
		return nil, err
	}
	runs, detail, err := l.OneRun(path)
	if err != nil {
		return nil, err
	}
	return wording.Diagnose(advice.Of(repeats.New(detail.Account)), detail.Run, l.SourcesOf(runs, detail.Account)), nil
}
