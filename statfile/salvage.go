package statfile

import "slices"

// Remains is what a [Writer] must know of a salvaged run, to write it one process at a time as
// [Encode] would. The zero value has no processes.
type Remains struct {
	Missing []int // rising ranks

	census census
}

// Add counts the intervals of a process that is there. A writer refuses one that is not valid.
func (r *Remains) Add(p *Process) {
	if p.Validate() == nil {
		r.census.add(p)
	}
}

func (r *Remains) hasGaps() bool { return r != nil && len(r.Missing) > 0 }

// closed returns p as it is once the ranks have closed the gaps. If the I/O process is
// missing, the first takes its place. The missing processes' shares of entries and
// calls go to the others, so that counts stay whole.
func (r *Remains) closed(p *Process) *Process {
	if p.Validate() != nil {
		return p
	}
	moved := r.census.share(p, func(iv *Interval, having int64) bool {
		return iv.Processors > having && iv.Processors <= having+int64(len(r.Missing))
	})
	before, gone := slices.BinarySearch(r.Missing, int(p.IORank))
	moved.IORank -= int64(before)
	if gone {
		moved.IORank = 0
	}
	return moved
}
