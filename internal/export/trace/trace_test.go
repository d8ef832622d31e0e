package trace_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"math"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/internal/export/trace"
	"github.com/dvmstat/dvmstat/statfile"
)

type event struct {
	Ph, Name, Cat string
	Pid, Tid      int
	Ts            float64
	Dur           *float64
}

// export returns the events of a trace, having checked that each thread's slices nest.
func export(t *testing.T, f *statfile.File) []event {
	var b bytes.Buffer
	w := bufio.NewWriter(&b)
	trace.Write(w, corpus.Timeline(t, f))
	w.Flush()
	var document struct{ TraceEvents []event }
	corpus.Check(t, json.Unmarshal(b.Bytes(), &document))

	open, last := map[int][]float64{}, map[int]float64{} // by thread, in nanoseconds
	for _, e := range document.TraceEvents {
		if e.Ph != "X" {
			continue
		}
		if e.Dur == nil || *e.Dur < 0 {
			t.Fatalf("a slice without a duration: %+v", e)
		}
		begin := math.Round(e.Ts * 1e3)
		end, ends := begin+math.Round(*e.Dur*1e3), open[e.Tid]
		for len(ends) > 0 && ends[len(ends)-1] <= begin {
			ends = ends[:len(ends)-1]
		}
		if begin < last[e.Tid] || len(ends) > 0 && end > ends[len(ends)-1] {
			t.Fatalf("a slice is out of order or does not nest: %+v", e)
		}
		open[e.Tid], last[e.Tid] = append(ends, end), begin
	}
	return document.TraceEvents
}

func TestEveryCallIsASlice(t *testing.T) {
	corpus.Each(t, func(t *testing.T, file corpus.File) {
		f := corpus.Load(t, file.Name)
		want := map[string]int{"process_name": len(f.Processes)}
		for _, p := range f.Processes {
			for _, e := range p.Events {
				if e.Kind.IsReturn() && e.Kind.Form() != statfile.FormStart {
					want["X call"]++
					want["i call"]--
				} else if !e.Kind.IsReturn() {
					want["i call"]++
				}
				if !e.Kind.IsReturn() && e.Kind.Form() == statfile.FormWait {
					want["X in_flight"]++
				}
			}
		}
		if want["X call"] == 0 {
			t.Skip("no records")
		}
		got := map[string]int{}
		for _, e := range export(t, f) {
			got[e.Ph+" "+e.Cat]++
			got[e.Name]++
		}
		for key, count := range want {
			if got[key] != count {
				t.Errorf("%d of %q, want %d", got[key], key, count)
			}
		}
	})
}

func TestTangledCallsStillNest(t *testing.T) {
	slices := 0
	for _, e := range export(t, corpus.Tangle(3, 600)) {
		if e.Ph == "X" {
			slices++
		}
	}
	if slices < 300 {
		t.Errorf("only %d slices", slices)
	}
}
