package sparsez

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"hash/adler32"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/iotest"
)

// sparseData mixes noise, text, short patterns and long runs.
func sparseData(r *rand.Rand, pieces int) []byte {
	var data []byte
	for range pieces {
		switch r.IntN(5) {
		case 0:
			for range r.IntN(3000) {
				data = append(data, byte(r.ExpFloat64()*12)) // skewed, for long code words
			}
		case 1:
			data = append(data, bytes.Repeat([]byte("0123456789abcdef")[:1+r.IntN(15)], r.IntN(900))...)
		case 2:
			data = append(data, bytes.Repeat([]byte{byte(r.Uint32())}, r.IntN(250_000))...)
		default:
			data = append(data, make([]byte, r.IntN(400_000))...)
		}
	}
	return data
}

func compress(data []byte, level int) []byte {
	var b bytes.Buffer
	w, _ := zlib.NewWriterLevel(&b, level)
	w.Write(data[:len(data)/2])
	w.Flush()
	w.Write(data[len(data)/2:])
	w.Close()
	return b.Bytes()
}

func inflate(src io.Reader) ([]byte, error) {
	z := new(Reader)
	z.Reset(src)
	return io.ReadAll(z)
}

func inflateWithZlib(stream []byte) ([]byte, error) {
	z, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(z)
}

func TestReaderInflatesEveryLevel(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for level := zlib.HuffmanOnly; level <= zlib.BestCompression; level++ {
		data := sparseData(r, 12)
		stream := compress(data, level)
		for _, src := range []io.Reader{bytes.NewReader(stream), iotest.OneByteReader(bytes.NewReader(stream))} {
			if got, err := inflate(src); err != nil || !bytes.Equal(got, data) {
				t.Fatalf("level %d: %d bytes, want %d; error %v", level, len(got), len(data), err)
			}
		}
	}
}

func TestPeekAndDiscardKeepTheirPlace(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	z := new(Reader)
	for range 20 {
		data := sparseData(r, 10)
		stream := compress(data, 1+r.IntN(6))
		z.Reset(bytes.NewReader(append(stream, "trailing"...)))
		for len(data) > 0 {
			n := min(len(data), r.IntN(MaxPeek+1))
			if got, err := z.Peek(n); err != nil || !bytes.Equal(got, data[:n]) {
				t.Fatalf("Peek(%d) is wrong %d bytes before the end: %v", n, len(data), err)
			}
			n = min(len(data), r.IntN(1<<r.IntN(19)))
			if got, err := z.Discard(n); got != n || err != nil {
				t.Fatalf("Discard(%d) = %d, %v", n, got, err)
			}
			data = data[n:]
		}
		if n, err := z.Discard(1); n != 0 || err != io.EOF || z.Consumed() != int64(len(stream)) {
			t.Fatalf("at the end: %d, %v after %d of %d bytes", n, err, z.Consumed(), len(stream))
		}
	}
}

func TestDamageGetsZlibsVerdict(t *testing.T) {
	data := append(append([]byte("some text, some text, and more text"), make([]byte, 150_000)...), "the end"...)
	stream := compress(data, zlib.DefaultCompression)
	for n := range stream {
		if _, err := inflate(bytes.NewReader(stream[:n])); err != io.ErrUnexpectedEOF {
			t.Fatalf("cut at %d: %v", n, err)
		}
		damaged := bytes.Clone(stream)
		damaged[n] ^= 1 << (n % 8)
		want, wantErr := inflateWithZlib(damaged)
		got, err := inflate(bytes.NewReader(damaged))
		if (err == nil) != (wantErr == nil) || errors.Is(err, ErrChecksum) != errors.Is(wantErr, zlib.ErrChecksum) ||
			err == nil && !bytes.Equal(got, want) {
			t.Fatalf("byte %d changed: %v, but zlib says %v", n, err, wantErr)
		}
	}
}

func TestAdlerMatchesTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, data := range [][]byte{nil, bytes.Repeat([]byte{0xff}, 300_001), sparseData(r, 8)} {
		a := newAdler()
		a.add(data)
		a.addRun(0xfe, 400_003)
		if want := adler32.Checksum(append(data, bytes.Repeat([]byte{0xfe}, 400_003)...)); a.sum() != want {
			t.Errorf("%d bytes: %08x, want %08x", len(data), a.sum(), want)
		}
	}
}

func TestDeflaterWritesStandardStreams(t *testing.T) {
	var (
		d      Deflater
		joiner GzipJoiner
		joined bytes.Buffer
		all    []byte
	)
	for _, gap := range []int{
		0, 1, shortestRun - 1, shortestRun, 258*100 + 1, 258 * 101, 258*102 + 2, 258*103 + 9, 1_000_000,
	} {
		d.Reset()
		d.Add([]byte("head, head"))
		d.AddZeros(int64(gap))
		d.Add([]byte("head, tail"))
		segment := d.Finish()
		want := append(append([]byte("head, head"), make([]byte, gap)...), "head, tail"...)
		all = append(all, want...)

		var stream bytes.Buffer
		if err := errors.Join(segment.WriteZlib(&stream), joiner.Append(&joined, segment)); err != nil {
			t.Fatal(err)
		}
		if got, err := inflateWithZlib(stream.Bytes()); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("gap of %d: %d bytes, %v", gap, len(got), err)
		}
		if stream.Len() != segment.ZlibSize() || stream.Len() > 100+gap/1000 {
			t.Errorf("gap of %d takes %d bytes; ZlibSize says %d", gap, stream.Len(), segment.ZlibSize())
		}
	}
	if err := joiner.Finish(&joined); err != nil {
		t.Fatal(err)
	}
	z, err := gzip.NewReader(&joined)
	if err != nil {
		t.Fatal(err)
	}
	z.Multistream(false)
	if got, err := io.ReadAll(z); err != nil || !bytes.Equal(got, all) {
		t.Fatalf("gzip: %d bytes, want %d; %v", len(got), len(all), err)
	}
}

// randomRecords draws each byte anew now and then, and otherwise takes it from one of the last records.
func randomRecords(random *rand.Rand, shape Records, count int) []byte {
	size, odds := shape.Key+shape.Stamp, 1+random.IntN(30)
	records := make([]byte, size*count)
	for record := 1; record < count; record++ {
		model := records[size*(record-1-random.IntN(min(record, 6))):]
		for i := range size {
			records[size*record+i] = model[i]
			if random.IntN(odds) == 0 {
				records[size*record+i] = byte(random.IntN(4))
			}
		}
	}
	return records
}

// Records of every shape that the matcher treats apart, in random order and across its window's slides.
func TestDeflaterKeepsRandomRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var d Deflater
	for range 40 {
		var want []byte
		d.Reset()
		for range random.IntN(400) {
			piece := make([]byte, 1+random.IntN(80))
			for i := range piece {
				piece[i] = byte(random.IntN(4) << random.IntN(7))
			}
			switch count := random.IntN(1 << random.IntN(11)); random.IntN(5) {
			case 4:
				shape := Records{Key: 10 + random.IntN(15), Stamp: 4 << random.IntN(2)}
				piece = randomRecords(random, shape, count)
				d.AddRecords(piece, shape)
			case 0:
				d.AddRepeats(piece, count)
				piece = bytes.Repeat(piece, count)
			case 1:
				piece = make([]byte, count<<random.IntN(8))
				d.AddZeros(int64(len(piece)))
			case 2:
				from := len(want) - random.IntN(min(len(want), 40_000)+1)
				piece = slices.Concat(want[from:min(from+count, len(want))], piece[:1])
				fallthrough
			default:
				d.Add(piece)
			}
			want = append(want, piece...)
		}
		var stream bytes.Buffer
		d.Finish().WriteZlib(&stream)
		r, err := zlib.NewReader(&stream)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%d bytes came back as %d others, with %v", len(want), len(got), err)
		}
	}
}
