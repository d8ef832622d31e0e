package corpus

import (
	"bytes"
	"slices"

	"github.com/dvmstat/dvmstat/layout"
)

// Field returns the bytes of a named field of the record that b starts with.
func Field(b []byte, r layout.Record, name string) []byte {
	fields := r.Fields()
	return fields[slices.IndexFunc(fields, func(f layout.Field) bool { return f.Name == name })].In(b)
}

// Buffers returns the uncompressed buffers of a valid gz+ file.
func Buffers(file []byte) (buffers [][]byte) {
	for _, m := range Members(file) {
		var b bytes.Buffer
		Inflate(&b, m)
		buffers = append(buffers, b.Bytes())
	}
	return buffers
}
