package result

import (
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestWhichValuesOfAClockAreTimes(t *testing.T) {
	const c, fortran = "printf(\"value %g\\n\", x);\n", "print *, 'value', x\n"
	for code, want := range map[string]origin{
		"call system_clock(k)\nk = mod(k*16807, m)\nx = k/2d9\n" + fortran:             inDoubt,
		"time(i) = 2\nx = x + time(i)\n" + fortran:                                     ofNoClock,
		"time(1) = dvtime()\nx = dvtime() - time(1)\n" + fortran:                       ofClock,
		"#include <a.h>\ndouble f(void) { return clock(); }\nx = f();\n" + c:           ofClock,
		"t = clock();\nvoid melt(double *at) {\n*at = 2;\n}\nmelt(&x);\n" + c:          ofNoClock,
		"t = clock();\ndouble melt_time(int n) { return n; }\nx = melt_time(2);\n" + c: ofNoClock,
		"void stop(double *at) {\n*at = clock();\n}\nstop(&x);\n" + c:                  inDoubt,
		"X = clock();\nx = 2;\n" + c:                                                   ofNoClock,
		"double f(double s) {\nfor (;;) r = 2;\nreturn r;\n}\nx = f(clock());\n" + c:   inDoubt,
		"x = 1e9;\nt = dvtime();\nif (t < x) x = t;\n" + c:                             ofClock,
	} {
		if got := ReadSources([]string{code}).lines[lettersOf("value")].whole; got != want {
			t.Errorf("%q: %v, not %v", code, got, want)
		}
	}
}

func TestAClockMaySeedAProgramsOwnGenerator(t *testing.T) {
	for step, want := range map[string]bool{"mod(k*16807, m)": true, "ieor(k, j)": true, "k*1000 + j": false} {
		clitest.Equal(t, want, ReadSources([]string{"call system_clock(k)\nk = " + step + "\n"}).hasChance)
	}
}

func TestWhatIsLeftOfATimeMayBeNegative(t *testing.T) {
	rules := Rules{Sources: ReadSources([]string{"t = dvtime() - clock();\nprintf(\"idle %g\\n\", t);\n"})}
	runs := runsOf(t, "idle 0.0041", "idle 0.0042", "idle -0.1590", "idle 0.0530")
	clitest.Equal(t, 0, len(judged(t, rules, runs).Differences))
}

func TestATimerThatIsSteadyInTheReferenceAsksForAnotherRepeat(t *testing.T) {
	for code, want := range map[string][]int{"t = dvtime()": {2}, "t = 2": nil} {
		runs := runsOf(t, "halo 0.001 s", "halo 0.001 s", "halo 0.160 s")
		clitest.Equal(t, want, judged(t, Rules{Sources: ReadSources([]string{code})}, runs).MayHaveTimer)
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

func TestTimersMayBeSortedAndARateInfinite(t *testing.T) {
	runs := runsOf(t, "halo 2.10 s\ncore 1.90 s", "halo 2.13 s\ncore 1.91 s", "core 3.20 s\nhalo 2.90 s",
		"halo 1.80 s\ncore 1.60 s", "edge 1.10 s\nhalo 0.90 s")
	found := judged(t, Rules{}, runs).Differences
	clitest.Equal(t, []bool{true, true}, []bool{len(found) == 1, found[4] != nil})

	for value, differences := range map[string]int{"dvtime()": 0, "7": 1} {
		rules := Rules{Sources: ReadSources([]string{"t = " + value + ";\nprintf(\"%g MB/s\\n\", 8 / t);\n"})}
		runs := runsOf(t, "39.2 MB/s", "39.2 MB/s", "inf MB/s")
		clitest.Equal(t, differences, len(judged(t, rules, runs).Differences))
	}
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
