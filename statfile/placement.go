package statfile

import "math"

// placement is where the parts of one process lie in its buffer.
type placement struct {
	intervals []int64 // offset of each, and then of their end
	syncBytes int64
}

func (pl placement) intervalsEnd() int64 { return pl.intervals[len(pl.intervals)-1] }
func (pl placement) used() int64         { return pl.intervalsEnd() + pl.syncBytes }

func (s *shape) arrange(dimensions int, p *Process) placement {
	offset := int64(s.vms.size + dimensions*s.dimension.size + len(storedNames(p)))
	if s.generation != Classic {
		offset += int64(s.dvmhHeaderSize)
	}
	fixed := s.intervalSize(s.blockSize, p.Threads)
	offsets := make([]int64, 0, len(p.Intervals)+1)
	for i := range p.Intervals {
		offsets = append(offsets, offset)
		offset += fixed + int64(len(p.Intervals[i].Source))
	}
	return placement{append(offsets, offset), int64(len(p.Events)) * int64(s.sync.size)}
}

func storedNames(p *Process) string {
	names := p.Version + "\x00" + p.Platform + "\x00"
	if !p.NoHost {
		names += p.Host + "\x00"
	}
	return names
}

// BufferUse returns the bytes that p takes in a buffer of this architecture,
// generation and grid; the rest is the gap. It is 0 if h is not valid.
func (h Header) BufferUse(p *Process) int64 {
	if validateHeader(h, 1) != nil {
		return 0
	}
	return shapeOf(h.Arch, h.Generation).arrange(len(h.Grid), p).used()
}

// baseAddress keeps the buffer's address if every link fits the target's
// pointers, and otherwise picks one that any buffer fits above.
func (s *shape) baseAddress(address uint64, pl placement) uint64 {
	if address > s.largestPointer()-uint64(pl.intervalsEnd()) {
		return 0x10000
	}
	return address
}

// handleNumbers returns nil if every handle fits the target's pointers. Otherwise
// it numbers them anew, since cutting off high bits could merge two.
func (s *shape) handleNumbers(events []Event) map[uint64]uint64 {
	if s.largestPointer() == math.MaxUint64 {
		return nil
	}
	var all uint64
	for i := range events {
		all |= events[i].Handle
	}
	if all <= s.largestPointer() {
		return nil
	}
	numbers := map[uint64]uint64{0: 0}
	for _, e := range events {
		if _, seen := numbers[e.Handle]; !seen {
			numbers[e.Handle] = uint64(len(numbers))
		}
	}
	return numbers
}
