package main

import (
	"bufio"
	"compress/gzip"
	"math"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/internal/report/pa"
)

var paCommand = cli.Command{
	Name: "pa", Args: "IN OUT", Summary: "write the report of dvm pa, with its options",
	Details: `Processors and threads count from 1 here, as in dvm pa. OUT may be -.

Examples:
  statdump pa sts.gz+ report.txt
  statdump pa sts.gz+ - -l 1 -n 1,3-5 -m j:MsgPasGrp`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		const uncompressed = -1
		o, level := pa.DefaultOptions(), uncompressed
		cli.Parsed(flags, &o.MaxLevel, "level", "l", "only intervals down to level `N`", cli.Between(0, math.MaxInt32))
		cli.RangesFlag(flags, &o.Processors, "processors", "n",
			"only the processors in `LIST` in the execution table and threads block; 0: neither, and no GPU block")
		var likeDVM text.Ranges
		cli.RangesFlag(flags, &likeDVM, "pa-threads", "t",
			"with the `LIST` 0, list every thread; like dvm pa, it ignores others")
		cli.RangesFlag(flags, &o.Threads, "threads", "", "also list the threads in `LIST` one by one; 0: all")
		asJSON := flags.BoolP("json", "j", false, "write the JSON for DVM's viewers instead")
		cli.Parsed(flags, &o.Views, "view", "v", "the optional `PARTS`: cpu,gpu (default), cpu, gpu or none",
			pa.ParseViews)
		flags.FuncP("matrix", "m",
			"each processor's matrix: `AXIS` i sums each row, j each column; i:GROUP or j:GROUP is that "+
				"one; may be repeated", o.AddMatrix)
		cli.Parsed(flags, &level, "compress", "c",
			"write OUT.gz at level `N` from 1 to 9; 0: the default level; -1: plain",
			cli.Between(uncompressed, gzip.BestCompression))
		in := wiring.InputFlags(flags)

		return func(env *cli.Env, args []string) error {
			out := args[1]
			if likeDVM.Has(0) {
				o.Threads = likeDVM
			} else if likeDVM != nil {
				env.Say("dvm pa lists threads only for -t 0, and so does this; --threads LIST lists some")
			}
			if *asJSON { // dvm pa then ignores its other options
				level = uncompressed
			}
			if level != uncompressed && out != "-" {
				out += ".gz"
			}
			if err := wiring.Protect(wiring.Report, args[1], out); err != nil {
				return err
			}
			run, err := load.One(in.Loader(env), args[0], load.Records("the report of dvm pa"))
			if err != nil {
				return err
			}
			env.Warn(run.Name, run.Warnings...)
			if o.SelectsOnlyAbsent(run) {
				env.Warn(run.Name, "it has "+text.Count(len(run.Processes), "processor")+
					", and -n names none of them, so the execution tables are empty")
			}
			report := func(w *bufio.Writer) error {
				if !*asJSON {
					pa.Write(w, run, cli.Version(), o)
				} else if json.Viewer(w, run) {
					env.Warn(run.Name, "GPU metrics of unknown meaning are left out, since the viewers have no slot "+
						"for them")
				}
				return w.Flush()
			}
			if level == uncompressed {
				return env.Write(out, cli.Text, report)
			}
			if level == 0 {
				level = gzip.DefaultCompression
			}
			return env.Write(out, cli.Binary, func(w *bufio.Writer) error {
				z, _ := gzip.NewWriterLevel(w, level)
				if err := report(bufio.NewWriter(z)); err != nil {
					return err
				}
				return z.Close()
			})
		}
	},
}
