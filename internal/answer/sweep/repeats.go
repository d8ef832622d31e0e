package sweep

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Repeats is several runs of the same thing.
type Repeats struct {
	Label   string // the part of its path that tells it from the others
	Runs    []*Run
	Times   Sample
	Typical *Run // the one with the median time
}

func newRepeats(runs []*Run) Repeats {
	byTime := slices.SortedStableFunc(slices.Values(runs), func(a, b *Run) int { return cmp.Compare(a.Time, b.Time) })
	return Repeats{Runs: runs, Times: sampleOf(runs, func(r *Run) float64 { return r.Time }), Typical: byTime[(len(runs)-1)/2]}
}

// Names returns the names of the runs.
func (r *Repeats) Names() []string { return namesOf(r.Runs) }

func namesOf(runs []*Run) (names []string) {
	for _, run := range runs {
		names = append(names, run.Name)
	}
	return names
}

// Leading returns the cause that leads the advice of most runs, or NoCause.
func (r *Repeats) Leading() advice.Cause {
	var votes [NoCause + 1]int
	for _, run := range r.Runs {
		votes[run.Leading]++
	}
	if most := slices.Max(votes[:]); votes[r.Typical.Leading] < most {
		return advice.Cause(slices.Index(votes[:], most))
	}
	return r.Typical.Leading
}

// alike returns the runs whose intervals are those of the typical one.
func (r *Repeats) alike() []*Run {
	return slices.DeleteFunc(slices.Clone(r.Runs), func(run *Run) bool {
		return run.Outline != r.Typical.Outline && !slices.EqualFunc(run.Outline.Intervals, r.Typical.Outline.Intervals, func(a, b *analysis.Interval) bool {
			return lineOf(a) == lineOf(b) && a.Expr == b.Expr && a.Level == b.Level
		})
	})
}

// costs returns the median of each part of each place.
func (r *Repeats) costs() []cost {
	runs := slices.DeleteFunc(r.alike(), func(run *Run) bool { return len(run.costs) != len(r.Typical.costs) })
	medians := slices.Clone(r.Typical.costs)
	for i := range medians {
		for cause := range medians[i].parts {
			medians[i].parts[cause] = sampleOf(runs, func(run *Run) float64 { return run.costs[i].parts[cause] }).Median()
		}
	}
	return medians
}

// Doubt is a sign that runs are no repeats of one another. Its fields are zero where there is none.
type Doubt struct {
	Setups      int  // how many different ones they have
	Programs    int  // likewise
	Least, Most *Run // if their work differs much
	Factor      float64
	Counts      bool // they enter their loops different numbers of times
}

// Doubt looks for signs of different setups, programs or problem sizes.
func (r *Repeats) Doubt() (d Doubt) {
	// Sharing a node makes work up to half again as slow. Half again as wide a problem, in two dimensions, doubles it.
	const differentWork = 1.8
	if setups := len(bySetup(r.Runs)); setups > 1 {
		return Doubt{Setups: setups}
	}
	if programs := len(byProgram(r.Runs)); programs > 1 {
		return Doubt{Programs: programs}
	}
	work := func(run *Run) float64 { return run.total()[NoCause] }
	byWork := func(a, b *Run) int { return cmp.Compare(work(a), work(b)) }
	least, most := slices.MinFunc(r.Runs, byWork), slices.MaxFunc(r.Runs, byWork)
	if factor := work(most) / work(least); factor > differentWork && work(most) > most.Time/10 {
		d.Least, d.Most, d.Factor = least, most, factor
	}
	d.Counts = slices.ContainsFunc(r.alike(), func(run *Run) bool {
		return !slices.EqualFunc(run.Outline.Intervals, r.Typical.Outline.Intervals, func(a, b *analysis.Interval) bool { return a.Count == b.Count })
	})
	return d
}

func bySetup(runs []*Run) (groups [][]*Run) {
	for _, run := range slices.SortedStableFunc(slices.Values(runs), func(a, b *Run) int { return a.compare(b.Setup) }) {
		if last := len(groups) - 1; last < 0 || groups[last][0].compare(run.Setup) != 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], run)
	}
	return groups
}

// line names a place in any run of one program.
type line struct {
	source string
	number int64
	isRoot bool
}

func lineOf(iv *analysis.Interval) line {
	return line{source: path.Base(iv.Source), number: iv.Line, isRoot: iv.Parent == nil}
}

// byProgram groups runs whose roots have the same source and lines, and where the
// lines of one's intervals are among those of the other: a build may time fewer
// loops, and a branch may not be taken.
func byProgram(runs []*Run) (groups [][]*Run) {
	type root struct {
		line
		end int64
	}
	var lines []map[line]bool // by group
	byRoot, groupOf := map[root][]int{}, map[*analysis.Run]int{}
	for _, run := range runs {
		group, known := groupOf[run.Outline]
		if !known {
			own, key := map[line]bool{}, root{line: lineOf(run.Outline.Root()), end: run.Outline.Root().EndLine}
			for _, iv := range run.Outline.Intervals {
				own[lineOf(iv)] = true
			}
			if i := slices.IndexFunc(byRoot[key], func(g int) bool { return mostlyNested(own, lines[g]) }); i >= 0 {
				group = byRoot[key][i]
				maps.Copy(lines[group], own)
			} else {
				group = len(groups)
				groups, lines, byRoot[key] = append(groups, nil), append(lines, own), append(byRoot[key], group)
			}
			groupOf[run.Outline] = group
		}
		groups[group] = append(groups[group], run)
	}
	return groups
}

func mostlyNested(a, b map[line]bool) bool {
	shared := 0
	for l := range a {
		if b[l] {
			shared++
		}
	}
	return 10*shared >= 9*min(len(a), len(b))
}

// AreRepeats reports whether there are runs, and all have one program and one setup.
func AreRepeats(runs []*Run) bool { return len(bySetup(runs)) == 1 && len(byProgram(runs)) == 1 }

// AreRivals reports whether some sets of runs are better compared than swept: each has
// one setup, and either all have as many cores or no two are the same program.
func AreRivals(sides [][]*Run) bool {
	var firsts []*Run
	for _, runs := range sides {
		firsts = append(firsts, runs[0])
		if len(bySetup(runs)) > 1 {
			return false
		}
	}
	return !slices.ContainsFunc(firsts, func(r *Run) bool { return r.Cores() != firsts[0].Cores() }) || len(byProgram(firsts)) == len(sides)
}
