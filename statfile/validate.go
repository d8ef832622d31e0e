package statfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dvmstat/dvmstat/layout"
)

// validateHeader refuses what a Reader would. Casting to uint64 makes negative
// numbers too large.
func validateHeader(h Header, processes int) error {
	err := cmp.Or(
		h.Arch.Validate(),
		checkLimit("the container", uint64(h.Container), uint64(Raw)),
		checkLimit("the number of GPU metrics", uint64(h.Generation), maxMetricSlots),
		checkLimit("the buffer size", uint64(h.BufferSize), MaxBufferSize),
		checkLimit("the number of processes", uint64(processes), MaxProcesses),
		checkLimit("the number of grid dimensions", uint64(len(h.Grid)), maxShort))
	if err != nil {
		return fileError(err)
	}
	for _, size := range h.Grid {
		if err := checkLimit("a grid dimension", uint64(size), MaxProcesses); err != nil {
			return fileError(err)
		}
	}
	if processes == 0 {
		return fileError(errors.New("there are no processes"))
	}
	return nil
}

// Validate returns an [*Error] if no architecture or generation could hold p: its
// links do not form one tree, an event names no interval, and so on. A process that
// this package has read is valid, and every writer makes this check.
func (p *Process) Validate() error {
	at, err := validateProcess(p)
	if err == nil {
		return nil
	}
	rank := None
	if p != nil {
		rank = p.Rank
	}
	return &Error{Rank: rank, Record: at.String(), Offset: None, Err: err}
}

func validateProcess(p *Process) (place, error) {
	switch {
	case p == nil || len(p.Intervals) == 0:
		return place{}, errors.New("it has no root interval")
	case strings.ContainsRune(p.Version+p.Platform+p.Host, 0):
		return place{record: recordNames}, errors.New("a name holds a NUL")
	case p.NoHost && p.Host != "":
		return place{record: recordNames}, errors.New("it has a Host, yet NoHost is set")
	}
	if err := checkLimit("the length of the names", uint64(len(storedNames(p))), maxShort); err != nil {
		return place{record: recordNames}, err
	}
	if err := validateDevices(p); err != nil {
		return place{record: recordDVMHHeader}, err
	}
	if i, _, err := checkTree(p.Intervals); err != nil {
		return place{recordInterval, i}, fmt.Errorf("%w (Process.Link derives the links from Parent)", err)
	}
	for i := range p.Intervals {
		if err := validateInterval(&p.Intervals[i], p.Threads); err != nil {
			return place{recordInterval, i}, err
		}
	}
	for i, e := range p.Events {
		if !e.Kind.valid() || e.Interval < 0 || e.Interval >= len(p.Intervals) {
			return place{recordEvent, i},
				fmt.Errorf("its kind (%d) or its interval (%d) is out of range", e.Kind, e.Interval)
		}
	}
	return place{}, nil
}

func validateDevices(p *Process) error {
	longestName := newRecord(layout.Arch{}.Device()).field("name").Size - 1
	previous := -1
	for _, d := range p.Devices {
		if d.Number <= previous || d.Number >= layout.Devices {
			return fmt.Errorf("device %d is out of order, or not below %d", d.Number, layout.Devices)
		}
		if len(d.Name) > longestName || strings.ContainsRune(d.Name, 0) {
			return fmt.Errorf("the name of device %d holds a NUL or more than %d bytes", d.Number, longestName)
		}
		previous = d.Number
	}
	return checkLimit("the number of threads", uint64(p.Threads), MaxThreads)
}

func validateInterval(iv *Interval, threads int) error {
	if strings.ContainsRune(iv.Source, 0) {
		return errors.New("the source name holds a NUL")
	}
	for i, c := range iv.Times {
		if c.Row > GroupSystem || c.Column > GroupSystem || i > 0 && iv.Times[i-1].compare(c) >= 0 {
			return fmt.Errorf("the cell at %v, %v is out of order or out of range (Matrix.Add keeps the order)",
				c.Row, c.Column)
		}
	}
	measured := make([][2]int, len(iv.Measures))
	for i, m := range iv.Measures {
		if m.Device < 0 || m.Device >= layout.Devices {
			return fmt.Errorf("a measure's device is %d, out of the range 0 to %d", m.Device, layout.Devices-1)
		}
		measured[i] = [2]int{m.Device, int(m.Metric)}
	}
	slices.SortFunc(measured, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	if len(slices.Compact(measured)) < len(measured) {
		return errors.New("a device has two measures of one metric")
	}
	previous := -1
	for _, t := range iv.Threads {
		if t.Thread <= previous || t.Thread >= threads {
			return fmt.Errorf("thread %d is out of order, or not below the process's %d threads", t.Thread, threads)
		}
		previous = t.Thread
	}
	return cmp.Or(
		checkRange("its type", uint64(iv.Type), int(TypeUser)),
		checkLimit("its level", uint64(iv.Level), maxShort),
		checkLimit("the length of the source name", uint64(len(iv.Source)), maxSourceName))
}
