package wording_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/answer/compare"
	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/made"
	"github.com/dvmstat/dvmstat/internal/report/wording"
)

func TestAMeanDoesNotHideConfigurationsThatDisagree(t *testing.T) {
	study := func(name string, times ...float64) (in compare.Input) {
		for i, time := range times {
			in.Runs = slices.Concat(in.Runs, made.Timed(t, []int{1 + i, 2}, time, time*1.001, time*1.002, time*1.003))
		}
		in.Path = name
		return in
	}
	for want, times := range map[string][]float64{
		"Unsure: B takes as long as A on average over 2 configurations, but they disagree":          {2, 0.5},
		"disagree (their changes range from -50.0% to +100.0%).":                                    {2, 0.5},
		"B is slower on 1x2 (+100.0%), and faster on 2x2 (-50.0%). That is beyond noise, though":    {2, 0.5},
		"B is slower on 1x2 (+30.0%). That is beyond noise, though the average does not show it.":   {1.3, 0.5},
		"Same: B takes as long as A on average over 2 configurations, which is within noise":        {1.01, 1 / 1.01},
		"Faster: B takes 50.0% less time than A on average over 2 configurations, which is beyond ": {0.5, 0.5},
	} {
		c := compare.Of([]compare.Input{study("a", 1, 1), study("b", times...)}, stats.UsualTolerance)
		verdict, sequel := wording.Conclusion(c, 1)
		got := strings.Join(append(wording.SideNotes(c, 1), verdict, sequel), " ")
		clitest.Contains(t, got, want)
		clitest.Lacks(t, got, "more run")
		clitest.Equal(t, fmt.Sprint(want, times[0] > 1.1), fmt.Sprint(want, strings.Contains(got, "does not show")))
	}
}
