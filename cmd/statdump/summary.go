package main

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/terminal"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

var summaryCommand = cli.Command{
	Name: "summary", Args: "FILE", Summary: "say what to change, and where the time went",
	TooMany: "; for several runs, use statdump compare or statdump sweep",
	Details: `Examples:
  statdump sts.gz+
  statdump sts.gz+ --depth 2
  statdump sts.gz+ --interval heat.fdv:38
  statdump sts.gz+ --json > run.json`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		depth := terminal.Fold
		cli.Parsed(flags, &depth, "depth", "", "show every interval down to level `N`; the root is 0",
			cli.Between(0, math.MaxInt32))
		all := flags.Bool("all", false, "show every interval, and explain all the advice")
		selectors := flags.StringArray("interval", nil,
			"show in full the interval with this `ID`, or the innermost at SOURCE:LINE; may be repeated")
		findings := flags.Bool("findings", false, "also list the largest losses where they were spent")
		sources := wiring.SourceFlag(flags)
		asJSON, in := cli.JSONFlag(flags, "every figure, at full precision"), wiring.InputFlags(flags)

		return func(env *cli.Env, args []string) error {
			selecting := flags.Changed("interval")
			if *all && depth != terminal.Fold || selecting && (*all || depth != terminal.Fold) {
				return cli.Usage("use only one of --depth, --all and --interval")
			}
			keep := load.KeepFigures
			if selecting || *asJSON {
				keep = load.KeepStamps
			}
			diagnosis, err := diagnose(env, in, sources, args[0], keep)
			if err != nil {
				return err
			}
			run := diagnosis.Run
			intervals := run.Intervals
			switch {
			case selecting:
				intervals, err = selectAll(run, *selectors)
				if err != nil {
					return err
				}
			case *all:
				depth = math.MaxInt
			case depth != terminal.Fold:
				intervals = filter(intervals, func(iv *analysis.Interval) bool { return iv.Level <= depth })
			}
			switch {
			case *asJSON:
				json.Analysis(env.Stdout, diagnosis, intervals)
			case selecting:
				wiring.Screen(env).Intervals(run, intervals)
			default:
				wiring.Screen(env).Summary(diagnosis, depth)
			}
			if *findings && !*asJSON {
				wiring.Screen(env).Findings(run)
			}
			env.WarnAgain(run.Name, run.Warnings...)
			return nil
		}
	},
}

func filter(intervals []*analysis.Interval, keep func(*analysis.Interval) bool) []*analysis.Interval {
	return slices.DeleteFunc(slices.Clone(intervals), func(iv *analysis.Interval) bool { return !keep(iv) })
}

func selectAll(run *analysis.Run, selectors []string) (all []*analysis.Interval, err error) {
	for _, selector := range selectors {
		found, err := selectIntervals(run, selector)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, func(a, b *analysis.Interval) int { return a.ID - b.ID })
	return slices.Compact(all), nil
}

// selectIntervals takes a source as stored, as shown, or without its folders.
func selectIntervals(run *analysis.Run, selector string) ([]*analysis.Interval, error) {
	colon := strings.LastIndexByte(selector, ':')
	number, err := strconv.ParseInt(selector[colon+1:], 10, 64)
	if err != nil {
		return nil, cli.Usage("--interval %q is neither an id nor SOURCE:LINE", selector)
	}
	found := filter(run.Intervals, func(iv *analysis.Interval) bool {
		if colon < 0 {
			return int64(iv.ID) == number
		}
		return iv.Line == number &&
			slices.Contains([]string{iv.Source, cmp.Or(text.Escape(iv.Source), "?"), path.Base(iv.Source)},
				selector[:colon])
	})
	if len(found) == 0 && colon >= 0 {
		found = run.Enclosing(selector[:colon], number)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s has no interval %s; --all lists them, with ids from 0 to %d", run.Name, selector,
			len(run.Intervals)-1)
	}
	return found, nil
}
