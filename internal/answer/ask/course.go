package ask

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/stats"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Course is how a search went.
type Course struct {
	*load.Search
	Steps []Step
	// Winner is the answer of its summary or, without one, the best so far. It is nil if neither is known.
	Winner *store.Candidate
	Leader Leader // after the last step that could change it
	Later  int    // runs that were made after its summary
	Input  string // the file in the folder of results that has the runs' standard input, if they had any
}

// Step is a trial in its course.
type Step struct {
	*store.Trial
	Wrong  bool   // it or another trial has shown that its candidate computes something else
	Leader Leader // zero for a trial that does not steer the search
	Wins   bool   // it has a time of the winner

	Adds    store.Variant // the changes that no earlier trial had
	Stopped bool          // its probes ended it at a difference, which looks like a failure
}

// Leader is the best so far, by the median of its runs.
type Leader struct {
	store.Candidate
	Seconds float64
	Runs    int
}

// IsTimed reports whether the trial has a time that counts.
func (s Step) IsTimed() bool {
	return s.Outcome == store.Good && s.Account != nil && s.Account.Flaw == "" && !s.Wrong
}

// CourseOf follows the trials of a search.
func CourseOf(s *load.Search) *Course {
	c, isWrong := &Course{Search: s}, wrongIn(s.Trials)
	var leaders []Leader
	var times [][]float64
	positions, seen := map[string]int{}, map[string]bool{}
	for _, t := range s.Trials {
		step := Step{Trial: t, Wrong: isWrong(t.Candidate), Stopped: c.isStopped(t)}
		step.Adds = slices.DeleteFunc(slices.Clone(t.Variant), func(c edit.Change) bool { return seen[c.Name()] })
		for _, name := range t.Variant.Names() {
			seen[name] = true
		}
		steers := t.Purpose != store.Proof && t.Purpose != store.Probe
		if step.IsTimed() && steers {
			i, isKnown := positions[t.Key()]
			if !isKnown {
				i, positions[t.Key()] = len(leaders), len(leaders)
				leaders, times = append(leaders, Leader{}), append(times, nil)
			}
			times[i] = append(times[i], t.Account.Time)
			leaders[i] = Leader{Candidate: t.Candidate, Seconds: stats.Median(times[i]), Runs: len(times[i])}
			c.Leader = slices.MinFunc(leaders, func(a, b Leader) int { return cmp.Compare(a.Seconds, b.Seconds) })
		}
		if steers {
			step.Leader = c.Leader
		}
		if s.Summary != nil && t.Number > s.Summary.Last && t.IsRun() {
			c.Later++
		}
		c.Steps = append(c.Steps, step)
	}
	if s.Summary != nil {
		c.Winner = s.Summary.Best
	} else if leaders != nil {
		c.Winner = &c.Leader.Candidate
	}
	for i, step := range c.Steps {
		c.Steps[i].Wins = c.Winner != nil && step.IsTimed() && step.Key() == c.Winner.Key()
	}
	return c
}

// isStopped takes the next trial. After a check finds a difference, more runs look for its cause, and stop if they
// differ too. The check then blames the grid, or is unsure.
func (c *Course) isStopped(t *store.Trial) bool {
	if t.Purpose != store.Probe || t.Outcome != store.Failed || t.Arrays != nil || t.Against == 0 || t.ClockRate != 0 {
		return false
	}
	for _, step := range slices.Backward(c.Steps) {
		if check := step.Arrays; check != nil {
			return check.IsOfGrid && step.Choice.Key() == t.Choice.Key() || check.Verdict == store.Unknown
		}
		if step.Purpose != store.Probe || step.Against == 0 {
			break
		}
	}
	return false
}

// wrongIn returns a test of whether a candidate has given another result, or has changes that gave other arrays.
func wrongIn(trials []*store.Trial) func(store.Candidate) bool {
	differs := map[string]bool{}
	var culprits [][]string
	for _, t := range trials {
		c := store.Candidate{Choice: t.Choice, Variant: t.Variant.Without(edit.Probes)}
		inArrays := t.Arrays != nil && t.Arrays.Verdict == store.Different
		differs[c.Key()] = differs[c.Key()] || inArrays || t.Outcome == store.Differs
		if inArrays && len(c.Variant) > 0 {
			culprits = append(culprits, c.Variant.Names())
		}
	}
	return func(c store.Candidate) bool {
		has := c.Variant.Names()
		return differs[c.Key()] || slices.ContainsFunc(culprits, func(names []string) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(has, name) })
		})
	}
}

// Tried returns what advice on the run of a step must not offer, since the search has tried it. Any run is spared the
// grids, and the winner the changes too.
func (c *Course) Tried(wins bool) (all []store.Candidate) {
	for _, step := range c.Steps {
		tried := store.Candidate{Choice: step.Choice}
		if wins {
			tried.Variant = step.Variant
		}
		if !step.IsOpen() && step.Outcome != store.Excused {
			all = append(all, tried)
		}
	}
	return all
}
