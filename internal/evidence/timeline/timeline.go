// Package timeline lays out the collective calls of a run on one axis. They are the
// only time stamps in a file: intervals have totals, and no place on a timeline.
//
// The axis starts at the run's earliest stamp, which is known only after the last
// process. Until then the calls wait in a spool, a few bytes each.
package timeline

import (
	"errors"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/recording/ledger"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Span is a collective call, or the time from the start of an asynchronous one to its wait.
type Span struct {
	Begin, End time.Duration // since the run's earliest stamp
	Kind       statfile.Kind // of entering; its form is FormStart between a start and its wait
	Unfinished bool          // no return was recorded, so it is an instant
	Interval   int           // its ID
}

// Timeline is the collective calls of a run. Give its Add to the analysis, then
// call Finish, and at last Close.
type Timeline struct {
	EstimateStarts bool // set it before the first Add

	Tracks []Track // by rank
	Spans  int64   // in all rows

	// Finish sets these.
	Run    *analysis.Run
	Length time.Duration

	store store
}

// Track is the spans of one process.
type Track struct {
	Process *statfile.Process
	Calls   *Row   // they nest; by Begin, and the longer first
	Lanes   []*Row // from starts to waits; those in one lane do not overlap
	Starts  *Row   // the time within starts, by estimate; empty unless EstimateStarts is set

	last float64 // the latest stamp of a call, if there is one
}

// Add is an [analysis.CallsFunc].
func (t *Timeline) Add(p *statfile.Process, calls iter.Seq[analysis.Call]) error {
	track := Track{Process: p, Calls: &Row{timeline: t, nests: true}, Starts: &Row{timeline: t}, last: math.Inf(-1)}
	var flights lanes
	starts := estimator{rank: p.Rank, means: map[*analysis.Interval]*[statfile.Operations]float64{}}
	for c := range calls {
		track.last = max(track.last, c.End)
		if t.EstimateStarts {
			if start, some := starts.before(c); some {
				track.Starts.add(start)
			}
		}
		switch {
		case c.Kind.Form() != statfile.FormStart:
			track.Calls.add(c)
		case !c.Unfinished:
			lane := flights.take(c.Begin, c.End)
			if lane == len(track.Lanes) {
				track.Lanes = append(track.Lanes, &Row{timeline: t})
			}
			track.Lanes[lane].add(c)
		}
	}
	for _, row := range append(track.Rows(), track.Starts) {
		row.close()
	}
	t.Tracks = append(t.Tracks, track)
	return t.Err()
}

// Rows returns the row of calls, then the lanes.
func (t Track) Rows() []*Row { return append([]*Row{t.Calls}, t.Lanes...) }

// Finish takes the run of the calls. If it has no timeline, the error says why.
func (t *Timeline) Finish(run *analysis.Run) error {
	const longest = 4e9 // seconds; their nanoseconds fit an int64
	switch {
	case !run.Stamps.Any:
		return errors.New("the file has no synchronization records, so no timeline: " + WhyNoStamps(run))
	case run.Stamps.Last-run.Stamps.First > longest:
		return errors.New("the time stamps lie over a century apart, so no timeline can be drawn")
	}
	t.Run = run
	t.Length = t.since(run.Stamps.Last)
	return nil
}

// Err returns the first failure of the spool. Check it after reading spans.
func (t *Timeline) Err() error { return t.store.err }

// Close frees the spool.
func (t *Timeline) Close() { t.store.file.Close() }

func (t *Timeline) since(stamp float64) time.Duration {
	return time.Duration(math.Round((stamp - t.Run.Stamps.First) * 1e9))
}

// Last returns when the last call of a track ended, or 0 if it has none.
func (t *Timeline) Last(track Track) time.Duration {
	return t.since(max(track.last, t.Run.Stamps.First))
}

// Start returns the earliest stamp, or 1970 if that is no plausible date.
func (t *Timeline) Start() time.Time {
	if origin := t.Run.Stamps.First; origin >= 0 && origin <= 1e11 {
		return time.Unix(int64(origin), 0).UTC()
	}
	return time.Unix(0, 0).UTC()
}

// WhyNoStamps gives the reason why a run has no time stamps that are numbers.
func WhyNoStamps(run *analysis.Run) string {
	called := slices.ContainsFunc(run.Root().Operations[:], func(o analysis.OperationTimes) bool { return o.Calls > 0 })
	switch first := run.Processes[0]; {
	case run.Lacks.Has(analysis.LacksRecords):
		return "this input has only figures; the sts.gz+ has the stamps, if DVM took any"
	case run.Stamps.Count > 0:
		return "none of its stamps is a number"
	case first.Version == ledger.Version:
		return "statrec keeps only the totals of intervals, and package record stamps only waits"
	case !called:
		return "the program made no collective call, and DVM stamps nothing else"
	case first.SmallBuffer:
		return "its buffer was full before the first call; raise StatBufLength (" + dvm.WhereParametersAre + ")"
	}
	return "DVM stamps collective calls only with IsTimeVariation=1 (" + dvm.WhereParametersAre + ")"
}
