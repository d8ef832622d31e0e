package clitest

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// Time returns how long a command line takes. It must succeed, and its output is dropped.
func (p Program) Time(b *testing.B, args ...string) time.Duration {
	var stderr strings.Builder
	start := time.Now()
	Result{Code: p(args, nil, io.Discard, &stderr), Stderr: stderr.String()}.Want(b, 0)
	return time.Since(start)
}

// Growth reports how many times longer a command line takes on ten times the
// "records", or the intervals as "siblings" or in a "chain". The argument IN stands for the file.
func (p Program) Growth(b *testing.B, shape string, args ...string) {
	const target = 12
	build := map[string]func(n int) *statfile.File{
		"records":  func(n int) *statfile.File { return corpus.Tangle(4, 10*n) },
		"siblings": func(n int) *statfile.File { return corpus.Tree(4, n, corpus.Siblings) },
		"chain":    func(n int) *statfile.File { return corpus.Tree(4, n, corpus.Chain) },
	}[shape]
	with := func(n int) []string {
		line := slices.Clone(args)
		line[slices.Index(line, "IN")] = corpus.Save(b, build(n))
		return line
	}
	small, large := with(3000), with(30000)
	var baseline, grown time.Duration
	for b.Loop() {
		baseline += p.Time(b, small...)
		grown += p.Time(b, large...)
	}
	b.ReportMetric(float64(grown)/float64(baseline), "x-time")
	b.ReportMetric(target, "x-target")
}
