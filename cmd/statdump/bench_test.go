package main

import (
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// BenchmarkReport goes from a file to the finished report of dvm pa.
func BenchmarkReport(b *testing.B) {
	for name, target := range map[string]float64{"heat16-amd64": 100, "wide-amd64": 4, "himeno": 4} {
		b.Run(name, func(b *testing.B) {
			file := corpus.Named(b, name)
			baseline := corpus.InflateBaseline(b, file.Bytes(b))
			for b.Loop() {
				statdump.Time(b, "pa", file.Path, "-")
			}
			corpus.ReportSpeedup(b, baseline, target)
		})
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []string{"records", "siblings", "chain"} {
		b.Run(shape, func(b *testing.B) { statdump.Growth(b, shape, "pa", "IN", "-") })
	}
}
