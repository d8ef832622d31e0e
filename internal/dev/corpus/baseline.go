package corpus

import (
	"io"
	"testing"
	"time"
)

// InflateBaseline returns the time that compress/zlib takes merely to inflate a gz+ file.
func InflateBaseline(b *testing.B, file []byte) time.Duration {
	start := time.Now()
	Check(b, Inflate(io.Discard, Members(file)...))
	return time.Since(start)
}

// ReportSpeedup reports, after a b.Loop, how many times faster than baseline one
// round was, beside the target.
func ReportSpeedup(b *testing.B, baseline time.Duration, target float64) {
	b.ReportMetric(float64(baseline)*float64(b.N)/float64(b.Elapsed()), "x-faster")
	b.ReportMetric(target, "x-target")
}
