package advice

import "github.com/dvmstat/dvmstat/statfile/analysis"

// Threads is the verdict on a run's threads.
type Threads struct {
	Count int     // in one process, at most
	Timed bool    // the file has thread times
	Busy  float64 // the share of threads × wall time that they ran
}

// Plausible reports whether the threads' times can be read as shares of the run.
func (t Threads) Plausible() bool { return t.Busy >= 0 && t.Busy <= overlapAllowed }

// overlapAllowed is the largest share of the wall time that other clocks may claim.
const overlapAllowed = 1.25

func judgeThreads(run *analysis.Run) Threads {
	root, all := run.Root(), 0
	for _, p := range run.Processes {
		all += max(p.Threads, 1)
	}
	seconds := root.Times.ThreadsUser + root.Times.ThreadsSystem
	return Threads{Count: run.Threads(), Timed: seconds != 0, Busy: seconds / float64(all) / root.Times.Execution}
}

// chargeThreads charges the useful time that a parallel loop would save if all threads
// shared it evenly. Without such intervals, it judges the run as a whole.
func (r *Report) chargeThreads(p *Place) {
	if !r.Threads.Timed || !r.Threads.Plausible() || r.Threads.Count < 2 || isParallel(p.Interval) != r.HasLoops {
		return
	}
	var alone, uneven float64
	for _, iv := range p.Intervals {
		if iv.Times.GPUProductive > 0 || !r.HasLoops && iv.Parent != nil {
			continue
		}
		for _, m := range iv.Members {
			threads, times := float64(max(m.Process.Threads, 1)), m.Record().Threads
			var busiest, sum float64
			for _, t := range times {
				busiest, sum = max(busiest, t.User+t.System), sum+t.User+t.System
			}
			uneven += busiest - sum/threads
			if len(times) == 0 || !r.HasLoops {
				alone += float64(max(m.Times.UserCPU-busiest, 0) * (1 - 1/threads))
			}
		}
	}
	p.Charged[IdleThreads] = min((alone+uneven)/float64(len(r.Run.Processes)), p.Useful)
	p.unevenThreads = uneven > alone
}
