package journal

import (
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/statfile"
)

// isRestOfOutput reports whether some tasks are what is left of the recording that the
// output holds. Earlier releases leave no receipt, and remove the tasks in order, so the
// rest are the output's last processes, perhaps without some of their events.
func (e Ending) isRestOfOutput(rest *statfile.File, tasks []*Task) bool {
	whole, written := e.Existing()
	if whole == nil || len(whole.Processes) < len(rest.Processes) {
		return false
	}
	removed := len(whole.Processes) - len(rest.Processes)
	hasMore, sharesTimes := removed > 0, false
	for i, p := range rest.Processes {
		stored := whole.Processes[removed+i]
		if p.Host != stored.Host || len(p.Intervals) > 1 && !slices.EqualFunc(p.Intervals, stored.Intervals, sameSite) {
			return false
		}
		hasMore = hasMore || len(p.Intervals) < len(stored.Intervals)
		for k := 1; k < len(p.Intervals); k++ {
			own := secondsOf(p.Intervals[k])
			sharesTimes = sharesTimes || own > 0 && own == secondsOf(stored.Intervals[k])
		}
	}
	// An earlier job of the same script has the same intervals, but other times, and is older.
	isNewer := !slices.ContainsFunc(tasks, func(t *Task) bool { return t.elapsed(written) < -clockTick })
	return hasMore && (sharesTimes || isNewer && (tasks[0].ID > 0 || tasks[0].elapsed(written) > 0))
}

// clockTick is by how much a file's time may lag behind the clock.
const clockTick = 10 * time.Millisecond

func sameSite(a, b statfile.Interval) bool {
	return a.Source == b.Source && a.Line == b.Line && a.Expr == b.Expr && a.Parent == b.Parent
}

func secondsOf(iv statfile.Interval) (seconds float64) {
	for _, c := range iv.Times {
		seconds += c.Productive + c.Lost
	}
	return seconds
}
