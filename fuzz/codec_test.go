package fuzz

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/statfile"
)

// decode returns nil for bad input, after checking that its error is a typed one.
func decode(t testing.TB, data []byte, salvage bool) *statfile.File {
	o := options
	o.Salvage = salvage
	f, err := o.Decode(bytes.NewReader(data))
	if _, typed := errors.AsType[*statfile.Error](err); err != nil && (!typed || err.Error() == "") {
		t.Fatalf("untyped error %v", err)
	}
	if err == nil && len(f.Processes) == 0 {
		t.Fatal("no error, and no process")
	}
	return f
}

// FuzzFile feeds whole files in every container. What reads whole must read the
// same with salvage.
func FuzzFile(f *testing.F) {
	for _, file := range seedFiles(f, statfile.GzPlus) {
		f.Add(file)
		f.Add(corpus.Gzip(file))
	}
	f.Add(seedFiles(f, statfile.Gzip)[3])
	f.Add(corpus.Named(f, "aborted-amd64").Bytes(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		strict, salvaged := decode(t, data, false), decode(t, data, true)
		if strict != nil && (salvaged == nil || len(salvaged.Missing) > 0 || printed(strict) != printed(salvaged)) {
			t.Fatal("salvage changes a whole file")
		}
	})
}

// FuzzBuffer checks that the links of whatever decodes can be followed.
func FuzzBuffer(f *testing.F) {
	fuzzDecoded(f, func(t *testing.T, file *statfile.File) {
		for _, p := range file.Processes {
			reached := 1
			for i, iv := range p.Intervals {
				for child := iv.FirstChild; child != statfile.None; child = p.Intervals[child].NextSibling {
					reached++
					if reached > len(p.Intervals) || p.Intervals[child].Parent != i {
						t.Fatalf("interval %d has a false child %d", i, child)
					}
				}
			}
			for _, e := range p.Events {
				if e.Interval >= reached || e.Kind.Operation() >= statfile.Operations {
					t.Fatalf("event %+v is out of range", e)
				}
			}
			if reached != len(p.Intervals) {
				t.Fatalf("the links reach %d of %d intervals", reached, len(p.Intervals))
			}
		}
	})
}

// FuzzRoundTrip checks that whatever decodes also encodes, and decodes again the same.
func FuzzRoundTrip(f *testing.F) {
	fuzzDecoded(f, func(t *testing.T, file *statfile.File) {
		file.Container, file.BufferSize = statfile.Container(len(file.Processes[0].Events)%3), 0
		if len(file.Missing) > 0 { // a salvage closes the ranks and shares the counts anew, but only once
			var closed bytes.Buffer
			lossy := statfile.WriteOptions{OnLoss: func(loss *statfile.LossError) {
				if loss.Field != "calls" && loss.Field != "nenter" { // their larger shares may outgrow a float32
					t.Fatal(loss)
				}
			}}
			corpus.Check(t, lossy.Encode(&closed, file))
			file = corpus.Must(statfile.Decode(&closed))(t)
		}
		again := corpus.Must(statfile.Decode(bytes.NewReader(corpus.Encode(t, file))))(t)
		for i, p := range file.Processes {
			p.Address = again.Processes[i].Address // a base that would wrap around is moved
		}
		if want, got := printed(file), printed(again); want != got {
			t.Fatalf("decoded:\n%s\nafter the round trip:\n%s", want, got)
		}
	})
}

// FuzzListing checks that a listing has the decoder's verdict, and that its spans follow each other.
func FuzzListing(f *testing.F) {
	for _, raw := range seedFiles(f, statfile.Raw) {
		f.Add(pack(raw), false)
		f.Add(pack(raw[:len(raw)-9]), true)
	}
	f.Add(pack(seedFiles(f, statfile.GzPlus)[0]), true)
	f.Fuzz(func(t *testing.T, packed []byte, salvage bool) {
		o, data, ends := statfile.ReadOptions{Salvage: salvage, MaxMemory: 64 << 20}, unpack(packed), map[int]int64{}
		r, got := o.List(bytes.NewReader(data), func(int) bool { return true }, func(s statfile.Span) {
			if !s.InBuffer() {
				return
			}
			if s.Offset != ends[s.Rank] || s.Bytes != nil && int64(len(s.Bytes)) != s.Size {
				t.Fatalf("%+v comes after offset %d", s, ends[s.Rank])
			}
			ends[s.Rank] += s.Size
		})
		for got == nil {
			var p *statfile.Process
			p, got = r.Next()
			if got == nil && ends[p.Rank] != int64(r.Header().BufferSize) {
				t.Fatalf("the spans of rank %d end at %d", p.Rank, ends[p.Rank])
			}
		}
		_, want := o.Decode(bytes.NewReader(data))
		isSame := strings.HasPrefix(got.Error(), cmp.Or(want, io.EOF).Error()) // a listing may add what gzip finds
		if !isSame && !errors.Is(errors.Join(want, got), statfile.ErrMemory) {
			t.Fatalf("decoding gives %v, but listing %v", want, got)
		}
	})
}

// printed is all that was decoded. Unlike ==, text finds a NaN equal to itself.
func printed(f *statfile.File) string {
	b := fmt.Append(nil, f.Container, f.Arch, f.Generation, f.Grid)
	for _, p := range f.Processes {
		b = fmt.Appendln(b, *p)
	}
	return string(b)
}
