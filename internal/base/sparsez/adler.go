package sparsez

import "encoding/binary"

const adlerModulus = 65521

// adler is an Adler-32 checksum. hash/adler32 takes a byte at a time, and cannot
// be told of a run.
type adler struct{ low, high uint64 }

func newAdler() adler { return adler{low: 1} }

func (a adler) sum() uint32 { return uint32(a.high<<16 | a.low) }

// addRun adds n copies of value.
func (a *adler) addRun(value byte, n int64) { a.addRepeats([]byte{value}, n) }

// addRepeats adds n copies of a period that is no longer than a window.
func (a *adler) addRepeats(period []byte, n int64) {
	var one adler
	one.add(period)
	// The sums repeat after twice the modulus, which keeps the products small.
	k := uint64(n % (2 * adlerModulus))
	lows := (k*a.low + one.low*(k*(k-1)/2)) % adlerModulus // before each copy
	a.high = (a.high + k*one.high + lows*uint64(len(period))) % adlerModulus
	a.low = (a.low + k*one.low) % adlerModulus
}

// join adds the bytes of another checksum, which has that many.
func (a *adler) join(next adler, size int64) {
	// Each of them saw a.low where next, which began at 1, saw none.
	earlier := a.low + adlerModulus - 1
	a.high = (a.high + next.high + uint64(size%adlerModulus)*earlier) % adlerModulus
	a.low = (earlier + next.low) % adlerModulus
}

// evenBytes is no constant, because the compiler would load that anew for each use.
var evenBytes uint64 = 0x00ff00ff00ff00ff

// add takes 64 bytes at a time. It passes over zeros, and sums the rest in the
// four 16-bit lanes of a word.
func (a *adler) add(p []byte) {
	const (
		// Multiplying by one of these leaves a weighted sum in the top lane.
		plainWeights = 0x0001000100010001
		evenWeights  = 0x0008000600040002
		oddWeights   = 0x0007000500030001
	)
	low, high, lanes := a.low, a.high, evenBytes
	for at := 0; at <= len(p)-64; at += 64 {
		le, p := binary.LittleEndian, p[at:at+64:at+64]
		w0, w1, w2, w3 := le.Uint64(p), le.Uint64(p[8:]), le.Uint64(p[16:]), le.Uint64(p[24:])
		w4, w5, w6, w7 := le.Uint64(p[32:]), le.Uint64(p[40:]), le.Uint64(p[48:]), le.Uint64(p[56:])
		high += 64 * low
		if w0|w1|w2|w3|w4|w5|w6|w7 == 0 {
			continue
		}
		var even, odd, earlier uint64
		step := func(w uint64) {
			earlier += even + odd
			even += w & lanes
			odd += w >> 8 & lanes
		}
		step(w0)
		step(w1)
		step(w2)
		step(w3)
		step(w4)
		step(w5)
		step(w6)
		step(w7)
		high += 8*(earlier*plainWeights>>48) + even*evenWeights>>48 + odd*oddWeights>>48
		low += (even + odd) * plainWeights >> 48
		if high >= 1<<60 {
			low, high = low%adlerModulus, high%adlerModulus
		}
	}
	for p = p[len(p)&^63:]; len(p) >= 8; p = p[8:] {
		w := binary.LittleEndian.Uint64(p)
		even, odd := w&lanes, w>>8&lanes
		high += 8*low + even*evenWeights>>48 + odd*oddWeights>>48
		low += (even + odd) * plainWeights >> 48
	}
	for _, b := range p {
		low += uint64(b)
		high += low
	}
	a.low, a.high = low%adlerModulus, high%adlerModulus
}
