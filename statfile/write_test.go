package statfile_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

var containers = []statfile.Container{statfile.GzPlus, statfile.Gzip, statfile.Raw}

func TestEveryFileSurvivesEveryPresetAndContainer(t *testing.T) {
	corpus.Each(t, func(t *testing.T, file corpus.File) {
		want := corpus.Load(t, file.Name)
		if testing.Short() && want.BufferSize > 4<<20 && file.Name != "heat-amd64" {
			t.Skip("too slow for -short")
		}
		for _, preset := range layout.Presets() {
			for _, container := range containers {
				f := *want
				f.Arch, f.Container, f.BufferSize = arch(t, preset), container, 0
				if container == statfile.GzPlus {
					f.BufferSize = 2 * want.BufferSize
				}
				got := decode(t, corpus.Encode(t, &f))
				if got.Arch != f.Arch || got.Container != container || got.Generation != f.Generation ||
					!slices.Equal(got.Grid, f.Grid) {
					t.Fatalf("header %+v, want %+v", got.Header, f.Header)
				}
				wantSameContent(t, want, got)
			}
		}
	})
}

// inflated returns the buffers of a file, back to back, by the standard library.
func inflated(t *testing.T, file []byte, c statfile.Container) io.Reader {
	switch c {
	case statfile.Raw:
		return bytes.NewReader(file)
	case statfile.Gzip:
		return corpus.Must(gzip.NewReader(bytes.NewReader(file)))(t)
	}
	var buffers []io.Reader
	for _, m := range corpus.Members(file) {
		buffers = append(buffers, corpus.Must(zlib.NewReader(bytes.NewReader(m)))(t))
	}
	return io.MultiReader(buffers...)
}

func TestRewriteGivesTheRuntimesOwnBytes(t *testing.T) {
	corpus.Each(t, func(t *testing.T, file corpus.File) {
		f := corpus.Load(t, file.Name)
		if testing.Short() && f.BufferSize > 4<<20 {
			t.Skip("too slow for -short")
		}
		original, rewritten := inflated(t, file.Bytes(t), f.Container), inflated(t, corpus.Encode(t, f), f.Container)
		want, got := make([]byte, min(f.BufferSize, 4<<20)), make([]byte, min(f.BufferSize, 4<<20))
		for piece := 0; ; piece++ {
			n, wantErr := io.ReadFull(original, want)
			m, err := io.ReadFull(rewritten, got)
			if file.Name == "smallbuff-amd64" && n > 0 {
				clearStaleBytes(want, f, f.Processes[piece])
			}
			if err != wantErr || !bytes.Equal(want[:n], got[:m]) {
				t.Fatalf("piece %d differs (%v, %v)", piece, wantErr, err)
			}
			if err != nil {
				return
			}
		}
	})
}

// clearStaleBytes zeroes the gap, and the padding of the last interval's DVMH
// block: synchronization records lay there before that interval took their room.
func clearStaleBytes(buffer []byte, f *statfile.File, p *statfile.Process) {
	syncBytes := len(p.Events) * f.Arch.Sync().Size()
	gap := int(f.BufferUse(p)) - syncBytes
	clear(buffer[gap : len(buffer)-syncBytes])
	name := gap - len(p.Intervals[len(p.Intervals)-1].Source) - 1
	padding := f.Arch.DVMHBlockSize(22) - f.Arch.DVMHBlock().Size() - layout.Devices*22*f.Arch.Metric().Size()
	clear(buffer[name-padding : name])
}

func TestCZlibReadsEachMember(t *testing.T) {
	if exec.Command(clitest.Need(t, "python3"), "-c", "import zlib").Run() != nil {
		t.Skip("needs python3 with zlib")
	}
	const script = `import sys, zlib
z = zlib.decompressobj(47)  # zlib or gzip
data = z.decompress(sys.stdin.buffer.read())
print(len(data), zlib.crc32(data), z.eof, len(z.unused_data))`
	f := corpus.Load(t, "accel-s390x")
	f.BufferSize = 5_000_001
	file := corpus.Encode(t, f)
	buffers := corpus.Buffers(file)
	f.Container = statfile.Gzip
	for i, stream := range append(corpus.Members(file), corpus.Encode(t, f)) {
		want := slices.Concat(buffers...)
		if i < len(buffers) {
			want = buffers[i]
		}
		python := exec.Command("python3", "-c", script)
		python.Stdin = bytes.NewReader(stream)
		got := strings.TrimSpace(string(corpus.Must(python.Output())(t)))
		if got != fmt.Sprint(len(want), crc32.ChecksumIEEE(want), " True 0") {
			t.Errorf("stream %d: C zlib says %s", i, got)
		}
	}
}

func TestOutputIsTheSameOnAnyCoresAndWhenStreamed(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	f := corpus.Load(t, "six-amd64")
	for _, f.Container = range containers {
		var streamed bytes.Buffer
		w := corpus.Must(statfile.NewWriter(&streamed, f.Header, len(f.Processes)))(t)
		for _, p := range f.Processes {
			if w.Close() == nil {
				t.Fatal("closed too early, without an error")
			}
			corpus.Check(t, w.Write(p))
		}
		if w.Write(f.Processes[0]) == nil {
			t.Error("wrote one process too many")
		}
		corpus.Check(t, w.Close())
		for _, cores := range []int{1, 16} {
			runtime.GOMAXPROCS(cores)
			if sha256.Sum256(corpus.Encode(t, f)) != sha256.Sum256(streamed.Bytes()) {
				t.Errorf("%v on %d cores differs from the streamed file", f.Container, cores)
			}
		}
	}
}

func TestLossIsRefusedOrListed(t *testing.T) {
	for _, c := range []struct {
		change func(*statfile.File)
		want   string
	}{
		{func(f *statfile.File) { f.Arch, f.Processes[1].Intervals[2].Sent.Calls = arch(t, "i386"), 1<<32 },
			"rank 1, interval 2 (accel.fdv:8), SendCallCount: 4294967296 does not fit"},
		{func(f *statfile.File) {
			f.Arch = arch(t, "llp64")
			f.Processes[0].Intervals[0].Expr = math.MinInt32 - 1
		}, "valvar"},
		{func(f *statfile.File) { f.Arch.Double = 4 }, "proctime.*binary32"},
		{func(f *statfile.File) { f.Generation = statfile.DVMH21 }, "interval 0.*Page lock host memory"},
		{func(f *statfile.File) { f.Generation = statfile.DVMH25 }, "Kernel executions"},
		{func(f *statfile.File) { f.Generation = statfile.Classic }, "interval 0.*Kernel executions"},
		{func(f *statfile.File) { *f = *corpus.Tree(1, 1, corpus.Chain); f.Processes[0].Threads = 2 }, "threadsAmount"},
		{
			func(f *statfile.File) { f.Processes[0].Intervals[1].Measures[0].Metric = statfile.DVMH25.Metric(7) },
			"Slot 7",
		},
	} {
		f := corpus.Load(t, "accel-amd64")
		c.change(f)
		var out bytes.Buffer
		refusal, ok := errors.AsType[*statfile.LossError](statfile.Encode(&out, f))
		if !ok || !hasInOrder(refusal.Error(), c.want) || out.Len() > 0 {
			t.Fatalf("refusal %v after %d bytes, want %q", refusal, out.Len(), c.want)
		}
		var losses []*statfile.LossError
		corpus.Check(t,
			statfile.WriteOptions{OnLoss: func(l *statfile.LossError) { losses = append(losses, l) }}.Encode(&out, f))
		if got := decode(t, out.Bytes()); !cmp.Equal(losses[0], refusal) || got.Generation != f.Generation {
			t.Errorf("allowed: first loss %v, generation %v", losses[0], got.Generation)
		}
	}
}

func TestGenerationsConvertWithoutLossWhereTheyCan(t *testing.T) {
	want := corpus.Load(t, "classic-ppc32")
	f := corpus.Load(t, "classic-ppc32")
	for _, g := range []statfile.Generation{statfile.DVMH25, statfile.DVMH21, statfile.DVMH22, statfile.Classic} {
		f.Generation, f.BufferSize = g, 0
		f = decode(t, corpus.Encode(t, f))
		wantSameContent(t, want, f)
	}
}

func TestInvalidModelsAreRefusedBeforeAnyByte(t *testing.T) {
	type (
		file    = *statfile.File
		process = *statfile.Process
	)
	for want, change := range map[string]func(file, process){
		"unsupported width":       func(f file, _ process) { f.Arch.Long = 3 },
		"no processes":            func(f file, _ process) { f.Processes = nil },
		"but the buffer size is":  func(f file, _ process) { f.BufferSize = 1000 },
		"the buffer size is 1844": func(f file, _ process) { f.BufferSize = -1 },
		"rank 1: it has no root":  func(f file, _ process) { f.Processes[1] = nil },
		"names: a name holds":     func(_ file, p process) { p.Host = "a\x00b" },
		"length of the names":     func(_ file, p process) { p.Host = strings.Repeat("h", 1<<16) },
		"name of device 0":        func(_ file, p process) { p.Devices[0].Name = strings.Repeat("d", 65) },
		"number of threads":       func(_ file, p process) { p.Threads = 1<<16 + 1 },
		"thread 2 is":             func(_ file, p process) { p.Threads = 2 },
		"interval 1.*dangles":     func(_ file, p process) { p.Intervals[1].FirstChild = 99 },
		"its type is 0":           func(_ file, p process) { p.Intervals[1].Type = 0 },
		"the cell at":             func(_ file, p process) { slices.Reverse(p.Intervals[0].Times) },
		"two measures": func(_ file, p process) {
			p.Intervals[0].Measures[1].Metric = statfile.MetricKernel
		},
		"record 3": func(_ file, p process) { p.Events[3].Interval = 4 },
	} {
		f := corpus.Load(t, "accel-amd64")
		change(f, f.Processes[1])
		var out bytes.Buffer
		err, ok := errors.AsType[*statfile.Error](statfile.Encode(&out, f))
		if !ok || !hasInOrder(err.Error(), want) || out.Len() > 0 {
			t.Errorf("error %v after %d bytes, want %q", err, out.Len(), want)
		}
	}
}

var errFull = errors.New("disk full")

// fullDisk takes that many bytes.
type fullDisk int

func (d *fullDisk) Write(p []byte) (int, error) {
	n := min(len(p), int(*d))
	*d -= fullDisk(n)
	if n < len(p) {
		return n, errFull
	}
	return n, nil
}

func TestWriteFailuresAreReportedAndDestroyNothing(t *testing.T) {
	f := corpus.Load(t, "split-amd64")
	for _, f.Container = range containers {
		size := len(corpus.Encode(t, f))
		for _, room := range []int{0, size / 2, size - 1} {
			disk := fullDisk(room)
			if err := statfile.Encode(&disk, f); !errors.Is(err, errFull) {
				t.Errorf("%v with room for %d of %d bytes: %v", f.Container, room, size, err)
			}
		}
	}

	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	corpus.Check(t, statfile.WriteFile(path, f))
	f.Arch.Double = 4
	if statfile.WriteFile(path, f) == nil {
		t.Fatal("a loss went unreported")
	}
	wantSameContent(t, f, corpus.Must(statfile.ReadFile(path))(t))
	if entries := corpus.Must(os.ReadDir(dir))(t); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestFullBuffersCompressAboutAsWellAsZlib(t *testing.T) {
	if testing.Short() {
		t.Skip("compresses megabytes with compress/zlib")
	}
	path := filepath.Join(t.TempDir(), "dense")
	corpus.Check(t, corpus.Dense(2).Write(path, corpus.Load(t, "heat-amd64")))
	f := corpus.Must(statfile.ReadFile(path))(t)
	f.BufferSize, f.Processes, f.Grid = 0, f.Processes[:1], []int{1}
	byZlib := len(corpus.Deflate(corpus.Buffers(corpus.Encode(t, f))[0], 6))
	f.Arch.Order = layout.BigEndian
	if ours := len(corpus.Encode(t, f)); ours > byZlib*11/10 {
		t.Errorf("%d bytes, against %d", ours, byZlib)
	}
}

func TestLongProcessesAreTheSameBytesHoweverTheyAreWritten(t *testing.T) {
	f := corpus.Must(statfile.ReadFile(longRun(t, 2, 600_000)))(t)
	f.Arch, f.BufferSize = arch(t, "ppc32"), 16<<20 // its handles need numbers, the same in every part
	for _, f.Container = range []statfile.Container{statfile.GzPlus, statfile.Gzip} {
		var singly bytes.Buffer
		w := corpus.Must(statfile.NewWriter(&singly, f.Header, len(f.Processes)))(t)
		for _, p := range f.Processes {
			corpus.Check(t, w.Write(p))
		}
		corpus.Check(t, w.Close())
		if !bytes.Equal(singly.Bytes(), corpus.Encode(t, f)) {
			t.Errorf("%v: Write and Encode differ", f.Container)
		}
		wantSameContent(t, f, decode(t, singly.Bytes()))
	}
}

func TestRecordsPackAboutAsTightlyAsWithZlib(t *testing.T) {
	f := corpus.Must(statfile.ReadFile(longRun(t, 2, 30_000)))(t)
	f.BufferSize = 0
	for _, name := range []string{"amd64", "s390x", "i386"} {
		f.Arch = arch(t, name)
		file := corpus.Encode(t, f)
		ours, zlibs := len(corpus.Members(file)[0]), len(corpus.Deflate(corpus.Buffers(file)[0], 6))
		if ours > zlibs+zlibs/10 {
			t.Errorf("%s: %d bytes, and %d with zlib", name, ours, zlibs)
		}
	}
}
