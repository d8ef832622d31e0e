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
	// These read -O3 in their own way. Any other gets GCC's flags, since a wrapper may print only its own version.
	otherVersion = text.Pattern(`(?i)\b(NVIDIA|PGI|IBM|NAG|Fujitsu|Cray Fortran|Cray C)\b`)
)

// Optimizations returns the changes to try for the compiler that DVM starts for a language: with the host's
// own instructions, and without. It returns none for a compiler whose flags it does not know.
func (b *Builder) Optimizations(ctx context.Context, language dvm.Language) (all []edit.Change) {
	const slowest = 30 * time.Second
	name := "PCC"
	if language.IsFortran() {
		name = "PFORT"
	}
	compiler, log := b.setting(name), b.Folder.Work("version")
	defer os.Remove(log)
	command := job.Command{Arguments: job.Shell(compiler + " --version"), Folder: b.Folder.Work("")}
	if compiler == "" {
		return nil
	}
	job.Run(ctx, b.Runner, command, job.Streams{Output: log, Errors: log}, slowest) // some wrappers fail without a file
	flags := gnuFlags
	if version := job.Excerpt(log); intelVersion().MatchString(version) {
		flags = intelFlags
	} else if otherVersion().MatchString(version) {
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
