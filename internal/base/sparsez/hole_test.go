package sparsez

import (
	"bytes"
	"compress/zlib"
	"io"
	"math/rand/v2"
	"testing"
)

// tables mixes series of one record with noise, and with copies of parts of both.
func tables(r *rand.Rand, size int) (data []byte) {
	noise := func(n int) []byte {
		b := make([]byte, n)
		for i := range b {
			b[i] = byte(r.Uint32())
		}
		return b
	}
	for len(data) < size {
		switch r.IntN(4) {
		case 0:
			data = append(data, make([]byte, r.IntN(12_000))...)
		case 1:
			record := noise([]int{1, 12, 60, 60, 200, 3000}[r.IntN(6)])
			data = append(data, bytes.Repeat(record, r.IntN(30_000)/len(record))...)
		case 2:
			from := len(data) - r.IntN(min(len(data), windowSize)+1)
			data = append(data, data[from:min(from+r.IntN(1<<r.IntN(12)), len(data))]...)
		default:
			data = append(data, noise(r.IntN(40))...)
		}
	}
	return data
}

// stale returns a Reader whose output has nothing right by chance.
func stale(stream []byte) *Reader {
	z := new(Reader)
	for i := range z.out {
		z.out[i] = 0xa5
	}
	z.Reset(bytes.NewReader(stream))
	return z
}

func TestHolesReadLikeTheBytesTheyStandFor(t *testing.T) {
	r, told := rand.New(rand.NewPCG(7, 8)), 0
	for round := range 30 {
		data := tables(r, 600_000)
		z := stale(compress(data, 1+round%9))
		for at := 0; at < len(data); {
			period := []int{1, 24, 60, 200}[r.IntN(4)]
			plain, repeated := z.Repeats(period)
			from := at + plain
			if repeated > 0 && !bytes.Equal(data[from:from+repeated], data[from-period:][:repeated]) {
				t.Fatalf("round %d: %d bytes at %d do not repeat with a period of %d", round, repeated, from, period)
			}
			told += repeated
			n := min(len(data)-at, r.IntN(1<<r.IntN(15)))
			if got, err := z.Peek(n); err != nil || !bytes.Equal(got, data[at:at+n]) {
				t.Fatalf("round %d: Peek(%d) is wrong at %d: %v", round, n, at, err)
			}
			n, _ = z.Discard(r.IntN(1 << r.IntN(14)))
			at += n
		}
		if _, err := z.Discard(1); err != io.EOF {
			t.Fatalf("round %d ends with %v", round, err)
		}
	}
	if told == 0 {
		t.Error("no bytes were said to repeat")
	}
}

func TestBlankTablesAreNotWritten(t *testing.T) {
	const record = "a blank record has marks, which make it other than zeros: -1"
	var data []byte
	for i := range 4 {
		data = append(data, make([]byte, 18_000)...)
		data = append(data, bytes.Repeat([]byte(record), 176)...)
		data = append(data, byte(i))
	}
	z := stale(compress(data, zlib.DefaultCompression))
	if n, err := z.Discard(len(data) + 1); n != len(data) || err != io.EOF {
		t.Fatalf("%d of %d bytes, and %v", n, len(data), err)
	}
	if written := len(data) - bytes.Count(z.out[:len(data)], []byte{0xa5}); written > len(data)/10 {
		t.Errorf("%d of %d bytes were written", written, len(data))
	}
}
