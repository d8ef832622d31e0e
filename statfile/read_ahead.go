package statfile

import "github.com/dvmstat/dvmstat/internal/base/parallel"

// Members are read ahead and decoded in parallel, as far as a part of the memory allows.
// Each may take what its length leads us to expect. One whose model needs more is decoded
// again in its turn, when the exact allowance is known. One that is too large for that
// part is decoded as it streams by.

// aheadPart is the divisor for that part.
const aheadPart = 3

// smallMembers is how many compressed bytes may wait beyond a member for each worker.
const smallMembers = 1 << 20

// backlog returns the compressed bytes of the queue, and the memory allowed to it.
func (g *gzPlusBuffers) backlog() (queued, reserved int64) {
	for _, m := range g.queue {
		queued += m.length
		reserved += m.reserves()
	}
	return queued, reserved
}

// hasRoom takes the next member to be like the last.
func (g *gzPlusBuffers) hasRoom(memory int64) bool {
	workers, waiting := parallel.Workers(), len(g.queue)
	queued, reserved := g.backlog()
	if waiting > 0 && reserved+g.queue[waiting-1].reserves() > memory/aheadPart {
		return false
	}
	return waiting < workers || waiting < 2*workers && queued < smallMembers*int64(workers)
}

// allowance returns the memory for decoding a member of that length ahead, or 0 if it must wait for its turn.
func (g *gzPlusBuffers) allowance(length, memory int64) int64 {
	const (
		leastPerEvent = 3    // compressed bytes; real ones take about four
		zerosPerByte  = 1032 // at most
		mostWaiting   = 64 << 20
	)
	withoutGap := length - int64(g.known.bufferSize)/zerosPerByte
	expected, share := withoutGap/leastPerEvent*eventMemory, memory/int64(8*parallel.Workers())
	switch {
	case g.lister != nil: // even one that is cut short is shown
		return 0
	case length > max(int64(g.known.bufferSize)/2, smallMembers): // hardly compressed, so quick to stream
		return 0
	case g.sink != nil:
		expected /= 2
	case g.retained:
	case expected > mostWaiting: // the caller takes them one by one, and fresh memory costs as much as decoding
		return 0
	default:
		share = min(share, mostWaiting/4)
	}
	_, reserved := g.backlog()
	if allowed := max(expected, share); reserved+length+allowed <= memory/aheadPart {
		return allowed
	}
	return 0
}

func (m member) reserves() int64 {
	if m.data == nil {
		return 0
	}
	return m.length + m.allowed
}
