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
	v = v.OfText()
	folder = l.Working
	if len(v.Without(edit.Try)) > 0 {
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
	if l.Build == "" {
		return folder, nil, nil
	}
	built, err := l.Compile(ctx, v.Only(edit.UserPatch, edit.Try))
	if _, isFailure := errors.AsType[build.Failure](err); isFailure { // its trial will tell
		return folder, nil, nil
	}
	if err != nil {
		return "", nil, err
	}
	return folder, built.Commands, nil
}

// Compile builds a variant, unless that has been done. If it fails, CompileLog has its messages.
func (l *Lab) Compile(ctx context.Context, v store.Variant) (*build.Built, error) {
	if built := l.builder.Known(v); built != nil {
		return built, nil
	}
	c := l.snapshot.At(l.Work("first"))
	defer workspace.Remove(c.Root)
	os.Remove(l.CompileLog()) // there may be none
	_, err := l.furnish(ctx, c, v, l.CompileLog())
	if changed := l.checkUsersFiles(); changed != nil {
		return nil, changed
	}
	return l.builder.Known(v), err
}

// CompileLog returns the path of that file.
func (l *Lab) CompileLog() string { return l.Work("build.log") }

// Linked returns the variable that links a file of C into a program.
func (l *Lab) Linked(ctx context.Context, source string) (dvm.Variable, error) {
	return l.builder.Linked(ctx, source)
}

// Optimizations returns the flags to try for the compiler of a language.
func (l *Lab) Optimizations(ctx context.Context, language dvm.Language) []edit.Change {
	return l.builder.Optimizations(ctx, language, l.Coverage().HasValues || l.Check != "")
}

// Strictness returns those that make it round alike on any grid.
func (l *Lab) Strictness(ctx context.Context, language dvm.Language) []edit.Change {
	return l.builder.Strictness(ctx, language)
}
