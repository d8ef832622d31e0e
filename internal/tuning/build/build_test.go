package build

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestAnUnusedLauncherIsNoQueue(t *testing.T) {
	clitest.Equal(t, []bool{false, true, true},
		[]bool{mayQueue("RUN=srun -n 1\ncc a.c"), mayQueue("RUN=srun -n 1\n${RUN} cc a.c"), mayQueue("srun make")})
}
