package result

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A program may choose the unit of a time, a rate or an amount of memory by its size.

var (
	duration = text.Pattern(`(^|[^\d.])(\d{1,4}: ?\d\d?: ?\d\d?(\.\d+)?\b|\d\d?:\d\d(\.\d\d?)?($|[^\d.])|` +
		`(\d+\s*(h[a-z]*|ч\pL*)[.,]?\s*)?\d{1,4}\s*(m|min[a-z]*|мин\pL*)[.,]?\s*\d\d?(\.\d+)?\s*` +
		`(s|secs?|seconds?|с|сек\pL*)($|[^\pL]))`)
	durationsField = text.Pattern(`(\d+)(\.\d+)?`)
	quantity       = text.Pattern(`(?i)(\d+(?:\.\d*)?) *(?:([mnuµ]|milli|micro|)(?:s|secs?|seconds?)|` +
		`(min|h)(?:utes?|ours?|s)?|([kmgt]i?)(b|flops?|op|lups|[a-z]{3,}/s))($|[^\pL\d])`)
	factors = map[string]float64{"": 1, "m": 1e-3, "milli": 1e-3, "u": 1e-6, "µ": 1e-6, "micro": 1e-6, "n": 1e-9,
		"min": 60, "h": 3600}
)

// inUnitsOf returns a line with the units that another has. Their numbers are then judged like any others.
func inUnitsOf(model, content []byte) []byte {
	wanted := quantity().FindAllSubmatch(model, -1)
	if len(wanted) == 0 || len(wanted) != len(quantity().FindAll(content, -1)) {
		return content
	}
	return quantity().ReplaceAllFunc(content, func(written []byte) []byte {
		from, to := quantity().FindSubmatch(written), wanted[0]
		wanted = wanted[1:]
		ending := to[0][len(to[1]) : len(to[0])-len(to[6])]
		switch factor := factorOf(from) / factorOf(to); {
		case !bytes.EqualFold(from[5], to[5]):
			return written
		case factor == 1:
			return fmt.Appendf(nil, "%s%s%s", from[1], ending, from[6])
		default:
			value, _ := strconv.ParseFloat(string(from[1]), 64) // they are digits
			digits := len(bytes.TrimLeft(bytes.ReplaceAll(from[1], []byte("."), nil), "0"))
			return fmt.Appendf(nil, "%.*e%s%s", max(digits-1, 0), value*factor, ending, from[6])
		}
	})
}

// factorOf takes the parts of a quantity.
func factorOf(parts [][]byte) float64 {
	prefix := strings.ToLower(string(parts[4]))
	if prefix == "" {
		return factors[strings.ToLower(string(parts[2])+string(parts[3]))]
	}
	return math.Pow(1000, float64(strings.IndexByte("kmgt", prefix[0])))
}

// inSeconds makes one number of a time such as 0:01:02 or 1m2.5s.
func inSeconds(content []byte) []byte {
	return duration().ReplaceAllFunc(content, func(written []byte) []byte {
		seconds, fields := 0.0, durationsField().FindAllSubmatchIndex(written, -1)
		for _, at := range fields {
			value, _ := strconv.ParseFloat(string(written[at[2]:at[3]]), 64) // they are digits
			seconds = 60*seconds + value
		}
		return fmt.Appendf(nil, "%s %.0f%s", written[:fields[0][0]], seconds, written[fields[len(fields)-1][3]:])
	})
}
