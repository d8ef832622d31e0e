package result

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestAClockMaySeedAProgramsOwnGenerator(t *testing.T) {
	for step, want := range map[string]bool{"mod(k*16807, m)": true, "ieor(k, j)": true, "k*1000 + j": false} {
		clitest.Equal(t, want, ReadSources([]string{"call system_clock(k)\nk = " + step + "\n"}).hasChance)
	}
}

func TestAFieldMayFadeBetweenOtherColumns(t *testing.T) {
	file := func(sum float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float64 {
			x := 0.0071 * float64(i/2)
			return []float64{x, math.Exp(-x*x) / sum}[i%2]
		})
	}
	clitest.Equal(t, []bool{true, false}, []bool{differenceOf(t, Rules{}, file(1.7), file(1.7+2e-14)) == nil,
		differenceOf(t, Rules{}, file(1.7), file(1.7+2e-7)) == nil})
}

func TestTimersMayBeSorted(t *testing.T) {
	runs := runsOf(t, "halo 2.10 s\ncore 1.90 s", "halo 2.13 s\ncore 1.91 s", "core 3.20 s\nhalo 2.90 s",
		"halo 1.80 s\ncore 1.60 s", "edge 1.10 s\nhalo 0.90 s")
	found := judged(t, Rules{}, runs).Differences
	clitest.Equal(t, []bool{true, true}, []bool{len(found) == 1, found[4] != nil})

	runs = runsOf(t, "halo 8 2.10 s\ncore 4 1.90 s", "halo 8 2.13 s\ncore 4 1.91 s", "core 4 3.20 s\nhalo 8 2.90 s",
		"halo 8 1.80 s\ncore 4 1.60 s", "core 8 1.10 s\nhalo 4 0.90 s")
	clitest.Equal(t, []int{4}, slices.Sorted(maps.Keys(judged(t, Rules{}, runs).Differences)))
}

func TestALargeCountBeforeAFieldMustBeEqual(t *testing.T) {
	file := func(count uint64) string {
		bell := func(i int) float64 { return math.Exp(-math.Pow(float64(i-99)/200, 2)) }
		field := encoded(binary.LittleEndian, 0, bell)
		return string(binary.LittleEndian.AppendUint64(nil, count)) + field
	}
	clitest.Equal(t, true, differenceOf(t, Rules{}, file(196080038), file(99630475)) != nil)
}

func TestAModelsTimeInDoubtMustFollowTheRuns(t *testing.T) {
	const code = "gettimeofday(&t, 0);\nt = t + 0.001;\nprintf(\"final time = %.3f\\n\", t);\n"
	const right = "final time = 0.100"
	runs := runsOf(t, right, right, right, "final time = 0.095")
	runs[2].Seconds = 4.4
	clitest.Equal(t, 1, len(judged(t, Rules{Sources: ReadSources([]string{code})}, runs).Differences))
}

func TestATimeMayHaveAColour(t *testing.T) {
	var outputs []string
	for _, took := range seconds {
		outputs = append(outputs, fmt.Sprintf("Time: \x1b[32m%.2f s\x1b[0m", took))
	}
	clitest.Equal(t, 0, len(judged(t, Rules{}, runsOf(t, outputs...)).Differences))
}
