package main

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/lab"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// progress implements search.Observer.
type progress struct {
	env  *cli.Env
	lab  *lab.Lab
	runs int
}

var purposes = map[store.Purpose]string{
	store.Baseline: " (the baseline)", store.Repeat: " (a repeat)", store.Proof: " (to confirm the gain)",
	store.Probe:     " (with probes, not timed)",
	store.Control:   " (to see whether a configuration that worked still does)",
	store.Reference: " (on one core, to see which result is right)",
}

func (p *progress) Starting(number int, r store.Request) {
	changes := ""
	if title := r.Variant.Title(); title != "" {
		changes = " with " + title
	}
	line := p.lab.CurrentLauncher().Line(r.Choice, p.lab.Variables(r.Variant)...)
	if r.Step == store.OfVerify {
		p.env.Say(fmt.Sprintf("run %d%s: %s", number, changes, line))
		return
	}
	p.env.Say(fmt.Sprintf("run %d of %d%s%s: %s", number, p.runs, changes, purposes[r.Purpose], line))
}

func (p *progress) Ended(t *store.Trial) {
	ending := t.Describe()
	if c := p.lab.Coverage(); t.Difference != nil && c.WantsRepeat && p.runsOf(c.Reference) == 1 {
		ending = "took " + text.Seconds(t.Account.Time) +
			", and a number differs; a repeat can show whether it is a time"
	}
	if all := p.lab.Trials(); t == all[len(all)-1] && len(p.lab.Awaited()) == 0 {
		p.env.Say("  " + ending)
	} else {
		p.env.Say(fmt.Sprintf("  trial %d, on %s, %s", t.Number, wording.Choice(t.Choice), ending))
	}
}

func (p *progress) runsOf(t *store.Trial) int {
	return len(slices.DeleteFunc(p.lab.Trials(), func(other *store.Trial) bool { return other.Key() != t.Key() }))
}

func (p *progress) HasNoDirectives() { p.env.Say(wording.NoDirectives) }

func (p *progress) NeedsAxes(axes int) {
	p.env.Say(fmt.Sprintf("  the program may need more axes, so trying %d; --axes N sets their number", axes))
}
