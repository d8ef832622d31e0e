package wording

import (
	"fmt"
	"slices"

	"github.com/dvmstat/dvmstat/internal/answer/advice"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Verdict says how busy the threads or the GPUs were.
type Verdict struct {
	Words  string
	OnGPUs bool
}

func verdicts(r *account.Account) (all []Verdict) {
	wall := r.Time
	switch t := r.ThreadUse; {
	case !t.Timed || !r.Judged:
	case !t.Plausible():
		all = append(all, Verdict{Words: "Threads: their times do not fit the run, so they are not judged."})
	default:
		all = append(all,
			Verdict{Words: fmt.Sprintf("Threads: %d per process, busy %s of the time.", t.Count, roughly(t.Busy))})
	}
	switch d := r.DeviceUse; {
	case d.Count == 0 && d.Busy() == 0 || !r.Judged:
	case r.Lacks.Has(analysis.LacksDevices):
		all = append(all, Verdict{Words: "GPUs: their tables are not recorded, so they are not judged.", OnGPUs: true})
	case !d.Plausible:
		all = append(all, Verdict{Words: "GPUs: their times do not fit the run, so they are not judged.", OnGPUs: true})
	default:
		verdict := fmt.Sprintf("GPUs: %s of the time in kernels, %s in copies (%s), %s in other work",
			roughly(d.Kernels/wall), roughly(d.Copies/wall), copies(d.DeviceTimes), roughly(d.Other/wall))
		if d.Other > wall/100 {
			verdict += " (" + metricNames(d.LargestOthers()) + ")"
		}
		if d.Unknown > 0 {
			verdict += ", " + roughly(d.Unknown/wall) + " unknown"
		}
		all = append(all, Verdict{Words: verdict + ".", OnGPUs: true})
	}
	return all
}

// NoteFrom lets the notes draw on sources that the advice does not, if they depend on those. The notes
// then name the files of the program, but quote none of them.
func (d *Diagnosis) NoteFrom(find func() *source.Set) {
	if d.Language() != dvm.C && len(untimed(d.Report)) == 0 {
		return
	}
	informed := *d.Report
	informed.Sources = find()
	d.Notes = notes(&informed)
}

// Unquote takes the sources out of a diagnosis that was drawn from them. It still names their lines and arrays.
func (d *Diagnosis) Unquote() {
	d.Sources = nil
	for i := range d.Advice {
		a := &d.Advice[i]
		a.Quotes, a.Lines, a.Pointer = nil, nil, ""
		for j := range a.Fixes {
			a.Fixes[j].Diff = ""
		}
	}
}

// notes says what the file cannot show, and how to get one that does.
func notes(r *advice.Report) (all []string) {
	note := func(applies bool, words string) {
		if applies {
			all = append(all, words)
		}
	}
	all = slices.DeleteFunc([]string{undirected(r), unmeasuredCode(r)}, isEmpty)
	note(r.Processes == 1,
		"With one process, efficiency is always near 100% and means nothing: DVM counts processes, not "+
			"threads or GPUs.")
	note(len(r.Missing) > 0,
		"Waiting for the missing ranks counts as the cost of messages, so the advice may name the wrong cause.")
	all = append(all, lacking(r.Origin)...)
	if r.ByRecorder {
		return all
	}
	note(r.Erratic > 0, fmt.Sprintf("Ranks also lose %s waiting for one that differs from run to run, which is noise.",
		text.Seconds(r.Erratic)))
	all = append(all, untimed(r)...)
	if left := r.DeviceUse.Mislabelled; len(left) > 0 && r.DeviceUse.Plausible {
		all = append(all, "The GPU metrics of "+text.Ranks(left)+" are left out: their values contradict their names.")
	}
	return all
}

var sourceTroubles = [source.ProblemKinds]string{
	source.Missing:     "no source was found for %s",
	source.Misfit:      "the lines of the source %s do not fit the intervals, as after an edit",
	source.LinkOutside: "the source %s is not read, since it is a link to outside its folder",
	source.NotSource:   "the file %s is not read, since it lacks the extension of a source",
	source.TooLarge:    "the source %s is too large for --max-memory, or over 16 MiB",
	source.Refused:     "a source is not read (%s)",
	source.NotKept:     "the folder does not hold the text of %s that this run was built from",
}

// SourceTrouble says why one source cannot be used.
func SourceTrouble(p source.Problem) string { return fmt.Sprintf(sourceTroubles[p.Kind], p.Path) }

// SourceProblem says in one note which sources cannot be quoted, if any.
func SourceProblem(s *source.Set) string {
	var problems []string
	for kind, format := range sourceTroubles {
		var paths text.Distinct
		for _, p := range s.Problems {
			if int(p.Kind) == kind {
				paths.Add(p.Path)
			}
		}
		if paths.Names != nil {
			problems = append(problems, fmt.Sprintf(format, paths.List(2)))
		}
	}
	if len(problems) == 0 {
		return ""
	}
	if s.Problems[0].Kind == source.NotKept {
		return capital(list(problems)) + "."
	}
	return capital(list(problems)) + "; --source DIR says where to look."
}
