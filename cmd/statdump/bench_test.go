package main

import (
	"io"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// BenchmarkReport goes from a file to the finished report of dvm pa.
func BenchmarkReport(b *testing.B) {
	for name, target := range map[string]float64{"heat16-amd64": 100, "wide-amd64": 4, "himeno": 4} {
		b.Run(name, func(b *testing.B) {
			file := corpus.Named(b, name)
			baseline := corpus.InflateBaseline(b, file.Bytes(b))
			for b.Loop() {
				report(b, file.Path)
			}
			corpus.ReportSpeedup(b, baseline, target)
		})
	}
}

// BenchmarkGrowth reports how many times longer the report takes on ten times the data.
func BenchmarkGrowth(b *testing.B) {
	const target = 12
	for name, build := range map[string]func(n int) *statfile.File{
		"records":  func(n int) *statfile.File { return corpus.Tangle(4, 10*n) },
		"siblings": func(n int) *statfile.File { return corpus.Tree(4, n, corpus.Siblings) },
		"chain":    func(n int) *statfile.File { return corpus.Tree(4, n, corpus.Chain) },
	} {
		b.Run(name, func(b *testing.B) {
			small, large := corpus.Save(b, build(3000)), corpus.Save(b, build(30000))
			var baseline, grown time.Duration
			for b.Loop() {
				baseline += report(b, small)
				grown += report(b, large)
			}
			b.ReportMetric(float64(grown)/float64(baseline), "x-time")
			b.ReportMetric(target, "x-target")
		})
	}
}

func report(b *testing.B, path string) time.Duration {
	start := time.Now()
	if code := run([]string{"pa", path, "-"}, nil, io.Discard, io.Discard); code != 0 {
		b.Fatal("exit code", code)
	}
	return time.Since(start)
}
