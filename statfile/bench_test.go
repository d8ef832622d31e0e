package statfile_test

import (
	"bytes"
	"compress/zlib"
	"io"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// BenchmarkDecode sets decoding into the model against compress/zlib merely inflating.
func BenchmarkDecode(b *testing.B) {
	for _, c := range []struct {
		name   string
		target float64
	}{{"heat16-amd64", 150}, {"fast-amd64", 60}, {"wide-amd64", 6}} {
		b.Run(c.name, func(b *testing.B) {
			file := corpus.Named(b, c.name).Bytes(b)
			baseline := corpus.InflateBaseline(b, file)
			b.ReportAllocs()
			for b.Loop() {
				decode(b, file)
			}
			corpus.ReportSpeedup(b, baseline, c.target)
		})
	}
}

// BenchmarkConvert sets decoding and encoding against compress/zlib merely
// writing the same buffers.
func BenchmarkConvert(b *testing.B) {
	file := corpus.Named(b, "heat16-amd64").Bytes(b)
	var out, buffer bytes.Buffer
	convert := func() {
		f := decode(b, file)
		f.Arch = arch(b, "s390x")
		out.Reset()
		corpus.Check(b, statfile.Encode(&out, f))
	}
	convert()
	var baseline time.Duration
	for _, member := range corpus.Members(out.Bytes()) {
		buffer.Reset()
		corpus.Check(b, corpus.Inflate(&buffer, member))
		start, w := time.Now(), zlib.NewWriter(io.Discard)
		w.Write(buffer.Bytes())
		w.Close()
		baseline += time.Since(start)
	}
	b.ReportAllocs()
	for b.Loop() {
		convert()
	}
	corpus.ReportSpeedup(b, baseline, 100)
	b.ReportMetric(float64(out.Len())/float64(len(file)), "size-ratio")
}
