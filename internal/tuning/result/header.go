package result

import (
	"bytes"
	"io"
)

// A binary file may begin with lines of text, which may hold times and results as any others do.

// headerOf returns those lines.
func headerOf(file io.ReaderAt) []byte {
	const longest, shortestFirst = 4 << 10, 8
	beginning := make([]byte, longest)
	filled, _ := file.ReadAt(beginning, 0) // comparing reports an error
	end := titleLength(beginning[:filled], shortestFirst)
	for length := end; length > 0; end += length {
		length = titleLength(beginning[end:filled], word)
	}
	return beginning[:end]
}

// compareHeaders returns the second file as if it had the first one's.
func (c *comparer) compareHeaders(first, second io.ReaderAt) io.ReaderAt {
	own, other := headerOf(first), headerOf(second)
	if bytes.Equal(own, other) || bytes.Count(own, []byte{'\n'}) != bytes.Count(other, []byte{'\n'}) {
		return second
	}
	c.scales, c.learnt = scales{}, 0
	c.compareText(newReader(bytes.NewReader(own), c.part, c.rules), newReader(bytes.NewReader(other), c.part, c.rules))
	return spliced{header: own, file: second, skipped: int64(len(other))}
}

// spliced reads a file with another beginning.
type spliced struct {
	header  []byte
	file    io.ReaderAt
	skipped int64
}

// ReadAt implements io.ReaderAt.
func (s spliced) ReadAt(block []byte, start int64) (int, error) {
	length := int64(len(s.header))
	copied := copy(block, s.header[min(start, length):])
	rest, err := s.file.ReadAt(block[copied:], max(start-length, 0)+s.skipped)
	return copied + rest, err
}
