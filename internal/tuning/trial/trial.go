// Package trial makes one build and run of a DVM program, keeps it in a folder, and says whether it
// counts. It knows nothing of what to try.
package trial

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
)

// Candidate is one way to build and run the program. Trials of one candidate are repeats.
type Candidate struct {
	dvm.Choice
	Variant Variant `json:"changes,omitempty"`
}

// Key is equal for candidates that are the same.
func (c Candidate) Key() string { return c.Choice.Key() + c.Variant.Key() }

// Variant is what is changed in the user's program and its settings.
type Variant []edit.Change

// Names returns those of the changes, sorted.
func (v Variant) Names() (names []string) {
	for _, c := range v {
		names = append(names, c.Name())
	}
	slices.Sort(names)
	return names
}

// Key is equal for variants with the same changes, and empty for none.
func (v Variant) Key() string {
	if len(v) == 0 {
		return ""
	}
	return digest(strings.Join(v.Names(), "\n"))
}

// Without returns the variant less its changes of some kinds.
func (v Variant) Without(kinds ...edit.Kind) Variant {
	return slices.DeleteFunc(slices.Clone(v), func(c edit.Change) bool { return slices.Contains(kinds, c.Kind) })
}

// With returns the variant with more changes, which take the place of those that they exclude.
func (v Variant) With(more ...edit.Change) Variant {
	kept := slices.DeleteFunc(slices.Clone(v), func(c edit.Change) bool {
		return slices.ContainsFunc(more, c.Excludes)
	})
	return append(kept, more...)
}

// Variables returns those that the changes set.
func (v Variant) Variables() (all []dvm.Variable) {
	for _, c := range v {
		all = append(all, c.Variables...)
	}
	return all
}

// Settings returns what the changes set in usr.par.
func (v Variant) Settings() (all []dvm.Setting) {
	for _, c := range v {
		all = append(all, c.Settings...)
	}
	return all
}

// built returns the changes that take a build.
func (v Variant) built() Variant {
	return slices.DeleteFunc(slices.Clone(v), func(c edit.Change) bool { return !c.NeedsBuild() })
}

func digest(content string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(content))) }

// Request asks for a trial.
type Request struct {
	Candidate
	Purpose Purpose `json:"purpose"`
	// Trying has the names of the changes that are on trial, and Against the number of a trial without them.
	Trying  []string `json:"trying,omitempty"`
	Against int      `json:"against,omitempty"`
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
	Found     Purpose = "found" // nobody here asked for it: an earlier job left it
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
	Stopped     Outcome = "stopped" // before the program's end, with no error
	Differs     Outcome = "differs" // in its result
	Excused     Outcome = "excused" // it failed, and its configuration is not to blame
)

// Trial is the record of one.
type Trial struct {
	Number int `json:"number"`
	Request
	Asked      *dvm.Choice `json:"asked,omitempty"` // if the run had another configuration
	Origin     string      `json:"origin"`          // see Lab.Origin
	Executable string      `json:"executable,omitempty"`
	Weights    dvm.Weights `json:"weights,omitempty"` // that usr.par gave its blocks, unless they are even

	Outcome    Outcome     `json:"outcome"`
	Reason     string      `json:"reason,omitempty"` // unless it is good
	Difference *Difference `json:"difference,omitempty"`
	Compared   bool        `json:"compared,omitempty"` // its result was compared or checked

	Started  time.Time `json:"started"`
	Elapsed  float64   `json:"elapsed"` // seconds, with its time in a queue
	IsQueued bool      `json:"queued,omitempty"`
	Job      string    `json:"job,omitempty"` // its number in Slurm

	Account *account.Account `json:"-"` // nil without statistics
	Log     string           `json:"-"` // the path of what it printed
}

// IsRun reports whether the trial uses up one of the runs allowed.
func (t *Trial) IsRun() bool { return t.Outcome != BuildFailed && t.Outcome != Excused }

// IsFailure reports whether the program ran and gave no statistics.
func (t *Trial) IsFailure() bool { return t.Outcome == Failed || t.Outcome == TimedOut }

// Avoided returns the configurations that the trial gives a reason not to ask for again.
func (t *Trial) Avoided() (choices []dvm.Choice) {
	if t.IsFailure() || t.Outcome == Late || t.Outcome == Stopped || t.Outcome == Differs {
		choices = append(choices, t.Choice)
	}
	if t.Asked != nil {
		choices = append(choices, *t.Asked)
	}
	return choices
}

func (t *Trial) isOpen() bool { return t.Outcome == Pending || t.Outcome == Late }

// Label gives a run what the record says of it.
func (t *Trial) Label(run *account.Account) {
	title := "build " + t.Origin[:min(len(t.Origin), 6)]
	if len(t.Variant) > 0 {
		title = "with " + t.Variant.Title()
	}
	run.Record = account.Record{
		Number: t.Number, Origin: t.Origin, Variant: t.Variant.Key(), Title: title,
	}
	run.Weights = t.Weights
	if t.Outcome == Stopped || t.Outcome == Differs {
		run.Flaw = t.Reason
	}
}

// Title names the changes in a few words.
func (v Variant) Title() string {
	names := v.Without(edit.SourceKinds...).Names()
	switch edits := len(v) - len(names); {
	case edits > 1:
		names = slices.Insert(names, 0, fmt.Sprint(edits, " edits"))
	case edits == 1:
		names = v.Names()
	}
	return strings.Join(names, ", ")
}
