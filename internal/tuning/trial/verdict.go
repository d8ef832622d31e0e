package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/repeats"
)

// A verdict on a run rests on the others: a later run may show that it stopped early, that a line in
// which it differed is only a time, or that it was the first run's result that was wrong. So all
// verdicts are reviewed after each run.

// judge is what the reviews have found so far.
type judge struct {
	basis    string // the trials that the standard comes from
	standard *standard
	compared map[*Trial]verdict // with that standard
	said     map[string]bool
	isDouble bool
}

type verdict struct {
	outcome    Outcome
	reason     string
	difference *Difference
	isCompared bool
}

// ExpectDoubles tells the lab that the program has no sum in single precision, so that even numbers
// with few digits must agree closely.
func (l *Lab) ExpectDoubles() error {
	l.judge.isDouble, l.judge.basis = true, ""
	return l.review()
}

// DoubtsResult reports whether a number that may be a result differs between repeats. Two runs on
// one core would show whether it is one.
func (l *Lab) DoubtsResult() bool { return l.judge.standard != nil && l.judge.standard.isDoubtful }

// review gives each trial with statistics its verdict.
func (l *Lab) review() error {
	runs := slices.DeleteFunc(l.Trials(), func(t *Trial) bool { return t.Account == nil })
	stopped := findStopped(runs)
	whole := slices.DeleteFunc(slices.Clone(runs), func(t *Trial) bool { return stopped[t] != "" })
	reference := l.takeStandard(whole)
	for _, t := range runs {
		v := verdict{outcome: Stopped, reason: stopped[t]}
		if v.reason == "" {
			v = l.compare(t, reference)
		}
		if v.outcome == t.Outcome && v.reason == t.Reason && v.isCompared == t.Compared {
			continue
		}
		t.Outcome, t.Reason, t.Difference, t.Compared = v.outcome, v.reason, v.difference, v.isCompared
		t.Account.Flaw = ""
		t.Label(t.Account)
		if err := t.save(); err != nil {
			return err
		}
	}
	return nil
}

// findStopped returns why some runs seem to have stopped early. It compares each with the run of
// the same build that is the surest to be whole.
func findStopped(runs []*Trial) map[*Trial]string {
	wholeOf, reasons := map[string]*Trial{}, map[*Trial]string{}
	builds := make([]string, len(runs))
	for i, t := range runs {
		builds[i] = t.Variant.built().Key()
		known := wholeOf[builds[i]]
		if known == nil || known.Purpose != Reference &&
			(t.Purpose == Reference || t.Account.LoopEntries > known.Account.LoopEntries) {
			wholeOf[builds[i]] = t
		}
	}
	for i, t := range runs {
		run, whole := t.Account, wholeOf[builds[i]].Account
		reasons[t] = repeats.CutShort(run, whole)
		end, usualEnd := run.Outline.Root().EndLine, whole.Outline.Root().EndLine
		if reasons[t] == "" && end < usualEnd && run.LoopEntries < whole.LoopEntries {
			reasons[t] = fmt.Sprintf("it stopped early, at line %d, where other runs reach line %d", end, usualEnd)
		}
	}
	return reasons
}

// takeStandard finds the trial whose output the others must have, and learns from repeats what varies
// in it. That is a run of the unchanged program: on one core if there is one, since no grid can
// spoil that, and otherwise the first. It returns nil if there is none.
func (l *Lab) takeStandard(whole []*Trial) (reference *Trial) {
	plain := slices.DeleteFunc(slices.Clone(whole), func(t *Trial) bool {
		return len(t.Variant) > 0 || t.Started.IsZero() || t.Outcome == Differs && t.Difference == nil
	})
	if len(plain) == 0 {
		return nil
	}
	reference = plain[max(slices.IndexFunc(plain, func(t *Trial) bool { return t.Cores() == 1 }), 0)]
	// The repeats of any other candidate could differ because it is wrong.
	const enough = 3
	repeatsOf := func(of *Trial) []*Trial {
		same := slices.DeleteFunc(slices.Clone(plain), func(t *Trial) bool { return t.Key() != of.Key() })
		return same[:min(len(same), enough)]
	}
	teachers := repeatsOf(reference)
	if len(teachers) == 1 {
		teachers = repeatsOf(plain[0])
	}
	basis := fmt.Sprint(reference.Number, teachers[0].Number, len(teachers))
	if basis == l.judge.basis || l.Check != "" {
		return reference
	}
	l.judge.basis, l.judge.standard, l.judge.compared = basis, nil, map[*Trial]verdict{}
	expected := l.outputOf(reference)
	if expected == nil {
		return nil
	}
	l.judge.standard = newStandard(expected, reference.Choice,
		precision{tolerance: l.Tolerance, isDouble: l.judge.isDouble})
	for _, repeat := range teachers[1:] {
		if a, b := l.outputOf(teachers[0]), l.outputOf(repeat); a != nil && b != nil {
			for _, varying := range l.judge.standard.learn(a, b, repeat.Account.Time, repeat.Cores() == 1) {
				l.sayOnce("this line differs between two runs that are the same, so what differs is not compared: " +
					clip(varying))
			}
		}
	}
	return reference
}

func (l *Lab) outputOf(t *Trial) *output { return readOutput(t.file(outputEnding), l.Ignore) }

func (l *Lab) sayOnce(message string) {
	const most = 5
	if l.judge.said == nil {
		l.judge.said = map[string]bool{}
	}
	if !l.judge.said[message] && len(l.judge.said) < most {
		l.judge.said[message] = true
		l.Say(message)
	}
}

// compare gives the verdict on a whole run's result.
func (l *Lab) compare(t *Trial, reference *Trial) verdict {
	if l.Check != "" {
		if t.Reason == checkRefused {
			return verdict{outcome: Differs, reason: checkRefused, isCompared: true}
		}
		return verdict{outcome: Good, isCompared: !t.Started.IsZero()}
	}
	if v, known := l.judge.compared[t]; known {
		return v
	}
	v, o, s := verdict{outcome: Good}, l.outputOf(t), l.judge.standard
	switch {
	case o == nil:
	case o.firstNaN() != nil:
		found := o.firstNaN()
		v = verdict{outcome: Differs, isCompared: true,
			reason: fmt.Sprintf("its result is not a number, in line %d of its output: %s", found.position,
				clip(found.text))}
	case s != nil && reference != nil:
		v.isCompared, v.difference = s.hasResult(), s.compare(o, t.Choice)
		if d := v.difference; d != nil {
			d.Trial, v.outcome = reference.Number, Differs
			v.reason = fmt.Sprintf("its result differs: line %d of its output is %q, and on the grid %s it is %q",
				d.Line, d.Found, text.Grid(reference.Grid), d.Expected)
		}
	}
	if l.judge.compared != nil {
		l.judge.compared[t] = v
	}
	return v
}

const checkRefused = "the command of --check refused its result"

// check lets the user's command judge a run, while the files that the run wrote are still there.
func (l *Lab) check(ctx context.Context, t *Trial) error {
	if l.Check == "" || t.Started.IsZero() {
		return nil
	}
	first := t
	if i := slices.IndexFunc(l.Trials(), func(o *Trial) bool {
		return o.Outcome == Good && !o.Started.IsZero()
	}); i >= 0 {
		first = l.Trials()[i]
	}
	c := Command{Arguments: shell(l.Check), Folder: l.place(t), Variables: []dvm.Variable{
		{Name: "STATTUNE_OUTPUT", Value: absolute(t.file(outputEnding))},
		{Name: "STATTUNE_REFERENCE", Value: absolute(first.file(outputEnding))},
	}}
	closeAll, err := c.open(t.file(outputEnding), t.Log, t.Log)
	defer closeAll()
	err = cmp.Or(err, l.Runner.Run(ctx, c))
	if isExit(err) {
		t.Outcome, t.Reason, t.Compared = Differs, checkRefused, true
		return nil
	}
	return err
}
