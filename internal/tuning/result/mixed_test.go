package result

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestAnIntegerAndASingleAreNoDouble(t *testing.T) {
	rules := Rules{Sources: ReadSources([]string{"float dt;\n"})}
	file := func(every int, count uint32, single float32, rounding float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float64 {
			if i%every == 0 {
				return math.Float64frombits(uint64(math.Float32bits(single))<<32 | uint64(count))
			}
			return (2 + math.Sin(float64(i))) * (1 + rounding)
		})
	}
	differ := func(expected, found string) bool { return differenceOf(t, rules, expected, found) != nil }
	const once = 1 << 30
	clitest.Equal(t, []bool{true, true, true, false}, []bool{
		differ(file(once, 20127, 12.5, 0), file(once, 10101, 12.5, 0)),
		differ(file(once, 200, 1.14e-4, 0), file(once, 200, 4.5e-5, 0)),
		differ(file(7, 70127, 1.5, 0)[8:], file(7, 70128, 1.5, 0)[8:]),
		differ(file(7, 70127, 1.5, 0), file(7, 70127, 1.5, 1e-13)),
	})
}
