package records

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// JSON has no NaN and no bytes that are not UTF-8, and many of its tools round whole numbers
// to doubles. So the key "exact" of a process or an interval has such values again, as
// strings. An entry counts only while the value that it stands for has not been edited.

// Path is the key in "exact" of a value, such as "times[3][2]". Negative indexes are left out.
func Path(key string, row, column int) string {
	for _, index := range []int{row, column} {
		if index >= 0 {
			key += "[" + strconv.Itoa(index) + "]"
		}
	}
	return key
}

// largestSafe is the largest whole number that no other rounds to as a double.
const largestSafe = 1<<53 - 1

// ExactInteger returns the entry for a whole number, or "" if it needs none.
func ExactInteger[N int64 | uint64](n N) string {
	if math.Abs(float64(n)) <= largestSafe {
		return ""
	}
	return fmt.Sprint(n)
}

// ExactName returns the entry for a name, or "" if it needs none.
func ExactName(name string) string {
	if !strings.ContainsRune(name, utf8.RuneError) { // which also finds invalid bytes
		return ""
	}
	return hex.EncodeToString([]byte(name))
}

const quietNaN = 0x7ff8 << 48

// ExactFloat returns the entry for a float, or "" if it needs none.
func ExactFloat(v float64) string {
	switch {
	case math.IsInf(v, 1):
		return "Infinity"
	case math.IsInf(v, -1):
		return "-Infinity"
	case math.Float64bits(v) == quietNaN:
		return "NaN"
	case math.IsNaN(v):
		return fmt.Sprintf("NaN(%#x)", math.Float64bits(v))
	}
	return ""
}

// parseNotFinite is the inverse of ExactFloat.
func parseNotFinite(s string) (v float64, ok bool) {
	switch s {
	case "Infinity":
		return math.Inf(1), true
	case "-Infinity":
		return math.Inf(-1), true
	case "NaN":
		return math.Float64frombits(quietNaN), true
	}
	var bits uint64
	_, err := fmt.Sscanf(s, "NaN(%v)", &bits)
	v = math.Float64frombits(bits)
	return v, err == nil && math.IsNaN(v)
}

// isRounded reports whether a number is what a tool makes of the exact digits by way of a double.
func isRounded(number, exact string) bool {
	double, _ := strconv.ParseFloat(exact, 64)
	if strings.ContainsAny(number, ".eE") {
		written, _ := strconv.ParseFloat(number, 64)
		return written == double
	}
	return number == strconv.FormatFloat(double, 'f', -1, 64) || number == strconv.FormatFloat(double, 'f', 0, 64)
}
