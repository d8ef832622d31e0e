package sparsez

import (
	"bytes"
	"iter"
)

// A blank table is too short to make the window uniform (run.go), but it is still one
// match over and over. Such a series is not written: it leaves a hole in the output.
// Only the parts that a later match or a Peek reaches into are filled in, and a caller
// that asks [Reader.Repeats] passes over the rest.

const (
	// smallestHole is the length from which a hole costs less than writing and scanning.
	smallestHole = 1 << 10
	// margin is the least of a series that is written on each side of its hole. The matches and
	// the reads that touch a series mostly stay within that.
	margin = 128
)

// hole is a stretch of Reader.out that may be unwritten. It goes on repeating the
// period bytes before it, which are written and in no other hole.
type hole struct{ start, end, period int }

// writeSeries is writeMatch for many matches of one distance.
func (z *Reader) writeSeries(distance, length int) {
	edge := max(distance, margin)
	if length < smallestHole+2*edge {
		z.writeMatch(distance, length)
		return
	}
	end := z.w + length
	z.writeMatch(distance, edge)
	periods := (length - 2*edge) / distance
	h := hole{start: z.w, end: z.w + periods*distance, period: distance}
	z.checksum.add(z.out[z.summed:h.start])
	z.checksum.addRepeats(z.out[h.start-distance:h.start], int64(periods))
	h.fill(z.out[:], h.end, end)
	z.holes = append(z.holes, h)
	z.w, z.summed, z.solid = end, h.end, h.end
}

// writeMatch adds a match to the output.
func (z *Reader) writeMatch(distance, length int) {
	from := z.w - distance
	if from < z.solid {
		z.fillHoles(from, from+length)
	}
	if length <= longestMove && distance >= min(stride, length) {
		z.copyMove(uint(z.w), from)
	} else {
		repeat(z.out[:], z.w, distance, length)
	}
	z.w += length
}

// fillHoles writes what they leave out of out[from:to].
func (z *Reader) fillHoles(from, to int) {
	for i := len(z.holes) - 1; i >= 0 && z.holes[i].end > from; i-- {
		if h := z.holes[i]; h.start < to {
			h.fill(z.out[:], max(from, h.start), min(to, h.end))
		}
	}
}

// fill writes out[from:to], at or after the hole's start, as its repeats would.
func (h hole) fill(out []byte, from, to int) {
	period, part := out[h.start-h.period:h.start], out[from:to]
	if h.period == 1 && period[0] == 0 {
		clear(part)
		return
	}
	fillPeriodic(part, period, (from-h.start)%h.period)
}

// fillPeriodic writes a period over and over, from that byte of it on.
func fillPeriodic(part, period []byte, phase int) {
	filled := copy(part, period[phase:])
	filled += copy(part[filled:], period[:phase])
	for filled < len(part) {
		filled += copy(part[filled:], part[:filled])
	}
}

// unreadHoles returns those that end after the last byte read.
func (z *Reader) unreadHoles() []hole {
	for z.holesRead < len(z.holes) && z.holes[z.holesRead].end <= z.r {
		z.holesRead++
	}
	return z.holes[z.holesRead:]
}

// Repeats tells how the unread bytes go on, as far as they are inflated. After plain
// bytes come repeated ones, each the same as the one period before it. Those are cheap
// to discard, and expensive to peek at. Both numbers may be 0.
func (z *Reader) Repeats(period int) (plain, repeated int) {
	for _, h := range z.unreadHoles() {
		start, end := max(h.start-margin-h.period+period, z.r), h.end+margin
		if period%h.period == 0 && start < end {
			return start - z.r, end - start
		}
	}
	return z.w - z.r, 0
}

// forgetBefore makes the holes do without out[:from].
func (z *Reader) forgetBefore(from int) {
	kept := z.holes[:0]
	for _, h := range z.holes {
		if start := min(from+h.period, h.end); start > h.start && h.end > from {
			h.fill(z.out[:], max(from, h.start), start)
			h.start = start
		}
		if h.end > max(from, h.start) {
			kept = append(kept, h)
		}
	}
	z.holes, z.holesRead = kept, 0
}

// writtenParts ranges over the start and the end of each stretch of out[from:w] between holes.
func (z *Reader) writtenParts(from int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		end := z.w
		for i := len(z.holes) - 1; i >= 0 && z.holes[i].end > from; i-- {
			if !yield(z.holes[i].end, end) {
				return
			}
			end = z.holes[i].start
		}
		if end > from {
			yield(from, end)
		}
	}
}

// holdsOneValue reports whether out[from:w] does.
func (z *Reader) holdsOneValue(from int) bool {
	for start, end := range z.writtenParts(from) {
		if z.out[start] != z.out[z.w-1] || !bytes.Equal(z.out[start+1:end], z.out[start:end-1]) {
			return false
		}
	}
	return true
}
