package load

import (
	"cmp"
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Keep says what is kept of some runs beside their accounts.
type Keep uint8

// Each keeps what the one before does too.
const (
	KeepAccounts Keep = iota
	KeepFigures       // the analysis, without the figures that rest on time stamps
	KeepStamps        // with those
	KeepCalls         // and the timeline
)

// Detail is a run in full.
type Detail struct {
	Account *account.Account
	Run     *analysis.Run      // nil with KeepAccounts
	Calls   *timeline.Timeline // nil without KeepCalls; it is not yet finished
}

func (keep Keep) reader() Reader[*Detail] {
	return Reader[*Detail]{Read: func(reading statfile.ReadOptions, s *input.Stream) (*Detail, error) {
		d, options := &Detail{}, analysis.Options{Input: reading, SkipPairing: keep < KeepStamps}
		if keep == KeepCalls {
			d.Calls = &timeline.Timeline{EstimateStarts: true}
			options.OnCalls = d.Calls.Add
		}
		run, err := analyze(options, s)
		if err != nil {
			d.close()
			return nil, err
		}
		d.Account = account.Of(run)
		if keep >= KeepFigures {
			d.Run = run
		}
		return d, nil
	}}
}

func (d *Detail) close() {
	if d.Calls != nil {
		d.Calls.Close()
	}
}

func (d *Detail) memory() int64 {
	const callMemory, mostForCalls = 8, 1 << 20
	if d.Calls == nil {
		return memoryOf(d.Run)
	}
	return memoryOf(d.Run) + min(callMemory*d.Calls.Spans, mostForCalls)
}

func memoryOf(run *analysis.Run) (bytes int64) {
	const memberMemory = 600
	for _, p := range run.Processes {
		bytes += p.Memory() + memberMemory*int64(len(p.Intervals))
	}
	return bytes
}

// Which runs an output shows in full is known only once all are read: the typical one
// of each configuration. So all are kept while they fit. After that, the one to go is
// a copy of a run under an earlier path, or else the least typical of a configuration that
// has others, or else the slowest's last.

// keeper holds runs in full, within bounds.
type keeper struct {
	room   int64 // bytes; one run is kept whatever it takes
	held   int64
	groups []*group
	byKey  map[groupKey]*group
	kept   map[*account.Account]*Detail
	seen   map[account.Identity]int // the last path that had each
	copies []*Detail                // of runs under earlier paths; they are kept for sides that share a run
}

// groupKey is about the same for the repeats of one configuration.
type groupKey struct {
	argument         int
	root             outline.Place
	grid             string
	threads, devices int
}

type group struct {
	times stats.Sample // of all its runs
	kept  []*Detail
}

func (k *keeper) add(d *Detail, argument int) {
	const most = 256
	if d.Run == nil {
		return
	}
	if k.byKey == nil {
		k.byKey, k.kept = map[groupKey]*group{}, map[*account.Account]*Detail{}
		k.seen = map[account.Identity]int{}
	}
	a := d.Account
	earlier, isCopy := k.seen[a.Identity]
	k.seen[a.Identity] = argument
	switch {
	case isCopy && earlier == argument: // only the first of some copies counts
		d.close()
		return
	case isCopy:
		k.copies = append(k.copies, d)
	default:
		k.join(d, argument)
	}
	k.kept[a] = d
	k.held += d.memory()
	for len(k.kept) > 1 && (len(k.kept) > most || k.held > k.room) {
		k.evict()
	}
}

// join adds a run to its group.
func (k *keeper) join(d *Detail, argument int) {
	a := d.Account
	key := groupKey{
		argument: argument, root: a.Outline.Root().Place, grid: text.Grid(a.Grid), threads: a.Threads,
		devices: a.Devices,
	}
	g := k.byKey[key]
	if g == nil {
		g = &group{}
		k.byKey[key], k.groups = g, append(k.groups, g)
	}
	at, _ := slices.BinarySearch(g.times, a.Time)
	g.times, g.kept = slices.Insert(g.times, at, a.Time), append(g.kept, d)
}

func (k *keeper) evict() {
	var d *Detail
	if last := len(k.copies) - 1; last >= 0 {
		d = k.copies[last]
		k.copies = slices.Delete(k.copies, last, last+1)
	} else {
		d = k.takeLeastTypical()
	}
	k.held -= d.memory()
	delete(k.kept, d.Account)
	d.close()
}

func (k *keeper) takeLeastTypical() *Detail {
	g := slices.MaxFunc(k.groups, func(a, b *group) int {
		return cmp.Or(len(a.kept)-len(b.kept), cmp.Compare(a.times.Median(), b.times.Median()))
	})
	worst := g.kept[0]
	for _, d := range g.kept { // a report goes before a statistics file
		odder := cmp.Compare(oddness(d.Account, g.times.Median()), oddness(worst.Account, g.times.Median()))
		if cmp.Or(cmp.Compare(d.Account.Lacks, worst.Account.Lacks), odder) >= 0 {
			worst = d
		}
	}
	g.kept = slices.DeleteFunc(g.kept, func(d *Detail) bool { return d == worst })
	return worst
}

func oddness(run *account.Account, usual float64) float64 {
	if run.Flaw != "" {
		return math.Inf(1)
	}
	return math.Abs(run.Time - usual)
}

// Detail returns a run in full, or nil if it was not kept.
func (s *Set) Detail(run *account.Account) *Detail { return s.details.kept[run] }

// Typical returns in full the most typical of some repeats that was kept, or nil.
func (s *Set) Typical(r *repeats.Repeats) (best *Detail) {
	best = s.Detail(r.Typical)
	for _, run := range r.Alike() {
		d := s.Detail(run)
		if d != nil && (best == nil || oddness(run, r.Typical.Time) < oddness(best.Account, r.Typical.Time)) {
			best = d
		}
	}
	return best
}

// Close frees the timelines.
func (s *Set) Close() {
	for _, d := range s.details.kept {
		d.close()
	}
}
