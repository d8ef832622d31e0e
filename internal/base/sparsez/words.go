package sparsez

import (
	"math/bits"
	"slices"
)

// word is one symbol of a Huffman code that is being written.
type word struct {
	count    uint32
	reversed uint16 // as deflate stores it
	length   uint8
}

func (w word) code() bitString { return bitString{bits: uint64(w.reversed), size: uint(w.length)} }

// assignWords builds a canonical code from the counts. It has two words at least, as
// some inflaters need.
func assignWords(words []word, longest uint8) {
	const symbolBits = 16
	var room [literalSymbols]uint64
	leaves := room[:0] // the count, then the symbol
	for symbol, w := range slices.Backward(words) {
		if w.count > 0 || len(leaves)+symbol < 2 {
			leaves = append(leaves, uint64(w.count)<<symbolBits|uint64(symbol))
		}
	}
	slices.Sort(leaves)
	// Rare symbols are taken for more and more common until no word is too long.
	var depths [literalSymbols]uint8
	for least := uint64(1); ; least *= 2 {
		leafDepths(depths[:len(leaves)], func(i int) uint64 { return max(leaves[i]>>symbolBits, least) })
		if slices.Max(depths[:len(leaves)]) <= longest {
			break
		}
	}
	var next [maxCodeLength + 2]uint16
	for i, leaf := range leaves {
		words[uint16(leaf)].length = depths[i]
		next[depths[i]+1]++
	}
	for length := 1; length < len(next); length++ {
		next[length] = (next[length-1] + next[length]) << 1
	}
	for symbol := range words {
		if w := &words[symbol]; w.length > 0 {
			w.reversed = bits.Reverse16(next[w.length]) >> (16 - w.length)
			next[w.length]++
		}
	}
}

// leafDepths is Huffman's construction for rising weights. Joined nodes come out in
// rising order too, so two queues do for a heap.
func leafDepths(depths []uint8, weight func(leaf int) uint64) {
	leaves := len(depths)
	var weights [2 * literalSymbols]uint64
	var parents [2 * literalSymbols]uint16
	for i := range leaves {
		weights[i] = weight(i)
	}
	root, leaf, joined := 2*leaves-2, 0, leaves
	for node := leaves; node <= root; node++ {
		for range 2 {
			lightest := &joined
			if leaf < leaves && (joined == node || weights[leaf] <= weights[joined]) {
				lightest = &leaf
			}
			weights[node], parents[*lightest] = weights[node]+weights[*lightest], uint16(node)
			*lightest++
		}
	}
	var all [2 * literalSymbols]uint8
	for node := root - 1; node >= 0; node-- {
		all[node] = all[parents[node]] + 1
	}
	copy(depths, all[:])
}
