package lab

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/dvmstat/dvmstat/internal/dvm"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/build"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

const sourcesName = "sources"

// Sources returns a folder that stands for the working one with a variant's patches and edits, and the calls of
// compilers that build it. A variant that cannot be built has none.
func (l *Lab) Sources(ctx context.Context, v store.Variant) (folder string, calls []build.Compilation, err error) {
	v = v.Only(append([]edit.Kind{edit.UserPatch}, edit.SourceKinds...)...)
	folder = l.Working
	if len(v) > 0 {
		if err := os.MkdirAll(l.Work(sourcesName), 0o700); err != nil {
			return "", nil, err
		}
		c := l.snapshot.At(filepath.Join(l.Work(sourcesName), v.Key()))
		if err := c.MakeTexts(); err != nil {
			return "", nil, err
		}
		if err := build.Change(c, v); err != nil {
			return "", nil, err
		}
		folder = c.Folder
	}
	calls, err = l.compilations(ctx, v.Only(edit.UserPatch))
	return folder, calls, err
}

func (l *Lab) compilations(ctx context.Context, v store.Variant) ([]build.Compilation, error) {
	if l.Build == "" {
		return nil, nil
	}
	if l.builder.Known(v) == nil {
		c, log := l.snapshot.At(l.Work("first")), l.Work("first.log")
		defer os.Remove(log)
		defer workspace.Remove(c.Root)
		_, err := l.furnish(ctx, c, v, log)
		if _, isFailure := errors.AsType[build.Failure](err); isFailure { // its trial will tell
			err = nil
		}
		if changed := l.checkUsersFiles(); changed != nil {
			return nil, changed
		}
		if err != nil {
			return nil, err
		}
	}
	if built := l.builder.Known(v); built != nil {
		return built.Commands, nil
	}
	return nil, nil
}

// Optimizations returns the flags to try for the compiler of a language.
func (l *Lab) Optimizations(ctx context.Context, language dvm.Language) []edit.Change {
	return l.builder.Optimizations(ctx, language)
}
