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

// None of these flags lets the compiler reorder or fuse operations.
const (
	gnuFlags = "-O3 -march=native -fno-math-errno -ffp-contract=off"
	// DVM reaches every Fortran array through one that it declares with 65 elements. Without this flag, gfortran's -O3
	// concludes that no loop has more passes than that, and cuts it short.
	wholeLoops = "-fno-aggressive-loop-optimizations"
	// This keeps gfortran from the vector forms of sin, exp and the like, whose last digits differ.
	scalarFunctions = "-nostdinc"
	// These take back a choice of the user that rounds differently on each grid.
	strictGNUFlags   = "-fno-fast-math -ffp-contract=off"
	strictIntelFlags = "-fp-model precise -no-fma"
	intelFlags       = "-O3 -xHost -fp-model precise -no-fma"
)

var (
	looseFlag    = text.Pattern(`-Ofast|-ffast-math|-funsafe-math|-march=|-mfma|-mcpu=`)
	intelVersion = text.Pattern(`(?i)\b(icc|icx|ifort|ifx)\b|Intel\(R\)`)
	// These read -O3 in their own way. Any other gets GCC's flags, since a wrapper may print only its own version.
	otherVersion = text.Pattern(`(?i)\b(NVIDIA|PGI|IBM|NAG|Fujitsu|Cray Fortran|Cray C)\b`)
)

// compiler is the one that DVM starts for a language.
type compiler struct {
	variable, command        string
	isIntel, isLLVM, isKnown bool
}

func (b *Builder) compilerOf(ctx context.Context, language dvm.Language) compiler {
	const slowest = 30 * time.Second
	c := compiler{variable: "PCC"}
	if language.IsFortran() {
		c.variable = "PFORT"
	}
	c.command = b.setting(c.variable)
	if c.command == "" {
		return c
	}
	log := b.Folder.Work("version")
	defer os.Remove(log)
	command := job.Command{Arguments: job.Shell(c.command + " --version"), Folder: b.Folder.Work("")}
	job.Run(ctx, b.Runner, command, job.Streams{Output: log, Errors: log}, slowest) // some wrappers fail without a file
	version := job.Excerpt(log)
	c.isIntel, c.isKnown = intelVersion().MatchString(version), !otherVersion().MatchString(version)
	c.isLLVM = strings.Contains(version, "flang")
	return c
}

func (c compiler) adding(flags string) edit.Change {
	return edit.Change{Kind: edit.Compiler, Additions: []dvm.Variable{{Name: c.variable, Value: flags}}}
}

// Optimizations returns the changes to try for the compiler of a language: with the host's own instructions, and
// without. It returns none for a compiler whose flags it does not know. Probes keep loops from being vectorized, so
// only a program's own output can check vector functions.
func (b *Builder) Optimizations(ctx context.Context, language dvm.Language, hasOutput bool) []edit.Change {
	c, flags := b.compilerOf(ctx, language), gnuFlags
	if !c.isKnown {
		return nil
	}
	if c.isIntel {
		flags = intelFlags
	} else if language.IsFortran() && !c.isLLVM {
		flags += " " + wholeLoops
		if !hasOutput {
			flags += " " + scalarFunctions
		}
	}
	return []edit.Change{c.adding(flags), c.adding(strings.Join(slices.Delete(strings.Fields(flags), 1, 2), " "))}
}

// Strictness returns the change, if one is needed, with which that compiler rounds each element alike on any grid.
func (b *Builder) Strictness(ctx context.Context, language dvm.Language) []edit.Change {
	switch c := b.compilerOf(ctx, language); {
	case c.isIntel:
		return []edit.Change{c.adding(strictIntelFlags)}
	case c.isKnown && looseFlag().MatchString(c.command):
		return []edit.Change{c.adding(strictGNUFlags)}
	}
	return nil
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
