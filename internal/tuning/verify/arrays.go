package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// ownKinds are the user's own changes. They may reach the same result by other steps.
var ownKinds = []edit.Kind{edit.UserPatch, edit.Try}

// Arrays compares those of a candidate with the baseline's. The user's own changes are compared first, on one grid,
// since only last values may be comparable. All else is then compared with them, pass by pass.
func (p *Prober) Arrays(ctx context.Context, runner store.Runner, baseline, other store.Candidate) (store.Check,
	error) {
	c := comparison{Prober: p, ctx: ctx, runner: runner}
	own := store.Candidate{Choice: baseline.Choice, Variant: other.Variant.Only(ownKinds...)}
	if len(own.Variant) == 0 {
		return c.link(baseline, other)
	}
	if len(other.Grid) != len(baseline.Grid) && !other.Variant.IsSerial() { // a patch has changed the axes
		own.Choice = other.Choice
	}
	first := store.Check{Verdict: store.Unknown, Reason: "your --check command judges your own changes"}
	var err error
	if !p.IsByCheck {
		first, err = c.link(baseline, own)
	}
	if err != nil || first.Verdict == store.Different ||
		len(other.Variant.Built()) == len(own.Variant) && other.Choice.Key() == own.Choice.Key() {
		return first, err
	}
	second, err := c.link(own, other)
	if err == nil && second.IsOfGrid {
		second.IsOfGrid, err = c.dependsOnGrid(baseline, other.Choice)
	}
	second.ByLastValues = second.ByLastValues || first.ByLastValues
	if second.Verdict == store.Same && first.Verdict == store.Unknown {
		return first, err
	}
	return second, err
}

type comparison struct {
	*Prober
	ctx    context.Context
	runner store.Runner
}

// dependsOnGrid reports whether the unchanged program computes something else on another grid.
func (c comparison) dependsOnGrid(baseline store.Candidate, other dvm.Choice) (bool, error) {
	if len(other.Grid) != len(baseline.Grid) {
		return false, nil
	}
	check, err := c.link(baseline, store.Candidate{Choice: other, Variant: baseline.Variant})
	return check.Verdict == store.Different, err
}

// link compares two candidates, unless an earlier trial tells.
func (c comparison) link(reference, other store.Candidate) (store.Check, error) {
	for _, t := range c.Lab.Trials() {
		if t.Arrays != nil && t.Choice.Key()+t.Variant.Without(edit.Probes).Key() == other.Key() {
			return *t.Arrays, nil
		}
	}
	check, t, err := c.compare(reference, other)
	switch {
	case errors.Is(err, errNoRuns), isFailure(err):
		check.Verdict, check.Reason = store.Unknown, err.Error()
		return check, nil
	case err != nil || t == nil:
		return check, err
	}
	t.Arrays = &check
	return check, t.Save()
}

// builds returns two variants with probes, and whether those match one for one.
func (c comparison) builds(reference, other store.Variant) (a, b probed, isAligned bool, err error) {
	a, err = c.fit(c.ctx, reference, probe.New(c.Program(reference), false))
	if err != nil || len(a.Probed()) == 0 {
		return a, a, false, err
	}
	plan := probe.New(c.Program(other), false)
	b, err = c.fit(c.ctx, other, cmp.Or(plan.AlignedWith(a.Plan), plan))
	if err != nil {
		return a, b, false, err
	}
	if aligned := b.AlignedWith(a.Plan); aligned != nil {
		return a, c.with(other, aligned), true, nil
	}
	return a, b, false, nil
}

// compare also returns the trial that is to keep the answer, or nil.
func (c comparison) compare(reference, other store.Candidate) (check store.Check, t *store.Trial, err error) {
	check.Verdict = store.Unknown
	a, b, isAligned, err := c.builds(reference.Variant, other.Variant)
	if err != nil {
		return check, nil, err
	}
	check.Loops, check.Probed = len(b.Loops), len(b.Probed())
	if check.Probed == 0 {
		check.Reason = "no parallel loop could be given a probe"
		return check, nil, nil
	}
	first, err := c.reference(a, reference)
	if err != nil {
		return check, nil, err
	}
	if !first.isWhole() || first.report == nil || first.report.Entries == 0 {
		check.Reason = "the baseline's run with probes reached none, or failed"
		return check, nil, nil
	}
	against := *first
	if !isAligned {
		against.folder = ""
	}
	second, err := c.start(c.runner, b, other.Choice, &against, probe.Settings{})
	if err != nil {
		return check, nil, err
	}
	isOwn := len(other.Variant.Only(ownKinds...)) > len(reference.Variant.Only(ownKinds...))
	hasFreeSums := b.HasFreeSums() && !c.Program(other.Variant).SumsOnlyDoubles()
	switch d := second.difference(); {
	case second.report == nil || !second.isWhole() && d == nil:
		check.Reason = "its run with probes failed"
	case isAligned && d == nil:
		check.Verdict = store.Same
	case isAligned && !isOwn && !d.IsSmall(hasFreeSums):
		check.Verdict, check.Reason = store.Different, placeOf(d)
	default:
		c.judgeLastValues(&check, first, second, d != nil && d.IsSmall(hasFreeSums))
	}
	place := ""
	if check.Verdict == store.Same && isOwn {
		place = b.UnseenChange(a.Plan)
	} else if check.Verdict == store.Different && isOwn && !isAligned {
		place = b.SerialChange(a.Plan)
	}
	if place != "" {
		check.Verdict, check.ByLastValues = store.Unknown, true
		check.Reason = "no probe follows the changed serial code at " + place
	}
	if check.Verdict == store.Different {
		err = c.findCause(&check, a, first, other.Choice)
	}
	return check, second.Trial, err
}

func (c comparison) reference(b probed, of store.Candidate) (r *run, err error) {
	r = c.references[of.Key()]
	if r == nil {
		r, err = c.start(c.runner, b, of.Choice, nil, probe.Settings{})
	}
	if c.references == nil {
		c.references = map[string]*run{}
	}
	c.references[of.Key()] = r
	return r, err
}

// judgeLastValues knows that a difference which began as rounding may grow to any size, as in the last residuals of
// conjugate gradients.
func (c comparison) judgeLastValues(check *store.Check, first, second *run, beganAsRounding bool) {
	tolerance := probe.Tolerance{Double: 1e-9, Single: 1e-5}
	d := second.difference()
	if d != nil && d.Value != nil && d.Value.Kind == probe.Array && !beganAsRounding {
		tolerance.Single = tolerance.Double // the same steps gave other values
	}
	tolerance.Double, tolerance.Single = max(tolerance.Double, c.Rules.Tolerance),
		max(tolerance.Single, c.Rules.Tolerance)
	last := probe.CompareLast(first.report, second.report, tolerance)
	check.ByLastValues = true
	switch {
	case !second.isWhole():
		check.Reason = "its run with probes failed"
	case last.Difference != nil && beganAsRounding:
		check.Reason = "a difference in rounding grows in " + last.Difference.Value.Name
	case last.Difference != nil:
		check.Verdict = store.Different
		check.Reason = fmt.Sprintf("the last values of %s differ by %.2g of their size, after the loop at %s",
			last.Difference.Value.Name, last.Difference.Gap, last.Difference.Loop.Place())
	case last.Unknown != nil || last.Same == nil:
		check.Reason = strings.TrimSuffix("the loops do not match, and write other elements of "+
			strings.Join(last.Unknown, ", "), ", and write other elements of ")
	case d != nil && !beganAsRounding && d.MayLast(first.report, second.report, tolerance):
		check.Reason = placeOf(d) + ", and later loops may not overwrite that"
	default:
		check.Verdict = store.Same
	}
}

// findCause runs the reference's own build on the other candidate's grid and, if it differs there, on its own. The
// changes are to blame only if it does not differ.
func (c comparison) findCause(check *store.Check, b probed, first *run, other dvm.Choice) error {
	for _, choice := range []dvm.Choice{other, first.Choice} {
		again, err := c.start(c.runner, b, choice, first, probe.Settings{Stops: true})
		if errors.Is(err, errNoRuns) {
			return nil
		}
		if err != nil || again.difference() == nil {
			return err
		}
		place := placeOf(again.difference())
		if choice.Key() == first.Choice.Key() {
			check.Verdict, check.IsOfGrid, check.Reason = store.Unknown, false, "they differ from run to run: "+place
			return nil
		}
		check.IsOfGrid = true
		check.Reason = fmt.Sprintf("between the grids %s and %s, %s", text.Grid(first.Grid), text.Grid(other.Grid),
			place)
	}
	return nil
}

// placeOf says where a difference is.
func placeOf(d *probe.Difference) string {
	switch {
	case d.Loop == nil:
		return "the program ends earlier"
	case d.Value == nil:
		return "the program takes another path, to the loop at " + d.Loop.Place()
	}
	return fmt.Sprintf("%s differs after the loop at %s", d.Value.Name, d.Loop.Place())
}
