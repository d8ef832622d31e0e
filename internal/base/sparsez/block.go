package sparsez

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// sequence is some literals, then a match of any length or none.
type sequence struct{ literals, length, distance int32 }

// block gathers tokens, and writes them as deflate blocks with codes of their own.
type block struct {
	sequences []sequence
	literals  []byte
	lit       [literalSymbols]word
	dist      [distanceSymbols]word
	out       bitWriter
}

func (b *block) reset() { b.out = bitWriter{bytes: b.out.bytes[:0]} }

func (b *block) add(literals []byte, length, distance int) {
	const mostSequences, mostLiterals = 1 << 14, 1 << 16
	if rest := length % maxMatch; rest > 0 && rest < 3 { // no match is that short
		b.add(literals, length-3, distance)
		literals, length = nil, 3
	}
	for _, literal := range literals {
		b.lit[literal].count++
	}
	full, rest := length/maxMatch, length%maxMatch
	if length > 0 {
		symbol, _ := distanceSymbol(distance)
		b.lit[literalSymbols-1].count += uint32(full)
		b.dist[symbol].count += uint32(full + min(rest, 1))
	}
	if rest > 0 {
		symbol, _ := lengthSymbol(rest)
		b.lit[symbol].count++
	}
	b.literals = append(b.literals, literals...)
	b.sequences = append(b.sequences,
		sequence{literals: int32(len(literals)), length: int32(length), distance: int32(distance)})
	if len(b.sequences) >= mostSequences || len(b.literals) >= mostLiterals {
		b.write()
	}
}

// lengthSymbol takes a length below maxMatch. It and distanceSymbol follow RFC 1951, section 3.2.5.
func lengthSymbol(length int) (symbol int, extraBits uint) {
	extra := max(bits.Len(uint(length-3))-3, 0)
	return endOfBlockSymbol + 1 + 4*extra + (length-3)>>extra, uint(extra)
}

func distanceSymbol(distance int) (symbol int, extraBits uint) {
	extra := max(bits.Len(uint(distance-1))-2, 0)
	return 2*extra + (distance-1)>>extra, uint(extra)
}

// write ends the current block.
func (b *block) write() {
	if len(b.sequences) == 0 {
		return
	}
	b.lit[endOfBlockSymbol].count = 1
	assignWords(b.lit[:], maxCodeLength)
	assignWords(b.dist[:], maxCodeLength)
	b.out.makeRoom(len(b.literals) + 4*len(b.sequences))
	b.writeHeader()
	out, literals := &b.out, b.literals
	for _, s := range b.sequences {
		for _, literal := range literals[:s.literals] {
			out.put(b.lit[literal].code())
		}
		literals = literals[s.literals:]
		if s.length == 0 {
			continue
		}
		symbol, extra := distanceSymbol(int(s.distance))
		distance := b.dist[symbol].code().then(low(int(s.distance)-1, extra))
		if s.length >= maxMatch {
			out.repeat(b.lit[literalSymbols-1].code().then(distance), int(s.length/maxMatch))
		}
		if rest := int(s.length % maxMatch); rest > 0 {
			symbol, extra := lengthSymbol(rest)
			out.put(b.lit[symbol].code().then(low(rest-3, extra)).then(distance))
		}
	}
	out.put(b.lit[endOfBlockSymbol].code())
	*b = block{sequences: b.sequences[:0], literals: b.literals[:0], out: b.out}
}

// writeHeader writes the lengths of the two codes, in a third.
func (b *block) writeHeader() {
	const fewZeros, manyZeros, longestOwn = 17, 18, 7
	type item struct {
		symbol uint8
		extra  bitString
	}
	var lengths [literalSymbols + distanceSymbols]uint8
	for i := range b.lit {
		lengths[i] = b.lit[i].length
	}
	for i := range b.dist {
		lengths[literalSymbols+i] = b.dist[i].length
	}
	var own [len(lengthCodeOrder)]word
	items := make([]item, 0, len(lengths))
	for i := 0; i < len(lengths); {
		zeros := 0
		for i+zeros < len(lengths) && lengths[i+zeros] == 0 && zeros < 138 {
			zeros++
		}
		next := item{symbol: lengths[i]}
		switch {
		case zeros >= 11:
			next = item{symbol: manyZeros, extra: low(zeros-11, 7)}
		case zeros >= 3:
			next = item{symbol: fewZeros, extra: low(zeros-3, 3)}
		default:
			zeros = 1
		}
		items, i = append(items, next), i+zeros
		own[next.symbol].count++
	}
	assignWords(own[:], longestOwn)
	const dynamicNotFinal = 0b100
	b.out.put(low(dynamicNotFinal, 3).
		then(low(literalSymbols-257, 5)).then(low(distanceSymbols-1, 5)).then(low(len(own)-4, 4)))
	for _, symbol := range lengthCodeOrder {
		b.out.put(low(int(own[symbol].length), 3))
	}
	for _, it := range items {
		b.out.put(own[it.symbol].code().then(it.extra))
	}
}

// finish returns the blocks, and an empty stored one that brings them to a byte boundary.
func (b *block) finish() []byte {
	b.write()
	b.out.put(low(0, 3))
	b.out.put(low(0, -b.out.pending.size%8))
	return append(b.out.bytes, 0, 0, 0xff, 0xff)
}

// bitString is up to 56 bits, the first one lowest.
type bitString struct {
	bits uint64
	size uint
}

func low(v int, size uint) bitString {
	return bitString{bits: uint64(v) & (1<<(size&63) - 1), size: size}
}

func (s bitString) then(next bitString) bitString {
	return bitString{bits: s.bits | next.bits<<(s.size&63), size: s.size + next.size}
}

type bitWriter struct {
	bytes   []byte
	pending bitString // less than a byte
}

// makeRoom doubles the capacity where append would add a quarter, and copy five times as much.
func (w *bitWriter) makeRoom(bytes int) {
	if len(w.bytes)+bytes > cap(w.bytes) {
		w.bytes = slices.Grow(w.bytes, max(bytes, 2*len(w.bytes)))
	}
}

func (w *bitWriter) put(s bitString) {
	all := w.pending.then(s)
	w.bytes = binary.LittleEndian.AppendUint64(w.bytes, all.bits)[:len(w.bytes)+int(all.size/8)]
	w.pending = bitString{bits: all.bits >> (all.size & 56), size: all.size % 8}
}

func (w *bitWriter) repeat(s bitString, count int) {
	for ; count > 0; count /= 2 {
		if count%2 == 1 {
			w.put(s)
		}
		if 2*s.size > 56 {
			for range count &^ 1 {
				w.put(s)
			}
			return
		}
		s = s.then(s)
	}
}
