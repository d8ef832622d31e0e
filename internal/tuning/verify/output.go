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
	// A repeat shows what varies anyway: first one of the reference, and then one of the run that still differs.
	var review *result.Report
	var wrong *run
	for repeats := 0; ; repeats++ {
		review, v.err = judge.Review(results)
		if v.err != nil {
			return nil
		}
		i := slices.IndexFunc(whole, func(r *run) bool { return review.Differences[r.Number] != nil })
		wrong = nil
		if i >= 0 {
			wrong = whole[i]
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

// hasOutput reports whether the reference has printed or written what may be a result.
func (v *verifier) hasOutput() bool {
	parts, err := result.NewJudge(v.resultOf(v.reference), v.Rules).Compared(&result.Report{})
	return parts != nil || err != nil
}

func (v *verifier) resultOf(r *run) *result.Run {
	return &result.Run{
		ID: r.Number, Parts: v.Lab.Parts(r.Trial), Choice: r.Choice, Seconds: cmp.Or(r.Timed, r.Ran), Elapsed: r.Ran,
		Candidate: store.Candidate{Choice: r.Choice, Variant: r.Variant.Without(edit.Fill)}.Key(), Hosts: r.Hosts,
		Period: v.Lab.Period(r.Trial),
	}
}
