package corpus

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"strconv"
)

// The functions here take a gz+ file apart and put one together with the standard
// library alone, as a check on the codec and a baseline for it.

// Members returns the zlib streams of a valid gz+ file.
func Members(file []byte) (members [][]byte) {
	number := func() int {
		digits, rest, _ := bytes.Cut(file, []byte{0})
		n, _ := strconv.Atoi(string(digits))
		file = rest
		return n
	}
	number()
	for range number() {
		n := number()
		members, file = append(members, file[:n]), file[n:]
	}
	return members
}

// GzPlus returns a gz+ file of these zlib streams.
func GzPlus(bufferSize int, members ...[]byte) []byte {
	file := fmt.Appendf(nil, "%d\x00%d\x00", bufferSize, len(members))
	for _, m := range members {
		file = append(fmt.Appendf(file, "%010d\x00", len(m)), m...)
	}
	return file
}

// Deflate compresses data with compress/zlib.
func Deflate(data []byte, level int) []byte {
	var b bytes.Buffer
	w, _ := zlib.NewWriterLevel(&b, level)
	w.Write(data)
	w.Close()
	return b.Bytes()
}

// Inflate inflates members to w with compress/zlib.
func Inflate(w io.Writer, members ...[]byte) error {
	for _, m := range members {
		r, err := zlib.NewReader(bytes.NewReader(m))
		if err != nil {
			return err
		}
		if _, err := io.Copy(w, r); err != nil {
			return err
		}
	}
	return nil
}
