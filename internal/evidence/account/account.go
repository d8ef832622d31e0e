// Package account charges each second of one run to a place and a cause.
//
// DVM records time where it is spent, which is often not where it was caused. The
// method is one of accounting. Every rank holds its processor for the whole run, so
// the mean over ranks of all that they did, idling included, is the wall time. That
// mean is split by place and by kind (tally.go). What ranks waited is then taken
// from where they waited, and charged to what made others late (waiting.go). Each
// second has one owner, so the parts add up to the run.
package account

import (
	"math"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/outline"
	"github.com/dvmstat/dvmstat/internal/recording/ledger"
	"github.com/dvmstat/dvmstat/statfile"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Account is all that the answers need of one run. It keeps nothing of the analysis,
// so thousands fit in memory.
type Account struct {
	Name string
	Setup
	Origin
	Identity Identity
	Edition  string      // stands for the text of its sources, if they were found beside it
	Record   Record      // zero unless stattune made the run
	Weights  dvm.Weights // of its blocks, if they are known to be uneven
	IsOpl2   bool        // it is known to be compiled with -Opl2, which no statistics file shows
	Warnings []string
	Flaw     string // why its time says nothing of the program's speed, if so

	Time     float64 // on the wall clock
	Judged   bool    // false if the times are zero or no numbers; there are then no places
	HasLoops bool    // some interval is a parallel loop

	LoopEntries float64 // into parallel loops, timed or not

	Outline outline.Outline // runs that are alike may share it
	Figures []Figures       // by interval ID
	Places  []*Place        // in the order of the tree
	Ranks   []Rank          // by number

	SlowHosts map[string]float64 // how many times longer each takes for the same work
	LongLoops int                // loops that are long enough to tell a slow host from uneven work
	ThreadUse ThreadUse
	DeviceUse DeviceUse
}

// Origin is what wrote a run, and how much of it the input has.
type Origin struct {
	Header            statfile.Header
	Form              string // as in analysis.Run
	Lacks             analysis.Lack
	Version, Platform string
	Missing           []int // ranks that a salvage left out
	ByRecorder        bool  // statrec or package record wrote it, not DVM
}

// Record is what stattune noted about a run that it made.
type Record struct {
	Number  int
	Origin  string // stands for the user's program, command and input
	Variant string // stands for the changes to those; empty if there are none
	Title   string // of the variant, for people
	// Others is the seconds of the other runs of DVM that the trial's command made. The account's Time includes them.
	Others float64

	HasNoRegions, HasStages bool // the variant is compiled with -noH; it sets the steps of pipelines
}

// Version is equal for runs that may be pooled. It is empty without a record.
func (r Record) Version() string { return r.Origin + r.Variant }

// Figures are those of one interval.
type Figures struct {
	Time, Efficiency float64
	Members, Missing int
}

// Rank is one process. A missing one has no host, and NaN for its times.
type Rank struct {
	Host        string
	Calibration float64 // DVM's, at start-up; NaN if it was cut short
}

// Of takes the account of a run.
func Of(run *analysis.Run) *Account {
	root, first := run.Root(), run.Processes[0]
	a := &Account{
		Name: run.Name, Setup: setupOf(run), Identity: Identify(run), Warnings: run.Warnings,
		Origin: Origin{
			Header: run.Header, Form: run.Form, Lacks: run.Lacks, Version: first.Version, Platform: first.Platform,
			Missing: run.Missing, ByRecorder: first.Version == ledger.Version,
		},
		Time: root.Times.Execution, HasLoops: slices.ContainsFunc(run.Intervals, isParallel),
		LoopEntries: run.LoopEntries(), Outline: OutlineOf(run), Figures: figuresOf(run), Ranks: ranksOf(run),
		ThreadUse: judgeThreads(run), DeviceUse: judgeDevices(run),
	}
	a.Judged = a.Time > 0 && text.Finite(root.Total()+root.Times.Productive()+root.Times.Unproductive())
	switch {
	case !a.Judged:
		a.Flaw = "its times are zero, or not numbers"
		return a
	case run.StoppedEarly():
		a.Flaw = "the run stopped early, so its time is not the program's"
	}
	a.SlowHosts, a.LongLoops = findSlowHosts(run, a.Outline)
	b := &builder{Account: a, run: run}
	b.tallyPlaces()
	for _, t := range b.tallies {
		b.chargeOwnCosts(t)
		b.chargeThreads(t)
		b.chargeDevices(t)
	}
	b.chargeWaiting()
	b.close()
	return a
}

// builder is an account in the making.
type builder struct {
	*Account
	run     *analysis.Run
	tallies []*tally
	room    []analysis.Split // for the profiles, one after another
}

func isParallel(iv *analysis.Interval) bool { return iv.Type == statfile.TypeParallel }

// OutlineOf returns a run's intervals without their times.
func OutlineOf(run *analysis.Run) outline.Outline {
	o, nodes := make(outline.Outline, 0, len(run.Intervals)), make([]outline.Node, len(run.Intervals))
	for id, iv := range run.Intervals {
		n := &nodes[id]
		n.Site = outline.Site{Source: iv.Source, Line: iv.Line, Type: iv.Type, Expr: iv.Expr}
		n.EndLine, n.Count = iv.EndLine, iv.Count
		for op, figures := range iv.Operations {
			n.Uses[op] = figures.Calls > 0
		}
		if iv.Parent != nil {
			n.Parent = o[iv.Parent.ID]
		}
		o.Add(n)
	}
	o.NamePlaces()
	return o
}

func figuresOf(run *analysis.Run) []Figures {
	all := make([]Figures, len(run.Intervals))
	for id, iv := range run.Intervals {
		all[id] = Figures{
			Time: iv.Times.Execution, Efficiency: iv.Efficiency(), Members: len(iv.Members), Missing: iv.Missing,
		}
	}
	return all
}

func ranksOf(run *analysis.Run) []Rank {
	count := max(len(run.Processes)+len(run.Missing), run.Processes[len(run.Processes)-1].Rank+1)
	ranks := slices.Repeat([]Rank{{Calibration: math.NaN()}}, count)
	for _, p := range run.Processes {
		ranks[p.Rank].Host = p.Host
		if isCalibrated(run) {
			ranks[p.Rank].Calibration = p.Calibration
		}
	}
	return ranks
}

// Total returns the costs of all places together.
func (a *Account) Total() (sum Costs) {
	for _, p := range a.Places {
		sum.Add(p.Costs)
	}
	return sum
}

// TimedLoopEntries returns how often the run entered the parallel loops that have an interval.
func (a *Account) TimedLoopEntries() (entries float64) {
	for _, n := range a.Outline {
		if n.Type == statfile.TypeParallel {
			entries += float64(n.Count)
		}
	}
	return entries
}

// UntimedLoopEntries returns about how often it entered the others, or 0 unless they clearly are the most.
// A loop that overlaps its edges with work counts as up to two entries, of which one is timed.
func (a *Account) UntimedLoopEntries() float64 {
	if timed := a.TimedLoopEntries(); a.LoopEntries > 2*timed {
		return a.LoopEntries - timed
	}
	return 0
}

// TimesLoops reports whether the program was compiled with -e1, or a level above it that times loops.
func (a *Account) TimesLoops() bool {
	return slices.ContainsFunc(a.Outline, func(n *outline.Node) bool {
		return n.Parent != nil && (n.Type == statfile.TypeSequential || n.Type == statfile.TypeParallel)
	})
}

// HostsOf returns the hosts of some ranks, and whether those are all of their ranks
// while other hosts remain.
func (a *Account) HostsOf(ranks []int) (hosts []string, filled bool) {
	var names text.Distinct
	for _, rank := range ranks {
		names.Add(a.Ranks[rank].Host)
	}
	some := len(ranks) > 0 && len(ranks) < len(a.Ranks)-len(a.Missing)
	return names.Names, some && len(a.RanksOn(names.Names)) == len(ranks)
}

// RanksOn returns the ranks that ran on some hosts.
func (a *Account) RanksOn(hosts []string) (ranks []int) {
	sorted := slices.Sorted(slices.Values(hosts))
	for number, rank := range a.Ranks {
		_, found := slices.BinarySearch(sorted, rank.Host)
		if _, missing := slices.BinarySearch(a.Missing, number); found && !missing {
			ranks = append(ranks, number)
		}
	}
	return ranks
}

// Language returns that of the main source.
func (a *Account) Language() dvm.Language { return dvm.LanguageOf(a.Outline.Root().Source) }

// WeightsLanguage returns the one whose weights the program reads. With -Opl2, Fortran reads those of C.
func (a *Account) WeightsLanguage() dvm.Language {
	if a.IsOpl2 {
		return dvm.C
	}
	return a.Language()
}

// FillsGrid reports whether the run has a rank for each cell of its grid.
func (a *Account) FillsGrid() bool {
	size := 1.0 // a damaged grid could overflow
	for _, axis := range a.Grid {
		size *= float64(max(axis, 0))
	}
	return len(a.Grid) > 0 && len(a.Missing) == 0 && size == float64(len(a.Ranks))
}
