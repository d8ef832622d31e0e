package result

import (
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
)

// BenchmarkGigabyte compares two outputs that differ only in their last line. It reports its time over that of
// reading both, and all that it allocates as a share of the 64 MiB allowed.
func BenchmarkGigabyte(b *testing.B) {
	const size, allowed = 1 << 30, 64 << 20
	runs, block := runsOf(b, "", ""), strings.Repeat("u 12345 1.234567e+02 7.654321e-03\n", 1<<15)
	for i, run := range runs {
		file := corpus.Must(os.OpenFile(run.Parts[0].Path, os.O_WRONLY, 0))(b)
		for range size / len(block) {
			corpus.Must(file.WriteString(block))(b)
		}
		corpus.Must(file.WriteString([]string{"time 4.00", "time 4.04"}[i]))(b)
		corpus.Check(b, file.Close())
	}
	var reading, comparing time.Duration
	var before, after runtime.MemStats
	for b.Loop() {
		begun := time.Now()
		for _, run := range runs {
			file := corpus.Must(os.Open(run.Parts[0].Path))(b)
			corpus.Must(io.CopyBuffer(struct{ io.Writer }{io.Discard}, struct{ io.Reader }{file},
				make([]byte, 1<<20)))(b)
			file.Close()
		}
		reading += time.Since(begun)
		runtime.ReadMemStats(&before)
		begun = time.Now()
		if report := judged(b, Rules{}, runs); len(report.Exceptions) != 1 {
			b.Fatal(report)
		}
		comparing += time.Since(begun)
		runtime.ReadMemStats(&after)
	}
	b.ReportMetric(float64(comparing)/float64(reading), "x-reading")
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/allowed, "x-allowed-memory")
}
