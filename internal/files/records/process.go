package records

import (
	"fmt"
	"math"
	"strings"

	"github.com/dvmstat/dvmstat/layout"
	"github.com/dvmstat/dvmstat/statfile"
)

var (
	processKeys = []string{
		"rank", "container", "arch", "generation", "proccount", "grid", "maxnlev", "smallbuff", "mpstype", "ioproc",
		"lbuf", "pbuffer", "proctime", "names", "threads", "gpus", "gpu_slots", "event_count", "intervals", "events",
		"exact",
	}
	deviceColumns = []string{"id", "name"}
	eventColumns  = []string{"nitem", "ninter", "pgrp", "time"}
)

// What the model's values take, with the copy that is made to keep them.
const (
	intervalMemory = 512
	rowMemory      = 128
	eventMemory    = 40
)

// draft is a process while it is read.
type draft struct {
	statfile.Process
	generation  statfile.Generation
	slotsOf     statfile.Generation // whose numbers the GPU metrics have
	mostThreads int                 // that an interval may have times for
	atLevel     []int               // the latest interval of each
	links       []statedLink
	positions   map[int]int // of the intervals, by id
	statesIDs   bool
	isReordered bool // some "ninter" does not give its interval's position, so the order is ours to choose
	shares      shares
}

// shares lists the intervals that leave out what follows from the number of processes.
type shares struct{ NoProcessors, NoEntries []int }

func (s shares) fill(p *statfile.Process, processes int) {
	for _, i := range s.NoProcessors {
		p.Intervals[i].Processors = int64(processes)
	}
	for _, i := range s.NoEntries {
		p.Intervals[i].Entries = 1 / float64(max(p.Intervals[i].Processors, 1))
	}
}

func readProcess(o object, g statfile.Generation) *draft {
	p := &draft{generation: g, mostThreads: statfile.MaxThreads}
	p.slotsOf = parsed(o.get("gpu_slots"), parseGeneration, g)
	p.SmallBuffer = o.get("smallbuff").flag()
	p.MessageLayer = statfile.MessageLayer(o.get("mpstype").signed(int64(statfile.LayerMPI)))
	p.IORank = o.get("ioproc").ofProcesses(1)
	p.Address = o.get("pbuffer").unsigned(0x10000)
	p.Calibration = o.get("proctime").float(1)
	p.readNames(o.get("names"))
	p.readThreadCount(o.get("threads"))
	p.readDevices(o.get("gpus"))
	p.readIntervals(o.get("intervals"))
	p.readEvents(o.get("events"))

	checkEventsStay(o, len(p.Events))
	correctCount(o.get("maxnlev"), len(p.atLevel)-1)
	correctCount(o.get("event_count"), len(p.Events))
	if p.isReordered && o.err == nil {
		p.sortDepthFirst()
	}
	return p
}

// checkEventsStay refuses entries of "exact" that an edit may have moved to other events.
func checkEventsStay(o object, events int) {
	if count := o.get("event_count"); count.signed(int64(events)) != int64(events) {
		for path := range o.exact {
			if strings.HasPrefix(path, "events[") {
				count.fail(`there are %d events now, but "exact" still has entries for their old positions; `+
					"correct both, or remove those entries", events)
			}
		}
	}
}

// correctCount only warns of a count that an edit has left behind, since nothing is taken from it.
func correctCount(v value, actual int) {
	if stated := v.between(0, math.MaxInt32, actual); stated != actual && v.err == nil {
		v.note(fmt.Sprintf("it is %d, but the records make it %d, which is written", stated, actual))
	}
}

func (p *draft) readNames(list value) {
	p.Version, p.Platform, p.Host = "5.0", "unknown", "unknown"
	if !list.isGiven() {
		return
	}
	columns := []string{"version", "platform", "host"}
	p.NoHost = list.count() == len(columns)-1
	if p.NoHost {
		columns, p.Host = columns[:2], ""
	}
	room := math.MaxUint16 - len(columns)
	targets := []*string{&p.Version, &p.Platform, &p.Host}
	for i, v := range list.columns(columns)[:len(columns)] {
		*targets[i] = v.storedName(room, "")
		room -= len(*targets[i])
	}
}

func (p *draft) readThreadCount(v value) {
	p.Threads = v.between(0, statfile.MaxThreads, 1)
	if v.isGiven() {
		p.mostThreads = p.Threads
	}
	if p.Threads > 1 {
		p.needDVMH(v)
	}
}

// needDVMH refuses a value in a generation that has no place for it.
func (p *draft) needDVMH(v value) {
	if p.generation == statfile.Classic {
		v.fail(`the generation is classic, which has no place for it; remove it, or set "generation" to "dvmh22"`)
	}
}

func (p *draft) readDevices(list value) {
	const longestName = 64
	for number, row := range list.items() {
		if number == layout.Devices {
			row.fail("a process has at most %d devices", layout.Devices)
		}
		c := row.columns(deviceColumns)
		d := statfile.Device{Number: number, ID: c[0].signed(-1), Name: c[1].storedName(longestName, "")}
		if d.ID != -1 || d.Name != "" {
			p.needDVMH(row)
			p.Devices = append(p.Devices, d)
		}
	}
}

func (p *draft) readEvents(list value) {
	const lastKind = 40
	count := list.count()
	list.charge(int64(count) * eventMemory)
	if list.err != nil {
		return
	}
	p.Events = make([]statfile.Event, count)
	for i, row := range list.items() {
		c := row.columns(eventColumns)
		p.Events[i] = statfile.Event{
			Kind: statfile.Kind(c[0].between(1, lastKind, 1)), Interval: p.readOwner(c[1]),
			Handle: c[2].unsigned(0), Time: c[3].float(0),
		}
		if i > 0 && p.Events[i].Time < p.Events[i-1].Time {
			row.note("it is earlier than the event before it; unless a clock was set back, sort the events by time")
		}
	}
}
