package wiring

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/evidence/source"
	"github.com/dvmstat/dvmstat/internal/files/load"
)

// Sources is what --source gave.
type Sources struct{ given []string }

// SourceFlag defines --source.
func SourceFlag(flags *pflag.FlagSet) *Sources {
	s := &Sources{}
	flags.StringArrayVar(&s.given, "source", nil, "look for the program's sources in `DIR`; may be repeated")
	return s
}

// Given reports whether the flag was.
func (s *Sources) Given() bool { return s.given != nil }

// Attach makes a loader find sources.
func (s *Sources) Attach(env *cli.Env, l *load.Loader) error {
	for _, folder := range s.given {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return fmt.Errorf("--source %s is not a folder", folder)
		}
	}
	l.Sources = &source.Library{
		Given: s.given, MaxMemory: l.MaxMemory, OnRead: func(file fs.FileInfo) { env.NoteRead(file, false) },
	}
	return nil
}
