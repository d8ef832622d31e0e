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
	total, purpose := fmt.Sprint(" of ", p.runs), purposes[r.Purpose]
	if r.Step == store.OfVerify {
		total, purpose = "", ""
	}
	if r.ClockRate != 0 {
		purpose = " (with other clocks, to see which numbers are times)"
	}
	p.env.Say(fmt.Sprintf("run %d%s%s%s: %s", number, total, changes, purpose, line))
}

func (p *progress) Ended(t *store.Trial) {
	ending := t.Describe()
	c := p.lab.Coverage()
	mayBeTime := t.HasClocks && p.lab.Rules.Clocks == nil || c.WantsRepeat && p.runsOf(c.Reference) == 1
	if t.DiffersFromAnother() && mayBeTime {
		ending = "took " + text.Seconds(t.Account.Time) +
			", and something differs; a repeat can show whether it is a time"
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
