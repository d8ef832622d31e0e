package fuzz

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io"
	"slices"
	"testing"

	"github.com/dvmstat/dvmstat/internal/base/sparsez"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// FuzzInflate holds the inflater to compress/zlib: same bytes, same verdict.
func FuzzInflate(f *testing.F) {
	data := slices.Concat([]byte("head, head, head"), make([]byte, 300_000), []byte("stale"),
		bytes.Repeat([]byte{7}, 200_000))
	for _, level := range []int{1, 6} {
		f.Add(corpus.Deflate(data, level))
	}
	table := slices.Concat(make([]byte, 9000), bytes.Repeat([]byte("a blank record"), 700), []byte("data"))
	f.Add(corpus.Deflate(bytes.Repeat(table, 9), zlib.DefaultCompression))
	f.Add(corpus.Deflate(data[:50], zlib.NoCompression))
	f.Add(corpus.Deflate(data[:5000], zlib.HuffmanOnly))
	f.Add(corpus.Members(corpus.Named(f, "aborted-amd64").Bytes(f))[0])
	f.Add(corpus.Members(corpus.Named(f, "accel-ppc32").Bytes(f))[0])
	f.Add([]byte("\x78\x9c\x4b\x4c\x4a\x4e\x44\x42\x00\x1d\xe0\x04\x99")) // a fixed block
	f.Add([]byte("\x78\x20\x00\x00\x00\x01\x03\x00\x00\x00\x00\x01"))     // the empty dictionary

	z := new(sparsez.Reader)
	f.Fuzz(func(t *testing.T, stream []byte) {
		if len(stream) > 8<<10 {
			t.Skip("it could inflate to more than is quick")
		}
		compare := func() (want []byte, unread int, wantErr error) {
			src := bytes.NewReader(stream)
			r, wantErr := zlib.NewReader(src)
			if wantErr == nil {
				want, wantErr = io.ReadAll(r)
			}
			z.Reset(bytes.NewReader(stream))
			got, err := io.ReadAll(z)
			if (err == nil) != (wantErr == nil) ||
				errors.Is(err, sparsez.ErrChecksum) != (wantErr == zlib.ErrChecksum) {
				t.Fatalf("verdict %v, but zlib's is %v", err, wantErr)
			}
			// At a cut, zlib may stop a few tokens earlier.
			if !bytes.HasPrefix(got, want) || wantErr != io.ErrUnexpectedEOF && len(got) != len(want) {
				t.Fatalf("%d bytes differ from zlib's %d (%v)", len(got), len(want), wantErr)
			}
			if err == nil && z.Consumed() != int64(len(stream)-src.Len()) {
				t.Fatalf("consumed %d bytes, zlib %d", z.Consumed(), len(stream)-src.Len())
			}
			return want, src.Len(), wantErr
		}
		// Mending the checksum turns many mutants into valid streams.
		if want, unread, err := compare(); err == zlib.ErrChecksum {
			stream = bytes.Clone(stream)
			binary.BigEndian.PutUint32(stream[len(stream)-unread-4:], adler32.Checksum(want))
			compare()
		}
	})
}
