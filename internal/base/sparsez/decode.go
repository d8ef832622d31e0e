package sparsez

import "encoding/binary"

// longestToken bounds the bytes of one literal or match.
const longestToken = 8

// token is a literal (distance 0), a match, or the end of a block (length 0).
type token struct {
	bits     uint
	length   int
	distance int
	literal  byte
}

// peekToken decodes the next token with every check, without consuming it.
func (z *Reader) peekToken() (token, error) {
	z.in.want(longestToken)
	b := z.in.peek(z.in.pos)
	e := z.lit.lookup(b)
	t := token{bits: e.length()}
	switch {
	case e&isLiteral != 0:
		t.length, t.literal = 1, byte(e>>16)
	case e&isMatch != 0:
		t.length = e.value(b)
		b >>= t.bits
		e = z.dist.lookup(b)
		t.distance = e.value(b)
		t.bits += e.length()
	}
	switch {
	case z.in.pos+t.bits > z.in.end:
		return t, z.in.shortage()
	case e&(isLiteral|isMatch|isEnd) == 0:
		return t, corrupt("invalid code word")
	case t.distance > z.w:
		return t, corrupt("a match starts before the data")
	}
	return t, nil
}

// decode fills out until it is full or the block ends.
func (z *Reader) decode() error {
	for z.decodeCommon(); z.w < outputSize; z.decodeCommon() {
		t, err := z.peekToken()
		if err != nil {
			return err
		}
		z.in.pos += t.bits
		switch {
		case t.length == 0:
			z.endBlock()
			return nil
		case t.distance == 0:
			z.out[z.w] = t.literal
		default:
			repeat(z.out[:], z.w, t.distance, t.length)
		}
		z.w += t.length
	}
	return nil
}

// decodeCommon is the hot loop. It stops at whatever needs peekToken: a long
// word, the end of the block or of the buffered input, or a fault.
//
// Each token must wait for the length of the one before, so that chain is kept short:
// the bits stay in a register, which is topped up beside it and without a branch.
func (z *Reader) decodeCommon() {
	const index = 1<<tableBits - 1
	if z.in.pos+16*longestToken > z.in.end {
		return
	}
	litMask, distMask := z.lit.mask&index, z.dist.mask&index
	lit, dist := &z.lit.table, &z.dist.table
	next, limit, w := z.in.pos/8+7, z.in.end/8-longestToken, z.w
	b, have := z.in.peek(z.in.pos), 56-z.in.pos%8
	e := lit[b&litMask]
	for w < outputSize && next <= limit {
		b |= binary.LittleEndian.Uint64(z.in.buf[next:]) << (have & 63)
		next, have = next+7-have/8, have|56
		if e&isLiteral != 0 {
			z.out[w] = byte(e >> 16)
			b, have, w = b>>(e&63), have-e.length(), w+1
			e = lit[b&litMask]
			if e&isLiteral != 0 {
				z.out[w] = byte(e >> 16)
				b, have, w = b>>(e&63), have-e.length(), w+1
				e = lit[b&litMask]
			}
			continue
		}
		afterLength := b >> (e & 63)
		d := dist[afterLength&distMask]
		length, distance := e.value(b), d.value(afterLength)
		if e&d&isMatch == 0 || distance > w {
			break
		}
		used := e.length() + d.length()
		if length == maxMatch {
			z.in.pos, z.w = z.longMatch(8*next-have+used, w, distance, b, used)
			if z.in.pos+16*longestToken > z.in.end {
				return
			}
			next, w, b, have = z.in.pos/8+7, z.w, z.in.peek(z.in.pos), 56-z.in.pos%8
			e = lit[b&litMask]
			continue
		}
		b, have = afterLength>>(d&63), have-used
		e = lit[b&litMask]
		switch to, from := (*[32]byte)(z.out[w:]), (*[32]byte)(z.out[w-distance:]); {
		case distance >= 16 && length <= 32: // two halves in order are right even where they overlap
			*(*[16]byte)(to[:]) = *(*[16]byte)(from[:])
			*(*[16]byte)(to[16:]) = *(*[16]byte)(from[16:])
		default:
			repeat(z.out[:], w, distance, length)
		}
		w += length
	}
	z.in.pos, z.w = 8*next-have, w
}

// longMatch writes a longest match, whose code is the first bits of token, along
// with the copies of that code at pos. A blank table becomes such a series, and its
// checksum follows from one period.
func (z *Reader) longMatch(pos uint, w, distance int, token uint64, bits uint) (newPos uint, newW int) {
	length := maxMatch
	for w+length < outputSize && pos+bits <= z.in.end && (z.in.peek(pos)^token)&(1<<bits-1) == 0 {
		pos += bits
		length += maxMatch
	}
	repeat(z.out[:], w, distance, length)
	if length > maxMatch && length >= 4*distance {
		z.checksum.add(z.out[z.summed:w])
		periods := length / distance
		z.checksum.addRepeats(z.out[w:w+distance], int64(periods))
		z.summed = w + periods*distance
	}
	return pos, w + length
}

// repeat writes a match at out[w:].
func repeat(out []byte, w, distance, length int) {
	from, end := w-distance, w+length
	if distance == 1 && out[from] == 0 {
		clear(out[w:end])
		return
	}
	for w < end {
		w += copy(out[w:end], out[from:w])
	}
}
