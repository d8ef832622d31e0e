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

// decodeCommon decodes all that needs no check beyond its own. It stops at a long word,
// at the end of the block or of the buffered input, and at a fault.
func (z *Reader) decodeCommon() {
	if !z.widened {
		z.lit.widen(&z.litTable)
		z.dist.widen(&z.distTable)
		z.widened = true
	}
	for z.in.pos+16*longestToken <= z.in.end {
		z.decodeShort()
		b := z.in.peek(z.in.pos)
		e := z.litTable[b&tableIndex]
		afterLength := b >> (e & 63)
		d := z.distTable[afterLength&tableIndex]
		length, distance, used := e.value(b), d.value(afterLength), e.length()+d.length()
		if e&d&isMatch == 0 || distance > z.w || z.w >= outputSize || z.in.pos+used > z.in.end {
			return
		}
		if length == maxMatch {
			z.in.pos, z.w = z.longMatch(z.in.pos+used, z.w, distance, b, used)
			continue
		}
		repeat(z.out[:], z.w, distance, length)
		z.in.pos += used
		z.w += length
	}
}

// decodeShort is the hot loop, for literals and for matches that can be copied in whole words.
//
// Each token must wait for the length of the one before, so that chain is kept short:
// the bits stay in a register, which is topped up beside it and without a branch. The
// loop calls nothing and reaches all through z, so that the rest stay in registers too.
func (z *Reader) decodeShort() {
	const word, longest = 16, 64
	next, limit, w := z.in.pos/8+7, min(z.in.end/8-longestToken, inputSize), uint(z.w)
	b, have := z.in.peek(z.in.pos), 56-z.in.pos%8
	e := z.litTable[b&tableIndex]
	for w < outputSize && next < limit {
		b |= binary.LittleEndian.Uint64(z.in.buf[next%inputSize:][:8]) << (have & 63)
		next, have = next+7-have/8, have|56
		if e&isLiteral != 0 {
			z.out[w] = byte(e >> 16)
			b, have, w = b>>(e&63), have-e.length(), w+1
			e = z.litTable[b&tableIndex]
			if e&isLiteral != 0 {
				z.out[w] = byte(e >> 16)
				b, have, w = b>>(e&63), have-e.length(), w+1
				e = z.litTable[b&tableIndex]
			}
			continue
		}
		afterLength := b >> (e & 63)
		d := z.distTable[afterLength&tableIndex]
		length, distance := uint(e.value(b)), uint(d.value(afterLength))
		if e&d&isMatch == 0 || distance > w || length > longest || distance < word && distance < length {
			break
		}
		b, have = afterLength>>(d&63), have-e.length()-d.length()
		e = z.litTable[b&tableIndex]
		to, from := (*[longest]byte)(z.out[w:][:longest]), (*[longest]byte)(z.out[(w-distance)%outputSize:][:longest])
		// Words in order are right even where they overlap, and what passes the length is written over.
		*(*[word]byte)(to[:]) = *(*[word]byte)(from[:])
		*(*[word]byte)(to[word:]) = *(*[word]byte)(from[word:])
		if length > 2*word {
			*(*[word]byte)(to[2*word:]) = *(*[word]byte)(from[2*word:])
			*(*[word]byte)(to[3*word:]) = *(*[word]byte)(from[3*word:])
		}
		w += length
	}
	z.in.pos, z.w = 8*next-have, int(w)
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
