package result

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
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

func TestAHeaderBeforeDoublesIsComparedByItsOwnTypes(t *testing.T) {
	rules := Rules{Sums: DoubleSums, Sources: ReadSources([]string{"float dt;\n"})}
	field := encoded(binary.LittleEndian, 0, func(i int) float64 { return 2 + math.Sin(float64(i)) })
	words := func(all ...uint32) string {
		content, _ := binary.Append(nil, binary.LittleEndian, all)
		return string(content)
	}
	single := math.Float32bits
	layouts := []func(pair string) string{
		func(pair string) string { return pair + field },
		func(pair string) string { return field + pair },
		func(pair string) string { return field + words(100, 100) + pair + field },
	}
	for _, layout := range layouts {
		for _, step := range []float32{0.001, 0.0012345, 0.05, 1.5} {
			for _, values := range [][2]uint32{{959, 2}, {single(959), single(2.499892)}} {
				expected, found := layout(words(values[0], single(step))), layout(words(values[1], single(step)))
				if differenceOf(t, rules, expected, found) == nil {
					t.Errorf("%x beside %v passes", values, step)
				}
			}
		}
		one := uint32(math.Float64bits(1) >> 32)
		clitest.Equal(t, nil, differenceOf(t, rules, layout(words(959, one)), layout(words(2, one))))
	}
	d := differenceOf(t, rules, words(200, single(959))+field, words(200, single(2.5))+field)
	clitest.Equal(t, Difference{Trial: d.Trial, Part: d.Part, Kind: InBinary, Byte: 4}, *d)
}

func TestTextAndIntegersAmongDoublesAreNoRounding(t *testing.T) {
	field := encoded(binary.LittleEndian, 0, func(i int) float64 { return 2 + math.Sin(float64(i)) })
	for blanks := range 8 {
		title := func(count string) string {
			return "\x01\x00\x00\x00" + fmt.Sprintf("%-76s", strings.Repeat(" ", blanks)+"iterations = "+count) + field
		}
		if differenceOf(t, Rules{}, title("959"), title("958")) == nil {
			t.Errorf("a count after %d blanks passes", blanks)
		}
	}
	for _, beside := range []string{"heat", "\xcd\xcc\x4c\x3e", "\x00\x00\x00\x3f"} {
		frames := func(step string) string { return field + step + "\x00\x00" + beside + field }
		if differenceOf(t, Rules{}, frames("\xbf\x03"), frames("\x0c\x00")) == nil {
			t.Errorf("a step beside %q passes", beside)
		}
	}
}

func TestFloatsMayBeginAtAnyByte(t *testing.T) {
	for blanks := range 8 {
		head := "<?xml version=\"1.0\"?>\n" + strings.Repeat(" ", blanks) + "_\x40\x9c\x00\x00"
		value := func(i int, share float64) float64 { return (2 + math.Sin(float64(i)/50)) * (1 + share) }
		singles := func(share float64) string {
			return head + encoded(binary.LittleEndian, 0, func(i int) float32 { return float32(value(i, share)) })
		}
		doubles := func(share float64) string {
			return head + encoded(binary.LittleEndian, 0, func(i int) float64 { return value(i, share) })
		}
		differ := func(file func(float64) string, share float64) bool {
			return differenceOf(t, Rules{}, file(0), file(share)) != nil
		}
		clitest.Equal(t, []bool{false, true, false, true},
			[]bool{differ(singles, 1e-5), differ(singles, 0.01), differ(doubles, 1e-11), differ(doubles, 1e-7)})
	}
}
