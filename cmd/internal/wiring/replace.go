package wiring

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/files/convert"
	"github.com/dvmstat/dvmstat/internal/files/ingest"
	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/internal/files/records"
	"github.com/dvmstat/dvmstat/statfile"
)

// The rule for every output is in this file: it replaces only a file of its own kind, and never
// one that it may be made from and holds less than. A run can take days to repeat.
// For the files that a command has read itself, package cli keeps the list.

// Kind is what a file is, as far as replacing it goes. Its value is for messages.
type Kind string

// The kinds that commands write.
const (
	Statistics Kind = "a statistics file"
	Report     Kind = "an input, the report of a run" // of dvm pa, or the viewers' JSON
	Other      Kind = "not a statistics file"         // such as a page, a plot, an export or a usr.par
)

// The kinds that no command writes to a file, and so none replaces.
const (
	archive     Kind = "an archive"
	recordsJSON Kind = "the JSON of a run's records"
	sourceCode  Kind = "an input of the compiler"
)

func kindOf(path string, e input.Existing) Kind {
	switch {
	case e.IsArchive:
		return archive
	case e.IsRun:
		return Statistics
	case e.Form != "":
		return Report
	case dvm.LanguageOf(path) != dvm.NoLanguage || dvm.IsInclude(path):
		return sourceCode
	case e.IsJSON && records.Begins(ingest.Decoded(e)):
		return recordsJSON
	case e.HasRunName && !e.IsJSON: // damaged beyond recognition
		return Statistics
	}
	return Other
}

// Protect refuses paths that hold another kind of file than the output. Commands call it before a long read.
// A report may also replace any Other file, as that of dvm pa does.
func Protect(output Kind, paths ...string) (err error) {
	for _, path := range paths {
		input.Look(path, func(e input.Existing) {
			if kind := kindOf(path, e); kind != output && (kind != Other || output != Report) {
				err = fmt.Errorf("%s is %s, and is not overwritten; was the output left out, or given first? "+
					"Name another, or remove this file", path, kind)
			}
		})
	}
	return err
}

// ProtectInputs is Protect for an output that no command takes as a run.
func ProtectInputs(path string) error { return Protect(Other, path) }

// Origin is what a statistics file is made from.
type Origin struct {
	Name       string
	IsHidden   bool        // a pipe or JSON, which may come from the very file that is replaced
	IsEditable bool        // JSON, whose run cannot be told by its times
	HoldsLess  func() bool // than the origin; the answer is final only once all is encoded
	MaxMemory  int64
}

// earlierRun is what a path holds, beside the run that is to be written there.
type earlierRun struct {
	processes int  // 0 if none can be read
	isSame    bool // it has the output's first process
	isDamaged bool
}

func (o Origin) readEarlier(content io.Reader, plan *convert.Plan, isOrigin bool) (run earlierRun) {
	r, err := statfile.ReadOptions{Salvage: true, ReuseEvents: true, MaxMemory: o.MaxMemory}.NewReader(content)
	if err != nil {
		return run
	}
	run.processes = r.Count()
	for p, err := range r.All() {
		run.isDamaged = err != nil
		run.isSame = run.isSame || err == nil && plan.IsSameRun(p)
		if run.isSame && isOrigin {
			return run
		}
	}
	run.isDamaged = run.isDamaged || slices.ContainsFunc(r.Warnings(), dvm.TellsOfDroppedData)
	return run
}

// permit refuses, or asks, before a statistics file replaces the one at path.
// It reports whether that one may be the origin.
func (o Origin) permit(env *cli.Env, path string, plan *convert.Plan) (mayBeOrigin bool, err error) {
	if err := Protect(Statistics, path); err != nil {
		return false, err
	}
	if err := ProtectSiblings(path, []string{o.Name}, plan.IsSameRun); err != nil {
		return false, err
	}
	if !holdsRun(path) {
		return false, nil
	}
	var earlier earlierRun
	input.Look(path, func(e input.Existing) { earlier = o.readEarlier(e.Stream, plan, path == o.Name) })
	switch mayBeSame := earlier.isSame || o.IsEditable; {
	case o.IsHidden && earlier.isDamaged, mayBeSame && earlier.processes > plan.Processes():
		return false, wouldLose(path)
	case !earlier.isSame || earlier.isDamaged:
		return o.IsEditable, confirm(env, path)
	}
	return o.IsHidden, nil
}

func wouldLose(path string) error {
	return fmt.Errorf("%s is an input, or may be its source, and the output would not hold all that is in it; "+
		"name another output, or remove this file", path)
}

// ProtectSiblings refuses a path that holds one rank of the run whose other ranks are
// among the inputs. A shell's pattern names one where the output was forgotten.
func ProtectSiblings(path string, inputs []string, isSameRun func(first *statfile.Process) bool) error {
	stem, rank, named := dvm.RankInName(path)
	isSibling := func(other string) bool {
		otherStem, otherRank, otherNamed := dvm.RankInName(other)
		isUnnamed := other == "-" || strings.HasSuffix(other, ".json")
		return isUnnamed || otherNamed && otherRank != rank && filepath.Base(otherStem) == filepath.Base(stem)
	}
	if !named || !slices.ContainsFunc(inputs, isSibling) || !holdsRun(path) {
		return nil
	}
	if first := input.FirstProcess(path); first != nil && (isSameRun(first) || first.Intervals[0].Processors > 1) {
		return nil
	}
	return fmt.Errorf(
		"%s is named as rank %d of the same run, and is not overwritten; was the output left out? Name another",
		path, rank)
}

func holdsRun(path string) (holds bool) {
	input.Look(path, func(e input.Existing) { holds = !e.IsArchive && e.IsRun })
	return holds
}

// ConfirmNewRun asks before a run that is made from no file replaces the one at path.
func ConfirmNewRun(env *cli.Env, path string) error {
	if !holdsRun(path) {
		return nil
	}
	return confirm(env, path)
}

// confirm asks only a person at a terminal, so that scripts go on working.
func confirm(env *cli.Env, path string) error {
	if env.Objects(path + " holds a different run. Replace it?") {
		return fmt.Errorf("%s is kept as it was", path)
	}
	return nil
}
