package json

import (
	"bufio"

	"github.com/dvmstat/dvmstat/internal/launch"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/trial"
	"github.com/dvmstat/dvmstat/internal/tune"
)

type candidate struct {
	Grid    []int    `json:"grid"`
	Threads int      `json:"threads"`
	Changes []string `json:"changes"`
}

func newCandidate(c trial.Candidate) candidate {
	return candidate{Grid: c.Grid, Threads: c.Threads, Changes: list(c.Variant.Names())}
}

type proof struct {
	Of        candidate `json:"of"`
	Confirmed bool      `json:"confirmed"`
	Runs      int       `json:"runs"`
	Before    number    `json:"before"`
	After     number    `json:"after"`
	Speedup   number    `json:"speedup"`
	Low       number    `json:"low"`
	High      number    `json:"high"`
}

func newProof(p *tune.Proof) *proof {
	if p == nil {
		return nil
	}
	speedup := func(share float64) number { return number(1 / (1 + share)) }
	return &proof{
		Of: newCandidate(p.Candidate), Confirmed: p.Holds(), Runs: len(p.After), Before: number(p.Before.Median()),
		After: number(p.After.Median()), Speedup: speedup(p.Change.Share), Low: speedup(p.Change.High),
		High: speedup(p.Change.Low),
	}
}

type failure struct {
	Trial int `json:"trial"`
	candidate
	Outcome trial.Outcome `json:"outcome"`
	Reason  string        `json:"reason"`
	Log     string        `json:"log"`
}

func newFailure(t *trial.Trial) failure {
	return failure{Trial: t.Number, candidate: newCandidate(t.Candidate), Outcome: t.Outcome, Reason: t.Reason,
		Log: t.Log}
}

// Tuned writes how a search ended.
func Tuned(w *bufio.Writer, r *tune.Result, command launch.Launcher) {
	writeLine(w, struct {
		plan
		Trials   int       `json:"trials"`
		Baseline candidate `json:"baseline"`
		Proof    *proof    `json:"proof"`
		Gain     string    `json:"gain"`
		Failures []failure `json:"failures"`
		Warnings []string  `json:"warnings"`
	}{
		plan: newPlan(r.Plan, command, r.Best.Variant.Variables()...), Trials: r.Trials,
		Baseline: newCandidate(r.Baseline), Proof: newProof(r.Proof), Gain: wording.Gain(r),
		Failures: each(r.Uncounted, newFailure), Warnings: list(wording.ResultWarnings(r)),
	})
}
