package load

import (
	"crypto/sha256"
	"iter"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/statfile/analysis"
)

// Runs ranges over the figures of each run that the paths lead to. Where one path
// leads to a run's statistics file and to its report, that is one run, from the file.
func (l *Loader) Runs(paths []string) iter.Seq[File[*analysis.Run]] {
	return func(yield func(File[*analysis.Run]) bool) {
		q := &reportQueue{room: l.MaxMemory / 8, yield: yield}
		for f := range All(l, paths, Figures) {
			if !q.take(f) {
				return
			}
		}
		q.flush(0)
	}
}

// EachRun is Each over Runs.
func (l *Loader) EachRun(paths []string, use func(File[*analysis.Run]) error) ([]Skipped, error) {
	return Figures.each(l, paths, l.Runs(paths), use)
}

// reportQueue holds reports back, since their statistics files may yet come.
type reportQueue struct {
	room, held int64
	yield      func(File[*analysis.Run]) bool
	argument   int
	waiting    []File[*analysis.Run]
	passed     map[[sha256.Size]byte]bool // by their printed identity
}

func (q *reportQueue) take(f File[*analysis.Run]) bool {
	if f.Argument != q.argument || q.passed == nil {
		if !q.flush(0) {
			return false
		}
		q.argument, q.passed = f.Argument, map[[sha256.Size]byte]bool{}
	}
	switch {
	case f.Err != nil:
		return q.yield(f)
	case f.Value.Form == "":
		q.passed[account.Identify(f.Value).Printed] = true
		return q.yield(f)
	}
	q.waiting = append(q.waiting, f)
	q.held += memoryOf(f.Value)
	return q.flush(q.room)
}

// flush passes on the oldest reports, until the others fit the room.
func (q *reportQueue) flush(room int64) bool {
	for q.held > room {
		f := q.waiting[0]
		q.waiting[0], q.waiting = File[*analysis.Run]{}, q.waiting[1:]
		q.held -= memoryOf(f.Value)
		identity := account.Identify(f.Value).Printed
		if !q.passed[identity] && !q.yield(f) {
			return false
		}
		q.passed[identity] = true
	}
	return true
}
