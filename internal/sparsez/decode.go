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
	t := token{bits: e.length() + e.extra()}
	switch {
	case e&isLiteral != 0:
		t.length, t.literal = 1, byte(e>>16)
	case e&isMatch != 0:
		t.length = e.value(b)
		b >>= t.bits
		e = z.dist.lookup(b)
		t.distance = e.value(b)
		t.bits += e.length() + e.extra()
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
func (z *Reader) decodeCommon() {
	lit, dist := z.lit, z.dist
	pos, w := z.in.pos, z.w
	for w < outputSize && pos+8*longestToken <= z.in.end {
		b := z.in.peek(pos)
		e := lit.short(b)
		if e&isLiteral != 0 {
			z.out[w] = byte(e >> 16)
			w++
			pos += e.length()
			continue
		}
		used := e.length() + e.extra()
		d := dist.short(b >> used)
		length, distance := e.value(b), d.value(b>>used)
		if e&d&isMatch == 0 || distance > w {
			break
		}
		used += d.length() + d.extra()
		pos += used
		if length == maxMatch {
			pos, w = z.longMatch(pos, w, distance, b, used)
			continue
		}
		if distance >= 8 && length <= 24 {
			// Three words in order are right even where they overlap.
			to, from := (*[24]byte)(z.out[w:]), (*[24]byte)(z.out[w-distance:])
			binary.LittleEndian.PutUint64(to[0:], binary.LittleEndian.Uint64(from[0:]))
			binary.LittleEndian.PutUint64(to[8:], binary.LittleEndian.Uint64(from[8:]))
			binary.LittleEndian.PutUint64(to[16:], binary.LittleEndian.Uint64(from[16:]))
		} else {
			repeat(z.out[:], w, distance, length)
		}
		w += length
	}
	z.in.pos, z.w = pos, w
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
