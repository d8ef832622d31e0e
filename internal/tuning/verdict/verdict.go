// Package verdict says which trials count. A verdict on a run rests on the others: a later run may show that
// it stopped early, that a number in which it differed is only a time, or that it was the first run's result that
// was wrong. So all are reviewed after each run.
package verdict

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// Refused is the reason of a trial that the user's own check has judged wrong.
const Refused = "the command of --check refused its result"

// Reviewer judges the trials of one search.
type Reviewer struct {
	Folder    *store.Folder
	Rules     result.Rules
	Choices   []dvm.Variable // the first values of the user's own
	IsByCheck bool           // the user's command judges each run, and no results are compared

	coverage Coverage
	judge    *result.Judge
	nans     map[string]*result.Difference // by the hashes of a result
}

// Coverage says what the comparisons so far have covered.
type Coverage struct {
	IsByCheck bool
	Reference *store.Trial // nil before there is one
	Compared  []string     // the parts of its result that are not empty
	HasValues bool         // they hold more than a heading's sizes
	Sums      result.Precision
	result.Report
}

// Coverage returns that of the last review.
func (r *Reviewer) Coverage() Coverage { return r.coverage }

// ReviewBy is like Review, with other rules from now on.
func (r *Reviewer) ReviewBy(rules result.Rules) error {
	r.Rules, r.judge = rules, nil
	return r.Review()
}

// Review gives each trial with statistics its verdict.
func (r *Reviewer) Review() error {
	runs := slices.DeleteFunc(r.Folder.Trials(), func(t *store.Trial) bool { return t.Account == nil })
	stopped := findStopped(runs)
	differences, err := r.compare(slices.DeleteFunc(slices.Clone(runs),
		func(t *store.Trial) bool { return stopped[t] != "" }))
	if err != nil {
		return err
	}
	for _, t := range runs {
		outcome, reason, d := store.Good, "", differences[t.Number]
		switch {
		case stopped[t] != "":
			outcome, reason = store.Stopped, stopped[t]
		case t.Reason == Refused:
			outcome, reason = store.Differs, Refused
		case d != nil:
			outcome, reason = store.Differs, r.explain(t, d)
		}
		isCompared := outcome != store.Stopped && (r.IsByCheck || d != nil || r.coverage.Compared != nil)
		if outcome == t.Outcome && reason == t.Reason && isCompared == t.Compared {
			continue
		}
		t.Outcome, t.Reason, t.Difference, t.Compared, t.Account.Flaw = outcome, reason, d, isCompared, ""
		t.Label(t.Account)
		if err := t.Save(); err != nil {
			return err
		}
	}
	return nil
}

// clockedPairs returns the runs with other clocks, each with the run that it repeats.
func (r *Reviewer) clockedPairs() (pairs []result.Pair) {
	all := r.Folder.Trials()
	for _, t := range all {
		i := slices.IndexFunc(all, func(usual *store.Trial) bool { return usual.Number == t.Against })
		if t.ShowsTimes() && i >= 0 && all[i].Account != nil && r.CanJudge(t) {
			clocked := &result.Run{Parts: r.Folder.Parts(t), Choice: t.Choice, Period: r.Folder.Period(t)}
			pairs = append(pairs, result.Pair{Usual: r.resultOf(all[i]), Clocked: clocked, Rate: t.ClockRate})
		}
	}
	return pairs
}

// compare sets whole runs against one of the unchanged program: on one core if there is one, since no grid can
// spoil that, and otherwise the first.
func (r *Reviewer) compare(whole []*store.Trial) (differences map[int]*result.Difference, err error) {
	r.coverage.IsByCheck, differences = r.IsByCheck, map[int]*result.Difference{}
	if r.IsByCheck {
		return differences, nil
	}
	plain := slices.DeleteFunc(slices.Clone(whole), func(t *store.Trial) bool { return len(t.Variant) > 0 })
	slices.SortStableFunc(plain, func(a, b *store.Trial) int { return min(a.Cores(), 2) - min(b.Cores(), 2) })
	for _, t := range plain {
		differences[t.Number], err = r.firstNaN(t)
		if err != nil {
			return nil, err
		}
		if differences[t.Number] == nil {
			return r.compareWith(t, whole)
		}
	}
	return differences, nil
}

func (r *Reviewer) firstNaN(t *store.Trial) (d *result.Difference, err error) {
	if r.nans == nil {
		r.nans = map[string]*result.Difference{}
	}
	key := fmt.Sprint(t.Result)
	d, isKnown := r.nans[key]
	if !isKnown {
		d, err = result.FirstNaN(r.resultOf(t), r.Rules)
		r.nans[key] = d
	}
	return d, err
}

func (r *Reviewer) compareWith(reference *store.Trial, whole []*store.Trial) (map[int]*result.Difference, error) {
	pairs := r.clockedPairs()
	if r.judge == nil || reference != r.coverage.Reference || len(pairs) != len(r.Rules.Clocks) {
		clocks, err := result.ReadClocks(pairs, r.resultOf(reference), r.Rules)
		if err != nil {
			return nil, err
		}
		r.Rules.Clocks = clocks
		r.judge = result.NewJudge(r.resultOf(reference), r.Rules)
	}
	var runs []*result.Run
	for _, t := range whole {
		runs = append(runs, r.resultOf(t))
	}
	report, err := r.judge.Review(runs)
	if err != nil {
		return nil, err
	}
	r.coverage = Coverage{Reference: reference, Sums: r.Rules.Sums, Report: *report}
	r.coverage.Compared, err = r.judge.Compared(report)
	if err != nil {
		return nil, err
	}
	r.coverage.HasValues, err = r.judge.HasValues(report)
	return report.Differences, err
}

func (r *Reviewer) resultOf(t *store.Trial) *result.Run {
	run := &result.Run{
		ID: t.Number, Parts: r.Folder.Parts(t), Candidate: t.Key(), Choice: t.Choice,
		Variables: t.Variant.VariablesOver(r.Choices), Program: t.Program,
		Seconds: t.Account.Time - t.Others, Elapsed: t.Ran, Hosts: Hosts(t.Account), Period: r.Folder.Period(t),
	}
	if len(t.Variant) == 0 {
		run.Steps = t.Account.LoopEntries
	}
	return run
}

// Hosts returns the names of a run's.
func Hosts(run *account.Account) []string {
	var hosts text.Distinct
	for _, rank := range run.Ranks {
		hosts.Add(rank.Host)
	}
	return hosts.Names
}

// CanJudge reports whether all of a stored trial's result is still there.
func (r *Reviewer) CanJudge(t *store.Trial) bool {
	return r.IsByCheck && t.Compared ||
		t.Result != nil && !slices.ContainsFunc(r.Folder.Parts(t), func(p result.Part) bool {
			_, err := os.Stat(p.Path)
			return err != nil
		})
}

func (r *Reviewer) explain(t *store.Trial, d *result.Difference) string {
	if d.Kind == result.NaN {
		return fmt.Sprintf("its result is not a number, in line %d of %s: %s", d.Line, cmp.Or(d.Part, "its output"),
			d.Found)
	}
	if reference := r.coverage.Reference; t.Key() == reference.Key() {
		return "its result differs between repeats, as with random numbers that have no fixed seed: " +
			d.Describe(fmt.Sprint("in trial ", reference.Number))
	}
	return "its result differs: " + d.Describe("on the grid "+text.Grid(r.coverage.Reference.Grid))
}
