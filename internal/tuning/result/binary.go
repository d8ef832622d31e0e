package result

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"os"
	"slices"
	"strings"
)

// A binary file says nothing of its types. Where a block of one plainly holds floating-point numbers, those
// may differ by rounding. Any other byte must be the same.

const (
	blockSize    = 16 << 10
	overlap      = 8   // a double may lie across two blocks
	shortBlock   = 512 // whose few values could be read in many ways
	smallInteger = 1 << 24
)

func isBinary(beginning []byte) bool {
	beginning = beginning[:min(len(beginning), blockSize)]
	control := 0
	for _, b := range beginning {
		if b < '\a' || b > '\r' && b < 0x1b {
			control++
		}
	}
	control += bytes.Count(beginning, []byte("\xff\xff\xff")) // as in a value just below a round one
	if zeros := bytes.Count(beginning, []byte{0}); zeros > 0 && zeros == control && hasUnsetStrings(beginning) {
		return false
	}
	return control*100 > len(beginning) || control > 0 && len(beginning) < 1000 || isOneConstant(beginning) ||
		areUsualDoubles(beginning)
}

// areUsualDoubles reports whether every eighth byte is the exponent of one near 1. Its others may be those of text.
func areUsualDoubles(block []byte) bool {
	const size = 2 * word
	for at := size - 1; at < len(block); at += size {
		if exponent := block[at] &^ 0x80; exponent != '?' && exponent != '@' {
			return false
		}
	}
	return len(block) > 0 && len(block)%size == 0 && bytes.Count(block, block[:1]) < len(block)
}

// hasUnsetStrings reports whether the zeros of a block stand within lines of text. Fortran prints a string so that has
// not been given a value.
func hasUnsetStrings(block []byte) bool {
	const longestLine, mostInLine = 256, 4
	last := bytes.LastIndexByte(block, '\n')
	isEnded := last == len(block)-1 || len(block) == blockSize && last > blockSize-longestLine
	pieces := bytes.FieldsFunc(block, func(r rune) bool { return r == 0 })
	printed := len(block) - bytes.Count(block, []byte{0})
	return isEnded && len(pieces) <= mostInLine*bytes.Count(block, []byte{'\n'}) && printed > 2*word*len(pieces)
}

// isOneConstant reports whether a block repeats a float whose bytes happen to be those of text.
func isOneConstant(block []byte) bool {
	const from, to = 64, 2048
	return len(block) > to+2*word && bytes.Equal(block[from:to], block[from+2*word:to+2*word]) &&
		!bytes.ContainsAny(block[from:to], "\n") && bytes.Count(block[from:to], block[from:from+1]) < to-from &&
		bytes.ContainsFunc(block[from:to], func(r rune) bool {
			return !strings.ContainsRune(" \t,;.+-eE0123456789", r)
		})
}

// hasBinary reports whether what began as text is none at the reader's line.
func (r *reader) hasBinary() bool {
	const reach, fewest = 1024, 4
	next, control := r.ahead(0), 0
	for _, b := range slices.Concat(r.text, next[:min(len(next), reach)]) {
		if b > 0 && b < '\a' || b > '\r' && b < 0x1a { // Fortran's text may have zeros
			control++
		}
	}
	return control >= fewest
}

// compareFiles looks at the whole only if the blocks alone do not agree.
func (c *comparer) compareFiles(first *os.File, second io.ReaderAt) error {
	size, err := first.Seek(0, io.SeekEnd)
	c.isBinary, second = true, c.compareHeaders(first, second)
	if c.fatal != nil {
		return err
	}
	if offsets := c.rules.Clocks.timesIn(c.part.Name); offsets != nil {
		second = masked{own: second, other: first, offsets: offsets}
		c.excused = append(c.excused,
			Exception{Part: c.part.Name, Line: int(offsets[0]), Reason: Unsteady, IsColumn: len(offsets) > 2})
	}
	pass := func(rules Rules, whole overview) []spot {
		a := newReader(io.NewSectionReader(first, 0, math.MaxInt64), c.part, rules)
		b := newReader(io.NewSectionReader(second, 0, math.MaxInt64), c.part, rules)
		spots := c.compareBinary(a, b, whole)
		err = cmp.Or(err, a.err, b.err)
		return spots
	}
	var whole overview
	spots := pass(c.rules, whole)
	if spots != nil {
		whole = survey(first, size)
		spots = pass(c.rules, whole)
	}
	c.noteSpots(c.reviewByRecords(first, second, spots))
	if spots == nil && c.rules.Sums != DoubleSums && c.rules.Tolerance == 0 { // say where that has mattered
		strict := c.rules
		strict.Sums = DoubleSums
		if loose := pass(strict, whole); loose != nil {
			c.excused = append(c.excused, Exception{Part: c.part.Name, Line: int(loose[0].Byte), Reason: Single})
		}
	}
	return err
}

// compareBinary takes a file that begins with a line of text, as VTK's do, in sections: its numbers begin anew
// after each such line. It stops when it has found too many spots.
func (c *comparer) compareBinary(a, b *reader, whole overview) []spot {
	const longestTitle = 256
	hasTitles, isFirst := titleLength(a.ahead(blockSize), 1) > 0, true
	m := blockComparer{overview: whole, rules: a.rules, part: c.part.Name, smallest: math.Inf(1)}
	for offset := int64(0); len(m.spots) <= mostCells; {
		first, second := a.ahead(blockSize+longestTitle), b.ahead(blockSize+longestTitle)
		length, compared, endsSection := blockSize, blockSize+overlap, false
		if hasTitles {
			if end := sectionEnd(first, isFirst); end > 0 {
				length, compared, endsSection = end, end, true
			}
		}
		if x, y := first[:min(len(first), compared)], second[:min(len(second), compared)]; !bytes.Equal(x, y) {
			m.compare(x, y, offset, isFirst)
		} else if m.patch.wantsEqual() {
			m.watchPatch(m.watched, x, y, offset)
		}
		if len(first) < length || len(second) < length {
			break
		}
		a.Discard(length) // it is in the buffer
		b.Discard(length)
		offset, isFirst = offset+int64(length), endsSection
	}
	return m.result()
}

// titleLength returns that of the line of text with which some bytes begin, or 0 if there is none so long.
func titleLength(content []byte, least int) int {
	end := slices.IndexFunc(content[:min(len(content), blockSize)], func(b byte) bool { return b < ' ' || b > '~' })
	if end < least || content[end] != '\n' {
		return 0
	}
	return end + 1
}

// sectionEnd returns where a title ends, or the numbers before one, if that is within a block. Otherwise it is 0.
func sectionEnd(content []byte, isFirst bool) int {
	const shortest, safe = 4, 12 // bytes of numbers can look like a short line
	if length := titleLength(content, shortest); isFirst && length > 0 {
		return length
	}
	for at := 0; at < min(len(content), blockSize); at++ {
		if content[at] == '\n' && titleLength(content[at+1:], safe) > 0 {
			return at + 1
		}
	}
	return 0
}

// blockComparer finds the spots of one file.
type blockComparer struct {
	overview
	rules        Rules
	part         string
	spots        []spot
	mayBeSingles bool // the block, though the file has doubles
	hasFaded     bool // it has had a tiny double that only rounding has changed
	drift        drift
	patch        patch
	watched      floats // how the last block was read that had singles which agreed
	last         floats // how the last block was read that differed
	settled      int64  // the offset up to which all has been judged

	rounded      int     // doubles among other types
	shifted      int     // of those, that lie across words
	likeIntegers int     // of those, whose low halves may be large ones
	smallest     float64 // of their low halves, as an integer
	doubtful     spot    // which that is, if it is an integer indeed

	changed  int // floats that differ at all
	unlikely []unlikely
}

// readingOf returns the floats of a block, by what the file and the sources show too. It also reports whether they
// look like singles in a program that has none.
func (m *blockComparer) readingOf(block []byte, isFirst, isImage bool) (f floats, areIntegers bool) {
	f, isPlain := m.floatsIn(block, isFirst)
	if !isFirst && len(block) < shortBlock && m.last.size > 0 && m.last.fits(block) {
		f, isPlain = m.last, true
	}
	areIntegers = f.size == word && m.rules.Sources.hasNoSingles
	usesSingles := m.rules.hasSingles() || m.rules.Sources.storesSingles
	switch {
	case !isPlain || isImage || areIntegers || titleLength(block, 1) == len(block):
		return floats{order: binary.NativeEndian}, areIntegers
	case f.size == 2*word && usesSingles && f.haveEmptyHalves(block):
		singles := singlesIn(f.order)
		singles.start = f.start % word
		return singles, false
	case f.size == 2*word && m.rules.Sources.hasNoSingles:
		f.tolerance = doubleTolerance // though its halves may look like those
	case f.tolerance == doubleTolerance && m.doubles.size > 0 && m.rules.Sums == SingleSums:
		f.tolerance = singleTolerance // they may be computed from such a sum
	}
	return f, false
}

func (m *blockComparer) compare(a, b []byte, offset int64, isFirst bool) {
	if len(a) != len(b) {
		at := 0
		for at < min(len(a), len(b)) && a[at] == b[at] {
			at++
		}
		d := Difference{Part: m.part, Kind: InBinary, Byte: offset + int64(at)}
		m.spots = append(m.spots, inexcusable(d)...)
		return
	}
	isImage := areSamples(a)
	f, areIntegers := m.readingOf(a, isFirst, isImage)
	m.last = f
	if m.doubles.size > 0 {
		_, noisy := m.doubles.evidence(a)
		m.mayBeSingles = noisy < fewestAlike
	}
	tolerance := cmp.Or(m.rules.Tolerance, doubleTolerance)
	differences, isSure := f.differences(a, b, isFirst, m.rules, m.largest, &m.drift)
	if isSure {
		s, _ := spotAt(a, b, differences[0], f)
		s.Part, s.Kind, s.Byte = m.part, InBinary, offset+int64(differences[0])
		m.spots = append(m.spots, inexcusable(s.Difference)...)
		return
	}
	if f.tolerance == singleTolerance && m.rules.Tolerance == 0 && len(differences) == 0 {
		m.watchPatch(f, a, b, offset)
		m.watched = f
	}
	m.noteMixed(f, a, b, offset, isFirst)
	m.noteUnlikely(f, a, b, offset)
	for _, at := range differences {
		for a[at] == b[at] {
			at++
		}
		if offset+int64(at) < m.settled || len(m.spots) > mostCells {
			continue
		}
		if end, isClose := m.closeDouble(a, b, at, offset); isClose && !isImage {
			m.settled = offset + int64(end)
			continue
		}
		s, end := spotAt(a, b, at, f)
		s.Part, s.Kind, s.Byte = m.part, InBinary, offset+s.Byte
		doublesEnd, integer, isRounded := roundedDouble(a, b, at, tolerance)
		if !isRounded && m.shifted < fewestAlike && isShiftedDouble(a, b, at) {
			doublesEnd, integer, isRounded = at+2*word, math.Inf(1), true
			m.shifted++
		}
		isRounded = isRounded && !isImage && !areIntegers && !f.isAmongDoubles(a, b, at)
		if isRounded {
			end, m.rounded = doublesEnd, m.rounded+1
		} else {
			m.spots = append(m.spots, s)
		}
		if isRounded && integer < smallInteger && integer > 1<<16 {
			m.likeIntegers++
		}
		if isRounded && integer < m.smallest {
			m.smallest, m.doubtful = integer, s
		}
		m.settled = offset + int64(end)
	}
	if len(a) == blockSize+overlap {
		m.settled = max(m.settled, offset+int64(blockSize+f.start))
		if end, isClose := m.closeDouble(a, b, blockSize-1, offset); isClose {
			m.settled = max(m.settled, offset+int64(end))
		}
	}
}

// result takes a low half for an integer if it is smaller than one among so many would be by chance.
func (m *blockComparer) result() []spot {
	m.addUnlikely()
	if m.patch.isProven() {
		return append(m.spots, inexcusable(m.patch.Difference)...)
	}
	if m.rounded > 0 && m.smallest*float64(m.rounded) < smallInteger ||
		m.likeIntegers > fewestAlike+m.rounded/4 {
		return append(m.spots, m.doubtful)
	}
	return m.spots
}
