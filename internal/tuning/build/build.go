// Package build makes the executable of a variant. Each is built once: what the edits and the build wrote is kept
// as its products, and laid over the copy of each later trial.
package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/launch"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Builder makes the builds of one search.
type Builder struct {
	Line     string // the user's shell command, with {flags}
	Working  string
	Runner   job.Runner
	Folder   *store.Folder
	Defaults []dvm.Variable
	// ProgramIn returns the path of the executable that runs start, or "".
	ProgramIn func(c *workspace.Copy) string
	// Accept returns an error if a build that has just succeeded cannot be used.
	Accept func(c *workspace.Copy) error
}

// Built is what is known of a build.
type Built struct {
	Executable string // equal for builds whose code is the same
	Data       string // likewise, for the other files that a run may read
	Seconds    float64
	Commands   []Compilation
	HasProbes  bool // they have reached the executable
	// LacksProgram says that it has left none that is known. Such a build may have failed behind a pipe.
	LacksProgram bool
	Libraries    []string // of the user's sources, that it has not made again
}

// Failure is a build that the compiler refused, or that hung.
type Failure string

// Error implements error.
func (f Failure) Error() string { return string(f) }

// Furnish gives a fresh copy the executable of a variant. What a build prints goes to a log, which stays only
// if it may have failed.
func (b *Builder) Furnish(ctx context.Context, c *workspace.Copy, v store.Variant, log string) (*Built, error) {
	v = v.Built()
	if p := b.products(v); p != nil && p.fit(c) {
		return &p.Built, p.layOver(c)
	}
	before, built, err := b.buildAnew(ctx, c, v, log)
	if err != nil {
		return nil, err
	}
	if name := notCompiled(c, v, built.Commands, job.Excerpt(log)); name != "" {
		return nil, Failure("the build went on though " + name + " was not compiled, and its old object is not run")
	}
	if name := notLinked(c, built.Commands); name != "" {
		return nil, Failure("the build went on though dvm did not write " + name + ", and the old one is not run")
	}
	if err := b.Accept(c); err != nil {
		return nil, err
	}
	p := newProducts(c, before, b.productsPath(v), *built)
	if program := b.ProgramIn(c); isBinary(program) && c.Holds(program) && !p.has(c, program) {
		return nil, Failure("the build did not write " + c.NameOf(program) +
			", and the old one is not run (if make takes it for up to date, build with make -B)")
	}
	p.HasProbes = len(v.Only(edit.Probes)) > 0 && p.holdProbes(c)
	p.LacksProgram = b.ProgramIn(c) == "" && !slices.ContainsFunc(p.Files, product.isCode)
	if err := p.keep(c); err != nil || p.LacksProgram {
		return &p.Built, err
	}
	return &p.Built, os.Remove(log)
}

func isBinary(path string) bool {
	return workspace.StampAt(path).Size > 0 && workspace.Text(path) == ""
}

// Known returns a variant's build, or nil if it has not been made.
func (b *Builder) Known(v store.Variant) *Built {
	if p := b.products(v.Built()); p != nil {
		return &p.Built
	}
	return nil
}

func (b *Builder) run(ctx context.Context, c *workspace.Copy, v store.Variant, log string) (*Built, error) {
	script, err := b.Script(c, v)
	if err != nil {
		return nil, err
	}
	watcher := watcher(b.Folder.Work("commands"))
	defer os.RemoveAll(string(watcher))
	command := job.Command{Arguments: job.Shell(script), Folder: c.Folder}
	command.Variables, err = watcher.install(c)
	if err != nil {
		return nil, err
	}
	begun, limit := time.Now(), b.limit()
	switch err := job.Run(ctx, b.Runner, command, job.Streams{Output: log, Errors: log}, limit); {
	case errors.Is(err, job.ErrLimit):
		return nil, Failure(fmt.Sprintf("the build was ended after %s, far longer than the first one took", limit))
	case job.IsExit(err):
		return nil, Failure("the build ended with " + err.Error())
	case err != nil:
		return nil, err
	}
	return &Built{Seconds: time.Since(begun).Seconds(), Commands: watcher.read(c, script+"\n"+job.Excerpt(log))}, nil
}

var queuing = text.Pattern(`\b(srun|salloc|sbatch|qsub|qrsh|bsub)\b`)

var launcherSetting = text.Pattern(`(?m)^(\w+)=(?:\$\{\w+:-)?"?(srun|salloc|sbatch|qsub|qrsh|bsub)\b.*`)

// mayQueue does not count a variable that nothing uses, such as the launcher of another target.
func mayQueue(code string) bool {
	for _, m := range launcherSetting().FindAllStringSubmatch(code, -1) {
		if rest := strings.Replace(code, m[0], "", 1); !strings.Contains(rest, m[1]) {
			code = rest
		}
	}
	return queuing().MatchString(code)
}

// limit is 0 until the unchanged program has been built, and for a build that may wait in a queue.
// More optimization takes a few times as long.
func (b *Builder) limit() time.Duration {
	const least, factor = 30, 6
	first := b.Known(nil)
	if first == nil || mayQueue(launch.Launcher{Command: job.Shell(b.Line)}.Code()) {
		return 0
	}
	return time.Duration(least+factor*first.Seconds) * time.Second
}
