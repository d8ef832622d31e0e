package sparsez

import "bytes"

// A gap of 128 MiB is half a million matches of 258 zeros, and copying them is
// what makes other inflaters slow. Three steps avoid that.
//
// First, once the whole window holds one value, every match yields that value,
// whatever its distance. So tokens are only counted, into Reader.run, and the
// checksum advances by a formula. Second, a compressor writes such a stretch as
// one token, or a pair, over and over. After a probe of tokens that fill whole
// bytes, the following input is compared with the probe's own bytes, and every
// equal copy is counted without being decoded. Third, Discard takes bytes off the
// count, so a run that nobody looks at is never written. The window stays valid
// throughout, as it would hold the same bytes after the run as before.

// tokensPerProbe tokens fill whole bytes if one token, or a pair, repeats.
const tokensPerProbe = 16

func (z *Reader) windowIsUniform() bool {
	if !z.uniform && z.w >= windowSize {
		z.uniform = z.holdsOneValue(z.w - windowSize)
	}
	return z.uniform
}

// countRun is decode for a uniform window: it only counts, and stops at a
// literal that breaks the run, at the end of the block, or after one probe.
func (z *Reader) countRun() error {
	value := z.out[z.w-1]
	// Nothing refills the input after this, so start stays a valid position.
	z.in.want(2 * tokensPerProbe * longestToken)
	start, count := z.in.pos, int64(0)
	defer func() {
		z.run += count
		z.checksum.addRun(value, count)
	}()
	for range tokensPerProbe {
		t, err := z.peekToken()
		switch {
		case err != nil:
			return err
		case t.length == 0:
			z.in.pos += t.bits
			z.endBlock()
			return nil
		case t.distance == 0 && t.literal != value:
			if count > 0 {
				return nil // the run must be read first
			}
			return z.decode()
		}
		z.in.pos += t.bits
		count += int64(t.length)
	}
	count *= 1 + z.in.skipRepeats(z.in.pos-start)
	return nil
}

// skipRepeats passes over the copies that follow the last period bits, and
// returns their number. The same bits in the same block are the same tokens.
func (in *input) skipRepeats(period uint) int64 {
	if period%8 != 0 {
		return 0
	}
	at := in.pos / 8
	same := commonPrefix(in.buf[at:in.end/8], in.buf[at-period/8:])
	if same == 0 {
		return 0
	}
	copies := (8*(at+same) - in.pos) / period
	in.pos += copies * period
	return int64(copies)
}

// commonPrefix returns the number of leading bytes of a that the longer b shares.
func commonPrefix(a, b []byte) uint {
	n := 0
	for _, step := range [...]int{1024, 128} {
		for n+step <= len(a) && bytes.Equal(a[n:n+step], b[n:n+step]) {
			n += step
		}
	}
	return uint(n + shortPrefix(a[n:], b[n:]))
}
