package result

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func wave(i int) float64 { return math.Sin(float64(i%100)*.13) * math.Cos(float64(i/100)*.17) }

// The ways in which a field of singles may be written.
var fieldForms = map[string]func(value func(i int) float32) string{
	"binary":   func(value func(i int) float32) string { return encoded(binary.LittleEndian, 0, value) },
	"a column": printedField("%.7e", 1),
	"five":     printedField("%15.6e", 5),
	"commas":   printedField("7,%.5f", 1),
	"records":  inRecords,
	"rows":     printedField(" %.4f", 100),
}

func printedField(format string, width int) func(value func(i int) float32) string {
	return func(value func(i int) float32) string {
		var content strings.Builder
		for i := range 10_000 {
			fmt.Fprintf(&content, format, value(i))
			if i%width == width-1 {
				content.WriteByte('\n')
			}
		}
		return content.String()
	}
}

func inRecords(value func(i int) float32) string {
	const length = 100 * word
	mark, content := string(binary.LittleEndian.AppendUint32(nil, length)), ""
	for record := range slices.Chunk([]byte(encoded(binary.LittleEndian, 0, value)), length) {
		content += mark + string(record) + mark
	}
	return content
}

func filesAgree(t *testing.T, expected, found string) bool {
	runs := runsOf(t, expected, expected, found)
	for _, run := range runs {
		run.Parts[0].Name = "field"
	}
	return judged(t, Rules{Sums: SingleSums}, runs).Differences[2] == nil
}

func TestAFieldMayMoveAsAWhole(t *testing.T) {
	less := func(mean, spike float32) func(i int) float32 {
		return func(i int) float32 {
			if i == 5001 {
				return float32(1+wave(i)) - mean + spike
			}
			return float32(1+wave(i)) - mean
		}
	}
	for name, form := range fieldForms {
		right := form(less(1.0001, 0))
		if !filesAgree(t, right, form(less(1.0003, 0))) {
			t.Errorf("%s: a mean that rounding has changed is a difference", name)
		}
		if filesAgree(t, right, form(less(1.0003, 0.002))) || filesAgree(t, right, form(less(1.01, 0))) {
			t.Errorf("%s: an error passes", name)
		}
	}
}

func TestAPartOfAFieldMustAgreeWithinItsRange(t *testing.T) {
	kelvins := func(change func(i int) float64) func(i int) float32 {
		return func(i int) float32 { return float32(293 + 0.4*wave(i) + change(i)) }
	}
	for name, form := range fieldForms {
		right := form(kelvins(func(int) float64 { return 0 }))
		if !filesAgree(t, right, form(kelvins(func(i int) float64 { return 0.1 * math.Sin(float64(i)) }))) {
			t.Errorf("%s: sums that rounding has changed are a difference", name)
		}
		for _, border := range []func(i int) bool{
			func(i int) bool { return i/100 == 50 }, func(i int) bool { return i%100 == 50 },
			func(i int) bool { return i > 4000 && i < 4098 },
		} {
			wrong := form(kelvins(func(i int) float64 {
				if border(i) {
					return 0.05
				}
				return 0
			}))
			if filesAgree(t, right, wrong) {
				t.Errorf("%s: an error at a border passes", name)
			}
		}
	}
}

func TestAFixedBoundaryProvesNoPatch(t *testing.T) {
	scaled := func(factor float64) func(i int) float32 {
		return func(i int) float32 {
			if i < 100 || i >= 9900 {
				return 293
			}
			return float32((293 + 0.4*wave(i)) * factor)
		}
	}
	for name, form := range fieldForms {
		if !filesAgree(t, form(scaled(1)), form(scaled(1.0007))) {
			t.Errorf("%s: a factor that rounding has changed is a difference", name)
		}
	}
	field := fieldForms["a column"](scaled(1))
	if !filesAgree(t, "100 100 292.937\n"+field, "100 100 293.024\n"+field) {
		t.Error("a mean above an equal field is a difference")
	}
}

func TestASmallFieldIsComparedBesideALargeOne(t *testing.T) {
	both := func(small func(i int) float64) func(i int) float64 {
		return func(i int) float64 {
			if i < 5000 {
				return 1e5 + wave(i)
			}
			return small(i)
		}
	}
	forms := map[string]func(value func(i int) float64) string{
		"binary": func(value func(i int) float64) string { return encoded(binary.LittleEndian, 0, value) },
		"text": func(value func(i int) float64) string {
			return printedField(" %.7e", 100)(func(i int) float32 { return float32(value(i)) })
		},
	}
	for name, form := range forms {
		gas := func(factor float64) string {
			return form(both(func(i int) float64 { return factor * 1e-10 * (2 + wave(i)) }))
		}
		noise := func(phase float64) string {
			return form(both(func(i int) float64 { return 1e-11 * math.Sin(phase*float64(i)) }))
		}
		wind := func(stale float64) string {
			return form(both(func(i int) float64 {
				return 1e-10 * (wave(i) + stale*math.Exp(-math.Abs(float64(i%100-50))/3))
			}))
		}
		if filesAgree(t, gas(1), gas(1.5)) || filesAgree(t, wind(0), wind(0.5)) || !filesAgree(t, noise(1), noise(2)) {
			t.Errorf("%s: a gas and rounding errors are not told apart", name)
		}
	}
}

func TestRoundingErrorsBesideATailAreNoField(t *testing.T) {
	pulse := func(phase, noise float64) func(i int) float64 {
		return func(i int) float64 {
			x, y := float64(i%50-25), float64(i/50-100)
			height := math.Exp(-y * y / 800)
			if math.Abs(x) <= 1 { // it is zero here but for rounding
				return noise * height * math.Sin(phase*float64(i))
			}
			return x * height * math.Exp(-x*x/15)
		}
	}
	singles := func(phase float64) string {
		return fieldForms["binary"](func(i int) float32 { return float32(pulse(phase, 1e-8)(i)) })
	}
	doubles := func(phase float64) string { return encoded(binary.LittleEndian, 0, pulse(phase, 1e-16)) }
	if !filesAgree(t, singles(1), singles(2)) || !filesAgree(t, doubles(1), doubles(2)) {
		t.Error("they are a difference")
	}
}

func TestAColumnThatStallsHasNotConverged(t *testing.T) {
	history := func(offset float64) (lines string) {
		for step := range 100 {
			lines += fmt.Sprintf("error %.3e\n", offset+0.99*math.Pow(0.8, float64(step)))
		}
		return lines
	}
	if differenceOf(t, Rules{Sums: DoubleSums}, history(0), history(5e-5)) == nil {
		t.Error("it agrees")
	}
}

func TestRoundingTurnsFewLastDigits(t *testing.T) {
	column := func(shift float64) (lines string) {
		for i := range 1000 {
			lines += fmt.Sprintf("%.2f\n", 0.5+0.2*math.Sin(float64(i)/30)+shift)
		}
		return lines
	}
	rules := Rules{Sums: DoubleSums}
	if differenceOf(t, rules, column(0), column(0.008)) == nil ||
		differenceOf(t, rules, column(0), column(1e-4)) != nil {
		t.Error("most and few are not told apart")
	}
}

func TestASmoothFieldWithBothSignsIsNoNoiseOfALargeOne(t *testing.T) {
	file := func(mean float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float64 {
			wave := math.Sin(0.013 * float64(i/2))
			return []float64{101325 + 50*wave, 1e-9 * (wave - mean)}[i%2]
		})
	}
	clitest.Equal(t, []bool{true, false}, []bool{differenceOf(t, Rules{}, file(0.1), file(0.1+1e-15)) == nil,
		differenceOf(t, Rules{}, file(0.1), file(0.4)) == nil})
}

func TestAFieldOfErrorsKeepsTheRoundingOfItsValues(t *testing.T) {
	file := func(sum float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float64 {
			value := math.Sin(0.013*float64(i)) / sum
			return value*(1+1e-8) - math.Sin(0.013*float64(i))/1.7
		})
	}
	clitest.Equal(t, []bool{true, false}, []bool{differenceOf(t, Rules{}, file(1.7), file(1.7+2e-15)) == nil,
		differenceOf(t, Rules{}, file(1.7), file(1.7+2e-9)) == nil})
}

func TestAValueNearZeroKeepsTheRoundingOfItsField(t *testing.T) {
	field := func(noise float64) string {
		var text strings.Builder
		for i := range 2000 {
			fmt.Fprintf(&text, "%.7e\n", math.Sin(0.0314*float64(i))+noise*math.Cos(1.7*float64(i)))
		}
		return text.String()
	}
	rules := Rules{Sums: SingleSums}
	clitest.Equal(t, []bool{true, false}, []bool{differenceOf(t, rules, field(0), field(5e-5)) == nil,
		differenceOf(t, rules, field(0), field(5e-3)) == nil})
}

func TestALargeQuantityExcusesNoSmallOne(t *testing.T) {
	pairs := func(temperature float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float64 {
			return []float64{2e14, temperature}[i%2] * (1 + math.Sin(float64(i))/10)
		})
	}
	species := func(last float64) (lines string) {
		for i := range 8 {
			lines += fmt.Sprintf("species %d n = %.6e\n", i, 5.2e14/math.Pow(100, float64(i)))
		}
		return lines + fmt.Sprintf("species 8 n = %.6e\n", last)
	}
	table := func(value string) string { return strings.Repeat("5.5e14,"+strings.Repeat("1.5,", 35)+value+"\n", 9) }
	rules := Rules{Sums: DoubleSums}
	for i, files := range [][2]string{{pairs(2.6), pairs(2.45)}, {species(0.6), species(1.8)},
		{table("0.450000"), table("0.045000")}} {
		if differenceOf(t, rules, files[0], files[1]) == nil {
			t.Errorf("case %d passes", i)
		}
	}
}

func TestAFieldMayHaveMaskedCells(t *testing.T) {
	for _, fill := range []float64{9.96921e36, math.NaN(), math.Inf(-1)} {
		field := func(share float64) string {
			return encoded(binary.LittleEndian, 0, func(i int) float32 {
				if i%100 < 30 {
					return float32(fill)
				}
				return float32((2 + math.Sin(float64(i))) * (1 + share))
			})
		}
		clitest.Equal(t, []bool{true, false}, []bool{differenceOf(t, Rules{}, field(0), field(1e-5)) == nil,
			differenceOf(t, Rules{}, field(0), field(0.01)) == nil})
	}
}

func TestDoublesMayLookLikeText(t *testing.T) {
	field := func(change float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float64 { return 293.15 + change*float64(i%3) })
	}
	clitest.Equal(t, []bool{true, false}, []bool{differenceOf(t, Rules{}, field(6e-14), field(-6e-14)) == nil,
		differenceOf(t, Rules{}, field(6e-14), field(1e-3)) == nil})
}

func TestAnArrayOfSinglesExcusesNoSuddenResidual(t *testing.T) {
	lines := ""
	for i := range 19 {
		lines += fmt.Sprintf("residual %.3e\n", 100/math.Pow(5, float64(i)))
	}
	rules := Rules{Sums: DoubleSums, Sources: ReadSources([]string{"float plot[10];\n"})}
	clitest.Equal(t, true, differenceOf(t, rules, lines+"residual 5.200e-12", lines+"residual 1.500e-05") != nil)
}
