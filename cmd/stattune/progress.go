package main

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/tuning/trial"
)

// progress implements tune.Observer.
type progress struct {
	env  *cli.Env
	lab  *trial.Lab
	runs int
}

var purposes = map[trial.Purpose]string{
	trial.Baseline: " (the baseline)", trial.Repeat: " (a repeat)", trial.Proof: " (to confirm the gain)",
	trial.Control:   " (to see whether a configuration that worked still does)",
	trial.Reference: " (on one core, to see which result is right)",
}

func (p *progress) Starting(number int, r trial.Request) {
	changes := ""
	if len(r.Variant) > 0 {
		changes = " with " + r.Variant.Title()
	}
	line := p.lab.CurrentLauncher().Line(r.Choice, p.lab.Variables(r.Variant)...)
	p.env.Say(fmt.Sprintf("run %d of %d%s%s: %s", number, p.runs, changes, purposes[r.Purpose], line))
}

func (p *progress) Ended(t *trial.Trial) {
	if all := p.lab.Trials(); t == all[len(all)-1] && len(p.lab.Awaited()) == 0 {
		p.env.Say("  " + t.Describe())
	} else {
		p.env.Say(fmt.Sprintf("  trial %d, on %s, %s", t.Number, wording.Choice(t.Choice), t.Describe()))
	}
}

func (p *progress) NeedsAxes(axes int) {
	p.env.Say(fmt.Sprintf("  the program may need more axes, so trying %d; --axes N sets their number", axes))
}
