package sparsez_test

import (
	"bytes"
	"compress/zlib"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	fast "github.com/klauspost/compress/zlib"

	"github.com/dvmstat/dvmstat/internal/base/sparsez"
	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// withoutGap returns the first buffer of a run without the zeros between its intervals and its records.
func withoutGap(b *testing.B, shape corpus.Shape) []byte {
	path := filepath.Join(b.TempDir(), "run")
	corpus.Check(b, shape.Write(path, corpus.Load(b, "heat-amd64")))
	buffer := corpus.Buffers(corpus.Must(os.ReadFile(path))(b))[0]
	head, tail, _ := bytes.Cut(buffer, make([]byte, 1<<20))
	return slices.Concat(head, bytes.TrimLeft(tail, "\x00"))
}

// BenchmarkInflate reports how many times faster than each other inflater ours is, on what
// is not the gap. libdeflate is the limit; its program's start-up is taken off.
func BenchmarkInflate(b *testing.B) {
	const copies = 8
	for name, shape := range map[string]corpus.Shape{"dense": corpus.Dense(2), "long": {Ranks: 2, Events: 500_000}} {
		b.Run(name, func(b *testing.B) {
			data := withoutGap(b, shape)
			packed, gunzip := corpus.Deflate(data, zlib.DefaultCompression), clitest.Need(b, "libdeflate-gunzip")
			many := corpus.Stored(b, "a.gz", bytes.Repeat(corpus.Gzip(data), copies))
			none := corpus.Stored(b, "a.gz", corpus.Gzip(nil))
			timed := func(work func() error) time.Duration {
				start := time.Now()
				corpus.Check(b, work())
				return time.Since(start)
			}
			drain := func(r io.ReadCloser, err error) error {
				if err == nil {
					_, err = io.Copy(io.Discard, r)
				}
				return err
			}
			var ours, standard, klauspost, limit time.Duration
			z := new(sparsez.Reader)
			for b.Loop() {
				ours += timed(func() error {
					z.Reset(bytes.NewReader(packed))
					_, err := z.Discard(len(data))
					return err
				})
				standard += timed(func() error { return drain(zlib.NewReader(bytes.NewReader(packed))) })
				klauspost += timed(func() error { return drain(fast.NewReader(bytes.NewReader(packed))) })
				limit += (timed(exec.Command(gunzip, "-t", many).Run) - timed(exec.Command(gunzip, "-t", none).Run)) /
					copies
			}
			b.ReportMetric(float64(standard)/float64(ours), "x-zlib")
			b.ReportMetric(float64(klauspost)/float64(ours), "x-klauspost")
			b.ReportMetric(float64(limit)/float64(ours), "x-libdeflate")
		})
	}
}

// BenchmarkTinyBlocks reports the time of blocks that hold nothing, over that of compress/zlib.
func BenchmarkTinyBlocks(b *testing.B) {
	const header, fourBlocks, end = "\x78\x9c", "\x02\x08\x20\x80\x00", "\x03\x00\x00\x00\x00\x01"
	stream, z := []byte(header+strings.Repeat(fourBlocks, 100_000)+end), new(sparsez.Reader)
	var ours, standard time.Duration
	for b.Loop() {
		start := time.Now()
		z.Reset(bytes.NewReader(stream))
		corpus.Must(io.ReadAll(z))(b)
		middle := time.Now()
		corpus.Check(b, corpus.Inflate(io.Discard, stream))
		ours, standard = ours+middle.Sub(start), standard+time.Since(middle)
	}
	b.ReportMetric(float64(ours)/float64(standard), "x-time")
}
