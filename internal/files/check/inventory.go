package check

import (
	"io"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/statfile"
)

// Inventory counts what a file holds, without analyzing it.
type Inventory struct {
	Name string
	statfile.Header
	Processes int // that the file declares
	Missing   []int
	Warnings  []string

	Versions, Platforms, Hosts, Devices text.Distinct
	MessageLayer                        statfile.MessageLayer

	Intervals, Events, Threads int64 // sums over the processes
	LeastUse, MostUse          int64 // bytes of a buffer
	SmallBuffers               []int // ranks
}

// TakeInventory reads a file to its end.
func TakeInventory(options statfile.ReadOptions, content io.Reader) (*Inventory, error) {
	options.ReuseEvents = true
	r, err := options.NewReader(content)
	if err != nil {
		return nil, err
	}
	info := &Inventory{Name: options.Name, Header: r.Header(), Processes: r.Count(), LeastUse: statfile.MaxBufferSize}
	for p, err := range r.All() {
		if err != nil {
			return nil, err
		}
		info.Versions.Add(p.Version)
		info.Platforms.Add(p.Platform)
		if p.Host != "" {
			info.Hosts.Add(p.Host)
		}
		for _, d := range p.Devices {
			info.Devices.Add(d.Name)
		}
		info.MessageLayer = p.MessageLayer
		info.Intervals += int64(len(p.Intervals))
		info.Events += int64(len(p.Events))
		info.Threads += int64(p.Threads)
		use := info.BufferUse(p)
		info.LeastUse, info.MostUse = min(info.LeastUse, use), max(info.MostUse, use)
		if p.SmallBuffer {
			info.SmallBuffers = append(info.SmallBuffers, p.Rank)
		}
	}
	info.Missing, info.Warnings = r.Missing(), r.Warnings()
	return info, nil
}
