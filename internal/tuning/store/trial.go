// Package store is stattune's folder of results: the record of each trial, and the summary of the search.
// It starts no process, so that any command may read such a folder.
package store

import (
	"cmp"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/tuning/result"
)

// Request asks for a trial.
type Request struct {
	Candidate
	Purpose Purpose `json:"purpose"`
	Step    Step    `json:"step,omitempty"`
	// Trying has the names of the changes that are on trial, and Against the number of a trial without them.
	Trying  []string `json:"trying,omitempty"`
	Against int      `json:"against,omitempty"`
	// Bound is the seconds beyond which the run cannot win, and may be ended; 0 if it must finish.
	Bound float64 `json:"bound,omitempty"`
	// ClockRate is how many times as fast the program's clocks go, in a run that shows which numbers are times.
	ClockRate float64 `json:"clock_rate,omitempty"`
	// Probes is the folder of their settings and reports, and Limit the time that a run with them may take.
	Probes string        `json:"-"`
	Limit  time.Duration `json:"-"`
}

// Purpose is why a trial was made.
type Purpose string

// The purposes.
const (
	Baseline  Purpose = "baseline"
	Search    Purpose = "search"
	Repeat    Purpose = "repeat"
	Control   Purpose = "control"   // after failures, of a candidate that worked
	Reference Purpose = "reference" // on one process, to see which of several results is right
	Proof     Purpose = "proof"
	Probe     Purpose = "probe" // it has probes or other clocks, and is not timed
	Found     Purpose = "found" // in a folder of version 2: an earlier job left it
)

// Step is the part of a search that asked for a trial.
type Step string

// The steps.
const (
	OfBaseline Step = "baseline"
	OfPatches  Step = "patches"
	OfSerial   Step = "serial"
	OfArrays   Step = "arrays"
	OfEdits    Step = "edits"
	OfGrids    Step = "grids"
	OfStages   Step = "stages"
	OfThreads  Step = "threads"
	OfChoices  Step = "choices"
	OfFlags    Step = "flags"
	OfRivals   Step = "grids_again"
	OfWeights  Step = "weights"
	OfProof    Step = "proof"
	OfVerify   Step = "verify" // no part of a search
)

// Outcome is how a trial stands.
type Outcome string

// The outcomes. Only a Good trial has a time that may be used.
const (
	Pending     Outcome = "pending" // it is running, or in a queue
	Late        Outcome = "late"    // it may still be in a queue, but nobody waits for it
	Good        Outcome = "good"
	Failed      Outcome = "failed"
	TimedOut    Outcome = "timed_out"
	BuildFailed Outcome = "build_failed"
	NoEffect    Outcome = "no_effect" // its changes left the executable the same, or did not reach the run
	Slower      Outcome = "slower"    // than its bound, so it was ended
	Probed      Outcome = "probed"    // it ran to its end, with probes or other clocks
	Stopped     Outcome = "stopped"   // before the program's end, with no error
	Differs     Outcome = "differs"   // in its result
	Excused     Outcome = "excused"   // it failed, and its configuration is not to blame
)

// Trial is the record of one.
type Trial struct {
	Number int `json:"number"`
	Request
	Asked      *dvm.Choice `json:"asked,omitempty"`   // if the run had another configuration
	Origin     string      `json:"origin"`            // stands for all that the user gave
	Program    string      `json:"program,omitempty"` // its last name
	Executable string      `json:"executable,omitempty"`
	Weights    dvm.Weights `json:"weights,omitempty"` // that usr.par gave its blocks, unless they are even

	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"`    // unless it is good
	MayPass bool    `json:"transient,omitempty"` // the cause of its failure lay outside the program
	// JobCodes are the exit codes of its job scripts that have failed.
	JobCodes   string             `json:"job_codes,omitempty"`
	Result     []result.Part      `json:"result,omitempty"`
	Written    []string           `json:"written,omitempty"` // the names of its files, if a check has judged it
	Difference *result.Difference `json:"difference,omitempty"`
	Compared   bool               `json:"compared,omitempty"` // its result was compared or checked

	Arrays *Check   `json:"arrays,omitempty"` // of a run with probes, once that is known
	Hosts  []string `json:"-"`                // of such a run
	Timed  float64  `json:"-"`                // the seconds of such a run by its statistics, or 0

	HasClocks bool `json:"has_clocks,omitempty"` // the guard can give its program others

	Started  time.Time `json:"started"`
	Elapsed  float64   `json:"elapsed"`            // seconds, with its time in a queue
	Ran      float64   `json:"ran,omitempty"`      // seconds, without that
	HasJobs  bool      `json:"has_jobs,omitempty"` // that command has submitted some, which do not end with it
	Waited   float64   `json:"waited,omitempty"`   // seconds for which a command that does not return stood in a queue
	Others   float64   `json:"others,omitempty"`   // seconds of the command's runs of DVM, but for the one that is kept
	Place    string    `json:"place,omitempty"`    // the name of its copy in .work
	IsQueued bool      `json:"queued,omitempty"`
	Job      string    `json:"job,omitempty"` // its numbers in Slurm

	Account *account.Account `json:"-"` // nil without statistics
	Log     string           `json:"-"` // the path of what it printed
}

// IsRun reports whether the trial uses up one of the runs allowed.
func (t *Trial) IsRun() bool {
	return t.Outcome != BuildFailed && t.Outcome != Excused && t.Outcome != NoEffect && t.Step != OfVerify
}

// IsFailure reports whether the program ran and gave no statistics.
func (t *Trial) IsFailure() bool {
	return (t.Outcome == Failed || t.Outcome == TimedOut) && t.Purpose != Probe
}

// Avoided returns the configurations that the trial gives a reason not to ask for again.
func (t *Trial) Avoided() (choices []dvm.Choice) {
	if t.Purpose == Probe {
		return nil
	}
	if t.IsFailure() || t.Outcome == Late || t.Outcome == Slower || t.Outcome == Stopped || t.Outcome == Differs {
		choices = append(choices, t.Choice)
	}
	if t.Asked != nil {
		choices = append(choices, *t.Asked)
	}
	return choices
}

// DiffersFromAnother reports whether its result does. One that has only printed NaN is wrong by itself.
func (t *Trial) DiffersFromAnother() bool {
	return t.Difference != nil && t.Difference.Kind != result.NaN
}

// ShowsTimes reports whether the trial has had other clocks, and can be compared with the one that it is against.
func (t *Trial) ShowsTimes() bool { return t.ClockRate != 0 && t.Outcome == Probed && t.Result != nil }

// IsOpen reports whether the trial's job may still be running.
func (t *Trial) IsOpen() bool { return t.Outcome == Pending || t.Outcome == Late }

// Label gives a run what the record says of it.
func (t *Trial) Label(run *account.Account) {
	title := "unchanged"
	if len(t.Variant) > 0 {
		title = "with " + t.Variant.Title()
	}
	run.Time += t.Others - run.Record.Others // it may have been labelled before
	run.Record = account.Record{
		Number: t.Number, Origin: t.Origin, Variant: t.Variant.Key(), Title: title, Others: t.Others,
	}
	run.Weights = t.Weights
	if t.Outcome == Stopped || t.Outcome == Differs {
		run.Flaw = t.Reason
	}
}

// Describe says in a few words how a trial ended.
func (t *Trial) Describe() string {
	if t.ClockRate != 0 && (t.Outcome == Failed || t.Outcome == TimedOut) {
		return "shows nothing: the program fails or hangs with these clocks, as it may with a limit on its time"
	}
	switch t.Outcome {
	case Good:
		return "took " + text.Seconds(t.Account.Time)
	case Stopped, Differs:
		return "does not count: " + t.Reason
	case Pending:
		return "may still be in the queue"
	case Late:
		return "is late: " + t.Reason
	case Slower:
		return "was ended, as it is slower than " + text.Seconds(t.Bound)
	case Probed:
		if t.ClockRate != 0 {
			return cmp.Or(t.Reason, "ran with other clocks")
		}
		return "ran with probes"
	case NoEffect:
		if !t.Started.IsZero() {
			return "shows nothing: " + t.Reason
		}
		return "was not run: " + t.Reason
	}
	return "failed: " + t.Reason
}
