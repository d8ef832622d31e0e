package statfile_test

import (
	"math/rand/v2"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/corpus"
	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

// generator makes random files that every architecture can hold, apart from
// their addresses.
type generator struct {
	*rand.Rand
	generation statfile.Generation
}

func (g generator) float() float64 { return float64(float32(g.NormFloat64()*100 + 0.5)) }
func (g generator) long() int64    { return int64(int32(g.Uint32())) }

func (g generator) name() string {
	b := make([]byte, g.IntN(40))
	for i := range b {
		b[i] = byte(1 + g.IntN(255))
	}
	return string(b)
}

func (g generator) process() *statfile.Process {
	p := &statfile.Process{
		Version: g.name(), Platform: g.name(), NoHost: g.IntN(3) == 0, MessageLayer: statfile.MessageLayer(g.IntN(5)),
		IORank: g.long(), Calibration: g.float(), SmallBuffer: g.IntN(2) == 0, Address: g.Uint64() >> g.IntN(64),
	}
	if !p.NoHost {
		p.Host = g.name()
	}
	if g.generation != statfile.Classic {
		p.Threads = g.IntN(70)
		p.Devices = []statfile.Device{{Number: g.IntN(layout.Devices), ID: g.long(), Name: g.name()}}
	}
	for i := range 1 + g.IntN(8) {
		p.Intervals = append(p.Intervals, g.interval(g.IntN(max(i, 1)), p.Threads))
	}
	p.Link()
	for range g.IntN(600) {
		p.Events = append(p.Events, statfile.Event{
			Kind: statfile.Kind(1 + g.IntN(40)), Interval: g.IntN(len(p.Intervals)), Time: g.float(),
			Handle: g.Uint64N(4)<<32 | g.Uint64N(2), // these differ in bits that narrowing cuts off
		})
	}
	return p
}

func (g generator) interval(parent, threads int) statfile.Interval {
	messages := func() statfile.Messages {
		return statfile.Messages{Calls: uint64(g.Uint32()), Time: g.float(), MinTime: g.float(), MaxTime: g.float()}
	}
	iv := statfile.Interval{
		Source: g.name(), Line: g.long(), EndLine: g.long(), Type: statfile.IntervalType(1 + g.IntN(23)),
		Expr:   g.long(),
		Parent: parent, Processors: g.long(), Entries: g.float(), TimesAddress: g.Uint64(), Sent: messages(),
		Received: messages(),
	}
	groups := g.generation.Groups()
	for _, cell := range g.Perm(len(groups) * len(groups))[:g.IntN(12)] {
		iv.Times.Add(statfile.Cell{
			Row: groups[cell/len(groups)], Column: groups[cell%len(groups)], Calls: g.float(), Productive: g.float(),
			Lost: g.float(),
		})
	}
	slots := int(g.generation)
	for i := g.IntN(60); i < layout.Devices*slots; i += 1 + g.IntN(60) {
		iv.DeviceMask |= 1 << (i / slots)
		iv.Measures = append(iv.Measures, statfile.Measure{
			Device: i / slots, Metric: g.generation.Metric(i % slots), Reduced: g.IntN(2) == 0, HasOwn: g.IntN(2) == 0,
			Count: uint64(g.Uint32()), Productive: g.float(), Lost: g.float(), Min: g.float(), Mean: g.float(),
			Max: g.float(), Sum: g.float(),
		})
	}
	for i := g.IntN(20); i < threads; i += 1 + g.IntN(20) {
		iv.Threads = append(iv.Threads, statfile.ThreadTime{Thread: i, User: g.float(), System: g.float()})
	}
	return iv
}

func TestRandomTreesSurviveEveryCombinationOfWidths(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for i := range 2 * 3 * 2 * 2 * 2 {
		a := layout.Arch{
			Order: layout.ByteOrder(i & 1), Long: 4 << (i >> 1 & 1), Pointer: 4 << (i >> 2 & 1),
			Double: 4 << (i >> 3 & 1), Short: 2 << (i >> 4),
		}
		for _, generation := range []statfile.Generation{
			statfile.Classic, statfile.DVMH21, statfile.DVMH22, statfile.DVMH25, 3,
		} {
			f := &statfile.File{
				Header: statfile.Header{Container: containers[r.IntN(3)], Arch: a, Generation: generation},
			}
			for rank := range 1 + r.IntN(3) {
				f.Processes = append(f.Processes, generator{r, generation}.process())
				f.Processes[rank].Rank = rank
			}
			got := decode(t, corpus.Encode(t, f))
			if got.Arch != a || got.Generation != generation {
				t.Fatalf("%v %v came back as %v %v", a, generation, got.Arch, got.Generation)
			}
			wantSameContent(t, f, got)
		}
	}
}

// The decoder passes over records that repeat, which is right only for blank ones.
func TestRowsOfEqualRecordsAreAllRead(t *testing.T) {
	const threads = 400
	g := generator{rand.New(rand.NewPCG(9, 10)), statfile.DVMH22}
	p, groups := g.process(), g.generation.Groups()
	p.Threads = threads
	iv := &p.Intervals[0]
	iv.Times, iv.Measures, iv.Threads = nil, nil, nil
	for i := 100; i < 500; i++ {
		iv.Times.Add(statfile.Cell{Row: groups[i/len(groups)], Column: groups[i%len(groups)], Calls: 1, Lost: 2})
	}
	for i := 40; i < 140; i++ {
		slots := int(g.generation)
		iv.Measures = append(iv.Measures, statfile.Measure{Device: i / slots, Metric: g.generation.Metric(i % slots)})
	}
	for i := range threads {
		iv.Threads = append(iv.Threads, statfile.ThreadTime{Thread: i, User: 3})
	}
	for _, name := range []string{"amd64", "s390x"} {
		h := statfile.Header{Container: statfile.GzPlus, Arch: arch(t, name), Generation: g.generation}
		f := &statfile.File{Header: h, Processes: []*statfile.Process{p}}
		wantSameContent(t, f, decode(t, corpus.Encode(t, f)))
	}
}
