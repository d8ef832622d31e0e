package result

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

func encoded[T int32 | float32 | float64](order binary.ByteOrder, header int, value func(i int) T) string {
	content := bytes.NewBuffer(make([]byte, header))
	for i := range 10_000 {
		binary.Write(content, order, value(i))
	}
	return content.String()
}

func TestBinaryFilesAreFloatsOnlyWherePlain(t *testing.T) {
	field := func(i int, change float64) float64 {
		if i == 7000 {
			return (2 + math.Sin(float64(i))) * (1 + change)
		}
		return 2 + math.Sin(float64(i))
	}
	for name, c := range map[string]struct {
		encode          func(order binary.ByteOrder, header int, change float64) string
		rounding, error float64
	}{
		"doubles": {func(order binary.ByteOrder, header int, change float64) string {
			return encoded(order, header, func(i int) float64 { return field(i, change) })
		}, 1e-13, 1e-7},
		"singles": {func(order binary.ByteOrder, header int, change float64) string {
			return encoded(order, header, func(i int) float32 { return float32(field(i, change)) })
		}, 1e-6, 1e-2},
		"whole doubles": {func(order binary.ByteOrder, header int, change float64) string {
			return encoded(order, header, func(i int) float64 { return math.Round(1e4 * field(i, change)) })
		}, 0, 1e-4},
		"integers": {func(order binary.ByteOrder, header int, change float64) string {
			return encoded(order, header, func(i int) int32 { return int32(1e6 * field(i, change)) })
		}, 0, 1e-6},
	} {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			for _, header := range []int{0, 4} {
				right := c.encode(order, header, 0)
				if d := differenceOf(t, Rules{}, right, c.encode(order, header, c.rounding)); d != nil {
					t.Errorf("%s, %v, after %d bytes: rounding is %v", name, order, header, d)
				}
				for _, wrong := range []string{c.encode(order, header, c.error), right + "\x00", right[:len(right)-8]} {
					if differenceOf(t, Rules{}, right, wrong) == nil {
						t.Errorf("%s, %v, after %d bytes: an error passes", name, order, header)
					}
				}
			}
		}
	}
}

func TestNumbersBeginAnewAfterEachTitle(t *testing.T) {
	picture := func(first, second float64) string {
		field := func(change float64) string {
			return encoded(binary.BigEndian, 0, func(i int) float64 {
				return (2 + math.Sin(float64(i))) * (1 + change)
			})
		}
		return "# a picture\nBINARY\nSCALARS u double\n" + field(first) + "\nSCALARS rho double\n" + field(second) +
			"\n"
	}
	right := picture(0, 0)
	if d := differenceOf(t, Rules{}, right, picture(1e-13, 1e-13)); d != nil {
		t.Errorf("rounding is %v", d)
	}
	for i, wrong := range []string{picture(1e-7, 0), picture(0, 1e-7), strings.Replace(right, "rho", "rhO", 1)} {
		if differenceOf(t, Rules{}, right, wrong) == nil {
			t.Errorf("error %d passes", i)
		}
	}
}

func TestRecordsShowTheirTypes(t *testing.T) {
	history := func(lateStep int32, single, double float64) string {
		var file bytes.Buffer
		for i := range int32(40) {
			x := 2 + math.Sin(float64(i))
			corpus.Check(t, binary.Write(&file, binary.LittleEndian, struct {
				Length, Step  int32
				Least, Most   float32
				Sum           float64
				Count, Ending int32
			}{24, i + lateStep*(i/39), float32(x * (1 + single)), float32(3 * x), x * (1 + double), 7, 24}))
		}
		return file.String()
	}
	right := history(0, 0, 0)
	if d := differenceOf(t, Rules{}, right, history(0, 1e-6, 1e-13)); d != nil {
		t.Errorf("rounding is %v", d)
	}
	for i, wrong := range []string{history(1, 0, 0), history(0, 1e-2, 0), history(0, 0, 1e-7)} {
		if differenceOf(t, Rules{}, right, wrong) == nil {
			t.Errorf("error %d passes", i)
		}
	}
}

func TestDoublesAreFoundAmongOtherTypes(t *testing.T) {
	for _, records := range []int{1, 40, 3000} {
		history := func(count int32, single, double float64) string {
			var file bytes.Buffer
			for i := range records {
				x := 2 + math.Sin(float64(i+1))
				corpus.Check(t, binary.Write(&file, binary.LittleEndian, struct {
					Step, Kind, Count int32
					Least, Most       float32
					Sum               float64
				}{int32(i), 3, count, float32(x * (1 + single)), float32(x / 2), x * (1 + double)}))
			}
			return file.String()
		}
		right := history(400, 0, 0)
		if d := differenceOf(t, Rules{}, right, history(400, 0, 1e-13)); d != nil {
			t.Errorf("%d records: rounding is %v", records, d)
		}
		for i, wrong := range []string{history(401, 0, 1e-13), history(400, 1e-2, 0), history(400, 0, 1e-7)} {
			if differenceOf(t, Rules{}, right, wrong) == nil {
				t.Errorf("%d records: error %d passes", records, i)
			}
		}
	}
}

func TestAHeaderMayHaveTheRunsTimeAndDate(t *testing.T) {
	var files []string
	for run, time := range seconds {
		header := fmt.Appendf(nil, "made at 10:%02d:00\x00\x00\x00\x00\x00\x00\x00\x00", 11*run)
		header = binary.LittleEndian.AppendUint64(header, math.Float64bits(time))
		header = binary.LittleEndian.AppendUint64(header, uint64(1.8e9+30*run*run))
		files = append(files, string(header)+encoded(binary.LittleEndian, 0, func(i int) float64 {
			if run == 3 && i == 77 {
				return 0.5
			}
			return 2 + math.Sin(float64(i))
		}))
	}
	report := judged(t, Rules{}, runsOf(t, files...))
	clitest.Equal(t, []int{3}, slices.Collect(maps.Keys(report.Differences)))
	clitest.Equal(t, "0.5", report.Differences[3].Found)
}

func TestATinyFieldBesideALargeOneIsCompared(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	beside := func(tiny func() float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float32 {
			return float32([]float64{1e5 + float64(i), tiny()}[i%2])
		})
	}
	noise := func() float64 { return 1e-6 * random.NormFloat64() }
	clitest.Equal(t, nil, differenceOf(t, Rules{}, beside(noise), beside(noise)))
	clitest.Equal(t, int64(4), differenceOf(t, Rules{}, beside(func() float64 { return 1e-6 }),
		beside(func() float64 { return 2e-6 })).Byte)
}

func TestAPulseOnWhatIsLeftOfABackgroundAgreesAtAnyOffset(t *testing.T) {
	for _, header := range []int{0, 4, 30} {
		field := func(background, change float64) string {
			return encoded(binary.LittleEndian, header, func(i int) float64 {
				return (300*(1+background) + 26*(1+change)*math.Exp(-math.Pow(float64(i-7000)/300, 2))) - 300
			})
		}
		clitest.Equal(t, nil, differenceOf(t, Rules{}, field(4e-16, 0), field(1e-15, 0)))
		clitest.Equal(t, false, differenceOf(t, Rules{}, field(4e-16, 0), field(4e-16, 1e-6)) == nil)
	}
}

func TestAFieldMayFadeAwayOrBeginWithAConstant(t *testing.T) {
	for name, field := range map[string]func(x, y float64) float64{
		"pulse":      func(x, y float64) float64 { return math.Exp(-(x*x + y*y) / 2) },
		"background": func(x, y float64) float64 { return 293.15 + math.Max(0, 90-x*x-y*y)/7 },
		"round":      func(x, y float64) float64 { return 1 + math.Exp(-(x*x+y*y)/60) },
		"nodal line": func(x, y float64) float64 { return math.Sin(x) * math.Max(y, 0) },
	} {
		value := func(i int, change float64) float64 {
			return field(float64(i%100)-50.3, float64(i/100)-70)*(1+change) + 1e-17*math.Cos(float64(i)/(change+1e-13))*
				map[string]float64{"nodal line": 1}[name]
		}
		doubles := func(change float64) string {
			return encoded(binary.LittleEndian, 4, func(i int) float64 { return value(i, change) })
		}
		singles := func(change float64) string {
			return encoded(binary.LittleEndian, 0, func(i int) float32 { return float32(value(i, change)) })
		}
		got := []bool{
			differenceOf(t, Rules{}, doubles(0), doubles(1e-14)) == nil,
			differenceOf(t, Rules{}, doubles(0), doubles(1e-6)) == nil,
			differenceOf(t, Rules{Sums: DoubleSums}, singles(0), singles(1e-4)) == nil,
			name == "nodal line" || differenceOf(t, Rules{Sums: DoubleSums}, singles(0), singles(2e-7)) == nil,
		}
		if !slices.Equal(got, []bool{true, false, false, true}) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestTheWideLimitOfSinglesIsNamed(t *testing.T) {
	field := func(change float32) string {
		return encoded(binary.LittleEndian, 0, func(i int) float32 { return 293 + float32(i%7)/9 + change })
	}
	report := judged(t, Rules{Sums: SingleSums}, runsOf(t, field(0), field(0), field(0.07)))
	clitest.Equal(t, []Exception{{Part: Output, Reason: Single}}, report.Exceptions)
}

func TestABinaryFileThatAgreesMayFollowManyDifferences(t *testing.T) {
	c := comparer{delta: &delta{columns: map[columnKey]*column{}, words: map[place]wording{{}: {}}}}
	for index := range mostColumns {
		c.columns[columnKey{index: index}] = &column{}
	}
	c.noteSpots(nil)
	clitest.Equal(t, nil, c.fatal)
}

func TestSinglesMayHaveAZeroBesideEach(t *testing.T) {
	field := func(factor float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float32 {
			return float32(factor*(2+math.Sin(float64(i)))) * float32(1-i%2)
		})
	}
	rules := Rules{Sums: DoubleSums, Sources: ReadSources([]string{"complex u(n)"})}
	if d := differenceOf(t, rules, field(1), field(1+1e-7)); d != nil {
		t.Errorf("rounding: %v", d)
	}
	if differenceOf(t, rules, field(1), field(1+1e-4)) == nil {
		t.Error("a wrong field agrees")
	}
	if differenceOf(t, Rules{Sums: DoubleSums}, field(1), field(1+1e-7)) == nil {
		t.Error("a program without singles may round as they do")
	}
}

func TestEveryByteOfAnImageCounts(t *testing.T) {
	image := func(stale byte) string {
		pixels := make([]byte, 128*512)
		for i := range pixels {
			if i%512 >= 16 {
				pixels[i] = byte(190 + 40*math.Sin(0.02*float64(i/512))*math.Cos(0.03*float64(i%512)))
			}
			if i%512 == 256 {
				pixels[i] -= stale
			}
		}
		return string(pixels)
	}
	if differenceOf(t, Rules{}, image(0), image(60)) == nil {
		t.Error("a wrong column agrees")
	}
}

func TestAPressureHidesNoErrorOfTheVelocityBesideIt(t *testing.T) {
	cells := func(change float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float32 {
			velocity := 0.01 * (2 + math.Sin(float64(i)))
			if i%50 == 1 {
				velocity *= 1 + change
			}
			return float32([]float64{101325 - float64(i)/7, velocity}[i%2])
		})
	}
	rules := Rules{Sums: DoubleSums}
	if differenceOf(t, rules, cells(0), cells(0.02)) == nil || differenceOf(t, rules, cells(0), cells(2e-7)) != nil {
		t.Error("an error and rounding are not told apart")
	}
}

func TestADateInAHeaderExcusesNoSumBesideIt(t *testing.T) {
	var outputs []string
	for i, sum := range []float64{720148.51, 720148.51, 720148.51, 360074.25} {
		outputs = append(outputs, fmt.Sprintf("\x01\x02made at 9:0%d, sum %.2f\x01\x02", i, sum))
	}
	if got := judged(t, Rules{}, runsOf(t, outputs...)).Differences; len(got) != 1 || got[3] == nil {
		t.Errorf("rejected: %v", got)
	}
}

func TestTheIntegersOfAHeaderCountBeforeAnyField(t *testing.T) {
	for _, step := range []float64{0.01, 0.003, 0.07} {
		field := encoded(binary.LittleEndian, 0, func(i int) float64 { return math.Sin(step * float64(i)) })
		for place := range 4 {
			file := func(count uint32) string {
				header := []uint32{100, 100, 100, 100}
				header[place] = count
				return string(corpus.Must(binary.Append(nil, binary.LittleEndian, header))(t)) + field
			}
			if differenceOf(t, Rules{}, file(60), file(61)) == nil {
				t.Errorf("integer %d passes before a wave with step %v", place, step)
			}
		}
	}
}

func TestAllOfAFieldIsReadAlike(t *testing.T) {
	field := func(factor float64) string {
		return encoded(binary.LittleEndian, 8, func(i int) float32 {
			if i == 900 {
				return float32(factor * 1e-32)
			}
			return float32(factor * (2 + math.Sin(float64(i))))
		})[:2*blockSize+8]
	}
	if d := differenceOf(t, Rules{Sums: SingleSums}, field(1), field(1+1e-6)); d != nil {
		t.Errorf("its tiny value or its last two: %v", d)
	}
}

func TestPairsAreNoDoubles(t *testing.T) {
	sparse := func(factor float64) string {
		return encoded(binary.LittleEndian, 0, func(i int) float32 {
			if i%2 == 1 {
				return float32(20 + wave(i))
			}
			return float32(factor * max(math.Sin(float64(i)/20)-0.9, 0))
		})
	}
	numbered := func(first int) string {
		return encoded(binary.LittleEndian, 0, func(i int) int32 {
			if i%2 == 1 {
				return int32(math.Float32bits(float32(2 + wave(i))))
			}
			return int32(first + i)
		})
	}
	if filesAgree(t, sparse(1), sparse(1.08)) || filesAgree(t, numbered(160_000), numbered(80_000)) {
		t.Error("their first halves are not compared")
	}
}

func TestADoubleMayFollowATitleOfAnyLength(t *testing.T) {
	file := func(factor float64) string {
		header := []byte("heat equation\x64\x00\x00\x00")
		sum := binary.LittleEndian.AppendUint64(header, math.Float64bits(math.Pi*factor))
		return string(sum) + encoded(binary.LittleEndian, 0, func(i int) int32 { return int32(i) })
	}
	if !filesAgree(t, file(1), file(1+7e-15)) || filesAgree(t, file(1), file(1+1e-6)) {
		t.Error("rounding and an error are not told apart")
	}
}

func TestAProgramWithoutSinglesWritesNone(t *testing.T) {
	keys := func(first int) string {
		return encoded(binary.LittleEndian, 0, func(i int) int32 { return int32(first + 7919*i) })
	}
	if differenceOf(t, Rules{Sources: ReadSources([]string{"int key[N];\n"})}, keys(1e9), keys(1e9+5000)) == nil {
		t.Error("other keys agree")
	}
}

func TestAFewDoublesAreNoField(t *testing.T) {
	written := func(values ...float64) string {
		return string(corpus.Must(binary.Append(nil, binary.NativeEndian, values))(t))
	}
	if differenceOf(t, Rules{}, written(2.5e4, 3e-17, 4.1e-11), written(2.5e4, -7e-13, 4.1e-11)) == nil {
		t.Error("3e-17 is taken for -7e-13")
	}
}

func TestDoublesMayComeFromASumOfSingles(t *testing.T) {
	field := func(factor float64) string {
		return encoded(binary.NativeEndian, 0, func(i int) float64 { return factor * (2 + math.Sin(float64(i))) })
	}
	report := judged(t, Rules{Sums: SingleSums}, runsOf(t, field(1), field(1), field(1+5e-6), field(1.01)))
	clitest.Equal(t, []int{3}, slices.Collect(maps.Keys(report.Differences)))
	clitest.Equal(t, Single, report.Exceptions[0].Reason)
	if differenceOf(t, Rules{Sums: DoubleSums}, field(1), field(1+5e-6)) == nil {
		t.Error("doubles alone agree to 5e-6")
	}
}

func TestATracerBesideATemperatureMayBeWrongInHalfItsValues(t *testing.T) {
	value := func(i int, size, factor float64) float64 {
		if i%2 == 0 {
			return 290 + math.Sin(float64(i))
		}
		return size * (2 + math.Sin(float64(i))) * math.Pow(factor, float64(i/200%2))
	}
	for name, field := range map[string]func(factor float64) string{
		"singles": func(factor float64) string {
			return encoded(binary.NativeEndian, 0, func(i int) float32 { return float32(value(i, 1e-4, factor)) })
		},
		"doubles": func(factor float64) string {
			return encoded(binary.NativeEndian, 0, func(i int) float64 { return value(i, 1e-10, factor) })
		},
	} {
		if differenceOf(t, Rules{Sums: DoubleSums}, field(1), field(1.03)) == nil {
			t.Errorf("3%% pass in %s", name)
		}
	}
}

func TestALineOfSymmetryHasOnlyRoundingErrors(t *testing.T) {
	for _, amplitude := range []float64{1, 2e8} {
		field := func(noise float64) string {
			return encoded(binary.NativeEndian, 0, func(i int) float64 {
				if i/100 == 50 {
					return amplitude * noise * (2 + math.Sin(float64(i)/9))
				}
				return amplitude * math.Sin(float64(i/100-50)/20) * (2 + math.Sin(float64(i)/9))
			})
		}
		if d := differenceOf(t, Rules{Sums: DoubleSums}, field(4.1e-17), field(3.3e-17)); d != nil {
			t.Errorf("%g: %v", amplitude, d)
		}
	}
}

func TestTwoDoublesAreNoSinglesInAProgramThatHasNone(t *testing.T) {
	written := func(first float64) string {
		return string(corpus.Must(binary.Append(nil, binary.NativeEndian, []float64{first, 1.2619297499921829}))(t))
	}
	const value = 0x3ff430dd_3f800001 // whose low half is 1 as a single
	for code, agrees := range map[string]bool{"implicit none\nreal(8) s\n": true, "implicit none\nreal s\n": false} {
		rules := Rules{Sums: DoubleSums, Sources: ReadSources([]string{code})}
		d := differenceOf(t, rules, written(math.Float64frombits(value)), written(math.Float64frombits(value+1e5)))
		clitest.Equal(t, agrees, d == nil)
	}
}

func TestOneDoubleMayHaveOnlyAnotherSignOrExponent(t *testing.T) {
	for wrong := 100; wrong < 140; wrong++ {
		file := func(factor float64) string {
			return encoded(binary.LittleEndian, 0, func(i int) float64 {
				x := 10 + 5*math.Sin(float64(i)*.013)*math.Cos(float64(i)*.31)
				return map[bool]float64{true: factor * x, false: x}[i == wrong]
			})
		}
		if differenceOf(t, Rules{}, file(1), file(-1)) == nil || differenceOf(t, Rules{}, file(1), file(2)) == nil {
			t.Errorf("number %d passes", wrong)
		}
	}
}

func TestAHeaderOfTextIsComparedAsText(t *testing.T) {
	file := func(mean, took string) string {
		field := encoded(binary.LittleEndian, 0, func(i int) float64 { return math.Sin(float64(i)) })
		return "P5\n# среднее\t" + mean + " wall time " + took + " ms\n" + field
	}
	clitest.Equal(t, []int{3}, rejectedWithClocks(t, "", file("1.489", "90000.5"),
		file("1.489", "1100.2"), file("1.489", "1090.7"), file("1.489", "500.1"), file("1.474", "510.3")))
}
