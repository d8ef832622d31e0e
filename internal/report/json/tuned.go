package json

import (
	"bufio"
	"fmt"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/report/wording"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/search"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

type candidate struct {
	Grid    []int    `json:"grid"`
	Threads int      `json:"threads"`
	Changes []string `json:"changes"`
}

func newCandidate(c store.Candidate) candidate {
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

func newProof(p *search.Proof) *proof {
	if p == nil {
		return nil
	}
	speedup := func(share float64) number { return number(1 / (1 + share)) }
	return &proof{
		Of: newCandidate(p.Candidate), Confirmed: p.Holds(), Runs: len(p.After), Before: number(p.Before.Median()),
		After: number(p.After.Median()), Speedup: number(p.Before.Median() / p.After.Median()),
		Low: speedup(p.Change.High), High: speedup(p.Change.Low),
	}
}

type serial struct {
	Time    number `json:"time"`
	AtLeast bool   `json:"at_least"`
}

func newSerial(s *search.Serial) *serial {
	if s == nil {
		return nil
	}
	return &serial{Time: number(s.Seconds), AtLeast: s.IsBound}
}

type failure struct {
	Trial int `json:"trial"`
	candidate
	Outcome store.Outcome `json:"outcome"`
	Reason  string        `json:"reason"`
	Log     string        `json:"log"`
}

func newFailure(t *store.Trial) failure {
	return failure{Trial: t.Number, candidate: newCandidate(t.Candidate), Outcome: t.Outcome, Reason: t.Reason,
		Log: t.Log}
}

type decision struct {
	Kind    edit.Kind      `json:"kind"`
	Name    string         `json:"name"`
	Source  string         `json:"source,omitempty"`
	Line    int            `json:"line,omitempty"`
	Text    string         `json:"text"`
	Verdict search.Verdict `json:"verdict"`
	Reason  string         `json:"reason"`
}

func decisionsOf(all []search.Decision, areKept bool) (out []decision) {
	for _, d := range all {
		for i, words := range wording.TriedAll(d) {
			one := decision{Kind: "threads", Name: fmt.Sprint(d.Threads, " threads"), Text: words, Verdict: d.Verdict,
				Reason: wording.WhyDecided(d)}
			if d.Changes != nil {
				c := d.Changes[i]
				one.Kind, one.Name, one.Source, one.Line = c.Kind, c.Name(), c.Source, c.Line
			}
			if d.Verdict.IsKept() == areKept {
				out = append(out, one)
			}
		}
	}
	return list(out)
}

// Tuned writes how a search ended. The variables are the user's own, as the best has them.
func Tuned(w *bufio.Writer, a search.Account, command launch.Launcher, variables []dvm.Variable) {
	var delivery store.Delivery
	if a.Delivery != nil {
		delivery = *a.Delivery
	}
	warnings := wording.Warnings(a)
	if lead := wording.WhereWrong(a.Result); lead != "" {
		warnings = append(warnings, lead+" "+a.Verify)
	}
	writeLine(w, struct {
		plan
		Trials    int          `json:"trials"`
		Baseline  candidate    `json:"baseline"`
		Proof     *proof       `json:"proof"`
		Gain      string       `json:"gain"`
		Kept      []decision   `json:"kept"`
		Rejected  []decision   `json:"rejected"`
		Remaining string       `json:"remaining"`
		Folder    string       `json:"folder,omitempty"`
		Patch     string       `json:"patch,omitempty"`
		Serial    *serial      `json:"serial"`
		Arrays    *store.Check `json:"arrays"`
		Cost      number       `json:"cost"`
		Compared  []string     `json:"compared"`
		LeftOut   []string     `json:"left_out"`
		Failures  []failure    `json:"failures"`
		Warnings  []string     `json:"warnings"`
	}{
		plan: newPlan(a.Plan, command, variables...), Trials: a.Trials, Baseline: newCandidate(a.Baseline),
		Proof: newProof(a.Proof), Gain: wording.Gain(a.Result), Kept: decisionsOf(a.Decisions, true),
		Rejected: decisionsOf(a.Decisions, false), Remaining: wording.Remaining(a), Folder: delivery.Folder,
		Patch: delivery.Patch, Serial: newSerial(a.Serial), Arrays: a.Arrays, Cost: rounded(a.Cost),
		Compared: list(a.Coverage.Compared), LeftOut: list(wording.LeftOut(a)),
		Failures: each(a.Uncounted, newFailure), Warnings: list(warnings),
	})
}
