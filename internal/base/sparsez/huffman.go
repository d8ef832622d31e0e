package sparsez

import (
	"math/bits"
	"sync"
)

const (
	maxCodeLength = 15
	tableBits     = 11
	tableIndex    = 1<<tableBits - 1

	endOfBlockSymbol = 256
	literalSymbols   = 286
	distanceSymbols  = 30
)

// entry says what a code word means. The low byte is the length of the word with its
// extra bits, then come four bits for that of the word alone, four flags, and a 16-bit base value.
// An entry without flags is a word that no valid stream uses.
type entry uint32

const (
	isLiteral entry = 1 << (12 + iota)
	isMatch         // a length or a distance
	isEnd
	isLong // longer than the table's index
)

func (e entry) length() uint { return uint(e & 63) }

// value adds the extra bits that follow the word at the start of b.
func (e entry) value(b uint64) int { return int(e>>16) + int(b&(1<<e.length()-1)>>(e>>8&15)) }

// The meaning of each symbol, from RFC 1951, section 3.2.5. The fixed codes have
// words for two more symbols than may be used.
var literalMeanings, distanceMeanings = func() (lit [literalSymbols + 2]entry, dist [distanceSymbols + 2]entry) {
	for s := range endOfBlockSymbol {
		lit[s] = entry(s)<<16 | isLiteral
	}
	lit[endOfBlockSymbol] = isEnd
	fill := func(meanings []entry, base, perWidth int) {
		for s := range meanings {
			extra := max(0, s/perWidth-1)
			meanings[s] = entry(base<<16|extra) | isMatch
			base += 1 << extra
		}
	}
	fill(lit[endOfBlockSymbol+1:literalSymbols], 3, 4)
	lit[literalSymbols-1] = maxMatch<<16 | isMatch
	fill(dist[:distanceSymbols], 1, 2)
	return lit, dist
}()

// table has the entry for each word that some bits begin with.
type table [1 << tableBits]entry

// code decodes one canonical Huffman code.
type code struct {
	mask   uint64
	table  table
	count  [maxCodeLength + 1]int    // words of each length
	sorted [literalSymbols + 2]entry // in the order of their words
}

// build reports whether the lengths form a code. Like zlib it takes, beside
// complete codes, an empty one and a single word of one bit.
func (c *code) build(lengths []uint8, meanings []entry) bool {
	c.count = [maxCodeLength + 1]int{}
	for _, n := range lengths {
		if n != 0 {
			c.count[n]++
		}
	}
	var next [maxCodeLength + 1]int
	words, longest, unused := 0, 1, 1
	for n := 1; n <= maxCodeLength; n++ {
		next[n] = words
		words += c.count[n]
		unused = 2*unused - c.count[n]
		if c.count[n] > 0 {
			longest = n
		}
	}
	if unused != 0 && (words > 1 || longest > 1) {
		return false
	}
	for symbol, n := range lengths {
		if n != 0 {
			c.sorted[next[n]] = meanings[symbol] + entry(n)<<8 + entry(n)
			next[n]++
		}
	}

	// The table is no larger than the code needs: the gap has many tiny codes.
	width := min(longest, tableBits)
	c.mask = 1<<width - 1
	c.table[0] = 1
	if longest > tableBits {
		c.table[0] = isLong
	}
	word, sorted := 0, c.sorted[:]
	for n := 1; n <= width; n++ {
		copy(c.table[1<<(n-1):], c.table[:1<<(n-1)])
		word <<= 1
		for _, e := range sorted[:c.count[n]] {
			c.table[bits.Reverse16(uint16(word))>>(16-n)] = e
			word++
		}
		sorted = sorted[c.count[n]:]
	}
	return true
}

// widen fills a whole table, which needs no mask of the code's own.
func (c *code) widen(to *table) {
	for size := copy(to[:], c.table[:c.mask+1]); size < len(to); size *= 2 {
		copy(to[size:], to[:size])
	}
}

// short looks up the word at the start of b in the table alone.
func (c *code) short(b uint64) entry { return c.table[b&c.mask&tableIndex] }

// lookup returns the meaning of the word at the start of b.
func (c *code) lookup(b uint64) entry {
	if e := c.short(b); e != isLong {
		return e
	}
	// A code with long words is complete, so this ends within maxCodeLength bits.
	offset, first := 0, 0
	for n := 1; ; n++ {
		offset = offset<<1 | int(b&1)
		if offset < c.count[n] {
			return c.sorted[first+offset]
		}
		offset -= c.count[n]
		first += c.count[n]
		b >>= 1
	}
}

// fixedCodes returns the codes of RFC 1951, section 3.2.6.
var fixedCodes = sync.OnceValues(func() (lit, dist *code) {
	var lengths []uint8
	for _, span := range [][2]int{{144, 8}, {112, 9}, {24, 7}, {8, 8}, {len(distanceMeanings), 5}} {
		for range span[0] {
			lengths = append(lengths, uint8(span[1]))
		}
	}
	lit, dist = new(code), new(code)
	lit.build(lengths[:len(literalMeanings)], literalMeanings[:])
	dist.build(lengths[len(literalMeanings):], distanceMeanings[:])
	return lit, dist
})
