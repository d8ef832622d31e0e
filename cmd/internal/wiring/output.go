package wiring

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/files/convert"
	"github.com/dvmstat/dvmstat/internal/files/input"
	"github.com/dvmstat/dvmstat/internal/report/terminal"
	"github.com/dvmstat/dvmstat/statfile"
)

// Screen returns standard output, for laying out text.
func Screen(env *cli.Env) terminal.Screen {
	d := env.Display()
	return terminal.Screen{Out: env.Stdout, Width: d.Width, Color: d.Color, ASCII: d.ASCII}
}

// ProtectRuns refuses paths that hold a statistics file, whole or damaged, or a program's source. Reports
// and exports call it first: a run can take days to repeat.
func ProtectRuns(paths ...string) error {
	for _, path := range paths {
		if path != "-" && input.HoldsRun(path) {
			return fmt.Errorf("%s is a statistics file, and is not overwritten with a report; name another output",
				path)
		}
		if _, err := os.Stat(path); err == nil && (dvm.LanguageOf(path) != dvm.NoLanguage || dvm.IsInclude(path)) {
			return fmt.Errorf("%s is an input of the compiler, and is not overwritten with a report; name another "+
				"output", path)
		}
	}
	return nil
}

// ProtectInputs is ProtectRuns for an output that is no report of dvm pa, and so must not replace one either.
func ProtectInputs(path string) error {
	if path != "-" && input.HoldsReport(path) {
		return fmt.Errorf("%s is an input, the report of a run, and is not overwritten; was the output left out? "+
			"Name another",
			path)
	}
	return ProtectRuns(path)
}

// ProtectOthers refuses a path that a statistics file must not replace: an archive, or a file of another kind.
func ProtectOthers(path string) error {
	switch {
	case path == "-":
	case input.IsArchive(path):
		return fmt.Errorf(
			"%s is an archive, and a statistics file would not hold all that is in it; name another output", path)
	case input.HoldsOther(path):
		return fmt.Errorf("%s is not a statistics file, and is not overwritten with one; was the output left out, "+
			"or given first? Name another, or remove this file", path)
	}
	return nil
}

// Encoder writes a statistics file.
type Encoder func(io.Writer, statfile.WriteOptions) error

// WriteStatistics writes a statistics file, and warns if dvm pa will not read it. It replaces
// only another statistics file, and an input only as long as holdsAll says so.
func WriteStatistics(env *cli.Env, path string, plan *convert.Plan, holdsAll func() bool, encode Encoder) error {
	if err := ProtectOthers(path); err != nil {
		return err
	}
	options := statfile.WriteOptions{Progress: func(done, total int) {
		env.Progress(fmt.Sprint("writing ", 100*done/total, "%"))
	}}
	err := env.Rewrite(path, cli.Binary, holdsAll, func(w *bufio.Writer) error { return encode(w, options) })
	if err != nil {
		return err
	}
	if path == "-" {
		path = "standard output"
	}
	env.Warn(path, plan.ReaderWarnings()...)
	return nil
}

// ProtectSiblings refuses a path that holds one rank of the run whose other ranks are
// among the inputs. A shell's pattern names one where the output was forgotten.
func ProtectSiblings(path string, inputs []string, isSameRun func(first *statfile.Process) bool) error {
	stem, rank, named := dvm.RankInName(path)
	isSibling := func(other string) bool {
		otherStem, otherRank, otherNamed := dvm.RankInName(other)
		return otherNamed && otherRank != rank && filepath.Base(otherStem) == filepath.Base(stem)
	}
	if !named || !slices.ContainsFunc(inputs, isSibling) || !input.HoldsRun(path) {
		return nil
	}
	if first := input.FirstProcess(path); first != nil && (isSameRun(first) || first.Intervals[0].Processors > 1) {
		return nil
	}
	return fmt.Errorf(
		"%s is named as rank %d of the same run, and is not overwritten; was the output left out? Name another",
		path, rank)
}

// ConfirmReplacing asks before path loses a run other than the one being written. It
// asks only a person at a terminal, so that scripts go on working.
func ConfirmReplacing(env *cli.Env, path string, isSameRun func(first *statfile.Process) bool) error {
	if !env.CanAsk() || path == "-" || !input.HoldsRun(path) {
		return nil
	}
	if first := input.FirstProcess(path); first != nil && isSameRun(first) {
		return nil
	}
	if !env.Ask(path + " holds a different run. Replace it?") {
		return fmt.Errorf("%s is kept as it was", path)
	}
	return nil
}
