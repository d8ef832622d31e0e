package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

func TestDiffExitsAsDiffDoes(t *testing.T) {
	path, f := corpus.Path(t, "heat-s390x"), corpus.Load(t, "heat-s390x")
	f.Arch = corpus.Must(layout.ParseArch("i386"))(t)
	clitest.Contains(t, statdump.Pipe(corpus.Encode(t, f), "diff", path, "-").Want(t, 0).Stdout,
		"The architecture differs, which does not count: s390x → i386", "The addresses differ",
		"The records of 4 processes are the same.")

	for _, p := range f.Processes[1:] {
		p.Intervals[0].EndLine = 99
	}
	edited := corpus.Encode(t, f)
	output := statdump.Pipe(edited, "diff", "--limit", "1", "-", path).Want(t, 1).Stdout
	clitest.Contains(t, output, "rank 1, interval 0 (heat.fdv:10), nline_end: 99 →", "and 2 more", "differ in 3 places")
	clitest.Lacks(t, output, "rank 2")
	clitest.Contains(t, statdump.Pipe(edited, "diff", "--json", "-", path).Want(t, 1).Stdout, `"count":3`,
		`{"rank":3,"interval":0,"record":"interval 0 (heat.fdv:10)","field":"nline_end","a":"99"`)

	cut := corpus.Named(t, "heat-s390x").Bytes(t)[:14000]
	statdump.Pipe(cut, "diff", path, "-").Want(t, 2, "standard input: rank 3", "statdump bytes")
	clitest.Contains(t, statdump.Pipe(cut, "diff", "--salvage", path, "-").Want(t, 1, "missing: rank 3").Stdout,
		"rank 3: present → absent")
	statdump.Run("diff", path, "missing").Want(t, 2, "missing: ")
	statdump.Run("diff", path).Want(t, 2, "B is missing")
	statdump.Pipe(edited, "diff", "-", "-").Want(t, 2, "only once")
	statdump.Run("diff", "--max-memory", "2K", path, path).Want(t, 2, "the 2 KiB allowed", "try --max-memory")
}

// BenchmarkDiff sets the command against merely decoding both files, a process at a time. The
// second file has the same records on another architecture, or differs in every time.
func BenchmarkDiff(b *testing.B) {
	for name, shape := range map[string]corpus.Shape{
		"sparse": {Ranks: 256}, "dense": corpus.Dense(16), "long": {Ranks: 4, Events: 1_000_000},
	} {
		first := filepath.Join(b.TempDir(), "first")
		corpus.Check(b, shape.Write(first, corpus.Load(b, "heat-amd64")))
		f := corpus.Must(statfile.ReadFile(first))(b)
		f.Arch = corpus.Must(layout.ParseArch("s390x"))(b)
		converted := corpus.Save(b, f)
		f = corpus.Must(statfile.ReadFile(first))(b)
		f.Processes = append(f.Processes[1:], f.Processes[0])
		for kind, second := range map[string]string{"same": first, "converted": converted, "other": corpus.Save(b, f)} {
			b.Run(name+"-"+kind, func(b *testing.B) {
				var baseline, ours time.Duration
				for b.Loop() {
					baseline += timeDecoding(b, first) + timeDecoding(b, second)
					start := time.Now()
					if statdump.Run("diff", first, second).Code == 2 {
						b.Fatal("diff failed")
					}
					ours += time.Since(start)
				}
				b.ReportMetric(float64(ours)/float64(baseline), "x-time")
				b.ReportMetric(2.5, "x-target")
			})
		}
	}
}

func timeDecoding(b *testing.B, path string) time.Duration {
	start, file := time.Now(), corpus.Must(os.Open(path))(b)
	defer file.Close()
	r, err := statfile.ReadOptions{ReuseEvents: true}.NewReader(file)
	for err == nil {
		_, err = r.Next()
	}
	if err != io.EOF {
		b.Fatal(err)
	}
	return time.Since(start)
}
