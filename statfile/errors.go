package statfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dvmstat/dvmstat/internal/base/sparsez"
	"github.com/dvmstat/dvmstat/internal/base/text"
)

// Causes that an [Error] may wrap, for errors.Is. A file that ends too soon wraps
// io.ErrUnexpectedEOF.
var (
	// ErrNotStatistics means that the input is something else altogether.
	ErrNotStatistics = errors.New("not a DVM statistics file")
	// ErrCorrupt is found in every error about a damaged or truncated file, beside
	// any closer cause. A failure of the disk or the pipe is not damage.
	ErrCorrupt = errors.New("the statistics file is damaged")
	// ErrChecksum means that compressed data was damaged.
	ErrChecksum = sparsez.ErrChecksum
	// ErrCollectionFailed means that the runtime could not collect its statistics.
	ErrCollectionFailed = errors.New("statistics collection failed")
	// ErrLimit means that a size or a count is beyond what this package handles.
	ErrLimit = errors.New("over the limit")
	// ErrMemory means that the model would take more than [ReadOptions.MaxMemory].
	ErrMemory = errors.New("the decoded data needs more memory than allowed")
)

// Error says what is wrong with a file, or with a model to be written, and where.
type Error struct {
	Path   string // empty if unknown
	Rank   int    // None if no one process is at fault
	Record string // such as "VMS header" or "interval 3"; numbers count from 0
	// Offset is in bytes: within the process's buffer or, for the record
	// "container", within the file. Both are taken after decompression by gzip.
	// It is None where there is no such place.
	Offset int64
	Err    error // the cause
}

// Error returns the path, the place and the cause.
func (e *Error) Error() string {
	var place []string
	if e.Rank != None {
		place = append(place, fmt.Sprint("rank ", e.Rank))
	}
	if e.Record != "" {
		place = append(place, e.Record)
	}
	if e.Offset != None {
		place = append(place, fmt.Sprint("offset ", e.Offset))
	}
	message := e.Err.Error()
	if len(place) > 0 {
		message = strings.Join(place, ", ") + ": " + message
	}
	if e.Path != "" {
		message = e.Path + ": " + message
	}
	return message
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Is reports whether target is [ErrCorrupt] and the error is about damage.
func (e *Error) Is(target error) bool {
	if target != ErrCorrupt || e.Offset == None || errors.Is(e.Err, ErrMemory) {
		return false
	}
	_, harmless := errors.AsType[notDamage](e.Err)
	return !harmless
}

// MemoryError is the cause in an [Error] about the memory limit. It wraps [ErrMemory].
type MemoryError struct {
	Limit  int64
	Needed int64 // for the whole file, if its processes are like those so far
}

// Error gives the two sizes.
func (e *MemoryError) Error() string {
	return fmt.Sprintf("reading stops here, since the file needs more memory than the %s allowed: about %s",
		text.Bytes(e.Limit), text.Bytes(e.Needed))
}

// Unwrap returns ErrMemory.
func (e *MemoryError) Unwrap() error { return ErrMemory }

// notDamage marks a cause that has a place in the file, although its bytes may be sound.
type notDamage struct{ error }

func (e notDamage) Unwrap() error { return e.error }

// The names of records in an Error.
const (
	recordContainer  = "container"
	recordVMSHeader  = "VMS header"
	recordGrid       = "grid"
	recordNames      = "names"
	recordDVMHHeader = "DVMH header"
	recordInterval   = "interval"
	recordGap        = "gap"
	recordEvent      = "synchronization record"
	recordEnd        = "end of the buffer"
)

// place is a record. Its name is formatted only when an error needs it.
type place struct {
	record string
	index  int // of an interval or an event
}

func (p place) String() string {
	if p.record == recordInterval || p.record == recordEvent {
		return fmt.Sprint(p.record, " ", p.index)
	}
	return p.record
}

// fileError is an error that has no place within the file.
func fileError(cause error) *Error { return &Error{Rank: None, Offset: None, Err: cause} }

// LossError describes a value that the target architecture or generation cannot hold.
type LossError struct {
	Rank   int
	Record string // as in Error; for an interval, with its source and line
	Field  string // DVM's name for the field, or a description
	Reason string
}

// Error returns the place, the field and the reason.
func (e *LossError) Error() string {
	return fmt.Sprintf("rank %d, %s, %s: %s", e.Rank, e.Record, e.Field, e.Reason)
}
