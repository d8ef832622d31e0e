package load

import (
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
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
func (l *Loader) label(run *account.Account, path string) {
	name := store.RecordBeside(path)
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
	if record != nil {
		record.Label(run)
	}
}
