package corpus

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dvmstat/dvmstat/internal/base/safefile"
	"github.com/dvmstat/dvmstat/statfile"
)

const defaultBuffer = 128 << 20

// Shape is a large run that is made from a small one.
type Shape struct {
	Ranks     int
	Intervals int // of each rank, about; 0 keeps the model's
	Events    int // likewise
}

// Dense has the intervals and the records of a program that times every loop.
func Dense(ranks int) Shape { return Shape{Ranks: ranks, Intervals: 603, Events: 36_000} }

// Long has as many records as fill the default buffer.
func Long(ranks int) Shape { return Shape{Ranks: ranks, Events: 4_800_000} }

// Write writes the run one rank at a time. The ranks differ in every time and stamp.
func (s Shape) Write(path string, model *statfile.File) error {
	h := model.Header
	h.Container, h.BufferSize, h.Grid = statfile.GzPlus, defaultBuffer, []int{s.Ranks / 2, 2}
	return safefile.Write(path, func(out io.Writer) error {
		w, err := statfile.NewWriter(out, h, s.Ranks)
		if err != nil {
			return err
		}
		err = w.WriteAll(func(yield func(*statfile.Process) bool) {
			for rank := 0; rank < s.Ranks && yield(s.process(model, rank)); rank++ {
			}
		})
		if err != nil {
			return err
		}
		return w.Close()
	})
}

func (s Shape) process(model *statfile.File, rank int) *statfile.Process {
	original, random := model.Processes[rank%len(model.Processes)], rand.New(rand.NewPCG(1, uint64(rank)))
	p, below := *original, len(original.Intervals)-1
	p.Host, p.Intervals, p.Events = fmt.Sprint("node", rank/16), nil, make([]statfile.Event, 0, s.Events)
	copies, rounds := max(s.Intervals/below, 1), max(s.Events/len(original.Events), 1)
	// The runtime's times are differences of readings of a clock that counts microseconds since 1970.
	const epoch = 1.7e9
	tick := func(seconds float64) float64 { return epoch + math.Round(seconds*1e6)/1e6 - epoch }
	moved := func(index, copyNumber int) int { return index + min(index, 1)*copyNumber*below }
	for copyNumber := range copies {
		for _, iv := range original.Intervals[min(copyNumber, 1):] {
			iv.Parent = moved(max(iv.Parent, 0), copyNumber)
			iv.Line += int64(1000 * copyNumber)
			iv.Times = slices.Clone(iv.Times)
			iv.Entries, iv.Processors = iv.Entries*float64(iv.Processors)/float64(s.Ranks), int64(s.Ranks)
			for i := range iv.Times {
				c, factor := &iv.Times[i], float64(rounds)/float64(copies)*(1+random.Float64()/10)
				c.Calls = c.Calls * float64(len(model.Processes)) / float64(s.Ranks)
				c.Productive = tick(c.Productive * factor)
				c.Lost = tick(c.Lost * factor)
			}
			p.Intervals = append(p.Intervals, iv)
		}
	}
	p.Link()
	room := (defaultBuffer - model.BufferUse(&p)) / int64(model.Arch.Sync().Size())
	rounds = min(rounds, int(room)/len(original.Events))
	first, period, now := model.Processes[0].Events[0].Time, 0.0, 0.0
	for _, other := range model.Processes {
		period = max(period, other.Events[len(other.Events)-1].Time-first)
	}
	for round := range rounds {
		for _, e := range original.Events {
			now = max(now, e.Time-first+float64(round)*period+random.Float64()*2e-5)
			e.Time, e.Interval = epoch+tick(now), moved(e.Interval, round%copies)
			p.Events = append(p.Events, e)
		}
	}
	return &p
}
