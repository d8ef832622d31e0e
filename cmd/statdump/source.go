package main

import (
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/load"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/wiring"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

var sourceCommand = cli.Command{
	Name: "source", Args: "FILE", Summary: "list the program with its times and advice",
	Details: `Examples:
  statdump source sts.gz+
  statdump source sts.gz+ --source src --source lib --all`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		all := flags.Bool("all", false, "fold no lines")
		sources, in := sourceFlag(flags), wiring.InputFlags(flags)
		return func(env *cli.Env, args []string) error {
			run, err := load.One(in.Loader(env), args[0], load.Figures)
			if err != nil {
				return err
			}
			diagnosis, err := sources.diagnose(run)
			if err != nil {
				return err
			}
			wiring.Screen(env).Source(diagnosis, *all)
			env.WarnAgain(run.Name, run.Warnings...)
			return nil
		}
	},
}

// sourceFolders is what --source gave.
type sourceFolders struct{ given []string }

func sourceFlag(flags *pflag.FlagSet) *sourceFolders {
	s := &sourceFolders{}
	flags.StringArrayVar(&s.given, "source", nil, "look for the program's sources in `DIR`; may be repeated")
	return s
}

func (s *sourceFolders) check() error {
	for _, folder := range s.given {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return fmt.Errorf("--source %s is not a folder", folder)
		}
	}
	return nil
}

// diagnose advises on a run, with its sources if they can be found.
func (s *sourceFolders) diagnose(run *analysis.Run) (*wording.Diagnosis, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	folders := s.given
	if folders == nil {
		folders = source.DefaultFolders(run.Name)
	}
	report := advice.Of(repeats.New(account.Of(run)))
	return wording.Diagnose(report, run, source.Find(report.Outline, folders)), nil
}
