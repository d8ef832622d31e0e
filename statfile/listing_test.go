package statfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// list returns the spans of the buffers and those of the container, and the error that ended them.
func list(o statfile.ReadOptions, file []byte) (buffers, container []statfile.Span, err error) {
	r, err := o.List(bytes.NewReader(file), func(int) bool { return true }, func(s statfile.Span) {
		if s.InBuffer() {
			buffers = append(buffers, s)
		} else {
			container = append(container, s)
		}
	})
	for err == nil {
		_, err = r.Next()
	}
	if _, isFailure := errors.AsType[*statfile.Error](err); !isFailure {
		err = nil
	}
	return buffers, container, err
}

// wantTiling checks that spans follow each other, and hold the bytes that raw has there. It returns where they end.
func wantTiling(t *testing.T, spans []statfile.Span, raw []byte, bufferSize int) (end int) {
	t.Helper()
	for _, s := range spans {
		if s.Rank*bufferSize+int(s.Offset) != end {
			t.Fatalf("%+v does not begin at %d", s, end)
		}
		stored := raw[end : end+int(s.Size)]
		if !bytes.Equal(s.Bytes, stored) && (s.Bytes != nil || bytes.Count(stored, []byte{0}) < len(stored)) {
			t.Fatalf("%+v is stored as %.40x", s, stored)
		}
		end += len(stored)
	}
	return end
}

func TestSpansTileEveryBuffer(t *testing.T) {
	for _, f := range corpus.Local() {
		t.Run(f.Name, func(t *testing.T) {
			file := f.Bytes(t)
			h, raw := decode(t, file).Header, file
			switch {
			case h.BufferSize > 10<<20:
				t.Skip("its buffers are large")
			case h.Container == statfile.GzPlus:
				raw = slices.Concat(corpus.Buffers(file)...)
			case h.Container == statfile.Gzip:
				raw = corpus.Gunzip(t, file)
			}
			spans, container, err := list(statfile.ReadOptions{}, file)
			corpus.Check(t, err)
			if end := wantTiling(t, spans, raw, h.BufferSize); end != len(raw) {
				t.Errorf("the spans end at %d of %d bytes", end, len(raw))
			}
			last := container[len(container)-1]
			if h.Container != statfile.Gzip && int(last.Offset+last.Size) != len(file) {
				t.Errorf("the container of %d bytes ends with %+v", len(file), last)
			}
		})
	}
}

func TestSpansHaveTheValuesOfTheModel(t *testing.T) {
	f := corpus.Tree(1, 2, corpus.Chain)
	f.Generation, f.BufferSize = statfile.DVMH21, 100_000
	p := f.Processes[0]
	p.Threads, p.IORank, p.Address = 3, -2, 0xf000_0000
	p.Devices = []statfile.Device{{Number: 1, ID: -5, Name: "card"}}
	p.Events = []statfile.Event{{Kind: 26, Interval: 1, Time: 1.5}, {Kind: 7, Time: 2.5}}
	iv := &p.Intervals[1]
	iv.Expr, iv.Sent.Calls, iv.Threads = -7, 4e9, []statfile.ThreadTime{{Thread: 2, System: 0.25}}
	iv.Times = statfile.Matrix{{Row: statfile.GroupIO, Column: statfile.GroupSystem, Lost: 0.5}}
	iv.Measures = []statfile.Measure{{Device: 1, Metric: statfile.MetricLoop, Sum: 8}}
	for _, name := range []string{"amd64", "ppc32", "big,short=4,long=4,pointer=8,double=4"} {
		f.Arch = arch(t, name)
		p.Intervals[0].Times = nil
		spans, _, err := list(statfile.ReadOptions{}, corpus.Encode(t, f))
		corpus.Check(t, err)
		var got []string
		for _, s := range spans {
			got = append(got, fmt.Sprintf("%s: %s=%s %s", s.Record, s.Name, s.Value, s.Meaning))
		}
		for _, want := range []string{
			"VMS header: ioproc=-2 ", "VMS header: pbuffer=4026531840 ", "grid: grid[0]=1 ", "names: host=node ",
			"DVMH header: gpu[1].id=-5 ", "DVMH header: gpu[1].name=card ",
			"interval 0: times[UserGrp][UserGrp] and 783 more= zeros",
			"interval 0: gpu[0].metrics[0] and 167 more= unused",
			"interval 1: type=23 USER", "interval 1: valvar=-7 ", "interval 1: SendCallCount=4000000000 ",
			"interval 1: times[IOGrp][SystemGrp].lost=0.5 ", "interval 1: gpu[1].metrics[17].sum=8 ",
			"interval 1: threads[2].systemTime=0.25 ", "interval 1: source=made.c ", "gap: gap= zeros",
			"synchronization record 0: nitem=26 return SREDUC", "synchronization record 1: time=2.5 ",
		} {
			if !slices.Contains(got, want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
	}
}

func TestStaleBytesAreListed(t *testing.T) {
	f := corpus.Tree(1, 1, corpus.Chain)
	f.Container, f.BufferSize = statfile.Raw, 100_000
	raw := corpus.Encode(t, f)
	copy(raw[50_000:], "left over")
	spans, _, err := list(statfile.ReadOptions{}, raw)
	corpus.Check(t, err)
	wantTiling(t, spans, raw, len(raw))
	var gap []string
	for _, s := range spans[len(spans)-3:] {
		gap = append(gap, s.Name+" "+s.Meaning)
	}
	if diff := cmp.Diff([]string{"gap zeros", "gap stale", "gap zeros"}, gap); diff != "" {
		t.Error(diff)
	}
}

func TestACutFileIsListedToItsLastByte(t *testing.T) {
	f := corpus.Load(t, "accel-ppc32")
	f.Container, f.BufferSize = statfile.Raw, 120_000
	raw := corpus.Encode(t, f)
	whole, _, _ := list(statfile.ReadOptions{}, raw)
	for n := 2; n < len(raw); n++ {
		if n > 900 && n < len(raw)-40 && n%1499 != 0 && n != f.BufferSize && (n < 29_470 || n > 29_530) {
			continue
		}
		spans, _, err := list(statfile.ReadOptions{}, raw[:n])
		last := spans[len(spans)-1]
		end := wantTiling(t, spans, raw, f.BufferSize)
		if end != n || last.Fault == nil || !errors.Is(err, last.Fault) {
			t.Fatalf("cut at %d, the spans end at %d with %+v; error %v", n, end, last, err)
		}
		isCut := func(s statfile.Span) bool { return s.Rank*f.BufferSize+int(s.Offset+s.Size) > n }
		cut := whole[slices.IndexFunc(whole, isCut)]
		if cut.Value != "" && (cut.Name != last.Name || cut.Record != last.Record) {
			t.Fatalf("cut in %s of %s, but %s of %s is marked", cut.Name, cut.Record, last.Name, last.Record)
		}
	}
}

// wantMarked checks that a listing ends with a fault at that field, and gives the decoder's own error.
func wantMarked(t *testing.T, file []byte, field string) {
	t.Helper()
	_, want := statfile.Decode(bytes.NewReader(file))
	spans, _, err := list(statfile.ReadOptions{}, file)
	last := spans[len(spans)-1]
	if fmt.Sprint(err) != want.Error() || last.Name != field || last.Fault == nil {
		t.Errorf("want %q marked for: %v\ngot %+v\nand %v", field, want, last, err)
	}
}

func TestFaultsOfTheContainerAreListed(t *testing.T) {
	file := corpus.Named(t, "accel-amd64").Bytes(t)
	badSum := bytes.Clone(file)
	badSum[len(badSum)-1] ^= 1
	for _, c := range []struct {
		file     []byte
		lastSpan string // of the buffers
		marked   string // of the container
		cause    error
	}{
		{badSum, "time", "", statfile.ErrChecksum},
		{[]byte("1000\x001\x00-5\x00"), "", "length", statfile.ErrCorrupt},
	} {
		spans, container, err := list(statfile.ReadOptions{}, c.file)
		last := container[len(container)-1]
		if !errors.Is(err, c.cause) || !errors.Is(err, last.Fault) || last.Name != c.marked ||
			c.lastSpan != "" && spans[len(spans)-1].Name != c.lastSpan {
			t.Errorf("the container ends with %+v; error %v", last, err)
		}
	}
	members := corpus.Members(file)
	other := corpus.Members(corpus.Named(t, "accel-i386").Bytes(t))
	wantMarked(t, corpus.GzPlus(1_000_000, members[0], other[1]), "szl")
	later := decode(t, file)
	later.Generation = statfile.DVMH25
	for _, p := range later.Processes {
		for i := range p.Intervals {
			p.Intervals[i].Measures = nil
		}
	}
	wantMarked(t, corpus.GzPlus(1_000_000, members[0], corpus.Members(corpus.Encode(t, later))[1]),
		"sizeIntervalConstPart")
}

func TestAListingCountsAgainstTheMemoryLimit(t *testing.T) {
	f := corpus.Tree(1, 1, corpus.Chain)
	f.Container, f.BufferSize = statfile.Raw, 1<<20
	raw := corpus.Encode(t, f)
	copy(raw[50_000:], bytes.Repeat([]byte{1}, 500_000))
	if _, _, err := list(statfile.ReadOptions{MaxMemory: 100_000}, raw); !errors.Is(err, statfile.ErrMemory) {
		t.Errorf("got %v", err)
	}
}
