package verify

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dvm"
)

func TestFewGridsCutEveryPairOfAxes(t *testing.T) {
	for axes := 1; axes <= 4; axes++ {
		for _, cores := range []int{2, 3, 4, 7, 8, 64} {
			all, _ := (&Verification{Axes: axes, Cores: cores}).choices(true)
			isEnough := cores >= 8 || cores >= 4 && axes < 4 || axes == 1
			isTooLarge := slices.ContainsFunc(all, func(c dvm.Choice) bool { return c.Cores() > cores })
			hasThreads := slices.ContainsFunc(all, func(c dvm.Choice) bool { return c.Threads > 1 })
			if len(all) > 4 || isTooLarge || !hasThreads || isEnough != (uncut(axes, all) == nil) {
				t.Errorf("%d axes on %d cores: %v", axes, cores, all)
			}
		}
	}
	clitest.Equal(t, "[[0 1]]", fmt.Sprint(uncut(2, covering(2, 3))))
}
