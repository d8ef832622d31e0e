package statfile_test

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// The fields of every corpus file are compared with its *.records.json in cmd/statdump.

func TestAFileReadsTheSameHoweverItIsKept(t *testing.T) {
	file := corpus.Named(t, "accel-s390x").Bytes(t)
	want, buffers := decode(t, file), corpus.Buffers(file)
	raw := bytes.Join(buffers, nil)
	recompressed := func(level int) []byte {
		return corpus.GzPlus(want.BufferSize, corpus.Deflate(buffers[0], level), corpus.Deflate(buffers[1], level))
	}
	stale := bytes.Clone(raw)
	copy(stale[500_000:], bytes.Repeat([]byte("stale"), 20_000))
	for name, c := range map[string]struct {
		file      []byte
		container statfile.Container
	}{
		"gzipped gz+":      {corpus.Gzip(file), statfile.GzPlus},
		"gzipped twice":    {corpus.Gzip(corpus.Gzip(raw)), statfile.Gzip},
		"two gzip members": {append(corpus.Gzip(raw[:777]), corpus.Gzip(raw[777:])...), statfile.Gzip},
		"raw":              {raw, statfile.Raw},
		"stored blocks":    {recompressed(zlib.NoCompression), statfile.GzPlus},
		"Huffman only":     {recompressed(zlib.HuffmanOnly), statfile.GzPlus},
		"stale gap":        {stale, statfile.Raw},
		"stale gap, in gz+": {
			corpus.GzPlus(want.BufferSize, corpus.Deflate(stale[:want.BufferSize], 6), corpus.Members(file)[1]),
			statfile.GzPlus,
		},
	} {
		got, err := statfile.Decode(iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(c.file))))
		want.Container = c.container
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestALargeMemberIsNeverHeldWhole(t *testing.T) {
	want := corpus.Load(t, "accel-i386")
	want.BufferSize = 24 << 20
	buffers := corpus.Buffers(corpus.Encode(t, want))
	file := corpus.GzPlus(want.BufferSize, corpus.Deflate(buffers[0], zlib.NoCompression),
		corpus.Deflate(buffers[1], 1))
	var got *statfile.File
	if n := allocatedBy(func() { got = decode(t, file) }); n > 4<<20 {
		t.Errorf("decoding allocated %d bytes", n)
	}
	wantSameContent(t, want, got)
	if _, err := statfile.Decode(bytes.NewReader(file[:10<<20])); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("cut short: %v", err)
	}
}

func TestWarnings(t *testing.T) {
	plain := corpus.Named(t, "aborted-amd64").Bytes(t)
	odd := corpus.Load(t, "aborted-amd64")
	odd.Generation, odd.Grid = 23, []int{2, 2}
	for _, c := range []struct {
		file []byte
		want []string
	}{
		{plain, nil},
		{corpus.Named(t, "only-amd64").Bytes(t), []string{"(smallbuff) on rank 1 .*StatBufLength"}},
		{slices.Concat(plain, []byte("junk")), []string{"ignored 4 bytes after the last process"}},
		{slices.Concat(corpus.Gzip(plain), []byte("\n")), []string{"ignored 1 byte after"}},
		{slices.Concat(corpus.Buffers(plain)[0], make([]byte, 512)), []string{"ignored 512 bytes"}},
		{corpus.Encode(t, odd), []string{"23 GPU metrics", "grid [2 2] does not match"}},
	} {
		got := decode(t, c.file).Warnings
		if !slices.EqualFunc(got, c.want, hasInOrder) {
			t.Errorf("warnings %q, want %q", got, c.want)
		}
	}
}

// hasInOrder reports whether s holds the parts of pattern, which ".*" separates.
func hasInOrder(s, pattern string) bool {
	for part := range strings.SplitSeq(pattern, ".*") {
		var found bool
		_, s, found = strings.Cut(s, part)
		if !found {
			return false
		}
	}
	return true
}

func TestSalvageKeepsWhatIsWhole(t *testing.T) {
	file := corpus.Named(t, "heat-i386").Bytes(t)
	whole, members := decode(t, file), corpus.Members(file)
	raw := bytes.Join(corpus.Buffers(file), nil)
	changed := func(data []byte, at int) []byte {
		data = bytes.Clone(data)
		data[at] ^= 0x40
		return data
	}
	gzipped := corpus.Gzip(raw)
	for name, c := range map[string]struct {
		file    []byte
		missing []int
		warning string
	}{
		"cut gz+": {
			file[:len(file)*6/10], []int{2, 3}, "salvaged 2 of 4 processes; missing: ranks 2-3.*truncated",
		},
		"first member": {
			corpus.GzPlus(whole.BufferSize, changed(members[0], 900), members[1], members[2], members[3]), []int{0},
			"left out rank 0",
		},
		"raw header":        {changed(raw, whole.BufferSize+2), []int{1}, "rank 1.*unsupported width"},
		"cut raw":           {raw[:len(raw)-1], []int{3}, "missing: rank 3"},
		"cut gzip":          {gzipped[:len(gzipped)*6/10], []int{2, 3}, "checksum does not vouch"},
		"gzip's checksum":   {changed(gzipped, len(gzipped)-6), nil, "wrong checksum.*any figure may be wrong"},
		"nothing to repair": {file, nil, ""},
	} {
		got, err := statfile.ReadOptions{Salvage: true}.Decode(bytes.NewReader(c.file))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		want := slices.DeleteFunc(slices.Clone(whole.Processes), func(p *statfile.Process) bool {
			return slices.Contains(c.missing, p.Rank)
		})
		if !slices.Equal(got.Missing, c.missing) || !cmp.Equal(want, got.Processes, wholeSlices...) ||
			!hasInOrder(strings.Join(got.Warnings, "\n"), c.warning) {
			t.Errorf("%s: missing %v, warnings %q", name, got.Missing, got.Warnings)
		}
		if again := decode(t, corpus.Encode(t, got)); len(again.Processes) != len(want) || again.Warnings != nil {
			t.Errorf("%s, written out: %d processes, warnings %q", name, len(again.Processes), again.Warnings)
		}
	}
	if _, err := (statfile.ReadOptions{Salvage: true}).Decode(bytes.NewReader(file[:500])); err == nil ||
		!strings.Contains(err.Error(), "nothing can be salvaged") {
		t.Errorf("nothing whole: %v", err)
	}
}

func TestMemoryLimitCountsWhatIsHeld(t *testing.T) {
	file := corpus.Named(t, "heat-amd64").Bytes(t)
	options := statfile.ReadOptions{MaxMemory: 30_000, Salvage: true} // two of its 128 MiB buffers
	_, err := options.Decode(bytes.NewReader(file))
	if e, ok := errors.AsType[*statfile.Error](err); !ok || e.Rank != 2 || !errors.Is(err, statfile.ErrMemory) {
		t.Errorf("whole file: %v", err)
	}
	r, ranks := corpus.Must(options.NewReader(bytes.NewReader(file)))(t), 0
	for p, err := range r.All() {
		if err != nil || p.Rank != ranks {
			t.Fatalf("streaming, after %d: %v", ranks, err)
		}
		ranks++
	}
	if _, err := r.Next(); ranks != 4 || r.Count() != 4 || err != io.EOF {
		t.Errorf("streamed %d of %d, then %v", ranks, r.Count(), err)
	}
}

func TestMetricSlots(t *testing.T) {
	if m := statfile.DVMH25.Metric(20); m != statfile.MetricLoop {
		t.Errorf("slot 20 of dvmh25 is %v", m)
	}
	for _, from := range []statfile.Generation{statfile.DVMH21, statfile.DVMH22, 23, statfile.DVMH25} {
		for slot := range int(from) {
			m := from.Metric(slot)
			if back, ok := from.Slot(m); !ok || back != slot {
				t.Errorf("%v: slot %d is %v, which is in slot %d (%t)", from, slot, m, back, ok)
			}
			if _, ok := statfile.Generation(24).Slot(m); ok {
				t.Errorf("an unknown generation claims to hold %v of %v", m, from)
			}
		}
	}
}

// lingering is an EventSink that notes how many processes were ever decoded at once.
type lingering struct {
	mutex     sync.Mutex
	now, most int
}

func (l *lingering) change(by int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.now += by
	l.most = max(l.most, l.now)
}

func (l *lingering) Open(statfile.Header, *statfile.Process, int) func([]statfile.Event) {
	l.change(1)
	time.Sleep(time.Second)
	l.change(-1)
	return func([]statfile.Event) {}
}

func TestLongRanksAreDecodedTogetherIfTheLimitAllows(t *testing.T) {
	path := longRun(t, 4, 400_000)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for limit, want := range map[int64]int{1 << 30: 4, 80 << 20: 2, 16 << 20: 1} {
		synctest.Test(t, func(t *testing.T) {
			var sink lingering
			corpus.Must(statfile.ReadOptions{MaxMemory: limit, Sink: &sink}.ReadFile(path))(t)
			if sink.most != want {
				t.Errorf("within %d MiB, %d ranks were decoded at once, want %d", limit>>20, sink.most, want)
			}
		})
	}
}
