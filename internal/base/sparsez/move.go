package sparsez

// Whether the next token of a record is a literal or a match is as good as random, and a
// wrong guess costs the processor more than either. So both become one thing, a move of
// some bytes to the output, and are found by one lookup. A literal moves its byte from an
// alphabet that lies at the end of Reader.out.

const (
	stride      = 16 // bytes that are copied at once
	longestMove = 2 * stride
	alphabetAt  = outputRoom - 256
)

// move is a literal, or a short match whose two code words fit a table's index. From its low
// end: a byte each for the bits with and without the distance's extra ones, a byte for the length,
// 16 bits that mask those extra ones, and a signed source. That is a literal's place in the
// alphabet, or the negative of a match's least distance.
type move int64

// noMove has its source before the output, wherever that stands.
const noMove move = -2 * outputRoom << 40

func newMove(source, length int, wordBits, extraBits uint) move {
	extraMask := move(1)<<(extraBits&63) - 1
	return move(source)<<40 | extraMask<<24 | move(length)<<16 | move(wordBits)<<8 | move(wordBits+extraBits)
}

func (m move) bits() uint   { return uint(m) & 63 }
func (m move) length() uint { return uint(uint8(m >> 16)) }

// source returns where the bytes for out[w:] lie. It takes the input from the move's start.
func (m move) source(w uint, b uint64) int {
	extra := uint16(b>>(m>>8&63)) & uint16(m>>24)
	return int(w)&int(m>>63) + int(m>>40) - int(extra)
}

// prepareBlock fills the tables for its codes.
func (z *Reader) prepareBlock() {
	z.lit.widen(&z.litTable)
	z.dist.widen(&z.distTable)
	for i, e := range &z.litTable {
		m := newMove(alphabetAt+int(e>>16), 1, e.length(), 0)
		if e&isLiteral == 0 {
			m = noMove
		}
		z.moves[i] = m
	}
	for i, e := range &z.litTable {
		if i>>e.length() == 0 && e&isMatch != 0 {
			z.addMatches(uint(i), e.length(), e.value(uint64(i)))
		}
	}
}

// addMatches enters the moves that begin with the code of one length, which has that many bits.
func (z *Reader) addMatches(code, bits uint, length int) {
	if length > longestMove {
		return
	}
	for rest, d := range z.distTable[:len(z.moves)>>bits] {
		least, wordBits := int(d>>16), uint(d>>8&15)
		if d&isMatch != 0 && bits+wordBits <= tableBits && least >= min(stride, length) {
			index := code | uint(rest)<<(bits&63)
			z.moves[index&tableIndex] = newMove(-least, length, bits+wordBits, d.length()-wordBits)
		}
	}
}

// decodeMoves is the hot loop. It stops at a token that is no move, or that reaches into a hole.
//
// Each token must wait for the length of the one before, so that chain is kept short:
// the bits stay in a register, which is topped up beside it and without a branch. The
// loop calls nothing and reaches all through z, so that the rest stay in registers too.
func (z *Reader) decodeMoves() {
	next, limit, w := z.in.pos/8+7, min(z.in.end/8-longestToken, inputSize), uint(z.w)
	b, have := z.in.peek(z.in.pos), 56-z.in.pos%8
	m := z.moves[b&tableIndex]
	for w < outputSize && next < limit {
		b |= z.in.word(next) << (have & 63)
		next, have = next+7-have/8, have|56
		from := m.source(w, b)
		if from < z.solid {
			break
		}
		z.copyMove(w, from)
		b, have, w = b>>m.bits(), have-m.bits(), w+m.length()
		m = z.moves[b&tableIndex]
		from = m.source(w, b) // the bits suffice for two
		if from < z.solid {
			break
		}
		z.copyMove(w, from)
		b, have, w = b>>m.bits(), have-m.bits(), w+m.length()
		m = z.moves[b&tableIndex]
	}
	z.in.pos, z.w = 8*next-have, int(w)
}

// copyMove takes strides in order, which is right even where they overlap. What passes the length is written over.
func (z *Reader) copyMove(w uint, from int) {
	to, source := (*[longestMove]byte)(z.out[w%outputRoom:]), (*[longestMove]byte)(z.out[uint(from)%outputRoom:])
	*(*[stride]byte)(to[:]) = *(*[stride]byte)(source[:])
	*(*[stride]byte)(to[stride:]) = *(*[stride]byte)(source[stride:])
}
