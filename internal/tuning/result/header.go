package result

import (
	"bytes"
	"io"

	"github.com/dvmstat/dvmstat/internal/base/text"
)

// A binary file may begin with lines of text, which may hold times and results as any others do.

// headerOf returns those lines.
func headerOf(file io.ReaderAt) []byte {
	const longest, shortest = 4 << 10, 8
	beginning := make([]byte, longest)
	filled, _ := file.ReadAt(beginning, 0) // comparing reports an error
	header := headerLines().Find(beginning[:filled])
	if len(header) < shortest {
		return nil
	}
	return header
}

// headerLines takes a short one, such as the P5 of an image, only as the first.
var headerLines = text.Pattern(`\A[\t\pL\pN\pP -~]{2,}\r?\n([\t\pL\pN\pP -~]{4,}\r?\n)*`)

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
