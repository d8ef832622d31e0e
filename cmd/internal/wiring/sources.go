package wiring

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/internal/source/syntax"
)

// Sources is what --source, -I, -D and -U gave.
type Sources struct {
	given []string
	flags source.Flags
}

// SourceFlag defines --source, with the flags of CompilerFlags.
func SourceFlag(flags *pflag.FlagSet) *Sources {
	s := &Sources{}
	flags.StringArrayVar(&s.given, "source", nil, "look for the program's sources in `DIR`; may be repeated")
	s.defineCompilerFlags(flags)
	return s
}

// CompilerFlags defines only -I, -D and -U, for a command whose arguments name the sources.
func CompilerFlags(flags *pflag.FlagSet) *Sources {
	s := &Sources{}
	s.defineCompilerFlags(flags)
	return s
}

var macroName = text.Pattern(`^[A-Za-z_]\w*(\([\w, .]*\))?$`)

func (s *Sources) defineCompilerFlags(flags *pflag.FlagSet) {
	add := func(m syntax.Macro) error {
		if !macroName().MatchString(m.Name) {
			return errors.New("that is not the name of a macro")
		}
		s.flags.Macros = append(s.flags.Macros, m)
		return nil
	}
	flags.StringArrayVarP(&s.flags.Folders, "include-dir", "I", nil,
		"look for included files in `DIR`, as the compiler does")
	flags.FuncP("define", "D", "read the sources with the macro `NAME[=VALUE]`",
		func(argument string) error { return add(source.Define(argument)) })
	flags.FuncP("undefine", "U", "read the sources without the macro `NAME`",
		func(name string) error { return add(syntax.Macro{Name: name, IsUndefined: true}) })
}

// Given reports whether --source was.
func (s *Sources) Given() bool { return s.given != nil }

// Attach makes a loader find sources.
func (s *Sources) Attach(env *cli.Env, l *load.Loader) error {
	if err := areFolders("--source", s.given); err != nil {
		return err
	}
	if err := areFolders("-I", s.flags.Folders); err != nil {
		return err
	}
	l.Sources = &source.Library{
		Given: s.given, MaxMemory: l.MaxMemory, OnRead: func(file fs.FileInfo) { env.NoteRead(file, false) },
	}
	l.Sources.AddFlags(s.flags)
	return nil
}

func areFolders(flag string, paths []string) error {
	for _, folder := range paths {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return fmt.Errorf("%s %s is not a folder", flag, folder)
		}
	}
	return nil
}
