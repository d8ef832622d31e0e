package build

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
)

// These flags keep every digit of a result: none lets the compiler reorder or fuse operations.
const (
	gnuFlags   = "-O3 -march=native -fno-math-errno -ffp-contract=off"
	intelFlags = "-O3 -xHost -fp-model precise -no-fma"
)

var (
	intelVersion = text.Pattern(`(?i)\b(icc|icx|ifort|ifx)\b|Intel\(R\)`)
	gnuVersion   = text.Pattern(`(?i)\bgcc\b|GNU Fortran|Free Software Foundation|\bclang\b`)
)

// Optimizations returns the changes to try for the compiler that DVM starts for a language: with the host's
// own instructions, and without. It returns none for a compiler that it does not know.
func (b *Builder) Optimizations(ctx context.Context, language dvm.Language) (all []edit.Change) {
	const slowest = 30 * time.Second
	name := "PCC"
	if language.IsFortran() {
		name = "PFORT"
	}
	compiler, log := b.setting(name), b.Folder.Work("version")
	defer os.Remove(log)
	command := job.Command{Arguments: job.Shell(compiler + " --version"), Folder: b.Folder.Work("")}
	if compiler == "" || job.Run(ctx, b.Runner, command, job.Streams{Output: log, Errors: log}, slowest) != nil {
		return nil
	}
	flags := gnuFlags
	if version := job.Excerpt(log); intelVersion().MatchString(version) {
		flags = intelFlags
	} else if !gnuVersion().MatchString(version) {
		return nil
	}
	for _, words := range [][]string{strings.Fields(flags), slices.Delete(strings.Fields(flags), 1, 2)} {
		all = append(all, edit.Change{Kind: edit.Compiler, Additions: []dvm.Variable{{Name: name, Value: strings.Join(words, " ")}}})
	}
	return all
}

// setting returns the user's value of one of DVM's variables, from the dvm script beside the program if there is one.
func (b *Builder) setting(name string) string { return b.usualScript().Setting(name) }

func (b *Builder) usualScript() *launch.Script {
	for _, word := range strings.Fields(b.Line) {
		if script := launch.FindScript(word); filepath.Base(word) == "dvm" && script != nil {
			return script
		}
	}
	return cmp.Or(launch.FindScript("dvm"), launch.FindScript(filepath.Join(b.Working, "dvm")))
}
