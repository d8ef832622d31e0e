package pa

import (
	"fmt"
	"math"
	"strings"

	"github.com/dvmstat/dvmstat/internal/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// Options are those of dvm pa.
type Options struct {
	MaxLevel   int         // -l
	Processors text.Ranges // -n, from 1; nil is all, and 0 alone is none
	Threads    text.Ranges // -t, from 1; nil is none, and 0 is all
	Views                  // -v
	Matrix     *Matrix     // -m
}

// DefaultOptions returns the options of a plain dvm pa.
func DefaultOptions() Options { return Options{MaxLevel: math.MaxInt, Views: Views{true, true}} }

// Views are the optional parts of the report.
type Views struct{ CPU, GPU bool }

// ParseViews reads the value of -v.
func ParseViews(s string) (v Views, err error) {
	for name := range strings.SplitSeq(s, ",") {
		switch name {
		case "cpu":
			v.CPU = true
		case "gpu":
			v.GPU = true
		case "none":
		default:
			return v, fmt.Errorf("%q is not cpu, gpu or none", name)
		}
	}
	return v, nil
}

// Matrix says what to print of each process's matrix.
type Matrix struct {
	columns bool
	only    *statfile.Group // one row or column, instead of the sums of all
}

// ParseMatrix reads the value of -m.
func ParseMatrix(s string) (*Matrix, error) {
	axis, name, single := strings.Cut(s, ":")
	if axis != "i" && axis != "j" {
		return nil, fmt.Errorf("%q is not i, j, i:GROUP or j:GROUP", s)
	}
	m := &Matrix{columns: axis == "j"}
	var names []string
	for _, group := range statfile.DVMH22.Groups() {
		if names = append(names, group.String()); group.String() == name {
			m.only = &group
		}
	}
	if single && m.only == nil {
		return nil, fmt.Errorf("%q is none of the groups %s", name, strings.Join(names, ", "))
	}
	return m, nil
}
