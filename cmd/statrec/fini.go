package main

import (
	"io"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/convert"
	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/internal/recording/journal"
	"github.com/dvmstat/dvmstat/internal/recording/ledger"
	"github.com/dvmstat/dvmstat/statfile"
)

var finiCommand = cli.Command{
	Name: "fini", Args: "OUT", Summary: "write all tasks as one statistics file",
	Details: `Run it once, after every task is done. It closes what is still open, with a
warning, and removes the recording only once OUT is written. OUT may be -.
If it is interrupted, run it again.

Example:
  statrec fini job.sts.gz+`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		dir := dirFlag(flags)
		return func(env *cli.Env, args []string) error {
			out := args[0]
			return journal.Ending{
				Dir: dir(), Output: out,
				Existing: func() (*statfile.File, time.Time) { return existingRecording(out) },
				Confirm:  func() error { return wiring.ConfirmNewRun(env, out) },
				Write:    func(f *statfile.File) error { return writeRecording(env, f, out) },
				Warn:     func(warnings ...string) { env.Warn(dir(), warnings...) },
			}.Run()
		}
	},
}

func existingRecording(path string) (f *statfile.File, written time.Time) {
	info, err := os.Stat(path)
	if err != nil || path == "-" || !info.Mode().IsRegular() {
		return nil, written
	}
	if first := input.FirstProcess(path); first != nil && first.Version == ledger.Version {
		f, _ = statfile.ReadFile(path) // a damaged one holds nothing for sure
	}
	return f, info.ModTime()
}

func writeRecording(env *cli.Env, f *statfile.File, out string) error {
	plan := convert.Target{}.Plan(f.Header, out)
	for _, p := range f.Processes {
		plan.Survey(p)
	}
	f.Header = plan.Header()
	encode := func(w io.Writer, options statfile.WriteOptions) error { return options.Encode(w, f) }
	if err := wiring.WriteNewRun(env, out, plan, encode); err != nil {
		return err
	}
	return safefile.SyncFolder(out)
}
