package result

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestWhichValuesOfAClockAreTimes(t *testing.T) {
	for code, want := range map[string]origin{
		"call system_clock(k)\nk = mod(k*16807, m)\nx = k/2d9\nprint *, 'value', x\n":                 inDoubt,
		"#include <a.h>\ndouble f(void) { return clock(); }\nx = f();\nprintf(\"value %g\\n\", x);\n": ofClock,
		"t = clock();\nT = 2;\nprintf(\"value %g\\n\", T);\n":                                         ofNoClock,
		"time(i) = 2\nx = x + time(i)\nprint *, 'value', x\n":                                         ofNoClock,
		"time(1) = dvtime()\nx = dvtime() - time(1)\nprint *, 'value', x\n":                           ofClock,
		"x = 1e9;\nt = dvtime();\nif (t < x) x = t;\nprintf(\"value %g\\n\", 1 / x);\n":               ofClock,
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
