package account

import (
	"math"

	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// ThreadUse is the verdict on a run's threads.
type ThreadUse struct {
	Count int     // in one process, at most
	Timed bool    // the file has thread times
	Busy  float64 // the share of threads × wall time that they ran
}

// Plausible reports whether the threads' times can be read as shares of the run.
func (t ThreadUse) Plausible() bool { return t.Busy >= 0 && t.Busy <= overlapAllowed }

// overlapAllowed is the largest share of the wall time that other clocks may claim.
const overlapAllowed = 1.25

func judgeThreads(run *analysis.Run) ThreadUse {
	root, all := run.Root(), 0
	for _, p := range run.Processes {
		all += max(p.Threads, 1)
	}
	seconds := root.Times.ThreadsUser + root.Times.ThreadsSystem
	return ThreadUse{Count: run.Threads(), Timed: seconds != 0, Busy: seconds / float64(all) / root.Times.Execution}
}

// chargeThreads charges the useful time that a parallel loop would save if all threads
// shared it evenly. Without such intervals, it judges the run as a whole.
func (b *builder) chargeThreads(t *tally) {
	if !b.hasRanks() || !b.ThreadUse.Timed || !b.ThreadUse.Plausible() || b.ThreadUse.Count < 2 ||
		isParallel(t.longest) != b.HasLoops {
		return
	}
	var alone, uneven float64
	for _, iv := range t.intervals {
		if iv.Times.GPUProductive > 0 || !b.HasLoops && iv.Parent != nil {
			continue
		}
		for _, m := range iv.Members {
			threads, times := float64(max(m.Process.Threads, 1)), m.Threads()
			var busiest float64
			for _, t := range times {
				busiest = max(busiest, recorded(t.User)+recorded(t.System))
			}
			uneven += max(busiest-(m.Times.ThreadsUser+m.Times.ThreadsSystem)/threads, 0)
			if len(times) == 0 || !b.HasLoops {
				alone += float64(max(m.Times.UserCPU-busiest, 0) * (1 - 1/threads))
			}
		}
	}
	t.charged[IdleThreads] = min((alone+uneven)/float64(len(b.run.Processes)), t.useful)
	t.unevenThreads = uneven > alone
}

// recorded takes a time that a report leaves out for 0. It has the largest of each kind.
func recorded(seconds float64) float64 {
	if math.IsNaN(seconds) {
		return 0
	}
	return seconds
}
