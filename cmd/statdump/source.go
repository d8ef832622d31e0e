package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/answer/ask"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/wording"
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
			diagnosis, err := diagnose(env, in, sources, args[0], load.KeepFigures)
			if err != nil {
				return err
			}
			wiring.Screen(env).Source(diagnosis, *all)
			env.WarnAgain(diagnosis.Name, diagnosis.Warnings...)
			return nil
		}
	},
}

// diagnose advises on the runs at path, with their sources if those can be found.
func diagnose(
	env *cli.Env, in *wiring.Input, sources *wiring.Sources, path string, keep load.Keep,
) (*wording.Diagnosis, error) {
	runs, evidence, err := gather(env, in, sources, path, keep)
	if err != nil {
		return nil, err
	}
	typical := runs.Typical(evidence.Repeats)
	if typical == nil {
		return nil, fmt.Errorf("%s: too many runs to keep its fastest in full; name the folder of %s", path,
			evidence.Repeats.Typical.Name)
	}
	return wording.Diagnose(advice.Of(evidence), typical.Run), nil
}

// gather reads a run, its repeats, or a study.
func gather(
	env *cli.Env, in *wiring.Input, sources *wiring.Sources, path string, keep load.Keep,
) (*load.Set, advice.Evidence, error) {
	l := in.Loader(env)
	if err := sources.Attach(env, l); err != nil {
		return nil, advice.Evidence{}, err
	}
	runs, err := l.Accounts([]string{path}, keep)
	if err != nil {
		return nil, advice.Evidence{}, err
	}
	evidence, err := ask.Evidence(l, runs)
	return runs, evidence, err
}
