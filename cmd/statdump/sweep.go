package main

import (
	"bufio"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/terminal"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/statfile"
)

var sweepCommand = cli.Command{
	Name: "sweep", Args: "PATH...", Summary: "say which configuration to run, and how it will scale",
	Details: `It finds the runs below each PATH, and groups them by program, grid, threads and
GPUs. The runs in a group are its repeats.

Examples:
  statdump sweep results/
  statdump sweep results/ --baseline sequential/ --forecast 64,128
  statdump sweep results/ --format latex --plot scaling.svg > table.tex`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		questions, format := sweepFlags(flags), "text"
		cli.Parsed(flags, &format, "format", "", "write the table as `NAME`: text, csv, markdown or latex", cli.OneOf("text", "csv", "markdown", "latex", "json"))
		svg := flags.String("plot", "", "also draw time and speed-up against cores in `FILE.svg`")
		asJSON, in := cli.JSONFlag(flags, "every figure, at full precision"), cli.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			switch {
			case *asJSON && flags.Changed("format"):
				return cli.Usage("use only one of --json and --format")
			case *svg == "-":
				return cli.Usage("--plot needs a file, since the table goes to standard output")
			case *asJSON:
				format = "json"
			}
			if err := cli.ProtectRuns(*svg); err != nil {
				return err
			}
			runs, err := in.Runs(env, paths, cli.Summary)
			if err != nil {
				return err
			}
			env.WarnOfRuns(runs.All())
			s, err := questions.answer(env, in, runs)
			if err == nil {
				err = writeSweep(env, s, format)
			}
			if err != nil || *svg == "" {
				return err
			}
			return env.Write(*svg, cli.Text, func(w *bufio.Writer) error {
				_, err := w.WriteString(plot.Document(s))
				return err
			})
		}
	},
}

func writeSweep(env *cli.Env, s *sweep.Sweep, format string) (err error) {
	warn := env.Warn
	switch format {
	case "json":
		json.Sweep(env.Stdout, s)
	case "csv":
		err = csv.Sweep(env.Stdout, s)
	case "markdown":
		terminal.Markdown(env.Stdout, s)
	case "latex":
		terminal.LaTeX(env.Stdout, s)
	default:
		env.Screen().Sweep(s)
		warn = env.WarnAgain
	}
	for _, p := range s.Programs {
		warn(p.Name, wording.SweepWarnings(p)...)
	}
	return err
}

// sweepQuestions is what --baseline and --forecast gave.
type sweepQuestions struct {
	baseline string
	sweep.Options
}

func sweepFlags(flags *pflag.FlagSet) *sweepQuestions {
	q := &sweepQuestions{}
	flags.StringVar(&q.baseline, "baseline", "", "take speed-ups against the runs at `PATH`, such as those of a sequential build")
	flags.Func("forecast", "foretell the time on these numbers of processes: a `LIST` such as 64,128", func(list string) error {
		for item := range strings.SplitSeq(list, ",") {
			count, err := cli.Between(1, statfile.MaxProcesses)(strings.TrimSpace(item))
			if err != nil {
				return err
			}
			q.Forecast = append(q.Forecast, count)
		}
		return nil
	})
	return q
}

func (q *sweepQuestions) answer(env *cli.Env, in *cli.Input, runs cli.Runs) (*sweep.Sweep, error) {
	options, sound := q.Options, runs.Sound(env, runs.All())
	if len(sound) == 0 {
		return nil, errors.New("no run is left to sweep")
	}
	if q.baseline != "" {
		baseline, err := in.Runs(env, []string{q.baseline}, cli.Summary)
		if err != nil {
			return nil, err
		}
		options.Baseline = runs.Sound(env, baseline.All())
		if !sweep.AreRepeats(options.Baseline) {
			return nil, fmt.Errorf("--baseline %s must hold whole runs of one program in one configuration", q.baseline)
		}
		// A sequential build looks like a run on one process, and must not pass for its repeat.
		if others := slices.DeleteFunc(slices.Clone(sound), func(r *sweep.Run) bool { return isAmong(r, options.Baseline) }); len(others) > 0 {
			sound = others
		}
	}
	s := sweep.New(sound, options)
	s.Skipped = runs.Skipped
	if q.baseline != "" && !slices.ContainsFunc(s.Programs, func(p *sweep.Program) bool { return p.HasBaseline }) {
		return nil, fmt.Errorf("--baseline %s is a run of none of these %d programs", q.baseline, len(s.Programs))
	}
	return s, nil
}

func isAmong(run *sweep.Run, others []*sweep.Run) bool {
	return slices.ContainsFunc(others, func(other *sweep.Run) bool {
		if other.Time != run.Time {
			return false
		}
		own, _ := filepath.Abs(run.Name)
		its, _ := filepath.Abs(other.Name)
		return own == its
	})
}
