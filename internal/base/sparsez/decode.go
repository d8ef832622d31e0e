package sparsez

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
			z.w++
		default:
			z.takeMatch(t)
		}
	}
	return nil
}

// decodeCommon decodes all that needs no check beyond its own. It stops at a long word,
// at the end of the block or of the buffered input, and at a fault.
func (z *Reader) decodeCommon() {
	const worthTables = 64 // tokens; a stream of tiny blocks would spend all its time on them
	switch {
	case z.tokens < worthTables:
		z.tokens++
		return
	case z.tokens == worthTables:
		z.tokens++
		z.prepareBlock()
	}
	for z.in.pos+16*longestToken <= z.in.end {
		z.decodeMoves()
		b := z.in.peek(z.in.pos)
		e := z.litTable[b&tableIndex]
		afterLength := b >> (e & 63)
		d := z.distTable[afterLength&tableIndex]
		length, distance, used := e.value(b), d.value(afterLength), e.length()+d.length()
		if e&d&isMatch == 0 || distance > z.w || z.w >= outputSize || z.in.pos+used > z.in.end {
			return
		}
		z.in.pos += used
		z.takeMatch(token{bits: used, length: length, distance: distance})
	}
}

// takeMatch writes the match that was just consumed and, if it is a longest one, the copies that follow it.
func (z *Reader) takeMatch(t token) {
	if t.length < maxMatch {
		z.writeMatch(t.distance, t.length)
		return
	}
	copies := z.in.skipCopies(t.bits, uint(outputSize-1-z.w)/maxMatch)
	z.writeSeries(t.distance, maxMatch*(1+copies))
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
