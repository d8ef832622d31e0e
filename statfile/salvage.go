package statfile

import "slices"

// closeRanks renumbers the I/O process as the others close the gaps. If it is
// missing itself, the first takes its place. The missing processes' shares of
// entries and calls go to the others, so that counts stay whole.
func closeRanks(processes []*Process, missing []int) []*Process {
	processes = slices.Clone(processes)
	for i, p := range processes {
		if p != nil {
			moved := *p
			before, gone := slices.BinarySearch(missing, int(p.IORank))
			moved.IORank -= int64(before)
			if gone {
				moved.IORank = 0
			}
			moved.Intervals = slices.Clone(p.Intervals)
			processes[i] = &moved
		}
	}
	// Else the writer says why.
	if !slices.ContainsFunc(processes, func(p *Process) bool { return p.Validate() != nil }) {
		reshare(processes, func(iv *Interval, having int64) bool {
			return iv.Processors > having && iv.Processors <= having+int64(len(missing))
		})
	}
	return processes
}
