package analysis

// What the analysis's values take on a 64-bit host, with the slack of growing lists.
// They are constants so that every host refuses the same files.
const (
	processMemory  = 512
	memberMemory   = 840
	intervalMemory = 1600 // with what advice and reports add for each
	columnMemory   = 256
	seriesMemory   = 32
	stampMemory    = 8
	stepMemory     = 4
	loggedMemory   = 16
)

// memoryFor returns what adding a process will take for certain.
func (a *Analyzer) memoryFor(d *digest) int64 {
	bytes := processMemory + int64(len(d.process.Intervals))*memberMemory
	if d.isTooLong {
		return bytes + 2*a.needs().logMemory(d.events)
	}
	log := max(a.needs().logMemory(d.events)-a.counted.log, 0) // one serves after another
	a.counted.log += log
	return bytes + log
}

// logMemory returns what a callLog takes beyond the reader's own count for a sink. That
// count is as large, and covers either the log or the pairing.
func (n needs) logMemory(events int) int64 {
	if !n.calls || !n.pairing {
		return 0
	}
	return int64(events) * loggedMemory
}

// grown returns what else the last process has added.
func (a *Analyzer) grown() int64 {
	bytes := a.columns.grown + int64(len(a.run.Intervals)-a.counted.intervals)*intervalMemory
	a.columns.grown, a.counted.intervals = 0, len(a.run.Intervals)
	return bytes
}
