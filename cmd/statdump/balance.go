package main

import (
	"bufio"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/answer/balance"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

var balanceCommand = cli.Command{
	Name: "balance", Args: "PATH", Summary: "find weights that even out the work, with no edit",
	Details: `PATH is a run, or better a folder of its repeats. DVM reads the weights from usr.par.

Examples:
  statdump balance runs/
  statdump balance runs/ --par usr.par -o next/usr.par`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		par := flags.String("par", "", "take the weights that the run had from this usr.par `FILE`")
		isOpl2 := flags.Bool("opl2", false, "the Fortran program is compiled with -Opl2, and needs other statements")
		out := cli.OutputFlag(flags, "a copy of that file with the new weights")
		sources, asJSON, in := wiring.SourceFlag(flags), cli.JSONFlag(flags, "the weights"), wiring.InputFlags(flags)
		return func(env *cli.Env, args []string) error {
			switch {
			case *out != "" && *par == "":
				return cli.Usage("-o needs --par FILE: a usr.par with the weights alone would turn statistics off")
			case *out == "-" && *asJSON:
				return cli.Usage("use only one of --json and -o -")
			}
			_, evidence, err := gather(env, in, sources, args[0], load.KeepAccounts)
			if err != nil {
				return err
			}
			run := evidence.Repeats.Typical
			run.IsOpl2, evidence.Repeats.Pooled.IsOpl2 = *isOpl2, *isOpl2
			env.Warn(run.Name, run.Warnings...)
			if count := len(evidence.Study.Configurations); count > 1 {
				env.Say(fmt.Sprintf("these weights are for the fastest of %d configurations", count))
			}
			file, had, err := readWeights(env, *par, run)
			if err != nil {
				return err
			}
			answer := balance.Of(evidence.Repeats, had, evidence.Sources)
			if *asJSON {
				json.Balance(env.Stdout, answer)
			} else if *out != "-" {
				wiring.Screen(env).Document(document.Balance(answer, *out == "", file != nil), true)
			}
			if *out == "" {
				return nil
			}
			return writeWeights(env, *out, file, answer)
		}
	},
}

// readWeights returns nil for both if there is no path.
func readWeights(env *cli.Env, path string, run *account.Account) (*dvm.ParFile, dvm.Weights, error) {
	const largest = 4 << 20
	if path == "" {
		return nil, nil, nil
	}
	data, err := env.ReadFile(path, largest)
	if err != nil {
		return nil, nil, err
	}
	file, err := dvm.ParseParFile(text.InputName(path), data)
	if err != nil {
		return nil, nil, err
	}
	if file.IsEmpty() {
		return nil, nil, fmt.Errorf("%s has no statement; %s", text.InputName(path), dvm.WhereParametersAre)
	}
	if file.IsCalibrated() {
		env.Warn(path, "with ProcWeightSign=0, DVM chose the run's widths by its calibration; they are assumed to be "+
			"equal")
	}
	if !run.FillsGrid() {
		return file, nil, nil
	}
	had, err := file.Weights(run.Grid, run.WeightsLanguage())
	return file, had, err
}

func writeWeights(env *cli.Env, path string, file *dvm.ParFile, answer *balance.Answer) error {
	var settings []dvm.Setting
	switch {
	case answer.Declined == balance.Helps:
		settings = file.WeightSettings(answer.Weights, answer.WeightsLanguage())
	case path == "-": // an empty usr.par behind a redirect would turn statistics off
		env.Say("the file is written unchanged: " + wording.WhyNoWeights(answer))
	default:
		env.Say("nothing is written: " + wording.WhyNoWeights(answer))
		return nil
	}
	if err := wiring.ProtectInputs(path); err != nil {
		return err
	}
	// The copy may replace the file, since it has all that was there but the weights.
	return env.Rewrite(path, cli.Text, func() bool { return true }, func(w *bufio.Writer) error {
		_, err := w.Write(file.With(settings))
		return err
	})
}
