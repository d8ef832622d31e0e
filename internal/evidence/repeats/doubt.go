package repeats

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
)

// Doubt is a sign that runs are no repeats of one another. Its fields are zero where there is none.
type Doubt struct {
	Setups      int              // how many different ones they have
	Programs    int              // likewise
	Least, Most *account.Account // if their work differs much
	Factor      float64
	Levels      []*Repeats // see Levels
	Counts      bool       // they enter their loops different numbers of times
}

// Doubt looks for signs of different setups, programs or problem sizes.
func (r *Repeats) Doubt() (d Doubt) {
	if setups := len(BySetup(r.Runs)); setups > 1 {
		return Doubt{Setups: setups}
	}
	if programs := len(ByProgram(r.Runs)); programs > 1 {
		return Doubt{Programs: programs}
	}
	if r.areOnRecord() {
		return d
	}
	d.Least, d.Most, d.Factor = r.unequalWork()
	d.Levels = r.Levels()
	d.Counts = slices.ContainsFunc(r.Alike(), func(run *account.Account) bool {
		return !slices.EqualFunc(run.Outline, r.Typical.Outline,
			func(a, b *outline.Node) bool { return a.Count == b.Count })
	})
	return d
}

// areOnRecord reports whether stattune made all the runs from one build and input. They are then repeats, however
// much their times differ.
func (r *Repeats) areOnRecord() bool {
	version := r.Typical.Record.Version()
	return version != "" &&
		!slices.ContainsFunc(r.Runs, func(run *account.Account) bool { return run.Record.Version() != version })
}

// Sharing a node makes work up to half again as slow. Half again as wide a problem, in two dimensions, doubles it.
const differentWork = 1.8

func usefulWork(run *account.Account) float64 { return run.Total()[account.Useful] }

// unequalWork returns the runs with the least and the most work, or nil if those differ as repeats may.
func (r *Repeats) unequalWork() (least, most *account.Account, factor float64) {
	const disturbed = 2.6 // another job on the machine can slow one run by so much
	byWork := func(a, b *account.Account) int { return cmp.Compare(usefulWork(a), usefulWork(b)) }
	sorted := slices.SortedStableFunc(slices.Values(r.Runs), byWork)
	if last := len(sorted) - 1; last > 0 && usefulWork(sorted[last]) < disturbed*usefulWork(sorted[last/2]) {
		sorted = sorted[:last]
	}
	least, most = sorted[0], sorted[len(sorted)-1]
	factor = usefulWork(most) / usefulWork(least)
	if factor > differentWork && usefulWork(most) > most.Time/10 {
		return least, most, factor
	}
	return nil, nil, 0
}

// LikeTypical returns the runs that are repeats of the typical one, by their time and their work.
// That is r itself unless they lie in two levels, or seem to be of different problems.
func (r *Repeats) LikeTypical() *Repeats {
	if len(r.Runs) == 1 || r.areOnRecord() {
		return r
	}
	for _, level := range r.Levels() {
		if slices.Contains(level.Runs, r.Typical) {
			return level
		}
	}
	if least, _, _ := r.unequalWork(); least == nil {
		return r
	}
	usual := usefulWork(r.Typical)
	like := slices.DeleteFunc(slices.Clone(r.Runs), func(run *account.Account) bool {
		return run != r.Typical && max(usefulWork(run), usual) > differentWork*min(usefulWork(run), usual)
	})
	if len(like) == len(r.Runs) {
		return r
	}
	return New(like...)
}

// Levels returns the faster and the slower runs if their times lie in two clear groups, and otherwise nil.
// Noise has no such gap, and the runs that another job disturbs are few and scattered.
func (r *Repeats) Levels() []*Repeats {
	const leastGap = 1.25
	byTime := slices.SortedStableFunc(slices.Values(r.Runs),
		func(a, b *account.Account) int { return cmp.Compare(a.Time, b.Time) })
	count := len(byTime)
	fewest := max(2, (count+2)/3)
	for split := fewest; split <= count-fewest; split++ {
		fast, slow := byTime[:split], byTime[split:]
		gap := slow[0].Time / fast[split-1].Time
		widest := max(fast[split-1].Time/fast[0].Time, slow[len(slow)-1].Time/slow[0].Time)
		if gap > leastGap && gap > widest*widest {
			return []*Repeats{New(fast...), New(slow...)}
		}
	}
	return nil
}
