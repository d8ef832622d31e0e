package result

import (
	"bufio"
	"io"
	"os"
	"slices"
)

// A binary file may hold the time of each step, or be a checkpoint that a clock has made a run replace.

// noteWords takes two such files, between which nothing but the clocks has changed.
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
	filled, changed := 0, 0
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
			offsets = append(offsets[:min(len(offsets), mostOffsets)], at)
		}
		if x != y || x != [word]byte{} {
			filled++
		}
	}
	const share, fewest = 0.75, 256 // a table of times and results has less
	e.contents[usual.Name] = changed > fewest && float64(changed) > share*float64(filled)
	if changed <= mostOffsets {
		e.offsets[usual.Name] = offsets
	}
	return nil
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
