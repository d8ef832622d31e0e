package main

import (
	"bufio"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/export/csv"
	"github.com/dvmstat/dvmstat/internal/load"
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/plot"
	"github.com/dvmstat/dvmstat/internal/report/terminal"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/wiring"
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
		asJSON, in := cli.JSONFlag(flags, "every figure, at full precision"), wiring.InputFlags(flags)
		return func(env *cli.Env, paths []string) error {
			switch {
			case *asJSON && flags.Changed("format"):
				return cli.Usage("use only one of --json and --format")
			case *asJSON:
				format = "json"
			}
			if err := checkPlot(*svg); err != nil {
				return err
			}
			l := in.Loader(env)
			runs, err := l.Accounts(paths, load.KeepAccounts)
			if err != nil {
				return err
			}
			l.WarnOf(runs.All())
			programs, err := l.Sweep(runs, questions.baseline, questions.Options)
			if err == nil {
				err = writeSweep(env, programs, runs.Skipped, format)
			}
			if err != nil || *svg == "" {
				return err
			}
			return env.Write(*svg, cli.Text, func(w *bufio.Writer) error {
				_, err := w.WriteString(plot.Document(programs))
				return err
			})
		}
	},
}

func writeSweep(env *cli.Env, programs []*sweep.Program, skipped []load.Skipped, format string) (err error) {
	warn := env.Warn
	switch format {
	case "json":
		json.Sweep(env.Stdout, programs, skipped)
	case "csv":
		err = csv.Sweep(env.Stdout, programs)
	case "markdown":
		terminal.Markdown(env.Stdout, programs)
	case "latex":
		terminal.LaTeX(env.Stdout, programs)
	default:
		wiring.Screen(env).Document(document.Sweep(programs), true)
		warn = env.WarnAgain
	}
	for _, p := range programs {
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

// checkPlot refuses a place where SVG does not belong.
func checkPlot(path string) error {
	otherFormats := []string{".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".eps", ".ps", ".emf", ".tex", ".pgf", ".svgz"}
	switch ending := strings.ToLower(filepath.Ext(path)); {
	case path == "-":
		return cli.Usage("--plot needs a file, since the table goes to standard output")
	case slices.Contains(otherFormats, ending):
		return cli.Usage("--plot draws only SVG, not %s; name a file that ends in .svg, which rsvg-convert or Inkscape can convert", ending)
	}
	return wiring.ProtectRuns(path)
}
