package analysis

import "github.com/dvmstat/dvmstat/statfile"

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
)

// memoryFor returns what adding p will take for certain.
func (a *Analyzer) memoryFor(p *statfile.Process) int64 {
	return processMemory + int64(len(p.Intervals))*memberMemory
}

// grown returns what else the last process has added.
func (a *Analyzer) grown() int64 {
	bytes := a.columns.grown + int64(len(a.run.Intervals)-a.counted)*intervalMemory
	a.columns.grown, a.counted = 0, len(a.run.Intervals)
	return bytes
}
