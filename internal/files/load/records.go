package load

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// records are those that stattune keeps beside its runs, as far as they were met in archives.
type records struct {
	sync.Mutex
	byName map[string]*store.Trial
}

// fromArchive takes a source or a record, as it passes.
func (l *Loader) fromArchive(name string, content io.Reader) {
	if !store.IsRecord(name) {
		l.Sources.Keep(name, content)
		return
	}
	record, err := store.ParseRecord(name, content)
	if err != nil {
		l.Skip(err)
		return
	}
	l.records.Lock()
	defer l.records.Unlock()
	if l.records.byName == nil {
		l.records.byName = map[string]*store.Trial{}
	}
	l.records.byName[filepath.Clean(name)] = record
}

// label gives a run what its record says, if it has one.
func (l *Loader) label(s *Set, run *account.Account) {
	origin := s.origins[run]
	name := store.RecordBeside(origin.path)
	if name == "" {
		return
	}
	record := l.records.byName[name]
	if file, err := os.Open(name); err == nil {
		defer file.Close()
		record, err = store.ParseRecord(name, file)
		if err != nil {
			l.Skip(err)
			return
		}
	}
	if record == nil {
		return
	}
	record.Label(run)
	origin.variant = record.Variant
	s.origins[run] = origin
	run.Record.HasStages = len(record.Variant.Only(edit.Stage)) > 0
	run.Record.HasNoRegions = slices.ContainsFunc(record.Variant, func(c edit.Change) bool {
		return slices.Contains(c.Flags, "-noH")
	})
	if record.Variant.IsSerial() {
		run.Threads, run.ThreadUse.Count = 1, 1
	}
	if l.ShortNames {
		run.Record.Title = text.WithoutFolders(run.Record.Title)
	}
}
