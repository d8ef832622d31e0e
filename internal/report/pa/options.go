package pa

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Options are those of dvm pa.
type Options struct {
	MaxLevel   int         // -l
	Processors text.Ranges // -n, from 1; nil is all, and 0 alone is none
	Threads    text.Ranges // -t, from 1; nil is none, and 0 is all
	Views                  // -v
	matrices   []matrix    // -m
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

// matrix says what to print of each process's matrix.
type matrix struct {
	columns bool
	only    *statfile.Group // one row or column, instead of the sums of all
}

// AddMatrix takes a value of -m.
func (o *Options) AddMatrix(s string) error {
	axis, name, single := strings.Cut(s, ":")
	if axis != "i" && axis != "j" {
		return fmt.Errorf("%q is not i, j, i:GROUP or j:GROUP", s)
	}
	m := matrix{columns: axis == "j"}
	var names []string
	for _, group := range statfile.DVMH22.Groups() {
		names = append(names, group.String())
		if group.String() == name {
			m.only = &group
		}
	}
	if single && m.only == nil {
		return fmt.Errorf("%q is none of the groups %s", name, strings.Join(names, ", "))
	}
	o.matrices = append(o.matrices, m)
	return nil
}

// SelectsOnlyAbsent reports whether -n names processors, and the run has none of them.
func (o Options) SelectsOnlyAbsent(run *analysis.Run) bool {
	return o.Processors.Last() > 0 && !slices.ContainsFunc(run.Processes, func(p *statfile.Process) bool {
		return o.Processors.Has(p.Rank + 1)
	})
}
