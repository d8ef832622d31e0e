package sparsez

import "io"

// longestBlockHeader bounds the bytes of a dynamic block's header.
const longestBlockHeader = 640

// lengthCodeOrder is the order in which a dynamic block lists the lengths of the
// code that its other lengths are written in.
var lengthCodeOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

func (z *Reader) readStreamHeader() error {
	const deflate, largestWindow, hasDictionary = 8, 7, 0x20
	z.in.want(6)
	header := z.in.bigEndian(2)
	if header>>8&15 != deflate || header>>12 > largestWindow || header%31 != 0 {
		return z.in.verdict(corrupt("no zlib header"))
	}
	// compress/zlib takes a preset dictionary if it is the empty one.
	if header&hasDictionary != 0 && z.in.bigEndian(4) != newAdler().sum() {
		return z.in.verdict(corrupt("it needs a preset dictionary"))
	}
	z.stage = atBlockHeader
	return z.in.verdict(nil)
}

func (z *Reader) readTrailer() error {
	z.in.alignToByte()
	z.in.want(4)
	if z.in.bigEndian(4) != z.checksum.sum() {
		return z.in.verdict(ErrChecksum)
	}
	return z.in.verdict(io.EOF)
}

func (z *Reader) readBlockHeader() error {
	z.in.want(longestBlockHeader)
	z.final = z.in.bits(1) == 1
	z.stage, z.tokens = inCodedBlock, 0
	var err error
	switch z.in.bits(2) {
	case 0:
		z.in.alignToByte()
		z.stage, z.stored = inStoredBlock, z.in.bits(16)
		if z.stored^z.in.bits(16) != 0xffff {
			err = corrupt("a stored block's two lengths disagree")
		}
	case 1:
		z.lit, z.dist = fixedCodes()
	case 2:
		err = z.readCodes()
	default:
		err = corrupt("unknown block type")
	}
	return z.in.verdict(err)
}

func (z *Reader) readCodes() error {
	in := &z.in
	z.lit, z.dist = &z.dynamic[0], &z.dynamic[1]
	literals, distances, lengthCodes := in.bits(5)+257, in.bits(5)+1, in.bits(4)+4
	if literals > literalSymbols || distances > distanceSymbols {
		return corrupt("too many symbols in a code")
	}
	var own [len(lengthCodeOrder)]uint8
	for _, symbol := range lengthCodeOrder[:lengthCodes] {
		own[symbol] = uint8(in.bits(3))
	}
	lengthCode := z.dist // free until the lengths are read
	if !lengthCode.build(own[:], literalMeanings[:]) {
		return corrupt("invalid code for code lengths")
	}

	var lengths [literalSymbols + distanceSymbols]uint8
	for i := 0; i < literals+distances; {
		e := lengthCode.short(in.peek(in.pos))
		in.bits(e.length())
		length, count := uint8(e>>16), 1
		switch {
		case e&isLiteral == 0 || length == 16 && i == 0:
			return corrupt("invalid code length")
		case length == 16:
			length, count = lengths[i-1], 3+in.bits(2)
		case length == 17:
			length, count = 0, 3+in.bits(3)
		case length == 18:
			length, count = 0, 11+in.bits(7)
		}
		if i+count > literals+distances {
			return corrupt("too many code lengths")
		}
		for ; count > 0; count-- {
			lengths[i] = length
			i++
		}
	}
	if !z.lit.build(lengths[:literals], literalMeanings[:]) ||
		!z.dist.build(lengths[literals:literals+distances], distanceMeanings[:]) {
		return corrupt("invalid Huffman code")
	}
	return nil
}

func (z *Reader) copyStored() error {
	if z.stored == 0 {
		z.endBlock()
		return nil
	}
	z.in.want(1)
	n := copy(z.out[z.w:min(outputSize, z.w+z.stored)], z.in.buf[z.in.pos/8:z.in.end/8])
	if n == 0 {
		return z.in.shortage()
	}
	z.in.pos += 8 * uint(n)
	z.w += n
	z.stored -= n
	return nil
}
