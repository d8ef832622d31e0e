package records

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// claim is the value of a key that needs the most processes. Their number may be open until the JSON ends.
type claim struct {
	processes int64
	place     string
	describe  func() string // makes the place, while its process is being read
}

// ofProcesses returns a count of processes, or a rank, which needs one more.
func (v value) ofProcesses(more int64) int64 {
	n := v.signed(0)
	if n < 0 {
		v.note(fmt.Sprintf("it is %d, and DVM writes no negative one", n))
	}
	if needed := min(n, math.MaxInt32) + more; needed > max(v.claims[v.key].processes, 1) {
		v.claims[v.key] = claim{processes: needed, describe: func() string {
			return v.describe(v.offset, v.path(), fmt.Sprint("it is ", n))
		}}
	}
	return n
}

// placeClaims ends a process. Finding a line takes long, so it is done only for the claims that are left.
func (d *document) placeClaims() {
	for key, c := range d.claims {
		if c.describe != nil {
			d.claims[key] = claim{processes: c.processes, place: c.describe()}
		}
	}
}

// brokenClaims returns a warning for each that needs more processes than there are.
func brokenClaims(claims map[string]claim, processes int) (warnings []string) {
	for _, key := range slices.Sorted(maps.Keys(claims)) {
		if c := claims[key]; c.processes > int64(processes) {
			warnings = append(warnings, c.place+", but the run has only "+text.Count(processes, "process"))
		}
	}
	return warnings
}
