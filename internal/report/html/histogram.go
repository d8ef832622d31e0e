package html

import (
	"slices"
	"time"

	"github.com/dvmstat/dvmstat/internal/evidence/timeline"
	"github.com/dvmstat/dvmstat/statfile"
)

// histogram sums the time that each operation takes in each bin.
type histogram struct {
	width time.Duration
	bins  []bin
}

type bin [statfile.Operations]struct {
	partial float64 // nanoseconds of spans that begin or end here
	whole   int     // change in the number of spans that cover the bin; it keeps long spans cheap
}

func newHistogram(bins int, width time.Duration) histogram {
	return histogram{width, make([]bin, bins)}
}

func (h histogram) add(rows ...*timeline.Row) {
	for s := range spansOf(rows) {
		op, first, last := s.Kind.Operation(), s.Begin/h.width, s.End/h.width
		if first == last {
			h.bins[first][op].partial += float64(max(s.End-s.Begin, 1))
			continue
		}
		h.bins[first][op].partial += float64(h.width - s.Begin%h.width)
		h.bins[last][op].partial += float64(s.End % h.width)
		h.bins[first+1][op].whole++
		h.bins[last][op].whole--
	}
}

// take returns the bins of a row that holds that many ranks, or nil if all are empty. It empties h.
func (h histogram) take(ranks int) []byte {
	out := make([]byte, len(h.bins))
	var covering [statfile.Operations]int
	for i, b := range h.bins {
		var main int
		var most, sum float64
		for op := range b {
			covering[op] += b[op].whole
			share := b[op].partial/float64(h.width) + float64(covering[op])
			sum += share
			if share > most {
				main, most = op, share
			}
		}
		if sum > 0 {
			out[i] = byte(levels*main + max(1, int(min(levels*sum/float64(ranks)+0.5, levels))))
		}
	}
	clear(h.bins)
	if slices.Max(out) == 0 {
		return nil
	}
	return out
}
