package fuzz

import (
	"bytes"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

// options keep one input quick, and let the fuzzer reach the memory limit.
var options = statfile.ReadOptions{MaxMemory: 4 << 20}

// seedFiles returns real runs, cut down so that most of their bytes matter.
func seedFiles(t testing.TB, container statfile.Container) (files [][]byte) {
	for _, seed := range []struct {
		name, arch string
		generation statfile.Generation
	}{
		{"accel-amd64", "amd64", statfile.DVMH22},
		{"odd-names", "big,short=4,long=4,pointer=4,double=4", 2},
		{"split-s390x", "s390x", statfile.Classic},
		{"classic-i386", "little,short=2,long=4,pointer=8,double=4", statfile.Classic},
	} {
		f := corpus.Load(t, seed.name)
		f.Header = statfile.Header{
			Container: container, Arch: corpus.Must(layout.ParseArch(seed.arch))(t), Generation: seed.generation,
		}
		f.Processes = f.Processes[:2]
		for _, p := range f.Processes {
			p.Intervals = p.Intervals[:min(4, len(p.Intervals))]
			p.Link()
			for i := range p.Events {
				p.Events[i].Interval %= len(p.Intervals)
			}
		}
		var b bytes.Buffer
		corpus.Check(t, statfile.WriteOptions{OnLoss: func(*statfile.LossError) {}}.Encode(&b, f))
		files = append(files, b.Bytes())
	}
	return files
}

// Buffers are mostly blank, and a mutation there teaches nothing. So the targets
// that start from buffers take them packed: the byte 0xfe and a count n stand for
// n+1 zeros, and 0xfe 0xff for 0xfe itself. Any buffer can be written that way.
const escape, longestRun = 0xfe, 0xff

func pack(raw []byte) (packed []byte) {
	for len(raw) > 0 {
		run := min(len(raw)-len(bytes.TrimLeft(raw, "\x00")), longestRun)
		switch {
		case run > 16:
			packed, raw = append(packed, escape, byte(run-1)), raw[run:]
		case raw[0] == escape:
			packed, raw = append(packed, escape, longestRun), raw[1:]
		default:
			packed, raw = append(packed, raw[0]), raw[1:]
		}
	}
	return packed
}

func unpack(packed []byte) (raw []byte) {
	for {
		plain, rest, _ := bytes.Cut(packed, []byte{escape})
		raw = append(raw, plain...)
		switch {
		case len(rest) == 0 || len(raw) > 1<<20:
			return raw
		case rest[0] == longestRun:
			raw = append(raw, escape)
		default:
			raw = append(raw, make([]byte, int(rest[0])+1)...)
		}
		packed = rest[1:]
	}
}

// fuzzDecoded fuzzes uncompressed buffers, so that no checksum shields the parser,
// and calls test with whatever decodes.
func fuzzDecoded(f *testing.F, test func(*testing.T, *statfile.File)) {
	for _, raw := range seedFiles(f, statfile.Raw) {
		if _, err := options.Decode(bytes.NewReader(unpack(pack(raw)))); err != nil {
			f.Fatal("a seed does not decode: ", err)
		}
		f.Add(pack(raw), false)
		f.Add(pack(raw[:len(raw)-9]), true)
	}
	f.Fuzz(func(t *testing.T, packed []byte, salvage bool) {
		if file := decode(t, unpack(packed), salvage); file != nil {
			test(t, file)
		}
	})
}
