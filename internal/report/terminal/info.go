package terminal

import (
	"fmt"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/files/check"
)

// Info shows the inventory of a file.
func (s Screen) Info(info *check.Inventory) {
	s.wrap(bold, "", text.Escape(info.Name))
	s.warnings(info.Warnings)
	item := func(name, value string) {
		if value != "" {
			s.wrap(plain, fmt.Sprintf("  %-14s", name), value)
		}
	}
	a := info.Arch
	architecture := fmt.Sprintf("%v-endian; short %d, long %d, pointer %d, double %d", a.Order, a.Short, a.Long,
		a.Pointer, a.Double)
	full := func(use int64) string { return text.Percent(float64(use) / float64(info.BufferSize)) }
	use := full(info.MostUse)
	if least := full(info.LeastUse); least != use {
		use = least + " to " + use
	}
	item("container", info.Container.String())
	item("generation", info.Generation.String())
	item("architecture", fmt.Sprintf("%v (%s)", a, architecture))
	item("processes",
		fmt.Sprintf("%d, grid %s, message layer %v", info.Processes, text.Join(info.Grid, "x"), info.MessageLayer))
	item("version", info.Versions.List(4))
	item("platform", info.Platforms.List(4))
	item("hosts", info.Hosts.List(16))
	item("devices", info.Devices.List(8))
	item("in all", fmt.Sprintf("%s, %s, %s",
		text.Count(info.Intervals, "interval"), text.Count(info.Events, "synchronization record"),
		text.Count(info.Threads, "thread")))
	item("buffers",
		fmt.Sprintf("%s each, %s full (at most %s)", text.Bytes(info.BufferSize), use, text.Bytes(info.MostUse)))
}
