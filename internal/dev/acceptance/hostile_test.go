//go:build linux

package acceptance

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

func encoded(t *testing.T, f *statfile.File, c statfile.Container) []byte {
	f.Container = c
	return corpus.Encode(t, f)
}

// smallBuffer returns a valid buffer without a gap, whose header then claims these values.
func smallBuffer(t *testing.T, claims map[string]uint64) []byte {
	f := corpus.Tree(1, 1, corpus.Chain)
	buffer := encoded(t, f, statfile.Raw)
	for name, value := range claims {
		corpus.Check(t, f.Arch.Order.PutUint(corpus.Field(buffer, f.Arch.VMSHeader(), name), value))
	}
	return buffer
}

// bomb returns a gz+ file of 2 GiB buffers that pattern fills, as records or as the gap.
func bomb(t *testing.T, processes int, pattern []byte, asRecords bool) []byte {
	block := bytes.Repeat(pattern, (1<<20)/len(pattern))
	const blocks = 2040
	size := len(smallBuffer(t, nil)) + blocks*len(block)
	claims := map[string]uint64{"lbuf": uint64(size), "proccount": uint64(processes)}
	if asRecords {
		claims["lsynchro"] = uint64(blocks * len(block))
	}
	head := smallBuffer(t, claims)

	// Once the window holds only the pattern, a flushed block can be repeated as it is.
	var stream bytes.Buffer
	w := zlib.NewWriter(&stream)
	w.Write(slices.Concat(head, block))
	w.Flush()
	start := stream.Len()
	w.Write(block)
	w.Flush()
	stream.Write(bytes.Repeat(stream.Bytes()[start:], blocks-2))
	stream.Write(binary.BigEndian.AppendUint32([]byte{1, 0, 0, 0xff, 0xff}, repeatedAdler(head, block, blocks)))
	return corpus.GzPlus(size, slices.Repeat([][]byte{stream.Bytes()}, processes)...)
}

// repeatedAdler returns the Adler-32 of head and then n blocks.
func repeatedAdler(head, block []byte, n int) uint32 {
	const modulus = 65521
	sums := func(low uint64, data []byte) (_, high uint64) {
		for _, b := range data {
			low += uint64(b)
			high += low
		}
		return low, high
	}
	low, high := sums(1, head)
	blockLow, blockHigh := sums(0, block)
	for range n {
		low, high = (low+blockLow)%modulus, (high+low*uint64(len(block))+blockHigh)%modulus
	}
	return uint32(high<<16 | low)
}

func TestHostileFilesEndSoonInLittleMemory(t *testing.T) {
	bin := clitest.Build(t)
	nested := corpus.Named(t, "heat-i386").Bytes(t)
	for range 200 {
		nested = corpus.Gzip(nested)
	}
	orphans := corpus.Tree(1, 1, corpus.Chain)
	for i := range 1_000_000 {
		orphans.Processes[0].Events = append(orphans.Processes[0].Events, statfile.Event{
			Kind: statfile.Enter(statfile.OpReduction, statfile.FormWait), Handle: uint64(i), Time: float64(i)})
	}
	huge := map[string]uint64{
		"lbuf": statfile.MaxBufferSize, "proccount": statfile.MaxProcesses, "qfrag": 250_000, "linter": 2e9,
	}
	record := slices.Concat([]byte{1, 0, 1}, make([]byte, 7), bytes.Repeat([]byte{0x41}, 16))

	for _, c := range []struct {
		name    string
		content []byte
		code    int
		words   string // on standard error or, for a success, in the summary
	}{
		{"huge counts", smallBuffer(t, huge), 1, "rank 0"},
		{
			"huge counts in gz+",
			corpus.GzPlus(statfile.MaxBufferSize,
				corpus.Deflate(smallBuffer(t, map[string]uint64{"lbuf": statfile.MaxBufferSize, "lsynchro": 26 * 5e5}),
					6)), 1, "truncated",
		},
		{"counts over the limits", smallBuffer(t, map[string]uint64{"proccount": 1 << 40}), 1, "over the limit"},
		{"bomb of records", bomb(t, 4, record, true), 1, "--max-memory"},
		{"bomb of one stale byte", bomb(t, 8, []byte{0x55}, false), 0, "8 processes"},
		{"bomb of stale patterns", bomb(t, 2, []byte("stale"), false), 0, "2 processes"},
		{"nested gzip", nested, 1, "layers"},
		{"chain", encoded(t, corpus.Tree(1, 30_000, corpus.Chain), statfile.GzPlus), 0, "Took 30.0 s at 50.0%"},
		{"siblings", encoded(t, corpus.Tree(1, 100_000, corpus.Siblings), statfile.GzPlus), 0, "Took 100 s at 50.0%"},
		{"waits without starts", encoded(t, orphans, statfile.GzPlus), 0, "some waits have no recorded start"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.code == 0 {
				clitest.Slow(t, "reads a huge file to its end")
			}
			t.Parallel()
			dir := t.TempDir()
			corpus.Check(t, os.WriteFile(filepath.Join(dir, "in"), c.content, 0o666))
			limited := func(line string) clitest.Result {
				// 4 GB of address space, of which Go reserves over 1 GB, and a minute of processor time.
				return clitest.Exec(t, dir, []string{"PATH=" + bin}, "sh", "-c",
					"ulimit -v 4000000; ulimit -t 60; exec "+line)
			}
			summary := limited("statdump in").Want(t, c.code)
			clitest.Contains(t, summary.Stderr+summary.Stdout, c.words)
			if c.code != 0 && strings.Count(summary.Stderr, "\n") != 1 {
				t.Errorf("not one line:\n%.2000s", summary.Stderr)
			}
			lines := []string{"statdump pa in -", "statdump --json in", "statdump --all in", "statdump compare in in",
				"statdump html in -o -", "statconv --to csv -o - in", "statconv --to pprof -o - in",
				"statconv --arch ppc32 in -"}
			if strings.Contains(c.name, "stale") { // a listing holds all that is not blank in one buffer
				clitest.Contains(t, limited("statdump bytes in >/dev/null").Want(t, 1).Stderr, "--max-memory")
			} else {
				lines = append(lines, "statdump bytes in")
			}
			switch {
			case strings.HasPrefix(c.name, "waits"):
				lines = append(lines, "statconv --to trace -o - in", "statconv --to paraver -o out in")
			case strings.HasPrefix(c.name, "bomb of stale"): // only the reading is unusual, and it is slow
				lines = nil
			}
			for _, line := range lines {
				t.Run(line, func(t *testing.T) { limited(line+" >/dev/null").Want(t, c.code) })
			}
		})
	}
}
