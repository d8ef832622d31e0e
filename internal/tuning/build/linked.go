package build

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/probe"
	"github.com/dvmstat/dvmstat/internal/tuning/job"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// Linked compiles a file of C, and returns the addition to DVM's settings that links it into a program.
func (b *Builder) Linked(ctx context.Context, source string) (dvm.Variable, error) {
	const slowest = 2 * time.Minute
	stem, err := filepath.Abs(b.Folder.Work("linked-" + store.Digest(source)))
	if err != nil {
		return dvm.Variable{}, err
	}
	linked := dvm.Variable{Name: "USER_LIBS", Value: shellescape.Quote(stem + ".o")}
	if err := os.WriteFile(stem+".c", []byte(source), 0o600); err != nil {
		return linked, err
	}
	defer os.Remove(stem + ".c")
	defer os.Remove(stem + ".log")
	// The plain compiler comes first, since a wrapper of MPI may redefine what the file calls before MPI has begun.
	arguments := " -std=gnu99 -O2 -fPIC -c " + filepath.Base(stem) + ".c"
	line := "cc" + arguments + " || gcc" + arguments
	if own := b.setting("PCC"); own != "" {
		line += " || " + own + arguments
	}
	command := job.Command{Arguments: job.Shell(line), Folder: filepath.Dir(stem)}
	err = job.Run(ctx, b.Runner, command, job.Streams{Output: stem + ".log", Errors: stem + ".log"}, slowest)
	if job.IsExit(err) || errors.Is(err, job.ErrLimit) {
		err = Failure("no C compiler was found for the probes")
	}
	return linked, err
}

// holdProbes reports whether a build has linked them into something that runs.
func (p *products) holdProbes(c *workspace.Copy) bool {
	return slices.ContainsFunc(p.Files, func(f product) bool {
		if f.IsGone || !f.Mode.IsRegular() || f.Mode&0o111 == 0 {
			return false
		}
		content, _ := os.ReadFile(filepath.Join(c.Folder, f.Name)) // what cannot be read cannot run
		return bytes.Contains(content, []byte(probe.Variable))
	})
}
