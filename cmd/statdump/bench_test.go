package main

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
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

// BenchmarkSmallFile sets the whole command against an empty Go program that writes and syncs as much.
func BenchmarkSmallFile(b *testing.B) {
	const empty = `package main
import "os"
func main() { f, _ := os.Create(os.Args[1]); f.Write(make([]byte, 55<<10)); f.Sync(); f.Close() }`
	bin, dir := clitest.Build(b, "CGO_ENABLED=0"), corpus.Folder(b, map[string][]byte{"empty.go": []byte(empty)})
	clitest.Exec(b, dir, nil, "go", "build", "empty.go").Want(b, 0)
	timed := func(program string, args ...string) time.Duration {
		start := time.Now()
		corpus.Check(b, exec.Command(program, args...).Run())
		return time.Since(start)
	}
	var baseline, ours time.Duration
	for b.Loop() {
		baseline += timed(filepath.Join(dir, "empty"), filepath.Join(dir, "zeros"))
		ours += timed(filepath.Join(bin, "statdump"), "pa", corpus.Path(b, "heat-amd64"), filepath.Join(dir, "report"))
	}
	b.ReportMetric(float64(ours)/float64(baseline), "x-time")
	b.ReportMetric(2.5, "x-target")
}
