package main

import (
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/health"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/recording/journal"
	"github.com/dvmstat/dvmstat/internal/report/json"
	"github.com/dvmstat/dvmstat/statfile/record"
)

var statusCommand = cli.Command{
	Name: "status", Summary: "give each slot a state, for monitoring",
	Trouble: health.UnknownExitCode,
	Details: `Exit codes: 0 OK, 1 WARNING, 2 ERROR, 3 no recording or wrong usage.
A slot that has closed all that it opened is not late.

Example:
  statrec status --warn 5m --error 1h`,
	Define: func(flags *pflag.FlagSet) cli.Action {
		warnAfter, errorAfter := record.DefaultWarnAfter, record.DefaultErrorAfter
		cli.Parsed(flags, &warnAfter, "warn", "",
			fmt.Sprintf("state W after `D` without an event (default %v)", warnAfter), parseDuration)
		cli.Parsed(flags, &errorAfter, "error", "",
			fmt.Sprintf("state E after `D` without an event (default %v, or twice --warn if that is longer)",
				errorAfter), parseDuration)
		asJSON, dir := cli.JSONFlag(flags, "one object"), dirFlag(flags)
		return func(env *cli.Env, _ []string) error {
			if !flags.Changed("error") {
				errorAfter = max(errorAfter, 2*warnAfter, warnAfter) // the last, if doubling overflows
			}
			tasks, err := journal.OpenAll(dir())
			if err != nil {
				return err
			}
			slots, warnings, err := journal.Health(tasks, warnAfter, errorAfter, time.Now())
			if err != nil {
				return err
			}
			worst := health.Running
			for _, s := range slots {
				worst = max(worst, s.State)
			}
			if *asJSON {
				json.Status(env.Stdout, worst, slots, warnings)
			} else {
				wiring.Screen(env).Status(slots)
				wiring.Screen(env).Verdict(worst)
			}
			env.Warn(dir(), warnings...)
			return cli.Exit(worst.ExitCode())
		}
	},
}

// parseDuration takes a bare number for seconds. It never returns 0, which the
// recorder would take for its default.
func parseDuration(s string) (time.Duration, error) {
	for _, unit := range []string{"", "s"} {
		if d, err := time.ParseDuration(s + unit); err == nil && d >= 0 {
			return max(d, 1), nil
		}
	}
	return 0, fmt.Errorf("%q is not a duration such as 30s, 5m or 1h30m", s)
}
