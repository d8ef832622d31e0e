package result

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
	"slices"
)

// A binary file may hold the time of each step, or be a checkpoint that a clock has made a run replace.

// noteWords takes two such files of a pair.
func (e *experiment) noteWords(usual, clocked Part) error {
	const mostOffsets = 1 << 20
	var readers [2]*bufio.Reader
	for i, p := range []Part{usual, clocked} {
		file, err := os.Open(p.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		readers[i] = bufio.NewReaderSize(file, bufferSize)
	}
	var offsets []int64
	var x, y [word]byte
	filled, changed, scaled := 0, 0, 0
	for at := int64(0); ; at += word {
		first, _ := io.ReadFull(readers[0], x[:]) // comparing reports an error
		second, _ := io.ReadFull(readers[1], y[:])
		if first != second {
			return nil
		}
		if first < word {
			break
		}
		if x != y {
			changed++
			if e.isScaledWord(x, y) {
				scaled++
			}
			offsets = append(offsets[:min(len(offsets), mostOffsets)], at)
		}
		if x != y || x != [word]byte{} {
			filled++
		}
	}
	e.hasOnlyTimes[usual.Name] = 5*scaled > 2*changed // a double has two words
	if !e.isTrusted {
		return nil
	}
	const share, fewest = 0.75, 256 // a table of times and results has less
	e.contents[usual.Name] = changed > fewest && !e.hasOnlyTimes[usual.Name] &&
		float64(changed) > share*float64(filled)
	if changed <= mostOffsets {
		e.offsets[usual.Name] = offsets
	}
	return nil
}

// isScaledWord reports whether two are the high halves of doubles, or singles, that differ as the clocks did.
func (e *experiment) isScaledWord(usual, clocked [word]byte) bool {
	const bias, reach, least = 1023, 140, 4 // of exponents
	x, y := int(binary.NativeEndian.Uint32(usual[:])>>20), int(binary.NativeEndian.Uint32(clocked[:])>>20)
	if e.Rate < 1 {
		x, y = y, x
	}
	return x > bias-reach && y < bias+reach && y-x >= least
}

// masked reads a file as if it had the words of another at some offsets.
type masked struct {
	own, other io.ReaderAt
	offsets    []int64
}

// ReadAt implements io.ReaderAt.
func (m masked) ReadAt(block []byte, start int64) (int, error) {
	length, err := m.own.ReadAt(block, start)
	end := start + int64(length)
	i, _ := slices.BinarySearch(m.offsets, start-word+1)
	if i == len(m.offsets) || m.offsets[i] >= end {
		return length, err
	}
	others := slices.Clone(block[:length])
	m.other.ReadAt(others, start) // if that is shorter, they differ anyway
	for ; i < len(m.offsets) && m.offsets[i] < end; i++ {
		from, to := max(m.offsets[i], start)-start, min(m.offsets[i]+word, end)-start
		copy(block[from:to], others[from:to])
	}
	return length, err
}
