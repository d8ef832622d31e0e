package main

import (
	"io"
	"testing"

	"github.com/dvmstat/dvmstat/internal/corpus"
)

// BenchmarkReport goes from a file to the finished report of dvm pa.
func BenchmarkReport(b *testing.B) {
	for name, target := range map[string]float64{"heat16-amd64": 100, "wide-amd64": 4, "himeno": 4} {
		b.Run(name, func(b *testing.B) {
			file := corpus.Named(b, name)
			baseline := corpus.InflateBaseline(b, file.Bytes(b))
			for b.Loop() {
				if code := run([]string{"pa", file.Path, "-"}, nil, io.Discard, io.Discard); code != 0 {
					b.Fatal("exit code", code)
				}
			}
			corpus.ReportSpeedup(b, baseline, target)
		})
	}
}
