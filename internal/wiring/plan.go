package wiring

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/answer/sweep"
	"github.com/dvmstat/dvmstat/internal/cli"
)

// EfficiencyFlag defines --efficiency, and sets a share. It leaves 0 if the flag is not given.
func EfficiencyFlag(flags *pflag.FlagSet, share *float64) {
	usage := fmt.Sprintf("count `PCT` percent of ideal scaling as efficient (default %.0f)", 100*sweep.UsualEfficiency)
	cli.Parsed(flags, share, "efficiency", "", usage, func(s string) (float64, error) {
		percent, err := cli.PercentUpTo(100)(s)
		if err == nil && percent <= 1 {
			err = fmt.Errorf("%q is too small for a percentage; write 70 for 70%%", s)
		}
		return percent / 100, err
	})
}
