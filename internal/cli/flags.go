package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Parsed defines a flag whose text parse turns into *value. The name of its value
// in the help is the part of usage in back quotes.
func Parsed[T any](flags *pflag.FlagSet, value *T, name, short, usage string, parse func(string) (T, error)) {
	flags.FuncP(name, short, usage, func(s string) (err error) {
		*value, err = parse(s)
		return err
	})
}

// JSONFlag defines --json.
func JSONFlag(flags *pflag.FlagSet, what string) *bool {
	return flags.Bool("json", false, "write JSON: "+what)
}

// OutputFlag defines -o.
func OutputFlag(flags *pflag.FlagSet, what string) *string {
	return flags.StringP("output", "o", "", "write "+what+" to `OUT`; - is standard output")
}

// Between returns a parser of whole numbers in a range.
func Between[N int | int64](least, most N) func(string) (N, error) {
	return func(s string) (N, error) {
		n, err := strconv.ParseInt(s, 10, 64)
		if err != nil || n < int64(least) || n > int64(most) {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", s, least, most)
		}
		return N(n), nil
	}
}

// RangesFlag defines a list of numbers. Given again, it adds to the list.
func RangesFlag(flags *pflag.FlagSet, value *text.Ranges, name, short, usage string) {
	Parsed(flags, value, name, short, usage, func(s string) (text.Ranges, error) {
		more, err := text.ParseRanges(s)
		return append(*value, more...), err
	})
}

// OneOf returns a parser of a few words, in any case.
func OneOf(words ...string) func(string) (string, error) {
	return func(s string) (string, error) {
		s = strings.ToLower(s)
		if !slices.Contains(words, s) {
			return "", fmt.Errorf("%q is none of %s", s, strings.Join(words, ", "))
		}
		return s, nil
	}
}

// PercentUpTo returns a parser of percentages.
func PercentUpTo(most float64) func(string) (float64, error) {
	return func(s string) (float64, error) {
		v, err := strconv.ParseFloat(strings.TrimSuffix(s, "%"), 64)
		if err != nil || !(v >= 0 && v <= most) {
			return 0, fmt.Errorf("%q is not a percentage from 0 to %.0f", s, most)
		}
		return v, nil
	}
}
