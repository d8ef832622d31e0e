// Package text turns names, counts and sizes into words that are safe to show,
// and reads them back from a command line.
package text

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape makes a name from a file harmless and valid UTF-8. Control characters,
// marks that reorder text, and bytes of other encodings become Go escapes.
func Escape(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, isUnsafe) {
		return name
	}
	var b strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if isUnsafe(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(name[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(name[:size])
		}
		name = name[size:]
	}
	return b.String()
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Count returns "1 process" or "2 processes".
func Count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Join lists numbers with a separator, as in the grid "2x2".
func Join(numbers []int, separator string) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, separator)
}

// Bytes returns a size with a binary unit, such as "472.8 KiB".
func Bytes[N int | int64 | float64](n N) string {
	v, units := float64(n), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for v >= 1024 && len(units) > 1 {
		v, units = v/1024, units[1:]
	}
	return strings.TrimSuffix(strconv.FormatFloat(v, 'f', 1, 64), ".0") + " " + units[0]
}

// ParseBytes reads a positive size: a number, then nothing or K, M, G or T
// (powers of 1024), then optionally B or iB.
func ParseBytes(s string) (int64, error) {
	number, shift := strings.ToUpper(s), 0
	number = strings.TrimSuffix(number, "B")
	for i, prefix := range []string{"K", "M", "G", "T"} {
		if rest, ok := strings.CutSuffix(strings.TrimSuffix(number, "I"), prefix); ok {
			number, shift = rest, 10*(i+1)
			break
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	size := math.Ldexp(n, shift)
	if err != nil || !(size >= 1 && size < math.MaxInt64) || shift == 0 && n != math.Trunc(n) {
		return 0, fmt.Errorf("%q is not a size such as 500000, 64M or 1.5GiB", s)
	}
	return int64(size), nil
}

// Finite reports whether v can be shown as a number: it is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Seconds returns a time with three significant digits or more, and its unit.
func Seconds(s float64) string {
	switch size := math.Abs(s); {
	case !Finite(s):
		return "n/a"
	case size < 1e-9:
		return "0 s"
	case size >= 1e10:
		return strconv.FormatFloat(s, 'e', 1, 64) + " s"
	}
	factor, unit := timeUnit(s)
	return Number(s*factor) + " " + unit
}

// SecondsRange returns two times in the unit of a third, without naming it: "78.1–83.0".
func SecondsRange(low, high, middle float64) (numbers, unit string) {
	factor, unit := timeUnit(middle)
	return Number(low*factor) + "–" + Number(high*factor), unit
}

func timeUnit(s float64) (factor float64, unit string) {
	const hour, day = 3600, 86400
	switch size := math.Abs(s); {
	case size < 0.9995e-3:
		return 1e6, "µs"
	case size < 0.9995:
		return 1e3, "ms"
	case size < hour:
		return 1, "s"
	case size < 2*day:
		return 1.0 / hour, "h"
	}
	return 1.0 / day, "d"
}

// Number returns v with two decimals below 10, one below 100 and none above.
func Number(v float64) string {
	switch size := math.Abs(v); {
	case !Finite(v):
		return "n/a"
	case size < 9.995:
		return strconv.FormatFloat(v, 'f', 2, 64)
	case size < 99.95:
		return strconv.FormatFloat(v, 'f', 1, 64)
	case size < 1e9:
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'e', 1, 64)
}

// Percent returns a share, where 1 is the whole, with one decimal.
func Percent(share float64) string {
	switch size := math.Abs(share); {
	case !Finite(share):
		return "n/a"
	case size < 0.0005:
		return "0.0%"
	case size < 9.995:
		return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
	}
	return Number(100*share) + "%"
}

// AppendExact appends the shortest decimal that reads back as v, with an exponent
// only where the digits would be many.
func AppendExact(b []byte, v float64) []byte {
	if size := math.Abs(v); size >= 1e-4 && size < 1e21 {
		return strconv.AppendFloat(b, v, 'f', -1, 64)
	}
	return strconv.AppendFloat(b, v, 'g', -1, 64)
}

// Exact is AppendExact as a string.
func Exact(v float64) string { return string(AppendExact(nil, v)) }

// Signed marks a formatted change that is a growth.
func Signed(change string) string {
	if change[0] >= '0' && change[0] <= '9' && strings.ContainsAny(change, "123456789") {
		return "+" + change
	}
	return change
}

// Grid names a grid: "4x2". One without dimensions holds one process.
func Grid(grid []int) string { return cmp.Or(Join(grid, "x"), "1") }
