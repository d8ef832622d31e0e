package verify

import (
	"cmp"
	"slices"

	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// compareOutput sets what the runs printed and wrote against the reference's, and returns the first difference or nil.
func (v *verifier) compareOutput() *Finding {
	if v.IsByCheck || v.err != nil {
		return nil
	}
	rules := v.Rules
	rules.Clocks = nil // a search has read those for its own reference
	switch {
	case v.program != nil && v.program.SumsOnlyDoubles():
		rules.Sums = result.DoubleSums
	case v.program != nil && v.program.SumsSingles() && (v.reference.report == nil || v.parallel.HasFreeSums()):
		rules.Sums = result.SingleSums
	default:
		rules.Sums = result.UnknownSums
	}
	rules.IsReplayed = v.reference.report != nil && !v.parallel.HasFreeSums()
	judge := result.NewJudge(v.resultOf(v.reference), rules)
	whole := slices.DeleteFunc(slices.Clone(v.runs), func(r *run) bool { return !r.isWhole() })
	if v.unfilled != nil && v.unfilled.isWhole() {
		whole = append(whole, v.unfilled)
	}
	results := []*result.Run{v.resultOf(v.reference)}
	for _, r := range whole {
		results = append(results, v.resultOf(r))
	}
	// Other clocks show the times. A repeat shows what varies anyway: first one of the reference, and then one of the
	// run that still differs.
	var review *result.Report
	var wrong *run
	for repeats, hasClocks := 0, false; ; repeats++ {
		if v.err == nil {
			review, v.err = judge.Review(results)
		}
		if v.err != nil {
			return nil
		}
		wrong = firstOf(whole, func(r *run) bool { return review.Differences[r.Number] != nil })
		if suspect := suspectOfClock(whole, review); suspect != nil && !hasClocks && suspect != v.unfilled {
			rules.Clocks, hasClocks = v.readClocks(suspect, rules), true
			judge = result.NewJudge(results[0], rules)
			repeats--
			continue
		}
		if wrong == nil || repeats == 2 {
			break
		}
		b, c := v.plain, v.reference.Choice
		if repeats == 1 {
			b, c = v.parallel, wrong.Choice
		}
		if repeats == 1 && wrong == v.unfilled {
			break
		}
		if again := v.start(b, c, v.reference, probe.Settings{}); again.isWhole() {
			results = append(results, v.resultOf(again))
		} else if v.err != nil {
			return nil
		}
	}
	v.report.Exceptions = review.Exceptions
	v.report.Compared, v.err = judge.Compared(review)
	if wrong == nil {
		return nil
	}
	for _, r := range whole {
		r.Difference = review.Differences[r.Number]
	}
	if wrong == v.unfilled {
		v.runs = slices.Insert(v.runs, 0, wrong)
		return v.report.Unset
	}
	return &Finding{Kind: InOutput, Trial: wrong.Trial, Output: wrong.Difference}
}

func firstOf(runs []*run, passes func(r *run) bool) *run {
	if i := slices.IndexFunc(runs, passes); i >= 0 {
		return runs[i]
	}
	return nil
}

// suspectOfClock returns a run whose verdict other clocks may change, or nil.
func suspectOfClock(runs []*run, review *result.Report) *run {
	return cmp.Or(firstOf(runs, func(r *run) bool { return r.HasClocks && review.Differences[r.Number] != nil }),
		firstOf(runs, func(r *run) bool { return r.HasClocks && slices.Contains(review.Unproved, r.Number) }))
}

// readClocks repeats a run with others. The probes see to it that it makes the same steps.
func (v *verifier) readClocks(usual *run, rules result.Rules) (clocks result.Clocks) {
	b := v.parallel
	for _, b.clockRate = range []float64{result.FastClock, result.SlowClock} {
		again := v.start(b, usual.Choice, v.reference, probe.Settings{Stops: true})
		if again.ShowsTimes() && again.isWhole() && again.difference() == nil {
			pair := result.Pair{Usual: v.resultOf(usual), Clocked: v.resultOf(again), Rate: b.clockRate}
			clocks, v.err = result.ReadClocks([]result.Pair{pair}, v.resultOf(v.reference), rules)
			return clocks
		}
	}
	return nil
}

// hasOutput reports whether the reference has printed or written what may be a result.
func (v *verifier) hasOutput() bool {
	parts, err := result.NewJudge(v.resultOf(v.reference), v.Rules).Compared(&result.Report{})
	return parts != nil || err != nil
}

func (v *verifier) resultOf(r *run) *result.Run {
	return &result.Run{
		ID: r.Number, Parts: v.Lab.Parts(r.Trial), Choice: r.Choice, Seconds: cmp.Or(r.Timed, r.Ran), Elapsed: r.Ran,
		Candidate: store.Candidate{Choice: r.Choice, Variant: r.Variant.Without(edit.Fill)}.Key(), Hosts: r.Hosts,
		Period: v.Lab.Period(r.Trial), Program: r.Program,
	}
}
