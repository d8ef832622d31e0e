package main

import (
	"fmt"
	"os"

	"github.com/dvmstat/dvmstat/cmd/internal/wiring"
	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/cli"
	"github.com/dvmstat/dvmstat/internal/files/convert"
	"github.com/dvmstat/dvmstat/internal/files/load"
	"github.com/dvmstat/dvmstat/statfile"
)

func (c *conversion) merge(env *cli.Env, l *load.Loader, paths []string, to string) error {
	var parts []convert.Part
	var held int64
	var names []string
	earlier := false
	output, _ := os.Stat(to)
	skipped, err := load.Each(l, paths, load.Binary("a merge", statfile.ReadOptions.Decode),
		func(f load.File[*statfile.File]) error {
			if info, err := os.Stat(f.Name); err == nil && os.SameFile(info, output) {
				if len(f.Value.Processes) > 1 { // an earlier merge, which this one renews
					earlier = true
					return nil
				}
				return fmt.Errorf("%s is one of the files to merge; name another output", to)
			}
			env.Warn(f.Name, f.Value.Warnings...)
			parts = append(parts, convert.Part{Name: f.Name, File: f.Value})
			held += 2 * f.Value.Processes[0].Memory()
			if held > l.MaxMemory { // joining copies the intervals
				return fmt.Errorf("%s: with the %s before it, %w", f.Name, text.Count(len(parts)-1, "file"),
					statfile.ErrMemory)
			}
			return nil
		})
	if err != nil {
		return err
	}
	for _, f := range skipped {
		parts = append(parts, convert.Part{Name: f.Name})
	}
	for _, part := range parts {
		names = append(names, part.Name)
	}
	if err := wiring.ProtectSiblings(to, names, func(*statfile.Process) bool { return false }); err != nil {
		return err
	}
	c.origin = wiring.Origin{MaxMemory: l.MaxMemory}
	c.dropsData = !earlier
	f, notes, err := convert.Merge(parts, l.Salvage)
	if err != nil {
		return err
	}
	env.Warn(to, notes...)
	if err := c.whole(env, f, to, to); err != nil {
		return err
	}
	env.Say(fmt.Sprintf("joined %s; a missing last rank cannot be seen, so check that number",
		text.Count(len(f.Processes), "rank")))
	return nil
}
