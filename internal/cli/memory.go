package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"

	"github.com/dvmstat/dvmstat/statfile"
)

// defaultMaxMemory leaves room under ulimit -v, as login nodes set it: running
// out would crash, where the limit gives an error.
func defaultMaxMemory() int64 {
	const (
		runtimeReserve = 1536 << 20 // address space that Go and its threads take
		overhead       = 3          // garbage and holes, for each byte that counts
	)
	return min(statfile.DefaultMaxMemory, max((addressSpaceLimit()-runtimeReserve)/overhead, 32<<20))
}

// limitHeap makes the garbage collector keep close to the limit. It does nothing
// unless the process is the command's own.
var limitHeap = func(int64) {}

func setHeapLimit(limit int64) {
	const least = 16 << 20 // below it, the collector would never rest
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(limit+min(limit/8, 1<<30), least, limit))
	}
}

// MaxMemory returns the limit.
func (in *Input) MaxMemory() int64 { return in.options.MaxMemory }

type advised struct{ error }

func (a advised) Unwrap() error { return a.error }

// adviseOnMemory adds to a refusal how to get past it.
func (in *Input) adviseOnMemory(err error) error {
	if _, done := errors.AsType[advised](err); done || !errors.Is(err, statfile.ErrMemory) {
		return err
	}
	enough := 2 * float64(in.options.MaxMemory)
	if shortage, ok := errors.AsType[*statfile.MemoryError](err); ok {
		enough = max(1.25*float64(shortage.Needed), 1.25*float64(in.options.MaxMemory))
	}
	size := fmt.Sprintf("%.0fM", math.Ceil(enough/(16<<20))*16)
	if enough > 2<<30 {
		size = fmt.Sprintf("%.0fG", math.Ceil(enough/(1<<30)))
	}
	if in.lowered {
		return advised{fmt.Errorf("%w; ulimit -v has lowered the limit, so raise that, or try --max-memory %s", err, size)}
	}
	return advised{fmt.Errorf("%w; try --max-memory %s", err, size)}
}
